import { readFileSync } from 'node:fs';
import { packageFile } from './package.js';

const modules: Partial<Record<string, WebAssembly.Module>> = {};

/**
 * Instantiates a module that `npm run build` made from wasm/, giving it the functions and any memory that it imports.
 */
export function instantiate(
  name: string,
  functions: WebAssembly.ModuleImports = {},
  memory?: WebAssembly.Memory,
): unknown {
  const module = (modules[name] ??= new WebAssembly.Module(readFileSync(packageFile(`dist/wasm/${name}.wasm`))));
  return new WebAssembly.Instance(module, { [name]: functions, env: memory ? { memory } : {} }).exports;
}
