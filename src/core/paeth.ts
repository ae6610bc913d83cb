/** The host of wasm/paeth.ts, which filters and unfilters the rows of a PNG. */
import { ceilDiv } from './math.js';
import { instantiate } from './wasm.js';

interface PaethKernel {
  readonly memory: WebAssembly.Memory;
  filterRow(row: number, above: number, width: number, channels: number, out: number): void;
  unfilterRows(row: number, stride: number, above: number, width: number, channels: number, out: number): void;
}

let kernel: PaethKernel | undefined;

/** The memory starts with four zeroed rows of `rowBytes`, each with room either side. */
export function paethFor(width: number): { kernel: PaethKernel; memory: Uint8Array; rowBytes: number } {
  kernel ??= instantiate('paeth') as PaethKernel;
  const rowBytes = 4 * width + 64;
  kernel.memory.grow(Math.max(0, ceilDiv(4 * rowBytes - kernel.memory.buffer.byteLength, 2 ** 16)));
  return { kernel, memory: new Uint8Array(kernel.memory.buffer).fill(0, 0, 4 * rowBytes), rowBytes };
}
