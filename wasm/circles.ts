// The circle kernels on the CPU, in AssemblyScript: one vector holds a channel of a quad's four pixels.
//
// Every operation rounds as its counterpart in wgsl/render/circles/ does, so the pixels are the GPU's, and a change
// to one must be made to the other. src/render/circles/cpu-band.ts is the host.

const TILE = 32;
const QUADS_ACROSS = 16;
const QUAD_BYTES = 64;
/** A tile has its quads, then for each row a bit for every quad that is open, then a bit for every such row. */
const OPEN_QUADS = QUAD_BYTES * QUADS_ACROSS * QUADS_ACROSS;
const OPEN_ROWS = OPEN_QUADS + 2 * QUADS_ACROSS;
const TILE_BYTES = OPEN_QUADS + 64;
const OPAQUE: f32 = 1.0 / 1024;
const MAX_COORDINATE_BITS: u32 = (127 + 60) << 23;
const PROFILE_SIZE = 1024;
const SPHERE = 1;
const SNOW = 2;

export const MOST_CIRCLES = 2048;
/** Ambient, fill, key and glint; then the key's direction, and the halfway one. */
export const LIGHTS: usize = 1024;
/** Pairs of falloff and green. */
export const SNOW_PROFILE: usize = LIGHTS + 64;
export const CIRCLES: usize = SNOW_PROFILE + 8 * PROFILE_SIZE;
/** Where each column of quads is sampled. */
const COLUMNS: usize = CIRCLES + 32 * MOST_CIRCLES;

let width = 0;
let height = 0;
let top = 0;
let rows = 0;
let tilesAcross = 0;
let tileCount = 0;
let firstX: f32 = 0;
let firstY: f32 = 0;
let side: f32 = 0;
let pixelSize: f32 = 0;
let shading = 0;
let isAntialiased = false;
let isAdded = false;
/** The addresses of the rows' samples, the tiles, and crowded tiles' copies. */
let rowSamples: usize = 0;
let tiles: usize = 0;
let copies: usize = 0;
/** The pixels that the circle last given to `findBox` may cover. */
let boxLeft = 0;
let boxRight = 0;
let boxTop = 0;
let boxBottom = 0;

function splat(value: f32): v128 {
  return f32x4.splat(value);
}

function saturate(values: v128): v128 {
  return f32x4.pmin(f32x4.pmax(splat(0), values), splat(1));
}

function roundTo12Bits(values: v128): v128 {
  return v128.and(i32x4.add(values, i32x4.splat(0x800)), i32x4.splat(-0x1000));
}

function reciprocal(value: f32): f32 {
  let estimate = reinterpret<f32>(0x7ef311c7 - reinterpret<i32>(value));
  for (let turn = 0; turn < 3; turn++) estimate *= 2 - value * estimate;
  return estimate;
}

function inverseRoots(values: v128): v128 {
  let estimate = i32x4.sub(i32x4.splat(0x5f3759df), i32x4.shr_u(values, 1));
  for (let turn = 0; turn < 2; turn++)
    estimate = f32x4.mul(
      estimate,
      f32x4.sub(splat(1.5), f32x4.mul(splat(0.5), f32x4.mul(f32x4.mul(values, estimate), estimate))),
    );
  return estimate;
}

