import { readFileSync } from 'node:fs';
import { packageFile } from './package.js';

/** One of the modules that `npm run build` makes from wasm/, with the functions that it declares. */
export function instantiate(name: string, functions: WebAssembly.ModuleImports = {}): unknown {
  const module = new WebAssembly.Module(readFileSync(packageFile(`dist/wasm/${name}.wasm`)));
  return new WebAssembly.Instance(module, { [name]: functions }).exports;
}
