// The tuned CPU renderer of solids, in AssemblyScript. src/render/solids/cpu-tracer.ts is its host.
// Threads share its memory, so it may keep nothing at a fixed address.
// Hits, and the rays that leave a surface, are float32 as on the GPU. Light and blending are float64.
import {
  attachSolids,
  color,
  cornerNumber,
  cornerOf,
  findSurface,
  isCylinder,
  isOpaque,
  normal,
  outward,
  spheres,
} from './solids/hits';
import { attachTree, ENDLESS, findNextHits, hitDistance, hitSolid, isBlocked, MOST_HITS } from './solids/search';
import { along, inner, inverseRoot, normalized, reciprocal, times, vectorAt, x, y, z } from './solids/vectors';

export { buildTree } from './solids/tree';

// The bytes of a `TraceJob` at which each field starts.
const CORNER = 0;
const ACROSS = 16;
const SAMPLES = 28;
const DOWN = 32;
const OCCLUSION_RAYS = 44;
const EYE = 48;
const IS_PERSPECTIVE = 60;
const TOWARD = 64;
const SHADOW_RAYS = 76;
const UP = 80;
const IS_LIT = 92;
const KEY = 96;
const REACH = 108;
const HALFWAY = 112;
const WIDTH = 124;
const BACKGROUND = 128;
const STRENGTHS = 144;
const IS_STACKED = 160;

let job: usize = 0;
let table: usize = 0;

/**
 * Takes the addresses of the host's data. With a tree at 0, every ray tries every solid. `scratch` is for this
 * thread alone, and has 8 bytes for each of `MOST_HITS` and 528 more.
 */
export function attach(
  vertices: usize,
  links: usize,
  tree: usize,
  sphereCount: i32,
  solidCount: i32,
  scratch: usize,
): void {
  attachSolids(vertices, links, sphereCount);
  attachTree(tree, solidCount, scratch);
}

function setting(field: i32): i32 {
  return load<i32>(job + field);
}

function openShare(start: v128, solid: i32, centre: v128, spread: f32, reach: f32, first: i32, rays: i32): f32 {
  let open = 0;
  for (let i = 0; i < rays; i++) {
    const heading = normalized(along(centre, v128.load(table + 16 * (first + i * setting(SAMPLES))), spread));
    if (!isBlocked(start, heading, solid, reach)) open++;
  }
  return rays > 0 ? <f32>open / <f32>rays : 1;
}

// What a surface's squared colour is multiplied by, and what is then added.
let light: f32 = 0;
let shine: f32 = 0;

function findLight(solid: i32, position: v128, distance: f32, first: i32): void {
  const facing = max<f32>(inner(normal, vectorAt(job + KEY)), 0);
  let open: f32 = 1;
  let sun: f32 = 1;
  if (isOpaque(solid)) {
    const size = f32x4.abs(position);
    const start = along(position, outward, <f32>(1.0 / 131072) * (max(max(x(size), y(size)), z(size)) + abs(distance)));
    open = openShare(start, solid, normal, 0.998, load<f32>(job + REACH), first, setting(OCCLUSION_RAYS));
    sun = <f32>0.2 + <f32>0.8 * open;
    if (setting(SHADOW_RAYS) > 0 && facing > 0)
      sun = openShare(
        start,
        solid,
        vectorAt(job + KEY),
        0.1,
        ENDLESS,
        first + setting(SAMPLES) * setting(OCCLUSION_RAYS),
        setting(SHADOW_RAYS),
      );
  }
  const strengths = v128.load(job + STRENGTHS);
  const towardCamera = max<f32>(inner(normal, vectorAt(job + TOWARD)), 0);
  const ambient = x(strengths) + y(strengths) * inner(normal, vectorAt(job + UP)) + z(strengths) * towardCamera;
  light = ambient * open * (<f32>0.4 + <f32>0.6 * open) + f32x4.extract_lane(strengths, 3) * facing * sun;
  let glint = max<f32>(inner(normal, vectorAt(job + HALFWAY)), 0.5);
  for (let turn = 0; turn < 6; turn++) glint *= glint;
  shine = <f32>0.3 * glint * sun;
}

function saturate(values: v128): v128 {
  return f32x4.pmin(f32x4.pmax(f32x4.splat(0), values), f32x4.splat(1));
}

/** The surface's colour in its light. */
function litColor(): v128 {
  const squares = f32x4.pmin(f32x4.add(times(f32x4.mul(color, color), light), f32x4.splat(shine)), f32x4.splat(1));
  const inverses = f32x4(inverseRoot(x(squares)), inverseRoot(y(squares)), inverseRoot(z(squares)), 0);
  return f32x4.mul(squares, inverses);
}

