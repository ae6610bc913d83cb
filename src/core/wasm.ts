import { readFileSync } from 'node:fs';
import { packageFile } from './package.js';

const modules: Partial<Record<string, WebAssembly.Module>> = {};

/** One of the modules that `npm run build` makes from wasm/, with the functions that it declares, and its memory if it imports one. */
export function instantiate(
  name: string,
  functions: WebAssembly.ModuleImports = {},
  memory?: WebAssembly.Memory,
): unknown {
  const module = (modules[name] ??= new WebAssembly.Module(readFileSync(packageFile(`dist/wasm/${name}.wasm`))));
  return new WebAssembly.Instance(module, { [name]: functions, env: memory ? { memory } : {} }).exports;
}
