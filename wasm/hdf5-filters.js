// Puts the HDF5 filters of h5wasm-plugins into dist/hdf5-filters/. Its package asks for an older h5wasm than Flurry's,
// so users get the few filters that are known to link with this one, and not the package.
import { copyFileSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import binaryen from 'binaryen';

const FROM = 'node_modules/h5wasm-plugins';
const TO = 'dist/hdf5-filters';
/** Emscripten leaves the first kilobyte of memory unused. */
const ERRNO_ADDRESS = 512;

/** LZF tells itself through errno that its output needs more room, and h5wasm does not export errno. */
function withOwnErrno(bytes) {
  const module = binaryen.readBinary(bytes);
  const functions = Array.from({ length: module.getNumFunctions() }, (_, i) => module.getFunctionByIndex(i));
  const { name } = functions.map(binaryen.getFunctionInfo).find(({ base }) => base === '__errno_location');
  module.removeFunction(name);
  module.addFunction(name, binaryen.none, binaryen.i32, [], module.i32.const(ERRNO_ADDRESS));
  return module.emitBinary();
}

mkdirSync(TO, { recursive: true });
writeFileSync(`${TO}/libH5Zlzf.so`, withOwnErrno(readFileSync(`${FROM}/plugins/libH5Zlzf.so`)));
for (const name of ['lz4', 'zstd']) copyFileSync(`${FROM}/plugins/libH5Z${name}.so`, `${TO}/libH5Z${name}.so`);
for (const name of ['COPYING', 'LICENSE']) copyFileSync(`${FROM}/${name}`, `${TO}/${name}`);
