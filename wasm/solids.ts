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
import { along, inner, normalized, vectorAt, x, y, z } from './solids/vectors';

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

/** Where the host has put things. With a tree at 0, every ray tries every solid. `scratch` is 1,040 bytes of this thread's own. */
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

function openShare(start: v128, solid: i32, centre: v128, spread: f32, reach: f32, first: i32, rays: i32): f64 {
  let open = 0;
  for (let i = 0; i < rays; i++) {
    const heading = normalized(along(centre, v128.load(table + 16 * (first + i * setting(SAMPLES))), spread));
    if (!isBlocked(start, heading, solid, reach)) open++;
  }
  return rays > 0 ? <f64>open / rays : 1;
}

// What a surface's squared colour is multiplied by, and what is then added.
let light: f64 = 0;
let shine: f64 = 0;

function findLight(solid: i32, position: v128, distance: f32, first: i32): void {
  const facing = <f64>max<f32>(inner(normal, vectorAt(job + KEY)), 0);
  let open: f64 = 1;
  let sun: f64 = 1;
  if (isOpaque(solid)) {
    const size = f32x4.abs(position);
    const start = along(position, outward, <f32>(1.0 / 131072) * (max(max(x(size), y(size)), z(size)) + abs(distance)));
    open = openShare(start, solid, normal, 0.998, load<f32>(job + REACH), first, setting(OCCLUSION_RAYS));
    sun = 0.2 + 0.8 * open;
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
  const ambient =
    <f64>x(strengths) +
    <f64>y(strengths) * inner(normal, vectorAt(job + UP)) +
    <f64>z(strengths) * max<f64>(inner(normal, vectorAt(job + TOWARD)), 0);
  light = ambient * open * (0.4 + 0.6 * open) + <f64>f32x4.extract_lane(strengths, 3) * facing * sun;
  let glint = max<f64>(inner(normal, vectorAt(job + HALFWAY)), 0.5);
  for (let turn = 0; turn < 6; turn++) glint *= glint;
  shine = 0.3 * glint * sun;
}

function saturate(value: f64): f64 {
  return min(max(value, 0), 1);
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

/** Adds one sample's premultiplied colour to the four float64 at `totals`. */
function addSample(start: v128, heading: v128, first: i32, totals: usize): void {
  let remaining: f64 = 1;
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
    const weight = remaining * saturate(f32x4.extract_lane(color, 3));
    for (let channel = 0; channel < 4; channel++) {
      const own = <f64>(channel == 0 ? x(color) : channel == 1 ? y(color) : z(color));
      const level = channel == 3 ? 1 : setting(IS_LIT) ? sqrt(min(own * own * light + shine, 1)) : saturate(own);
      store<f64>(totals + 8 * channel, load<f64>(totals + 8 * channel) + weight * level);
    }
    if (nextHit < hitsEnd) listHit(solid, along(start, heading, distance), distance, weight);
    remaining -= weight;
  }
  for (let channel = 0; channel < 4; channel++)
    store<f64>(
      totals + 8 * channel,
      load<f64>(totals + 8 * channel) + remaining * load<f32>(job + BACKGROUND + 4 * channel),
    );
}

function addSamples(row: i32, column: i32, totals: usize): void {
  const samples = setting(SAMPLES);
  memory.fill(totals, 0, 32);
  const first = 16 + (4 * (row % 4) + (column % 4)) * samples * (setting(OCCLUSION_RAYS) + setting(SHADOW_RAYS));
  for (let sample = 0; sample < samples; sample++) {
    const place = v128.load(table + 16 * sample);
    const point = along(
      along(vectorAt(job + CORNER), vectorAt(job + ACROSS), <f32>column + x(place)),
      vectorAt(job + DOWN),
      <f32>row + y(place),
    );
    if (setting(IS_PERSPECTIVE))
      addSample(vectorAt(job + EYE), normalized(f32x4.sub(point, vectorAt(job + EYE))), first + sample, totals);
    else addSample(point, f32x4.neg(vectorAt(job + TOWARD)), first + sample, totals);
  }
}

/** Lists the hits of a pixel's samples from `hits` up to `end`, and returns how many. It uses the 32 bytes before them. */
export function pickPixel(jobStart: usize, tableStart: usize, row: i32, column: i32, hits: usize, end: usize): i32 {
  job = jobStart;
  table = tableStart;
  nextHit = hits;
  hitsEnd = end;
  addSamples(row, column, hits - 32);
  hitsEnd = 0;
  return <i32>(nextHit - hits) / HIT_BYTES;
}

/** Writes a row's RGBA at `pixels`, and uses the 32 bytes before that. */
export function drawRow(jobStart: usize, tableStart: usize, row: i32, pixels: usize): void {
  job = jobStart;
  table = tableStart;
  const samples = setting(SAMPLES);
  const totals = pixels - 32;
  for (let column = 0; column < setting(WIDTH); column++) {
    addSamples(row, column, totals);
    if (setting(IS_STACKED)) {
      for (let channel = 0; channel < 4; channel++)
        store<f32>(pixels + 16 * column + 4 * channel, <f32>(load<f64>(totals + 8 * channel) / samples));
      continue;
    }
    const alpha = load<f64>(totals, 24);
    for (let channel = 0; channel < 4; channel++)
      store<u8>(
        pixels + 4 * column + channel,
        <i32>(255 * saturate(load<f64>(totals + 8 * channel) / (channel < 3 ? max(alpha, 1e-20) : <f64>samples)) + 0.5),
      );
  }
}
