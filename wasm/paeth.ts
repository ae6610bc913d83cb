// PNG's Paeth filter, two pixels at a time, in AssemblyScript. src/render/png/zlib-encoder.ts is its host.

/** Filters the RGBA row at `row` against the one at `above`, into 3 or 4 channels. Both follow a pixel of zeros. */
export function filterRow(row: usize, above: usize, width: usize, channels: usize, out: usize): void {
  for (let at: usize = 0; at < 4 * width; at += 8, out += 2 * channels) {
    const left = v128.load8x8_u(row + at - 4);
    const up = v128.load8x8_u(above + at);
    const corner = v128.load8x8_u(above + at - 4);
    const fromLeft = i16x8.abs(i16x8.sub(up, corner));
    const fromUp = i16x8.abs(i16x8.sub(left, corner));
    const fromCorner = i16x8.abs(i16x8.sub(i16x8.add(left, up), i16x8.add(corner, corner)));
    const other = v128.bitselect(up, corner, i16x8.le_s(fromUp, fromCorner));
    const guess = v128.bitselect(left, other, i16x8.le_s(fromLeft, i16x8.min_s(fromUp, fromCorner)));
    const rest = v128.and(i16x8.sub(v128.load8x8_u(row + at), guess), i16x8.splat(255));
    const bytes = i8x16.narrow_i16x8_u(rest, rest);
    store<i32>(out, i32x4.extract_lane(bytes, 0));
    store<i32>(out + channels, i32x4.extract_lane(bytes, 1));
  }
}

/** The same value in the lanes of the first row, and in those of the second. */
function byRow(first: i32, second: i32): v128 {
  return v128.shuffle<i64>(i16x8.splat(<i16>first), i16x8.splat(<i16>second), 0, 2);
}

/** Twice the weight of a neighbour that `own` filters by alone, and that the average halves. */
function weight(filter: i32, own: i32): i32 {
  return filter === own ? 2 : <i32>(filter === 3);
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
