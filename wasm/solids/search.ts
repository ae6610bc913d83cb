// Walks the tree along a ray. It only skips what cannot be hit, so the tree changes no pixel.
import { aim, enter, isOpaque, leave, through } from './hits';
import { HIGH, LINKS, PADDING } from './tree';
import { x, y, z } from './vectors';

export const ENDLESS: f32 = 1e29;

/** Four distances, and then up to 64 links that are still to be searched, each with the distance at which the ray enters its box. */
let scratch: usize = 0;
let root: usize = 0;
let count = 0;

export let bestDistance: f32 = 0;
export let bestSolid = 0;

export function attachTree(tree: usize, solidCount: i32, scratchStart: usize): void {
  scratch = scratchStart;
  root = tree;
  count = solidCount;
}

/** With `any`, whether the solid blocks the ray. Otherwise it keeps the solid if that is the best so far. */
function tryOne(solid: i32, afterDistance: f32, afterSolid: i32, any: bool): bool {
  if ((any && solid == afterSolid) || !through(solid) || enter > bestDistance || leave < afterDistance) return false;
  if (any) return isOpaque(solid);
  if (
    (enter > afterDistance || (enter == afterDistance && <u32>solid > <u32>afterSolid)) &&
    (enter < bestDistance || <u32>solid < <u32>bestSolid)
  ) {
    bestDistance = enter;
    bestSolid = solid;
  }
  return false;
}

/** The distances to four planes. */
function distances(planes: usize, start: f32, inverse: f32): v128 {
  return f32x4.mul(f32x4.sub(v128.load(planes), f32x4.splat(start)), f32x4.splat(inverse));
}

function search(start: v128, heading: v128, afterDistance: f32, afterSolid: i32, limit: f32, any: bool): bool {
  aim(start, heading);
  bestDistance = limit;
  bestSolid = -1;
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
  // Along each axis, whether the ray meets a box's low side or its high side first.
  const nearX = i32x4.extract_lane(isBackward, 0) & HIGH;
  const nearY = i32x4.extract_lane(isBackward, 1) & HIGH;
  const nearZ = i32x4.extract_lane(isBackward, 2) & HIGH;
  const entries = scratch;
  const stack = entries + 16;
  store<i32>(stack, -(<i32>root));
  store<f32>(stack, afterDistance, 4);
  for (let top = stack + 8; top > stack;) {
    top -= 8;
    if (load<f32>(top, 4) > bestDistance) continue;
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
    let to = f32x4.pmin(f32x4.splat(bestDistance), distances(node + HIGH - nearX, x(behind), x(inverse)));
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

/** Leaves as the best the first solid that the ray enters after the given hit, or −1. */
export function findNextHit(start: v128, heading: v128, distance: f32, solid: i32): void {
  search(start, heading, distance, solid, ENDLESS, false);
}
