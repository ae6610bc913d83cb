/** LZ4, by wasm/lz4.ts. The packages for it are several times slower, or misread the checksums that polars writes. */
import { inputError } from '../core/errors.js';
import { sum } from '../core/math.js';
import { instantiate } from '../core/wasm.js';
import { viewOf } from './scalars.js';

interface Lz4Kernel {
  readonly memory: WebAssembly.Memory;
  readonly SPARE: { value: number };
  unpack(at: number, end: number, start: number, out: number, outEnd: number): number;
}

interface Block {
  readonly bytes: Uint8Array;
  readonly isStored?: boolean;
}

const FRAME = { magic: 0x184d2204, hasBlockSums: 0x10, hasSize: 0x08, isStored: 2 ** 31 };
const PAGE_BYTES = 2 ** 16;
/** No byte of LZ4 stands for more than this many. */
const MOST_RATIO = 255;

const damaged = () => inputError('its LZ4 data is damaged');

let kernel: Lz4Kernel | undefined;

/** Unpacks blocks that must together make `size` bytes. A block may refer to those before it. */
export function unpackLz4Blocks(blocks: readonly Block[], size: number): Uint8Array {
  kernel ??= instantiate('lz4') as Lz4Kernel;
  const lengths = blocks.map(({ bytes }) => bytes.length);
  if (!(size >= 0 && size <= MOST_RATIO * sum(lengths))) throw damaged();
  const spare = kernel.SPARE.value;
  const input = spare + size + spare;
  const needed = input + lengths.reduce((most, length) => Math.max(most, length), 0) + spare;
  if (needed > kernel.memory.buffer.byteLength)
    kernel.memory.grow(Math.ceil((needed - kernel.memory.buffer.byteLength) / PAGE_BYTES));
  const memory = new Uint8Array(kernel.memory.buffer);
  let out = spare;
  for (const { bytes, isStored } of blocks) {
    memory.set(bytes, isStored ? out : input);
    out = isStored ? out + bytes.length : kernel.unpack(input, input + bytes.length, spare, out, spare + size) >>> 0;
    if (out === 0 || out > spare + size) throw damaged();
  }
  if (out !== spare + size) throw damaged();
  return memory.slice(spare, out);
}

export function unpackLz4Frame(frame: Uint8Array, size: number): Uint8Array {
  const view = viewOf(frame);
  if (view.getUint32(0, true) !== FRAME.magic) throw damaged();
  const flags = frame[4];
  const blocks: Block[] = [];
  for (let at = flags & FRAME.hasSize ? 15 : 7, word; (word = view.getUint32(at, true)) !== 0;) {
    const bytes = frame.subarray(at + 4, at + 4 + (word % FRAME.isStored));
    blocks.push({ bytes, isStored: word >= FRAME.isStored });
    at += 4 + bytes.length + (flags & FRAME.hasBlockSums ? 4 : 0);
  }
  return unpackLz4Blocks(blocks, size);
}
