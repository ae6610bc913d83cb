// Joins the command's compiled modules into a few files, since Node takes about a millisecond to load each one, in
// each thread. The library uses the modules as they are.
import { readFileSync } from 'node:fs';
import { basename } from 'node:path';
import { nodeResolve } from '@rollup/plugin-node-resolve';

/** The packages of many small files, which are joined with those that they need. */
const JOINED = [
  '@uwdata/flechette',
  'd3-array',
  'd3-format',
  'd3-scale-chromatic',
  'd3-time',
  'hyparquet',
  'hyparquet-compressors',
  'zod',
];

const { dependencies, devDependencies } = JSON.parse(readFileSync('package.json', 'utf8'));
const APART = Object.keys({ ...dependencies, ...devDependencies }).filter((name) => !JOINED.includes(name));

/** With all that they import. The first is small, so that threads can start while the second loads. */
const CHUNKS = {
  start: [
    'cli/exit',
    'cli/text',
    'formats/file-errors',
    'formats/guards',
    'formats/large',
    'gpu/preload',
    'cli/commands',
    'resolve/keys',
    'options/option',
    'core/suggest',
  ],
  draw: [
    'cli/render',
    'formats/open',
    'output/diff/pair',
    'formats/tables/delimited',
    'formats/tables/lammps',
    'formats/tables/npy',
    'render/circles/cpu-pass',
    'render/circles/gpu-pass',
    'render/particles/cpu-pass',
    'render/particles/gpu-pass',
    'render/particles/warm-up',
    'resolve/fingerprint',
    'styles/circles/open',
    'styles/particles/open',
  ],
};

function licencesOf({ moduleIds }) {
  const packages = moduleIds.flatMap(
    (id) => /.*node_modules\/(@[^/]+\/)?[^/]+/.exec(id.replaceAll('\\', '/'))?.[0] ?? [],
  );
  return [...new Set(packages)]
    .map(
      (folder) => `/* This file holds code of ${basename(folder)}.\n\n${readFileSync(`${folder}/LICENSE`, 'utf8')}*/\n`,
    )
    .join('');
}

const COMMAND = {
  input: ['dist/cli/main.js', 'dist/core/worker.js'],
  external: (id) => APART.some((name) => `${id}/`.startsWith(`${name}/`)),
  plugins: [nodeResolve({ exportConditions: ['node'] })],
  output: {
    // As deep as core/, from where the package's files are found.
    dir: 'dist/command',
    chunkFileNames: '[name].js',
    minifyInternalExports: false,
    hoistTransitiveImports: false,
    manualChunks: Object.fromEntries(
      Object.entries(CHUNKS).map(([name, modules]) => [name, modules.map((module) => `./dist/${module}.js`)]),
    ),
    // A worker loads its tasks before the first arrives.
    banner: ({ name }) => (name === 'worker' ? "import './draw.js';" : ''),
    footer: licencesOf,
  },
};

/** Jest loads only CommonJS, unless it is told otherwise. */
const TESTING = {
  input: 'dist/testing.js',
  plugins: [nodeResolve({ exportConditions: ['node'] })],
  external: (id) => id !== 'pixelmatch' && COMMAND.external(id),
  treeshake: { moduleSideEffects: false },
  output: { file: 'dist/command/testing.cjs', format: 'cjs', inlineDynamicImports: true, footer: licencesOf },
};

/** The viewer's page shares the camera's arithmetic with the renderer. */
const PAGE = {
  input: 'dist/viewer/page/main.js',
  treeshake: { moduleSideEffects: false },
  output: { file: 'dist/viewer/page.js' },
};

export default [COMMAND, TESTING, PAGE];
