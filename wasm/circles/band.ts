// The pixels of a band of rows: how they start, which of them are still open, and how they become levels.
import { CIRCLES, COLUMNS, OPEN_QUADS, OPEN_ROWS, QUAD_BYTES, QUADS_ACROSS, TILE, TILE_BYTES } from './layout';
import { saturate, splat } from './vectors';

const OPAQUE: f32 = 1.0 / 1024;

export let width = 0;
export let height = 0;
export let top = 0;
export let rows = 0;
export let tilesAcross = 0;
export let tileCount = 0;
export let firstX: f32 = 0;
export let firstY: f32 = 0;
export let side: f32 = 0;
export let pixelSize: f32 = 0;
/** The addresses of the rows' samples, the tiles, and crowded tiles' copies. */
export let rowSamples: usize = 0;
export let tiles: usize = 0;
let copies: usize = 0;

function sampleX(column: i32): f32 {
  return pixelSize * (firstX + <f32>column);
}

function sampleY(row: i32): f32 {
  return pixelSize * (firstY - <f32>row);
}

function clearQuads(tile: usize): void {
  memory.fill(tile, 0, OPEN_QUADS);
  for (let quad = tile; quad < tile + OPEN_QUADS; quad += QUAD_BYTES) v128.store(quad, splat(1), 48);
}

/** Starts a band of rows, from a multiple of TILE. Its memory may move. */
export function begin(
  pictureWidth: i32,
  pictureHeight: i32,
  bandTop: i32,
  bandRows: i32,
  sampleLeft: f32,
  sampleTop: f32,
  unitPixels: f32,
  pixel: f32,
): void {
  width = pictureWidth;
  height = pictureHeight;
  top = bandTop;
  rows = bandRows;
  firstX = sampleLeft;
  firstY = sampleTop;
  side = unitPixels;
  pixelSize = pixel;
  tilesAcross = (width + TILE - 1) / TILE;
  const tilesDown = (rows + TILE - 1) / TILE;
  tileCount = tilesAcross * tilesDown;
  rowSamples = COLUMNS + 16 * QUADS_ACROSS * tilesAcross;
  tiles = rowSamples + 16 * QUADS_ACROSS * tilesDown;
  copies = tiles + TILE_BYTES * tileCount;
  const pages = <i32>((copies + TILE_BYTES * tileCount) >> 16) + 1;
  if (pages > memory.size()) memory.grow(pages - memory.size());
  for (let x = 0; x < TILE * tilesAcross; x += 2)
    v128.store(COLUMNS + 8 * x, f32x4(sampleX(x), sampleX(x + 1), sampleX(x), sampleX(x + 1)));
  for (let y = top; y < top + TILE * tilesDown; y += 2)
    v128.store(rowSamples + 8 * (y - top), f32x4(sampleY(y), sampleY(y), sampleY(y + 1), sampleY(y + 1)));
  for (let tile = 0; tile < tileCount; tile++) {
    clearQuads(tiles + TILE_BYTES * tile);
    findOpenQuads(tile);
  }
}

/** Whether anything more can show in a quad. */
export function isOpen(transmittance: v128): bool {
  return v128.any_true(f32x4.gt(transmittance, splat(OPAQUE)));
}

function findOpenQuads(number: i32): void {
  const tile = tiles + TILE_BYTES * number;
  const across = min(QUADS_ACROSS, (width - TILE * (number % tilesAcross) + 1) >> 1);
  const down = min(QUADS_ACROSS, (rows - TILE * (number / tilesAcross) + 1) >> 1);
  let openRows = 0;
  for (let y = 0; y < QUADS_ACROSS; y++) {
    let open = 0;
    for (let x = 0; x < across && y < down; x++)
      open |= (<i32>isOpen(v128.load(tile + QUAD_BYTES * (QUADS_ACROSS * y + x), 48))) << x;
    store<u16>(tile + 2 * y, open, OPEN_QUADS);
    openRows |= (<i32>(open != 0)) << y;
  }
  store<i32>(tile, openRows, OPEN_ROWS);
}

export function closeQuad(tile: usize, quad: usize): void {
  const number = <u32>(quad - tile) / QUAD_BYTES;
  const row = number / QUADS_ACROSS;
  const open = (<i32>load<u16>(tile + 2 * row, OPEN_QUADS)) ^ (1 << (number % QUADS_ACROSS));
  store<u16>(tile + 2 * row, open, OPEN_QUADS);
  if (open == 0) store<i32>(tile, load<i32>(tile, OPEN_ROWS) ^ (1 << row), OPEN_ROWS);
}

export function hasOpenQuads(): bool {
  for (let tile = 0; tile < tileCount; tile++) if (load<i32>(tiles + TILE_BYTES * tile, OPEN_ROWS) != 0) return true;
  return false;
}

