// Deflate with runs as its only matches, in AssemblyScript. src/render/png/deflate.ts is its host, and makes the codes.
//
// Counting and packing part the bytes alike: into a run wherever eight repeat, and otherwise into four literals.

const LONGEST_RUN = 258;

/** For each byte and each length of run: how often it comes, and later its bits with their number in the top byte. */
export const TABLE: usize = 1024;
const RUNS: usize = TABLE + 4 * 256;
/** Each of four literals is counted in a table of its own, so that equal ones do not wait for each other. */
const TALLIES: usize = RUNS + 4 * (LONGEST_RUN + 2);
export const INPUT: usize = TALLIES + 4 * 1024 + 16;

function isRun(at: usize, end: usize): bool {
  return load<u64>(at) == load<u64>(at - 1) && at > INPUT && at + 8 <= end;
}

/** How many bytes from `at` repeat the one before them. */
function runAt(at: usize, end: usize): usize {
  const most = min<usize>(LONGEST_RUN, end - at);
  const repeated = <u64>load<u8>(at - 1) * 0x0101010101010101;
  let length: usize = 8;
  while (length < most && load<u64>(at + length) == repeated) length += 8;
  return min(most, length + <usize>(ctz(load<u64>(at + length) ^ repeated) >> 3));
}

function tally(table: usize, value: usize): void {
  store<u32>(table + 4 * value, load<u32>(table + 4 * value) + 1);
}

/** Counts the input's literals and runs into the table. */
export function count(length: usize): void {
  memory.fill(TABLE, 0, INPUT - TABLE);
  const end = INPUT + length;
  let at = INPUT;
  while (at + 4 <= end) {
    if (inline.always(isRun(at, end))) {
      const run = inline.always(runAt(at, end));
      tally(RUNS, run);
      at += run;
    } else {
      tally(TALLIES, load<u8>(at));
      tally(TALLIES + 1024, load<u8>(at, 1));
      tally(TALLIES + 2048, load<u8>(at, 2));
      tally(TALLIES + 3072, load<u8>(at, 3));
      at += 4;
    }
  }
  for (; at < end; at++) tally(TABLE, load<u8>(at));
  for (let i: usize = 0; i < 4096; i += 4)
    store<u32>(i & 1023, load<u32>(i & 1023, TABLE) + load<u32>(i, TALLIES), TABLE);
}

function entryOf(at: usize): u64 {
  return load<u32>(4 * <usize>load<u8>(at), TABLE);
}

/** Writes the input's bits from bit number `first` of the memory at `out`, and returns the number of the next. */
export function pack(length: usize, out: usize, first: u32): u32 {
  const end = INPUT + length;
  let to = out + (first >> 3);
  let held = <u64>(first & 7);
  let bits = <u64>load<u8>(to);
  for (let at = INPUT; at < end;) {
    let last: u64;
    if (inline.always(isRun(at, end))) {
      const run = inline.always(runAt(at, end));
      last = load<u32>(4 * run, RUNS);
      at += run;
    } else if (at + 4 <= end) {
      const a = entryOf(at);
      const b = entryOf(at + 1);
      const c = entryOf(at + 2);
      bits |= (a & 0xffffff) << held;
      held += a >> 24;
      bits |= (b & 0xffffff) << held;
      held += b >> 24;
      bits |= (c & 0xffffff) << held;
      held += c >> 24;
      last = entryOf(at + 3);
      at += 4;
    } else last = entryOf(at++);
    bits |= (last & 0xffffff) << held;
    held += last >> 24;
    store<u64>(to, bits);
    to += <usize>(held >> 3);
    bits >>= held & 56;
    held &= 7;
  }
  return 8 * <u32>(to - out) + <u32>held;
}

function total(lanes: v128): u32 {
  return (
    i32x4.extract_lane(lanes, 0) +
    i32x4.extract_lane(lanes, 1) +
    i32x4.extract_lane(lanes, 2) +
    i32x4.extract_lane(lanes, 3)
  );
}

/** Adds the input to an Adler sum. */
export function adler(length: usize, before: u32): u32 {
  let low = before & 0xffff;
  let high = before >> 16;
  const end = INPUT + length;
  // The sums of 5,552 bytes cannot overflow.
  for (let at = INPUT; at < end; low %= 65521, high %= 65521) {
    const stop = min(end, at + 5552);
    let sums = i32x4.splat(0);
    let earlier = sums;
    let weighted = sums;
    high += low * ((<u32>(stop - at)) & ~15);
    for (; at + 16 <= stop; at += 16) {
      const front = v128.load8x8_u(at);
      const back = v128.load8x8_u(at, 8);
      const both = i16x8.add(front, back);
      earlier = i32x4.add(earlier, sums);
      sums = i32x4.add(sums, i32x4.extadd_pairwise_i16x8_u(both));
      weighted = i32x4.add(weighted, i32x4.dot_i16x8_s(both, i16x8(8, 7, 6, 5, 4, 3, 2, 1)));
      weighted = i32x4.add(weighted, i32x4.dot_i16x8_s(front, i16x8.splat(8)));
    }
    low += total(sums);
    high += 16 * total(earlier) + total(weighted);
    for (; at < stop; at++) high += low += load<u8>(at);
  }
  return (high << 16) | low;
}
