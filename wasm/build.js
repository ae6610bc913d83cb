// `npm run wasm`: compiles each AssemblyScript file here into dist/wasm/.
import { readdirSync } from 'node:fs';
import asc from 'assemblyscript/asc';

// Warning 112 is about SIMD values that pass to the host, but is also given for those that pass between these files.
const FLAGS = '-O3 --noAssert --runtime stub --enable simd --use abort= --disableWarning 112'.split(' ');

for (const name of readdirSync('wasm').filter((file) => file.endsWith('.ts'))) {
  const out = `dist/wasm/${name.replace(/ts$/, 'wasm')}`;
  const { error } = await asc.main([`wasm/${name}`, '--outFile', out, ...FLAGS], { stderr: process.stderr });
  if (error) process.exit(1);
}
