// Blends one circle into the listed quads of a tile, as wgsl/render/circles/shading/ does.
import { closeQuad, isOpen, pixelSize, side } from './band';
import { LIGHTS, LIST, LISTED_BYTES, LISTED_QUAD, LISTED_X, LISTED_Y, PROFILE_SIZE, SNOW_OUTSIDE } from './layout';
import { inverseRoots, reciprocal, roundTo12Bits, saturate, splat } from './vectors';

const SPHERE = 1;
const SNOW = 2;

let shading = 0;
export let isAntialiased = false;
/** A mask with all bits set if circles hide what is behind them, and none if their light is added. */
let hides = i32x4.splat(0);

// `makeSplat` leaves a circle's values in globals, since V8 would work out a local's value again for every quad.
/** The squared distance to which the circle reaches. */
export let limits = f32x4.splat(0);
let opacities = f32x4.splat(0);
let color = f32x4.splat(0);
/**
 * The circle's `paint.w` of edge.wgsl. For snow, it is the factor from a squared distance to a place in the profile.
 */
let size: f32 = 0;

export function setLook(kind: i32, antialias: bool, isAdded: bool): void {
  shading = kind;
  isAntialiased = antialias;
  hides = i32x4.splat(isAdded ? 0 : -1);
}

export function makeSplat(circle: usize): void {
  const radius = abs(load<f32>(circle, 12));
  let limit = radius * radius;
  let opacity = min<f32>(load<f32>(circle, 28), 1);
  size = -1;
  if (shading == SNOW) {
    size = <f32>(PROFILE_SIZE - 1) * reciprocal(max<f32>(limit, 1e-30));
    const nearness = <f32>0.6 + <f32>0.4 * (1 - load<f32>(circle, 8));
    opacity *= nearness > 0 ? min<f32>(nearness, 1) : 0;
  } else if (radius >= pixelSize) {
    if (isAntialiased || shading == SPHERE) size = reciprocal(radius);
    if (isAntialiased) limit += radius * pixelSize;
  } else if (isAntialiased) {
    const square = radius * side * <f32>1.7724539;
    size = -0.5 * (max<f32>(square, 1) + 1);
    opacity *= min<f32>(square * square, 1);
    limit = 4 * pixelSize * pixelSize;
  }
  limits = splat(limit);
  opacities = splat(opacity);
  color = roundTo12Bits(v128.load(circle, 16));
}

function blendQuad(tile: usize, listed: usize, red: v128, green: v128, blue: v128, alpha: v128): void {
  const quad = load<usize>(listed, LISTED_QUAD);
  const before = v128.load(quad, 48);
  const weight = v128.and(f32x4.mul(before, alpha), i32x4.splat(-0x1000));
  const after = f32x4.sub(before, v128.and(weight, hides));
  v128.store(quad, f32x4.add(v128.load(quad), f32x4.mul(weight, red)));
  v128.store(quad, f32x4.add(v128.load(quad, 16), f32x4.mul(weight, green)), 16);
  v128.store(quad, f32x4.add(v128.load(quad, 32), f32x4.mul(weight, blue)), 32);
  v128.store(quad, after, 48);
  if (!isOpen(after)) closeQuad(tile, quad);
}

/** The profile's entries for two samples, whose offsets are the low halves of two words. */
function twoEntries(offsets: usize): v128 {
  const first = v128.load64_zero(load<u16>(offsets), SNOW_OUTSIDE);
  return v128.load64_lane(load<u16>(offsets, 4), first, 1, SNOW_OUTSIDE);
}

function shadeSnow(tile: usize, end: usize): void {
  const sizes = splat(size);
  const reach = limits;
  // Each squared distance is first replaced by its entry's offset, since lanes are quickest to read from memory.
  for (let listed = LIST; listed < end; listed += LISTED_BYTES) {
    const distance2 = v128.load(listed);
    const places = f32x4.add(f32x4.mul(distance2, sizes), splat(8388608));
    // A mask that is set is −1, so a sample inside takes its place plus one, and a sample outside takes entry 0.
    const inside = f32x4.le(distance2, reach);
    v128.store(listed, i32x4.shl(v128.and(i32x4.sub(places, inside), inside), 3));
  }
  for (let listed = LIST; listed < end; listed += LISTED_BYTES) {
    const upper = twoEntries(listed);
    const lower = twoEntries(listed + 8);
    const alpha = f32x4.mul(opacities, v128.shuffle<f32>(upper, lower, 0, 2, 4, 6));
    const green = v128.shuffle<f32>(upper, lower, 1, 3, 5, 7);
    const red = f32x4.pmax(f32x4.sub(f32x4.add(green, green), splat(1)), splat(3277.0 / 4096));
    inline.always(blendQuad(tile, listed, red, green, splat(1), alpha));
  }
}

