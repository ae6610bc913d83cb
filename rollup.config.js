// Joins the command's compiled modules into a few files, since Node takes about a millisecond to load each one, in
// each thread. The library uses the modules as they are.
import { isAbsolute } from 'node:path';

/** With all that they import. The first is small, so that threads can start while the second loads. */
const CHUNKS = {
  start: [
    'cli/exit',
    'cli/text',
    'formats/file-errors',
    'formats/guards',
    'formats/large',
    'options/commands',
    'options/option',
    'core/suggest',
  ],
  draw: [
    'cli/circles',
    'formats/tables/delimited',
    'formats/tables/lammps',
    'formats/tables/npy',
    'render/particles/gpu-layer',
    'render/particles/warm-up',
    'scene/particles/build',
    'scene/particles/particle-scene',
  ],
};

export default {
  input: ['dist/cli/main.js', 'dist/core/worker.js'],
  external: (name) => !/^(\.|dist\/)/.test(name) && !isAbsolute(name),
  treeshake: false,
  output: {
    // As deep as core/, from where the package's files are found.
    dir: 'dist/command',
    chunkFileNames: '[name].js',
    minifyInternalExports: false,
    hoistTransitiveImports: false,
    manualChunks: Object.fromEntries(
      Object.entries(CHUNKS).map(([name, modules]) => [name, modules.map((module) => `dist/${module}.js`)]),
    ),
    // A worker loads its tasks before the first arrives.
    banner: ({ name }) => (name === 'worker' ? "import './draw.js';" : ''),
  },
};
