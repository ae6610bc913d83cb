/** Writes a zlib stream whose only matches are runs. That is several times quicker than zlib, and about as small. */
import { spans } from '../../core/math.js';
import { instantiate } from '../../core/wasm.js';

interface DeflateKernel extends Record<'MOST_BYTES' | 'INPUT' | 'OUTPUT', { value: number }> {
  readonly memory: WebAssembly.Memory;
  begin(): void;
  addBlock(length: number): number;
  finish(): number;
}

let kernel: DeflateKernel | undefined;

/** Compresses the blocks into one stream, in which each block has its own code. */
export function deflateRuns(blocks: Iterable<Uint8Array>): Uint8Array[] {
  kernel ??= instantiate('deflate') as DeflateKernel;
  const input = new Uint8Array(kernel.memory.buffer, kernel.INPUT.value);
  const output = new Uint8Array(kernel.memory.buffer, kernel.OUTPUT.value);
  const parts: Uint8Array[] = [];
  kernel.begin();
  for (const block of blocks) {
    for (const { first, count } of spans(block.length, kernel.MOST_BYTES.value)) {
      input.set(block.subarray(first, first + count));
      parts.push(output.slice(0, kernel.addBlock(count)));
    }
  }
  return [...parts, output.slice(0, kernel.finish())];
}