function alphaOf(listed: usize): v128 {
  const distance2 = v128.load(listed);
  if (!isAntialiased) return v128.and(f32x4.le(distance2, limits), opacities);
  if (size > 0)
    return f32x4.mul(opacities, saturate(f32x4.mul(f32x4.sub(limits, distance2), splat(size * (0.5 * side)))));
  const overlapX = saturate(f32x4.sub(splat(-size), f32x4.mul(f32x4.abs(v128.load(listed, LISTED_X)), splat(side))));
  const overlapY = saturate(f32x4.sub(splat(-size), f32x4.mul(f32x4.abs(v128.load(listed, LISTED_Y)), splat(side))));
  return f32x4.mul(opacities, f32x4.mul(overlapX, overlapY));
}

function shadeFlat(tile: usize, end: usize): void {
  const red = v128.shuffle<f32>(color, color, 0, 0, 0, 0);
  const green = v128.shuffle<f32>(color, color, 1, 1, 1, 1);
  const blue = v128.shuffle<f32>(color, color, 2, 2, 2, 2);
  for (let listed = LIST; listed < end; listed += LISTED_BYTES)
    inline.always(blendQuad(tile, listed, red, green, blue, inline.always(alphaOf(listed))));
}

function facing(x: v128, y: v128, z: v128, direction: usize): v128 {
  const across = f32x4.add(f32x4.mul(x, v128.load32_splat(direction)), f32x4.mul(y, v128.load32_splat(direction, 4)));
  return saturate(f32x4.add(across, f32x4.mul(z, v128.load32_splat(direction, 8))));
}

function litLevels(levels: v128, diffuse: v128, glint: v128): v128 {
  const squares = f32x4.pmin(f32x4.add(f32x4.mul(f32x4.mul(levels, levels), diffuse), glint), splat(1));
  return roundTo12Bits(f32x4.mul(squares, inverseRoots(squares)));
}

function shadeSphere(tile: usize, end: usize): void {
  for (let listed = LIST; listed < end; listed += LISTED_BYTES) {
    const x = f32x4.pmin(f32x4.pmax(f32x4.mul(v128.load(listed, LISTED_X), splat(size)), splat(-1)), splat(1));
    const y = f32x4.pmin(f32x4.pmax(f32x4.mul(v128.load(listed, LISTED_Y), splat(size)), splat(-1)), splat(1));
    const depth2 = f32x4.pmax(f32x4.sub(splat(1), f32x4.add(f32x4.mul(x, x), f32x4.mul(y, y))), splat(1.0 / 1048576));
    const z = f32x4.mul(depth2, inverseRoots(depth2));
    const fromAbove = f32x4.add(v128.load32_splat(LIGHTS), f32x4.mul(v128.load32_splat(LIGHTS + 4), y));
    const ambient = f32x4.add(fromAbove, f32x4.mul(v128.load32_splat(LIGHTS + 8), z));
    const diffuse = f32x4.add(ambient, f32x4.mul(v128.load32_splat(LIGHTS + 12), facing(x, y, z, LIGHTS + 16)));
    let glint = f32x4.pmax(facing(x, y, z, LIGHTS + 28), splat(0.5));
    for (let turn = 0; turn < 6; turn++) glint = f32x4.mul(glint, glint);
    glint = f32x4.mul(v128.load32_splat(LIGHTS + 40), glint);

    const red = litLevels(v128.shuffle<f32>(color, color, 0, 0, 0, 0), diffuse, glint);
    const green = litLevels(v128.shuffle<f32>(color, color, 1, 1, 1, 1), diffuse, glint);
    const blue = litLevels(v128.shuffle<f32>(color, color, 2, 2, 2, 2), diffuse, glint);
    inline.always(blendQuad(tile, listed, red, green, blue, inline.always(alphaOf(listed))));
  }
}

/** Shades the quads from LIST to `end`. */
export function shadeQuads(tile: usize, end: usize): void {
  if (shading == SNOW) shadeSnow(tile, end);
  else if (shading == SPHERE && size > 0) shadeSphere(tile, end);
  else shadeFlat(tile, end);
}