/** A hit is its position, its distance, its solid, its sphere or cylinder's nearer end or else −1, and its float64 weight. */
const HIT_BYTES = 32;

// Where the next hit is listed, while a pixel is being picked, and where the list must end.
let nextHit: usize = 0;
let hitsEnd: usize = 0;

function listHit(solid: i32, position: v128, distance: f32, weight: f64): void {
  let vertex = solid < spheres ? solid : -1;
  if (solid >= spheres && isCylinder(solid)) {
    const toFirst = f32x4.sub(position, vectorAt(cornerOf(solid, 0)));
    const toSecond = f32x4.sub(position, vectorAt(cornerOf(solid, 1)));
    vertex = cornerNumber(solid, inner(toFirst, toFirst) < inner(toSecond, toSecond) ? 0 : 1);
  }
  v128.store(nextHit, f32x4.replace_lane(position, 3, distance));
  store<i32>(nextHit, solid, 16);
  store<i32>(nextHit, vertex, 20);
  store<f64>(nextHit, weight, 24);
  nextHit += HIT_BYTES;
}

/** One sample's premultiplied colour. */
function sampleColor(start: v128, heading: v128, first: i32): v128 {
  let total = f32x4.splat(0);
  let remaining: f32 = 1;
  let distance: f32 = setting(IS_PERSPECTIVE) ? 0 : -ENDLESS;
  let solid = -1;
  // The first search wants one hit, which is usually opaque, and each later one wants more.
  let wanted = 0;
  let found = 0;
  for (let next = 0; remaining > 1.0 / 1024; next++) {
    if (next == wanted) {
      wanted = min(max(4 * wanted, 1), MOST_HITS);
      found = findNextHits(start, heading, distance, solid, wanted);
      next = 0;
    }
    if (next == found) break;
    distance = hitDistance(next);
    solid = hitSolid(next);
    findSurface(solid, along(start, heading, distance));
    if (setting(IS_LIT)) findLight(solid, along(start, heading, distance), distance, first);
    const weight = remaining * f32x4.extract_lane(saturate(color), 3);
    total = along(total, f32x4.replace_lane(setting(IS_LIT) ? litColor() : saturate(color), 3, 1), weight);
    if (nextHit < hitsEnd) listHit(solid, along(start, heading, distance), distance, weight);
    remaining -= weight;
  }
  return along(total, v128.load(job + BACKGROUND), remaining);
}

function sumOfSamples(row: i32, column: i32): v128 {
  const samples = setting(SAMPLES);
  let total = f32x4.splat(0);
  const first = 16 + (4 * (row % 4) + (column % 4)) * samples * (setting(OCCLUSION_RAYS) + setting(SHADOW_RAYS));
  for (let sample = 0; sample < samples; sample++) {
    const place = v128.load(table + 16 * sample);
    const point = along(
      along(vectorAt(job + CORNER), vectorAt(job + ACROSS), <f32>column + x(place)),
      vectorAt(job + DOWN),
      <f32>row + y(place),
    );
    const eye = vectorAt(job + EYE);
    const sampled = setting(IS_PERSPECTIVE)
      ? sampleColor(eye, normalized(f32x4.sub(point, eye)), first + sample)
      : sampleColor(point, f32x4.neg(vectorAt(job + TOWARD)), first + sample);
    total = f32x4.add(total, sampled);
  }
  return total;
}

/** Lists the hits of a pixel's samples from `hits` up to `end`, and returns how many. */
export function pickPixel(jobStart: usize, tableStart: usize, row: i32, column: i32, hits: usize, end: usize): i32 {
  job = jobStart;
  table = tableStart;
  nextHit = hits;
  hitsEnd = end;
  sumOfSamples(row, column);
  hitsEnd = 0;
  return <i32>(nextHit - hits) / HIT_BYTES;
}

/** Writes a row's RGBA at `pixels`. */
export function drawRow(jobStart: usize, tableStart: usize, row: i32, pixels: usize): void {
  job = jobStart;
  table = tableStart;
  const share = <f32>1 / <f32>setting(SAMPLES);
  for (let column = 0; column < setting(WIDTH); column++) {
    const total = sumOfSamples(row, column);
    if (setting(IS_STACKED)) {
      v128.store(pixels + 16 * column, times(total, share));
      continue;
    }
    const alpha = f32x4.extract_lane(total, 3);
    const straight = f32x4.replace_lane(times(total, reciprocal(alpha, 1e-20)), 3, alpha * share);
    const levels = i32x4.trunc_sat_f32x4_s(f32x4.add(times(saturate(straight), 255), f32x4.splat(0.5)));
    const words = i16x8.narrow_i32x4_u(levels, levels);
    store<i32>(pixels + 4 * column, i32x4.extract_lane(i8x16.narrow_i16x8_u(words, words), 0));
  }
}
