// PNG's filters, in AssemblyScript. src/core/paeth.ts is their host.

const PAETH = 4;

function distance(a: v128, b: v128): v128 {
  return i8x16.sub(i8x16.max_u(a, b), i8x16.min_u(a, b));
}

function paethGuess(left: v128, up: v128, corner: v128): v128 {
  const fromLeft = distance(up, corner);
  const fromUp = distance(left, corner);
  // Where left and up lie on one side of the corner, the corner is the worst guess, and its distance need not be exact.
  const isWorst = i8x16.eq(i8x16.ge_u(up, corner), i8x16.ge_u(left, corner));
  const fromCorner = v128.or(distance(fromLeft, fromUp), isWorst);
  const other = v128.bitselect(up, corner, i8x16.le_u(fromUp, fromCorner));
  return v128.bitselect(left, other, i8x16.le_u(fromLeft, i8x16.min_u(fromUp, fromCorner)));
}

/** The pixels one to the left of four, given the four before them. */
function shifted(before: v128, pixels: v128): v128 {
  return v128.shuffle<i32>(before, pixels, 3, 4, 5, 6);
}

/**
 * Filters `count` RGBA rows that follow the one at `above` into 3 or 4 channels, by Paeth's filter or by none. Up to 16
 * bytes are read and written past their ends.
 */
export function filterRows(above: usize, count: i32, width: usize, channels: usize, filter: i32, out: usize): void {
  const guessed = i8x16.splat(filter === PAETH ? -1 : 0);
  const kept =
    channels === 3
      ? i8x16(0, 1, 2, 4, 5, 6, 8, 9, 10, 12, 13, 14, 0, 0, 0, 0)
      : i8x16(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15);
  for (; count > 0; count--, above += 4 * width, out += 1 + width * channels) {
    store<u8>(out, filter);
    let pixelsBefore = i8x16.splat(0);
    let upBefore = pixelsBefore;
    for (let at = above, to = out + 1; at < above + 4 * width; at += 16, to += 4 * channels) {
      const up = v128.load(at);
      const pixels = v128.load(at + 4 * width);
      const guess = paethGuess(shifted(pixelsBefore, pixels), up, shifted(upBefore, up));
      v128.store(to, i8x16.swizzle(i8x16.sub(pixels, v128.and(guess, guessed)), kept));
      pixelsBefore = pixels;
      upBefore = up;
    }
  }
}

/** The same value in the lanes of the first row, and in those of the second. */
function byRow(first: i32, second: i32): v128 {
  return v128.shuffle<i64>(i16x8.splat(<i16>first), i16x8.splat(<i16>second), 0, 2);
}

/**
 * Returns twice a neighbour's weight in `filter`: 2 if that is the neighbour's `soleFilter`, 1 for the average, or else
 * 0.
 */
function weight(filter: i32, soleFilter: i32): i32 {
  return filter === soleFilter ? 2 : <i32>(filter === 3);
}

/**
 * Undoes any filters on two rows of 3 or 4 channels, which lie `stride` apart and each start with its filter. A pixel
 * must wait for the one on its left, so the second row runs in the same vector, a pixel behind. The first row's RGBA
 * goes to `out`, and the second's replaces the row at `above`.
 */
export function unfilterRows(row: usize, stride: usize, above: usize, width: usize, channels: usize, out: usize): void {
  const first = <i32>load<u8>(row);
  const second = <i32>load<u8>(row + stride);
  const isPaeth = i16x8.eq(byRow(first, second), i16x8.splat(4));
  const leftWeight = byRow(weight(first, 1), weight(second, 1));
  const upWeight = byRow(weight(first, 2), weight(second, 2));
  const opaque: i32 = channels === 3 ? 0xff000000 : 0;
  let kept = byRow(255, 0);
  let left = i16x8.splat(0);
  let corner = left;
  for (let at: usize = 0; at <= 4 * width; at += 4, row += channels) {
    const up = v128.shuffle<i64>(v128.load8x8_u(above + at), left, 0, 2);
    const rest = v128.shuffle<i64>(v128.load8x8_u(row + 1), v128.load8x8_u(row + 1 + stride - channels), 0, 2);
    const fromLeft = i16x8.abs(i16x8.sub(up, corner));
    const fromUp = i16x8.abs(i16x8.sub(left, corner));
    const fromCorner = i16x8.abs(i16x8.add(i16x8.sub(left, corner), i16x8.sub(up, corner)));
    const other = v128.bitselect(corner, up, i16x8.gt_s(fromUp, fromCorner));
    const paeth = v128.bitselect(other, left, i16x8.gt_s(fromLeft, i16x8.min_s(fromUp, fromCorner)));
    const linear = i16x8.shr_u(i16x8.add(i16x8.mul(left, leftWeight), i16x8.mul(up, upWeight)), 1);
    left = v128.and(i16x8.add(i16x8.add(rest, linear), v128.and(paeth, isPaeth)), kept);
    kept = i16x8.splat(255);
    corner = up;
    const bytes = i8x16.narrow_i16x8_u(left, left);
    store<i32>(out + at, i32x4.extract_lane(bytes, 0) | opaque);
    store<i32>(above + at - 4, i32x4.extract_lane(bytes, 1) | opaque);
  }
}