/**
 * Starts a crowded tile, which is blended a layer at a time as join.wgsl stacks them. Its copy holds what lies in
 * front.
 */
export function beginCrowd(number: i32): void {
  memory.copy(copies + TILE_BYTES * number, tiles + TILE_BYTES * number, TILE_BYTES);
  clearQuads(tiles + TILE_BYTES * number);
}

export function endLayer(number: i32): void {
  const tile = tiles + TILE_BYTES * number;
  const copy = copies + TILE_BYTES * number;
  for (let at = 0; at < OPEN_QUADS; at += 16) {
    const through = f32x4.mul(v128.load(copy + (at | 48)), v128.load(tile + at));
    v128.store(copy + at, (at & 48) == 48 ? through : f32x4.add(v128.load(copy + at), through));
  }
  clearQuads(tile);
  memory.copy(tile + OPEN_QUADS, copy + OPEN_QUADS, TILE_BYTES - OPEN_QUADS);
}

export function endCrowd(number: i32): void {
  memory.copy(tiles + TILE_BYTES * number, copies + TILE_BYTES * number, OPEN_QUADS);
  findOpenQuads(number);
}

// The background of a row of quads is kept in globals, since V8 would work out a local's value again for every quad.
let behindRed = f32x4.splat(0);
let behindGreen = f32x4.splat(0);
let behindBlue = f32x4.splat(0);
let behindAlpha = f32x4.splat(0);

function setBackground(y: i32): void {
  const above = f32x4.add(v128.load(CIRCLES), f32x4.mul(v128.load(CIRCLES + 16), splat(<f32>(top + y + 1))));
  const below = f32x4.add(v128.load(CIRCLES), f32x4.mul(v128.load(CIRCLES + 16), splat(<f32>(top + y + 2))));
  behindRed = v128.shuffle<f32>(above, below, 0, 0, 4, 4);
  behindGreen = v128.shuffle<f32>(above, below, 1, 1, 5, 5);
  behindBlue = v128.shuffle<f32>(above, below, 2, 2, 6, 6);
  behindAlpha = v128.shuffle<f32>(above, below, 3, 3, 7, 7);
}

function toLevel(values: v128, shift: i32): v128 {
  return i32x4.shl(
    v128.and(f32x4.add(f32x4.mul(saturate(values), splat(255)), splat(8388608)), i32x4.splat(255)),
    shift,
  );
}

/** Lays the band over the background, whose start and step are at CIRCLES, and returns where its RGBA is. */
export function finish(isTransparent: bool): usize {
  for (let y = 0; y < rows; y += 2) {
    setBackground(y);
    for (let x = 0; x < width; x += 2) {
      const quad = inline.always(stateOf(x, y));
      const through = v128.load(quad, 48);
      let red = f32x4.add(v128.load(quad), f32x4.mul(through, behindRed));
      let green = f32x4.add(v128.load(quad, 16), f32x4.mul(through, behindGreen));
      let blue = f32x4.add(v128.load(quad, 32), f32x4.mul(through, behindBlue));
      let alpha = splat(1);
      if (isTransparent) {
        alpha = f32x4.sub(alpha, f32x4.mul(through, behindAlpha));
        alpha = f32x4.pmax(alpha, f32x4.pmin(f32x4.pmax(red, f32x4.pmax(green, blue)), splat(1)));
        let factor = i32x4.sub(i32x4.splat(0x7ef311c7), alpha);
        for (let turn = 0; turn < 3; turn++) factor = f32x4.mul(factor, f32x4.sub(splat(2), f32x4.mul(alpha, factor)));
        factor = v128.and(factor, f32x4.gt(alpha, splat(1.0 / 16777216)));
        red = f32x4.mul(red, factor);
        green = f32x4.mul(green, factor);
        blue = f32x4.mul(blue, factor);
      }
      const pixels = v128.or(
        v128.or(toLevel(red, 0), toLevel(green, 8)),
        v128.or(toLevel(blue, 16), toLevel(alpha, 24)),
      );
      const at = copies + 4 * (y * width + x);
      store<i32>(at, i32x4.extract_lane(pixels, 0));
      store<i32>(at + 4 * width, i32x4.extract_lane(pixels, 2));
      if (x + 1 == width) break;
      store<i32>(at, i32x4.extract_lane(pixels, 1), 4);
      store<i32>(at + 4 * width, i32x4.extract_lane(pixels, 3), 4);
    }
  }
  return copies;
}

/** Where a pixel's gathered red is. Its green, its blue and its transmittance follow, 16 bytes apart. */
export function stateOf(x: i32, y: i32): usize {
  const tile = tiles + TILE_BYTES * ((y >> 5) * tilesAcross + (x >> 5));
  return tile + (QUAD_BYTES / 2) * (QUADS_ACROSS * (y & 30) + (x & 30)) + 8 * (y & 1) + 4 * (x & 1);
}
