/** The host of wasm/paeth.ts, which filters and unfilters the rows of a PNG. */
import { ceilDiv } from './math.js';
import { instantiate } from './wasm.js';

interface PaethKernel {
  readonly memory: WebAssembly.Memory;
  filterRows(above: number, count: number, width: number, channels: number, filter: number, out: number): void;
  unfilterRows(row: number, stride: number, above: number, width: number, channels: number, out: number): void;
}

let kernel: PaethKernel | undefined;

/** Returns the kernel with at least `bytes` of memory, which holds whatever its last user left. */
export function paethWith(bytes: number): { kernel: PaethKernel; memory: Uint8Array } {
  kernel ??= instantiate('paeth') as PaethKernel;
  kernel.memory.grow(Math.max(0, ceilDiv(bytes - kernel.memory.buffer.byteLength, 2 ** 16)));
  return { kernel, memory: new Uint8Array(kernel.memory.buffer) };
}
