// `npm run wasm`: compiles each AssemblyScript file here into dist/wasm/.
import { readdirSync } from 'node:fs';
import asc from 'assemblyscript/asc';

// Warning 112 is about SIMD values that pass to the host, but is also given for those that pass between these files.
const FLAGS = '-O3 --noAssert --runtime stub --enable simd --use abort= --disableWarning 112'.split(' ');
const UNCHECKED_ARRAYS = '--uncheckedBehavior always';
const MORE_FLAGS = {
  // Threads read one copy of the solids, in a memory that the host gives them.
  'solids.ts': '--enable threads --importMemory --sharedMemory --maximumMemory 65536',
  'simplify.ts': UNCHECKED_ARRAYS,
};

for (const name of readdirSync('wasm').filter((file) => file.endsWith('.ts'))) {
  const out = `dist/wasm/${name.replace(/ts$/, 'wasm')}`;
  const flags = [...FLAGS, ...(MORE_FLAGS[name]?.split(' ') ?? [])];
  const { error } = await asc.main([`wasm/${name}`, '--outFile', out, ...flags], { stderr: process.stderr });
  if (error) process.exit(1);
}