function facing(x: v128, y: v128, z: v128, direction: usize): v128 {
  const across = f32x4.add(f32x4.mul(x, v128.load32_splat(direction)), f32x4.mul(y, v128.load32_splat(direction, 4)));
  return saturate(f32x4.add(across, f32x4.mul(z, v128.load32_splat(direction, 8))));
}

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
  kind: i32,
  antialias: bool,
  adds: bool,
): void {
  width = pictureWidth;
  height = pictureHeight;
  top = bandTop;
  rows = bandRows;
  firstX = sampleLeft;
  firstY = sampleTop;
  side = unitPixels;
  pixelSize = pixel;
  shading = kind;
  isAntialiased = antialias;
  isAdded = adds;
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

function findOpenQuads(number: i32): void {
  const tile = tiles + TILE_BYTES * number;
  const across = min(QUADS_ACROSS, (width - TILE * (number % tilesAcross) + 1) >> 1);
  const down = min(QUADS_ACROSS, (rows - TILE * (number / tilesAcross) + 1) >> 1);
  let openRows = 0;
  for (let y = 0; y < QUADS_ACROSS; y++) {
    let open = 0;
    for (let x = 0; x < across && y < down; x++)
      open |=
        (<i32>v128.any_true(f32x4.gt(v128.load(tile + QUAD_BYTES * (QUADS_ACROSS * y + x), 48), splat(OPAQUE)))) << x;
    store<u16>(tile + 2 * y, open, OPEN_QUADS);
    openRows |= (<i32>(open != 0)) << y;
  }
  store<i32>(tile, openRows, OPEN_ROWS);
}

/** As `pixel_box`, within the given rows. Returns whether it holds any pixel. */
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

function litLevels(levels: v128, diffuse: v128, glint: v128): v128 {
  const squares = f32x4.pmin(f32x4.add(f32x4.mul(f32x4.mul(levels, levels), diffuse), glint), splat(1));
  return roundTo12Bits(f32x4.mul(squares, inverseRoots(squares)));
}

/** The bits of the quads that a span of pixels touches in a tile that starts at `first`. */
function quadBits(low: i32, high: i32, first: i32): i32 {
  return (2 << (min(high - first, TILE - 1) >> 1)) - (1 << (max(low - first, 0) >> 1));
}

function blendCircle(circle: usize): void {
  const centreX = v128.load32_splat(circle);
  const centreY = v128.load32_splat(circle, 4);
  const radius = abs(load<f32>(circle, 12));
  const color = roundTo12Bits(v128.load(circle, 16));
  let limit = radius * radius;
  let opacity = min<f32>(load<f32>(circle, 28), 1);
  // As `paint.w` of edge.wgsl; for snow, the factor from a squared distance to a place in the table.
  let size: f32 = -1;
  if (shading == SNOW) {
    size = <f32>(PROFILE_SIZE - 1) * reciprocal(max<f32>(limit, 1e-30));
    opacity *= min<f32>(max<f32>(<f32>0.6 + <f32>0.4 * (1 - load<f32>(circle, 8)), 0), 1);
  } else if (radius >= pixelSize) {
    if (isAntialiased || shading == SPHERE) size = reciprocal(radius);
    if (isAntialiased) limit += radius * pixelSize;
  } else if (isAntialiased) {
    const square = radius * side * <f32>1.7724539;
    size = -0.5 * (max<f32>(square, 1) + 1);
    opacity *= min<f32>(square * square, 1);
    limit = 4 * pixelSize * pixelSize;
  }
  const isSnow = shading == SNOW;
  const isLit = shading == SPHERE && size > 0;
  const isSmooth = isAntialiased;
  const hides = i32x4.splat(isAdded ? 0 : -1);
  const limits = splat(limit);
  const opacities = splat(opacity);
  const sizes = splat(size);
  const ownRed = v128.shuffle<f32>(color, color, 0, 0, 0, 0);
  const ownGreen = v128.shuffle<f32>(color, color, 1, 1, 1, 1);
  const ownBlue = v128.shuffle<f32>(color, color, 2, 2, 2, 2);

  for (let tileTop = (boxTop - top) & -TILE; tileTop <= boxBottom - top; tileTop += TILE) {
    for (let tileLeft = boxLeft & -TILE; tileLeft <= boxRight; tileLeft += TILE) {
      const tile = tiles + TILE_BYTES * ((tileTop >> 5) * tilesAcross + (tileLeft >> 5));
      const columnBits = quadBits(boxLeft, boxRight, tileLeft);
      for (
        let rowBits = load<i32>(tile, OPEN_ROWS) & quadBits(boxTop - top, boxBottom - top, tileTop);
        rowBits != 0;
        rowBits &= rowBits - 1
      ) {
        const row = ctz(rowBits);
        let open = <i32>load<u16>(tile + 2 * row, OPEN_QUADS);
        const dy = f32x4.sub(v128.load(rowSamples + 8 * tileTop + 16 * row), centreY);
        const dy2 = f32x4.mul(dy, dy);
        for (let bits = open & columnBits; bits != 0; bits &= bits - 1) {
          const column = ctz(bits);
          const dx = f32x4.sub(v128.load(COLUMNS + 8 * tileLeft + 16 * column), centreX);
          const distance2 = f32x4.add(f32x4.mul(dx, dx), dy2);
          const inside = f32x4.le(distance2, limits);
          if (!v128.any_true(inside)) continue;

          let alpha = v128.and(inside, opacities);
          let red = ownRed;
          let green = ownGreen;
          let blue = ownBlue;
          if (isSnow) {
            const places = i32x4.shl(
              v128.and(f32x4.add(f32x4.mul(distance2, sizes), splat(8388608)), i32x4.splat(PROFILE_SIZE - 1)),
              3,
            );
            const upper = v128.load64_lane(
              SNOW_PROFILE + i32x4.extract_lane(places, 1),
              v128.load64_zero(i32x4.extract_lane(places, 0), SNOW_PROFILE),
              1,
            );
            const lower = v128.load64_lane(
              SNOW_PROFILE + i32x4.extract_lane(places, 3),
              v128.load64_zero(i32x4.extract_lane(places, 2), SNOW_PROFILE),
              1,
            );
            alpha = f32x4.mul(alpha, v128.shuffle<f32>(upper, lower, 0, 2, 4, 6));
            green = v128.shuffle<f32>(upper, lower, 1, 3, 5, 7);
            red = f32x4.pmax(f32x4.sub(f32x4.add(green, green), splat(1)), splat(3277.0 / 4096));
            blue = splat(1);
          } else if (isSmooth && size > 0) {
            alpha = f32x4.mul(opacities, saturate(f32x4.mul(f32x4.sub(limits, distance2), splat(size * (0.5 * side)))));
          } else if (isSmooth) {
            const overlapX = saturate(f32x4.sub(splat(-size), f32x4.mul(f32x4.abs(dx), splat(side))));
            const overlapY = saturate(f32x4.sub(splat(-size), f32x4.mul(f32x4.abs(dy), splat(side))));
            alpha = f32x4.mul(opacities, f32x4.mul(overlapX, overlapY));
          }
          if (isLit) {
            const x = f32x4.pmin(f32x4.pmax(f32x4.mul(dx, sizes), splat(-1)), splat(1));
            const y = f32x4.pmin(f32x4.pmax(f32x4.mul(dy, sizes), splat(-1)), splat(1));
            const depth2 = f32x4.pmax(
              f32x4.sub(splat(1), f32x4.add(f32x4.mul(x, x), f32x4.mul(y, y))),
              splat(1.0 / 1048576),
            );
            const z = f32x4.mul(depth2, inverseRoots(depth2));
            const fromAbove = f32x4.add(v128.load32_splat(LIGHTS), f32x4.mul(v128.load32_splat(LIGHTS + 4), y));
            const ambient = f32x4.add(fromAbove, f32x4.mul(v128.load32_splat(LIGHTS + 8), z));
            const diffuse = f32x4.add(ambient, f32x4.mul(v128.load32_splat(LIGHTS + 12), facing(x, y, z, LIGHTS + 16)));
            let glint = f32x4.pmax(facing(x, y, z, LIGHTS + 28), splat(0.5));
            for (let turn = 0; turn < 6; turn++) glint = f32x4.mul(glint, glint);
            glint = f32x4.mul(v128.load32_splat(LIGHTS + 40), glint);
            red = litLevels(red, diffuse, glint);
            green = litLevels(green, diffuse, glint);
            blue = litLevels(blue, diffuse, glint);
          }

          const quad = tile + QUAD_BYTES * (QUADS_ACROSS * row + column);
          const before = v128.load(quad, 48);
          const weight = v128.and(f32x4.mul(before, alpha), i32x4.splat(-0x1000));
          const after = f32x4.sub(before, v128.and(weight, hides));
          v128.store(quad, f32x4.add(v128.load(quad), f32x4.mul(weight, red)));
          v128.store(quad, f32x4.add(v128.load(quad, 16), f32x4.mul(weight, green)), 16);
          v128.store(quad, f32x4.add(v128.load(quad, 32), f32x4.mul(weight, blue)), 32);
          v128.store(quad, after, 48);
          open ^= (<i32>!v128.any_true(f32x4.gt(after, splat(OPAQUE)))) << column;
        }
        store<u16>(tile + 2 * row, open, OPEN_QUADS);
        if (open == 0) store<i32>(tile, load<i32>(tile, OPEN_ROWS) ^ (1 << row), OPEN_ROWS);
      }
    }
  }
}

/** Blends the circles at CIRCLES from the last, which is nearest. Returns whether anything behind them can show. */
export function blend(count: i32): bool {
  for (let place = count - 1; place >= 0; place--)
    if (findBox(CIRCLES + 32 * place, top, top + rows)) blendCircle(CIRCLES + 32 * place);
  for (let tile = 0; tile < tileCount; tile++) if (load<i32>(tiles + TILE_BYTES * tile, OPEN_ROWS) != 0) return true;
  return false;
}

/** A crowded tile is blended a layer at a time, as join.wgsl stacks them. Its copy holds what lies in front. */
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

function toLevel(values: v128, shift: i32): v128 {
  return i32x4.shl(
    v128.and(f32x4.add(f32x4.mul(saturate(values), splat(255)), splat(8388608)), i32x4.splat(255)),
    shift,
  );
}

/** Lays the band over the background, whose start and step are at CIRCLES, and returns where its RGBA is. */
export function finish(isTransparent: bool): usize {
  for (let y = 0; y < rows; y += 2) {
    const above = f32x4.add(v128.load(CIRCLES), f32x4.mul(v128.load(CIRCLES + 16), splat(<f32>(top + y + 1))));
    const below = f32x4.add(v128.load(CIRCLES), f32x4.mul(v128.load(CIRCLES + 16), splat(<f32>(top + y + 2))));
    for (let x = 0; x < width; x += 2) {
      const quad = stateOf(x, y);
      const through = v128.load(quad, 48);
      let red = f32x4.add(v128.load(quad), f32x4.mul(through, v128.shuffle<f32>(above, below, 0, 0, 4, 4)));
      let green = f32x4.add(v128.load(quad, 16), f32x4.mul(through, v128.shuffle<f32>(above, below, 1, 1, 5, 5)));
      let blue = f32x4.add(v128.load(quad, 32), f32x4.mul(through, v128.shuffle<f32>(above, below, 2, 2, 6, 6)));
      let alpha = splat(1);
      if (isTransparent) {
        alpha = f32x4.sub(alpha, f32x4.mul(through, v128.shuffle<f32>(above, below, 3, 3, 7, 7)));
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
