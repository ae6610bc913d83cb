// Walks the tree along a ray. It only skips what cannot be hit, so the tree changes no pixel.
import { aim, enter, isOpaque, leave, through } from './hits';
import { HIGH, LINKS, PADDING } from './tree';
import { x, y, z } from './vectors';

export const ENDLESS: f32 = 1e29;
export const MOST_HITS = 1 << 15;

/**
 * Room for four distances, and then for up to 64 links that are still to be searched, each with the distance at which
 * the ray enters its box.
 */
let scratch: usize = 0;
/**
 * The nearest hits that a search has found so far, as a distance and a solid each. They are a heap with the farthest
 * first, until the search has ended and they are sorted.
 */
let hits: usize = 0;
let root: usize = 0;
let count = 0;

let wanted = 0;
let found = 0;
/** Only what comes before this hit can be among the wanted ones. */
let limitDistance: f32 = 0;
let limitSolid = 0;

export function attachTree(tree: usize, solidCount: i32, scratchStart: usize): void {
  hits = scratchStart;
  scratch = hits + 8 * MOST_HITS;
  root = tree;
  count = solidCount;
}

export function hitDistance(place: i32): f32 {
  return load<f32>(hits + 8 * place);
}

export function hitSolid(place: i32): i32 {
  return load<i32>(hits + 8 * place, 4);
}

/** Whether one hit comes before another. Equally near solids go by their numbers. */
function precedes(distance: f32, solid: i32, otherDistance: f32, otherSolid: i32): bool {
  return distance < otherDistance || (distance == otherDistance && <u32>solid < <u32>otherSolid);
}

function hitPrecedes(place: i32, distance: f32, solid: i32): bool {
  return precedes(hitDistance(place), hitSolid(place), distance, solid);
}

function putHit(place: i32, distance: f32, solid: i32): void {
  store<f32>(hits + 8 * place, distance);
  store<i32>(hits + 8 * place, solid, 4);
}

function addHit(distance: f32, solid: i32, length: i32): void {
  let place = length;
  while (place > 0) {
    const parent = (place - 1) >> 1;
    if (!hitPrecedes(parent, distance, solid)) break;
    putHit(place, hitDistance(parent), hitSolid(parent));
    place = parent;
  }
  putHit(place, distance, solid);
}

function replaceFarthest(distance: f32, solid: i32, length: i32): void {
  let place = 0;
  for (let child = 1; child < length; child = 2 * place + 1) {
    if (child + 1 < length && hitPrecedes(child, hitDistance(child + 1), hitSolid(child + 1))) child++;
    if (hitPrecedes(child, distance, solid)) break;
    putHit(place, hitDistance(child), hitSolid(child));
    place = child;
  }
  putHit(place, distance, solid);
}

function sortHits(): void {
  for (let last = found - 1; last > 0; last--) {
    const distance = hitDistance(0);
    const solid = hitSolid(0);
    replaceFarthest(hitDistance(last), hitSolid(last), last);
    putHit(last, distance, solid);
  }
}

function keepHit(distance: f32, solid: i32): void {
  if (found < wanted) addHit(distance, solid, found++);
  else replaceFarthest(distance, solid, found);
  if (found < wanted) return;
  limitDistance = hitDistance(0);
  limitSolid = hitSolid(0);
}

/**
 * Tests one solid. With `any`, it returns whether that blocks the ray. Otherwise it keeps the solid if it is among the
 * nearest so far.
 */
function tryOne(solid: i32, afterDistance: f32, afterSolid: i32, any: bool): bool {
  if ((any && solid == afterSolid) || !through(solid) || enter > limitDistance || leave < afterDistance) return false;
  if (any) return isOpaque(solid);
  if (precedes(afterDistance, afterSolid, enter, solid) && precedes(enter, solid, limitDistance, limitSolid))
    keepHit(enter, solid);
  return false;
}

/** The distances to four planes. */
function distances(planes: usize, start: f32, inverse: f32): v128 {
  return f32x4.mul(f32x4.sub(v128.load(planes), f32x4.splat(start)), f32x4.splat(inverse));
}

function search(start: v128, heading: v128, afterDistance: f32, afterSolid: i32, limit: f32, any: bool): bool {
  aim(start, heading);
  limitDistance = limit;
  limitSolid = -1;
  if (root == 0) {
    for (let solid = 0; solid < count; solid++) if (tryOne(solid, afterDistance, afterSolid, any)) return true;
    return false;
  }
  const inverse = f32x4.div(f32x4.splat(1), heading);
  const slack = PADDING * (abs(x(start)) + abs(y(start)) + abs(z(start)));
  const isBackward = f32x4.lt(inverse, f32x4.splat(0));
  const shift = v128.bitselect(f32x4.splat(-slack), f32x4.splat(slack), isBackward);
  const ahead = f32x4.add(start, shift);
  const behind = f32x4.sub(start, shift);
  // These offsets pick the side of a box, low or high, that the ray meets first along each axis.
  const nearX = i32x4.extract_lane(isBackward, 0) & HIGH;
  const nearY = i32x4.extract_lane(isBackward, 1) & HIGH;
  const nearZ = i32x4.extract_lane(isBackward, 2) & HIGH;
  const entries = scratch;
  const stack = entries + 16;
  store<i32>(stack, -(<i32>root));
  store<f32>(stack, afterDistance, 4);
  for (let top = stack + 8; top > stack;) {
    top -= 8;
    if (load<f32>(top, 4) > limitDistance) continue;
    const link = load<i32>(top);
    if (link >= 0) {
      if (tryOne(link, afterDistance, afterSolid, any)) return true;
      continue;
    }
    // A ray within a side's plane gives NaN, which pmax and pmin pass over in their second place.
    const node = <usize>-link;
    let from = f32x4.pmax(f32x4.splat(afterDistance), distances(node + nearX, x(ahead), x(inverse)));
    from = f32x4.pmax(from, distances(node + 16 + nearY, y(ahead), y(inverse)));
    from = f32x4.pmax(from, distances(node + 32 + nearZ, z(ahead), z(inverse)));
    let to = f32x4.pmin(f32x4.splat(limitDistance), distances(node + HIGH - nearX, x(behind), x(inverse)));
    to = f32x4.pmin(to, distances(node + HIGH + 16 - nearY, y(behind), y(inverse)));
    to = f32x4.pmin(to, distances(node + HIGH + 32 - nearZ, z(behind), z(inverse)));
    v128.store(entries, from);
    const bottom = top;
    for (let met = i32x4.bitmask(f32x4.le(from, to)); met != 0; met &= met - 1, top += 8) {
      const entry = load<f32>(entries + 4 * ctz(met));
      // The nearest ends on top.
      let at = top;
      for (; at > bottom && load<f32>(at - 4) < entry; at -= 8) store<u64>(at, load<u64>(at - 8));
      store<i32>(at, load<i32>(node + LINKS + 4 * ctz(met)));
      store<f32>(at, entry, 4);
    }
  }
  return false;
}

/** Whether the ray meets an opaque solid other than `solid` within `reach`. */
export function isBlocked(start: v128, heading: v128, solid: i32, reach: f32): bool {
  return search(start, heading, 0, solid, reach, true);
}

/** Lists up to `most` of the first solids that the ray enters after the given hit, and counts them. */
export function findNextHits(start: v128, heading: v128, distance: f32, solid: i32, most: i32): i32 {
  wanted = most;
  found = 0;
  search(start, heading, distance, solid, ENDLESS, false);
  sortHits();
  return found;
}
