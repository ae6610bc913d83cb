// Compares RGBA pixels four at a time, in AssemblyScript. src/core/compare.ts is its host.

/** Returns 256 times the pixels with a channel beyond the tolerance, plus the largest difference. */
export function compareBlock(first: usize, second: usize, bytes: usize, tolerance: i8): i32 {
  const zeros = i32x4.splat(0);
  let largest = zeros;
  let differing = 0;
  for (let at: usize = 0; at < bytes; at += 16) {
    const a = v128.load(first + at);
    const b = v128.load(second + at);
    const isSeen = i32x4.ne(i32x4.shr_u(v128.or(a, b), 24), zeros);
    const errors = v128.and(isSeen, v128.or(i8x16.sub_sat_u(a, b), i8x16.sub_sat_u(b, a)));
    largest = i8x16.max_u(largest, errors);
    differing += popcnt(i32x4.bitmask(i32x4.ne(i8x16.sub_sat_u(errors, i8x16.splat(tolerance)), zeros)));
  }
  v128.store(first, largest);
  let most = 0;
  for (let at: usize = 0; at < 16; at++) most = max(most, <i32>load<u8>(first + at));
  return 256 * differing + most;
}
