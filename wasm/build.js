// `npm run wasm`: compiles each AssemblyScript file here into dist/wasm/.
import { readdirSync } from 'node:fs';
import asc from 'assemblyscript/asc';

const FLAGS = ['-O3', '--noAssert', '--runtime', 'stub', '--enable', 'simd', '--use', 'abort='];

for (const name of readdirSync('wasm').filter((file) => file.endsWith('.ts'))) {
  const out = `dist/wasm/${name.replace(/ts$/, 'wasm')}`;
  const { error } = await asc.main([`wasm/${name}`, '--outFile', out, ...FLAGS], { stderr: process.stderr });
  if (error) process.exit(1);
}
