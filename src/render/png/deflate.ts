/** A zlib stream whose only matches are runs. It is several times quicker than zlib's own, and about as small. */
import { spans } from '../../core/math.js';
import { instantiate } from '../../core/wasm.js';

interface DeflateKernel extends Record<'TABLE' | 'INPUT', { value: number }> {
  readonly memory: WebAssembly.Memory;
  count(length: number): void;
  pack(length: number, out: number, first: number): number;
  adler(length: number, before: number): number;
}

/** A longer block is cut. */
const BLOCK_BYTES = 2 ** 20;
const END_OF_BLOCK = 256;
const SYMBOLS = 286;
/** Deflate allows 15, but four codes of 14 bits are packed in one word. */
const LONGEST_CODE = 14;
/** The order in which a block's header gives the lengths of the codes for lengths. */
const LENGTH_ORDER = [16, 17, 18, 0, 8, 7, 9, 6, 10, 5, 11, 4, 12, 3, 13, 2, 14, 1, 15];

/** For each length of run, its symbol and the extra bits that follow that. */
const RUNS = Array.from({ length: 259 }, (_, length) => {
  const width = length === 258 ? 0 : Math.max(0, 29 - Math.clz32(length - 3));
  const symbol = length === 258 ? 285 : 257 + 4 * width + ((length - 3) >> width);
  return { symbol, width, extra: (length - 3) % 2 ** width };
});

/** Huffman's lengths. Where any is too long, the counts are evened out and it is done again. */
function codeLengths(counts: readonly number[]): number[] {
  const lengths = counts.map(() => 0);
  const groups = counts.flatMap((count, symbol) => (count > 0 ? [{ count, symbols: [symbol] }] : []));
  groups.sort((a, b) => a.count - b.count);
  while (groups.length > 1) {
    const [first, second] = groups.splice(0, 2);
    const joined = { count: first.count + second.count, symbols: [...first.symbols, ...second.symbols] };
    for (const symbol of joined.symbols) lengths[symbol]++;
    groups.splice(groups.findLastIndex(({ count }) => count <= joined.count) + 1, 0, joined);
  }
  return Math.max(...lengths) <= LONGEST_CODE ? lengths : codeLengths(counts.map((count) => Math.ceil(count / 4)));
}

function reversed(code: number, length: number): number {
  let bits = 0;
  for (let bit = 0; bit < length; bit++) bits = (bits << 1) | ((code >> bit) & 1);
  return bits;
}

/** Each symbol's bits, in the order in which they are written. */
function canonicalCodes(lengths: readonly number[]): number[] {
  const codes = lengths.map(() => 0);
  for (let length = 1, next = 0; length <= LONGEST_CODE; length++, next *= 2)
    lengths.forEach((own, symbol) => own === length && (codes[symbol] = reversed(next++, length)));
  return codes;
}

let kernel: DeflateKernel | undefined;

function* cut(blocks: Iterable<Uint8Array>): Generator<Uint8Array> {
  for (const block of blocks)
    for (const { first, count } of spans(block.length, BLOCK_BYTES)) yield block.subarray(first, first + count);
}

/** One stream of all the blocks' bytes, in which each block has its own code. */
export function deflateRuns(blocks: Iterable<Uint8Array>): Uint8Array[] {
  if (!kernel) (kernel = instantiate('deflate') as DeflateKernel).memory.grow((4 * BLOCK_BYTES) / 2 ** 16);
  const { buffer } = kernel.memory;
  const table = new Uint32Array(buffer, kernel.TABLE.value, 256 + RUNS.length);
  const out = new Uint8Array(buffer, kernel.INPUT.value + BLOCK_BYTES + 16);
  const parts = [Uint8Array.of(0x78, 0x01)];
  let sum = 1;
  let next = 0;
  const put = (bits: number, count: number) => {
    for (let bit = 0; bit < count; bit++, next++)
      out[next >> 3] = (out[next >> 3] & ((1 << (next & 7)) - 1)) | (((bits >> bit) & 1) << (next & 7));
    if (next % 8 === 0) out[next >> 3] = 0;
  };

  for (const block of cut(blocks)) {
    new Uint8Array(buffer).set(block, kernel.INPUT.value);
    sum = kernel.adler(block.length, sum);
    kernel.count(block.length);
    const counts = Array.from({ length: SYMBOLS }, (_, symbol) =>
      symbol < 256 ? table[symbol] : Number(symbol === END_OF_BLOCK),
    );
    for (let length = 3; length < RUNS.length; length++) counts[RUNS[length].symbol] += table[256 + length];
    const lengths = codeLengths(counts);
    const codes = canonicalCodes(lengths);

    // The block has a code of its own, with all the symbols and two distances. Each length is written in four bits.
    put(4, 3);
    put(SYMBOLS - 257, 5);
    put(1, 5);
    put(LENGTH_ORDER.length - 4, 4);
    for (const length of LENGTH_ORDER) put(length < 16 ? 4 : 0, 3);
    for (const length of [...lengths, 1, 1]) put(reversed(length, 4), 4);

    for (let byte = 0; byte < 256; byte++) table[byte] = codes[byte] | (lengths[byte] << 24);
    // A run ends with the distance of 1, whose code is one 0.
    RUNS.forEach(({ symbol, width, extra }, length) => {
      table[256 + length] = codes[symbol] | (extra << lengths[symbol]) | ((lengths[symbol] + width + 1) << 24);
    });
    next = kernel.pack(block.length, out.byteOffset, next);
    put(codes[END_OF_BLOCK], lengths[END_OF_BLOCK]);
    parts.push(out.slice(0, next >> 3));
    out[0] = out[next >> 3];
    next &= 7;
  }
  // The last block is empty, with the fixed code.
  put(3, 10);
  return [...parts, out.slice(0, Math.ceil(next / 8)), Uint8Array.of(sum >>> 24, sum >>> 16, sum >>> 8, sum)];
}
