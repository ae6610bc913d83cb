// Puts the HDF5 filters of h5wasm-plugins into dist/hdf5-filters/. Its package asks for an older h5wasm than Flurry's,
// so users get the few filters that are known to link with this one, and not the package.
import { copyFileSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import binaryen from 'binaryen';

const FROM = 'node_modules/h5wasm-plugins';
const TO = 'dist/hdf5-filters';
/** Emscripten leaves the first kilobyte of memory unused. */
const ERRNO_ADDRESS = 512;
const SETTINGS_ADDRESS = 528;
/** Three bytes of LZF stand for 264 at most. */
const GREATEST_EXPANSION = 88;

/** Gives the filter an errno, which it uses and h5wasm does not export. */
function addErrno(module, functions) {
  const { name } = functions.find(({ base }) => base === '__errno_location');
  module.removeFunction(name);
  module.addFunction(name, binaryen.none, binaryen.i32, [], module.i32.const(ERRNO_ADDRESS));
}

/** Supplies the filter's third setting, the room for a chunk, which h5py leaves out for strings. */
function addRoomForStrings(module, functions) {
  const { i32, local } = module;
  const { name, body } = functions.find(({ base, params }) => !base && binaryen.expandType(params).length === 6);
  const argument = { settingCount: 1, settings: 2, bytes: 3 };
  const room = i32.mul(local.get(argument.bytes, binaryen.i32), i32.const(GREATEST_EXPANSION));
  const supply = module.block(null, [
    i32.store(8, 0, i32.const(SETTINGS_ADDRESS), room),
    local.set(argument.settingCount, i32.const(3)),
    local.set(argument.settings, i32.const(SETTINGS_ADDRESS)),
  ]);
  const isLeftOut = i32.lt_u(local.get(argument.settingCount, binaryen.i32), i32.const(3));
  const whole = module.block(null, [module.if(isLeftOut, supply), body], binaryen.i32);
  binaryen.Function.setBody(module.getFunction(name), whole);
}

function patchedLzf(bytes) {
  const module = binaryen.readBinary(bytes);
  const functions = Array.from({ length: module.getNumFunctions() }, (_, i) =>
    binaryen.getFunctionInfo(module.getFunctionByIndex(i)),
  );
  addRoomForStrings(module, functions);
  addErrno(module, functions);
  return module.emitBinary();
}

mkdirSync(TO, { recursive: true });
writeFileSync(`${TO}/libH5Zlzf.so`, patchedLzf(readFileSync(`${FROM}/plugins/libH5Zlzf.so`)));
for (const name of ['lz4', 'zstd']) copyFileSync(`${FROM}/plugins/libH5Z${name}.so`, `${TO}/libH5Z${name}.so`);
for (const name of ['COPYING', 'LICENSE']) copyFileSync(`${FROM}/${name}`, `${TO}/${name}`);
