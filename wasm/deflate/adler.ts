// The checksum of a zlib stream.

const MODULUS: u32 = 65521;
/** The sums of this many bytes cannot overflow. */
const MOST_BYTES = 5552;

function total(lanes: v128): u32 {
  const halves = i32x4.add(lanes, v128.shuffle<i64>(lanes, lanes, 1, 0));
  return i32x4.extract_lane(halves, 0) + i32x4.extract_lane(halves, 1);
}

/** Adds the bytes from `at` to `end` to an Adler-32 sum, sixteen at a time. */
export function adler(at: usize, end: usize, before: u32): u32 {
  let low = before & 0xffff;
  let high = before >> 16;
  for (; at < end; low %= MODULUS, high %= MODULUS) {
    const stop = min(end, at + MOST_BYTES);
    let sums = i32x4.splat(0);
    let earlierSums = sums;
    let weighted = sums;
    high += low * ((<u32>(stop - at)) & ~15);
    for (; at + 16 <= stop; at += 16) {
      const front = v128.load8x8_u(at);
      const both = i16x8.add(front, v128.load8x8_u(at, 8));
      earlierSums = i32x4.add(earlierSums, sums);
      sums = i32x4.add(sums, i32x4.extadd_pairwise_i16x8_u(both));
      weighted = i32x4.add(weighted, i32x4.dot_i16x8_s(both, i16x8(8, 7, 6, 5, 4, 3, 2, 1)));
      weighted = i32x4.add(weighted, i32x4.dot_i16x8_s(front, i16x8.splat(8)));
    }
    low += total(sums);
    high += 16 * total(earlierSums) + total(weighted);
    for (; at < stop; at++) {
      low += load<u8>(at);
      high += low;
    }
  }
  return (high << 16) | low;
}
