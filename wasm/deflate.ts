// A zlib stream with runs as its only matches, in AssemblyScript. src/render/png/deflate.ts is its host.
//
// Counting and packing must split the bytes in the same way: a run wherever eight repeat, and otherwise four literals.
import { adler } from './deflate/adler';
import { codes, findCodes, lengths, reversed, SYMBOLS, weights } from './deflate/huffman';

const END_OF_BLOCK = 256;
const SHORTEST_RUN = 8;
const LONGEST_RUN = 258;
/** The order in which a block's header gives the lengths of the codes for lengths. */
const LENGTH_ORDER: StaticArray<u8> = [16, 17, 18, 0, 8, 7, 9, 6, 10, 5, 11, 4, 12, 3, 13, 2, 14, 1, 15];

/** Each of four literals is counted in a table of its own, so that equal ones do not wait for each other. */
const LITERAL_COUNTS = memory.data(4 * 1024, 16);
const RUN_COUNTS = memory.data(4 * (LONGEST_RUN + 1), 16);
/** An entry has the bits of a literal or of a run, with their number in the top byte. */
const LITERAL_ENTRIES = memory.data(4 * 256, 16);
const RUN_ENTRIES = memory.data(4 * (LONGEST_RUN + 1), 16);

export const MOST_BYTES = 1 << 20;
export const INPUT = heap.alloc(MOST_BYTES + 16);
export const OUTPUT = heap.alloc(2 * MOST_BYTES);

let checksum: u32 = 1;
/** The stream's next byte goes to `written`, and `held` of its bits are in `bits`. */
let written: usize = 0;
let held: u64 = 0;
let bits: u64 = 0;

function put(value: u32, count: u32): void {
  bits |= (<u64>value) << held;
  for (held += count; held >= 8; held -= 8, bits >>= 8) store<u8>(written++, <u8>bits);
}

/** The number of bits that follow the symbol of a run. */
function extraBitsOf(run: i32): i32 {
  return run == LONGEST_RUN ? 0 : 29 - clz(run - 3);
}

function symbolOf(run: i32): i32 {
  return run == LONGEST_RUN ? 285 : 257 + 4 * extraBitsOf(run) + ((run - 3) >> extraBitsOf(run));
}

function isRun(at: usize, end: usize): bool {
  return load<u64>(at) == load<u64>(at - 1) && at > INPUT && at + SHORTEST_RUN <= end;
}

/** Counts the bytes from `at` that repeat the one before them. */
function runAt(at: usize, end: usize): usize {
  const most = min<usize>(LONGEST_RUN, end - at);
  const repeated = <u64>load<u8>(at - 1) * 0x0101010101010101;
  let length: usize = SHORTEST_RUN;
  while (length < most && load<u64>(at + length) == repeated) length += 8;
  return min(most, length + <usize>(ctz(load<u64>(at + length) ^ repeated) >> 3));
}

function tally(counts: usize, value: usize): void {
  store<u32>(counts + 4 * value, load<u32>(counts + 4 * value) + 1);
}

function countSymbols(end: usize): void {
  memory.fill(LITERAL_COUNTS, 0, 4 * 1024);
  memory.fill(RUN_COUNTS, 0, 4 * (LONGEST_RUN + 1));
  let at = INPUT;
  while (at + 4 <= end) {
    if (inline.always(isRun(at, end))) {
      const run = inline.always(runAt(at, end));
      tally(RUN_COUNTS, run);
      at += run;
    } else {
      tally(LITERAL_COUNTS, load<u8>(at));
      tally(LITERAL_COUNTS + 1024, load<u8>(at, 1));
      tally(LITERAL_COUNTS + 2048, load<u8>(at, 2));
      tally(LITERAL_COUNTS + 3072, load<u8>(at, 3));
      at += 4;
    }
  }
  for (; at < end; at++) tally(LITERAL_COUNTS, load<u8>(at));

  weights.fill(0);
  weights[END_OF_BLOCK] = 1;
  for (let i = 0; i < 1024; i++) weights[i & 255] += load<u32>(LITERAL_COUNTS + 4 * i);
  for (let run = SHORTEST_RUN; run <= LONGEST_RUN; run++) weights[symbolOf(run)] += load<u32>(RUN_COUNTS + 4 * run);
}

