// The circle kernels on the CPU, in AssemblyScript. Each circle's quads are listed a tile at a time, and then shaded.
//
// Every operation rounds as its counterpart in wgsl/render/circles/ does, so the pixels are the GPU's, and a change
// to one must be made to the other. src/render/circles/cpu-band.ts is the host.
import {
  firstX,
  firstY,
  hasOpenQuads,
  height,
  rows,
  rowSamples,
  side,
  tileCount,
  tiles,
  tilesAcross,
  top,
  width,
} from './circles/band';
import {
  CIRCLES,
  COLUMNS,
  LIST,
  LISTED_BYTES,
  LISTED_QUAD,
  LISTED_X,
  LISTED_Y,
  OPEN_QUADS,
  OPEN_ROWS,
  QUAD_BYTES,
  QUADS_ACROSS,
  TILE,
  TILE_BYTES,
} from './circles/layout';
import { isAntialiased, limits, makeSplat, shadeQuads } from './circles/shading';

export { begin, beginCrowd, endCrowd, endLayer, finish, stateOf } from './circles/band';
export { CIRCLES, LIGHTS, MOST_CIRCLES, SNOW_PROFILE } from './circles/layout';
export { setLook } from './circles/shading';

const MAX_COORDINATE_BITS: u32 = (127 + 60) << 23;

/** The pixels that the circle last given to `findBox` may cover. */
let boxLeft = 0;
let boxRight = 0;
let boxTop = 0;
let boxBottom = 0;

/** Finds a circle's box within some rows, as `pixel_box` does. Returns whether it holds any pixel. */
function findBox(circle: usize, firstRow: i32, endRow: i32): bool {
  const x = load<f32>(circle);
  const y = load<f32>(circle, 4);
  const radius = abs(load<f32>(circle, 12));
  let reach = (radius + (abs(x) + abs(y) + (radius + 1)) * <f32>(1.0 / 1048576)) * side;
  if (isAntialiased) reach = max<f32>(reach + 0.5, 1 + 1.0 / 64);
  const down = firstY - y * side;
  if (!(down + reach >= <f32>firstRow && down - reach <= <f32>(endRow - 1))) return false;
  const across = x * side - firstX;
  if (!(across + reach >= 0 && across - reach <= <f32>(width - 1))) return false;
  const largest = max(max(reinterpret<u32>(abs(x)), reinterpret<u32>(abs(y))), reinterpret<u32>(radius));
  if (largest >= MAX_COORDINATE_BITS || load<u32>(circle, 28) - 1 >= 0x7f800000) return false;
  boxLeft = max(0, <i32>ceil(across - reach));
  boxRight = min(width - 1, <i32>floor(across + reach));
  boxTop = max(firstRow, <i32>ceil(down - reach));
  boxBottom = min(endRow - 1, <i32>floor(down + reach));
  return boxLeft <= boxRight && boxTop <= boxBottom;
}

/** The tile of the band that the circle at CIRCLES votes for, or −1. */
export function voteOf(rank: u32): i32 {
  if (!findBox(CIRCLES, 0, height)) return -1;
  let random = (rank ^ (rank >> 16)) * 0x85ebca6b;
  random = (random ^ (random >> 13)) * 0xc2b2ae35;
  random ^= random >> 16;
  const column = boxLeft / TILE + <i32>(((random & 0xffff) * (boxRight / TILE + 1 - boxLeft / TILE)) >> 16);
  const row = boxTop / TILE + <i32>(((random >> 16) * (boxBottom / TILE + 1 - boxTop / TILE)) >> 16) - top / TILE;
  return row >= 0 && row * tilesAcross < tileCount ? row * tilesAcross + column : -1;
}

/** The bits of the quads that a span of pixels touches in a tile that starts at `first`. */
function quadBits(low: i32, high: i32, first: i32): i32 {
  return (2 << (min(high - first, TILE - 1) >> 1)) - (1 << (max(low - first, 0) >> 1));
}

/**
 * Lists the open quads of a tile that a circle covers, and returns where the list ends. Shading them in a loop of its own
 * is half again as quick as shading each here, where the processor cannot foresee the end of a row.
 */
function listQuads(circle: usize, tile: usize, tileLeft: i32, tileTop: i32): usize {
  const centreX = v128.load32_splat(circle);
  const centreY = v128.load32_splat(circle, 4);
  const reach = limits;
  const columnBits = quadBits(boxLeft, boxRight, tileLeft);
  let rowBits = load<i32>(tile, OPEN_ROWS) & quadBits(boxTop - top, boxBottom - top, tileTop);
  let end = LIST;
  for (; rowBits != 0; rowBits &= rowBits - 1) {
    const row = ctz(rowBits);
    const dy = f32x4.sub(v128.load(rowSamples + 8 * tileTop + 16 * row), centreY);
    const dy2 = f32x4.mul(dy, dy);
    for (let bits = (<i32>load<u16>(tile + 2 * row, OPEN_QUADS)) & columnBits; bits != 0; bits &= bits - 1) {
      const column = ctz(bits);
      const dx = f32x4.sub(v128.load(COLUMNS + 8 * tileLeft + 16 * column), centreX);
      const distance2 = f32x4.add(f32x4.mul(dx, dx), dy2);
      v128.store(end, distance2);
      v128.store(end, dx, LISTED_X);
      v128.store(end, dy, LISTED_Y);
      store<usize>(end, tile + QUAD_BYTES * (QUADS_ACROSS * row + column), LISTED_QUAD);
      end += LISTED_BYTES * <i32>v128.any_true(f32x4.le(distance2, reach));
    }
  }
  return end;
}

function blendCircle(circle: usize): void {
  makeSplat(circle);
  for (let tileTop = (boxTop - top) & -TILE; tileTop <= boxBottom - top; tileTop += TILE) {
    for (let tileLeft = boxLeft & -TILE; tileLeft <= boxRight; tileLeft += TILE) {
      const tile = tiles + TILE_BYTES * ((tileTop >> 5) * tilesAcross + (tileLeft >> 5));
      if (load<i32>(tile, OPEN_ROWS) != 0) shadeQuads(tile, listQuads(circle, tile, tileLeft, tileTop));
    }
  }
}

/** Blends the circles at CIRCLES from the last, which is nearest. Returns whether anything behind them can show. */
export function blend(count: i32): bool {
  for (let place = count - 1; place >= 0; place--)
    if (inline.always(findBox(CIRCLES + 32 * place, top, top + rows))) blendCircle(CIRCLES + 32 * place);
  return hasOpenQuads();
}
