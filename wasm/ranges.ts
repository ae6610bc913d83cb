// The least and the greatest of blocks of numbers, two at a time, in AssemblyScript. src/core/range.ts is its host.

export const BLOCK = 2048;
/** The least, the greatest, and how many values were left out. */
export const RESULTS: usize = 1024;
/** Room for three blocks of values. One of an odd length has its last value twice. */
export const VALUES: usize = 2048;

function finish(least: v128, greatest: v128): void {
  store<f64>(RESULTS, min(f64x2.extract_lane(least, 0), f64x2.extract_lane(least, 1)));
  store<f64>(RESULTS, max(f64x2.extract_lane(greatest, 0), f64x2.extract_lane(greatest, 1)), 8);
}

/** Measures the range of one block's finite values above `floor`. */
export function measure(block: i32, count: i32, floor: f64): void {
  let least = f64x2.splat(Infinity);
  let greatest = f64x2.splat(-Infinity);
  let taken = i64x2.splat(0);
  let isTaken = taken;
  for (let at = VALUES + 8 * BLOCK * block, end = at + 8 * count; at < end; at += 16) {
    const values = v128.load(at);
    isTaken = v128.and(f64x2.gt(values, f64x2.splat(floor)), f64x2.lt(values, f64x2.splat(Infinity)));
    // The others become NaN, which pmin and pmax pass over.
    const kept = v128.or(values, v128.not(isTaken));
    least = f64x2.pmin(least, kept);
    greatest = f64x2.pmax(greatest, kept);
    taken = i64x2.sub(taken, isTaken);
  }
  finish(least, greatest);
  const twice = count & 1 ? i64x2.extract_lane(isTaken, 1) : 0;
  store<f64>(RESULTS, <f64>(count - i64x2.extract_lane(taken, 0) - i64x2.extract_lane(taken, 1) - twice), 16);
}

/** Measures the range of a·x + b·y + c·z, where the three blocks hold x, y and z. */
export function project(count: i32, a: f64, b: f64, c: f64): void {
  let least = f64x2.splat(Infinity);
  let greatest = f64x2.splat(-Infinity);
  for (let at = VALUES; at < VALUES + 8 * count; at += 16) {
    const flat = f64x2.add(
      f64x2.mul(f64x2.splat(a), v128.load(at)),
      f64x2.mul(f64x2.splat(b), v128.load(at, 8 * BLOCK)),
    );
    const values = f64x2.add(flat, f64x2.mul(f64x2.splat(c), v128.load(at, 16 * BLOCK)));
    least = f64x2.pmin(least, values);
    greatest = f64x2.pmax(greatest, values);
  }
  finish(least, greatest);
}
