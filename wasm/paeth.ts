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

/** Undoes any filter on a row of 3 or 4 channels, into RGBA. `above` is the RGBA row before it. */
export function unfilterRow(filter: i32, row: usize, above: usize, width: usize, channels: usize, out: usize): void {
  const opaque: i32 = channels === 3 ? 0xff000000 : 0;
  const low = i16x8.splat(255);
  let left = i16x8.splat(0);
  let corner = left;
  for (let at: usize = 0; at < 4 * width; at += 4, row += channels) {
    const up = v128.load8x8_u(above + at);
    let guess = i16x8.splat(0);
    if (filter === 4) {
      const fromLeft = i16x8.abs(i16x8.sub(up, corner));
      const fromUp = i16x8.abs(i16x8.sub(left, corner));
      const fromCorner = i16x8.abs(i16x8.add(i16x8.sub(left, corner), i16x8.sub(up, corner)));
      const other = v128.bitselect(up, corner, i16x8.le_s(fromUp, fromCorner));
      guess = v128.bitselect(left, other, i16x8.le_s(fromLeft, i16x8.min_s(fromUp, fromCorner)));
    } else if (filter === 1) guess = left;
    else if (filter === 2) guess = up;
    else if (filter === 3) guess = i16x8.shr_u(i16x8.add(left, up), 1);
    left = v128.and(i16x8.add(v128.load8x8_u(row), guess), low);
    corner = up;
    store<i32>(out + at, i32x4.extract_lane(i8x16.narrow_i16x8_u(left, left), 0) | opaque);
  }
}