function fillEntries(): void {
  for (let byte = 0; byte < 256; byte++) store<u32>(LITERAL_ENTRIES + 4 * byte, codes[byte] | (lengths[byte] << 24));
  for (let run = SHORTEST_RUN; run <= LONGEST_RUN; run++) {
    const length = lengths[symbolOf(run)];
    const extra = (run - 3) & ((1 << extraBitsOf(run)) - 1);
    // A run ends with the distance of 1, whose code is one 0.
    store<u32>(
      RUN_ENTRIES + 4 * run,
      codes[symbolOf(run)] | (extra << length) | ((length + extraBitsOf(run) + 1) << 24),
    );
  }
}

/**
 * Writes a dynamic block's header, with the lengths of 286 literal and run codes and two distance codes in four bits
 * each.
 */
function putHeader(): void {
  put(4, 3);
  put(SYMBOLS - 257, 5);
  put(1, 5);
  put(LENGTH_ORDER.length - 4, 4);
  for (let i = 0; i < LENGTH_ORDER.length; i++) put(LENGTH_ORDER[i] < 16 ? 4 : 0, 3);
  for (let symbol = 0; symbol < SYMBOLS + 2; symbol++) put(reversed(symbol < SYMBOLS ? lengths[symbol] : 1, 4), 4);
}

function literalAt(at: usize): u64 {
  return load<u32>(4 * <usize>load<u8>(at), LITERAL_ENTRIES);
}

/** Writes the block's symbols. The loop works on copies of the stream's variables, which then stay in registers. */
function putSymbols(end: usize): void {
  let to = written;
  let count = held;
  let word = bits;
  for (let at = INPUT; at < end;) {
    let entry: u64;
    if (inline.always(isRun(at, end))) {
      const run = inline.always(runAt(at, end));
      entry = load<u32>(4 * run, RUN_ENTRIES);
      at += run;
    } else if (at + 4 <= end) {
      const first = literalAt(at);
      const second = literalAt(at + 1);
      const third = literalAt(at + 2);
      word |= (first & 0xffffff) << count;
      count += first >> 24;
      word |= (second & 0xffffff) << count;
      count += second >> 24;
      word |= (third & 0xffffff) << count;
      count += third >> 24;
      entry = literalAt(at + 3);
      at += 4;
    } else entry = literalAt(at++);
    word |= (entry & 0xffffff) << count;
    count += entry >> 24;
    store<u64>(to, word);
    to += <usize>(count >> 3);
    word >>= count & 56;
    count &= 7;
  }
  written = to;
  held = count;
  bits = word;
}

/** Starts a stream with zlib's header. */
export function begin(): void {
  checksum = 1;
  bits = 0x0178;
  held = 16;
}

/** Adds from 1 to MOST_BYTES bytes at INPUT as a block, and returns how many whole bytes that leaves at OUTPUT. */
export function addBlock(length: usize): usize {
  checksum = adler(INPUT, INPUT + length, checksum);
  countSymbols(INPUT + length);
  findCodes();
  fillEntries();
  written = OUTPUT;
  putHeader();
  putSymbols(INPUT + length);
  put(codes[END_OF_BLOCK], lengths[END_OF_BLOCK]);
  return written - OUTPUT;
}

/** Ends the stream with an empty block in the fixed code and the checksum, and returns how many bytes are at OUTPUT. */
export function finish(): usize {
  written = OUTPUT;
  put(3, 10);
  put(0, (<u32>-held) & 7);
  put(bswap(checksum), 32);
  return written - OUTPUT;
}
