// Builds a tree with four children to a node, by halving at the median. It shares nothing with the GPU's.
import { cornerOf, isCylinder, radiusOf, spheres, vertexAt } from './hits';
import { times, vectorAt, x, y, z } from './vectors';

// A node holds, for its four children side by side, the low x, y and z of their boxes, the high ones, and their links.
// A link is a solid's number, or minus a node's address.
export const HIGH = 48;
export const LINKS = 96;
const NODE_BYTES = 112;

/** Boxes and rays are padded by this share of their coordinates, which is far more than rounding moves either. */
export const PADDING: f32 = 1e-5;

/** Each solid's centre and then its number, which are put in order. */
let items: usize = 0;
let nextNode: usize = 0;
let random: u32 = 1;

// The box that was found last.
let low = f32x4.splat(0);
let high = f32x4.splat(0);

function largest(vector: v128): f32 {
  return max(max(x(vector), y(vector)), z(vector));
}

function findBox(solid: i32): void {
  low = high = vectorAt(solid < spheres ? vertexAt(solid) : cornerOf(solid, 0));
  for (let corner = 1; solid >= spheres && corner < (isCylinder(solid) ? 2 : 3); corner++) {
    low = f32x4.pmin(low, vectorAt(cornerOf(solid, corner)));
    high = f32x4.pmax(high, vectorAt(cornerOf(solid, corner)));
  }
  const radius = radiusOf(solid);
  const margin = f32x4.splat(radius + PADDING * (radius + largest(f32x4.pmax(f32x4.abs(low), f32x4.abs(high)))));
  low = f32x4.sub(low, margin);
  high = f32x4.add(high, margin);
}

function coordinate(place: i32, axis: i32): f32 {
  return load<f32>(items + 16 * place + 4 * axis);
}

function widestAxis(first: i32, end: i32): i32 {
  let least = vectorAt(items + 16 * first);
  let most = least;
  for (let place = first + 1; place < end; place++) {
    least = f32x4.pmin(least, vectorAt(items + 16 * place));
    most = f32x4.pmax(most, vectorAt(items + 16 * place));
  }
  const size = f32x4.sub(most, least);
  return x(size) == largest(size) ? 0 : y(size) == largest(size) ? 1 : 2;
}

/** Parts the items in two by Hoare's selection, and returns where. The first part has a multiple of four, to fill its nodes. */
function halve(first: i32, end: i32): i32 {
  if (end - first <= 4) return end;
  const middle = first + 4 * ((end - first + 3) >> 3);
  const axis = widestAxis(first, end);
  for (let from = first, to = end - 1; from < to;) {
    // A fixed place would make an ordered chain take the square of its length.
    random = random * 1664525 + 1013904223;
    const pivot = coordinate(from + <i32>((<u64>random * <u64>(to - from + 1)) >> 32), axis);
    let i = from;
    let j = to;
    while (i <= j) {
      while (coordinate(i, axis) < pivot) i++;
      while (coordinate(j, axis) > pivot) j--;
      if (i > j) break;
      const item = v128.load(items + 16 * i);
      v128.store(items + 16 * i++, v128.load(items + 16 * j));
      v128.store(items + 16 * j--, item);
    }
    if (j < middle) from = i;
    if (middle < i) to = j;
  }
  return middle;
}

function storeAcross(at: usize, vector: v128): void {
  store<f32>(at, x(vector));
  store<f32>(at + 16, y(vector));
  store<f32>(at + 32, z(vector));
}

/** Returns the node's address, and leaves its box as the last found. */
function buildNode(first: i32, end: i32): usize {
  const node = nextNode;
  nextNode += NODE_BYTES;
  const middle = halve(first, end);
  const ends = i32x4(halve(first, middle), middle, halve(middle, end), end);
  v128.store(node + LINKS, end - first > 4 ? ends : i32x4.add(i32x4.splat(first), i32x4(1, 2, 3, 4)));
  let least = f32x4.splat(Infinity);
  let most = f32x4.splat(-Infinity);
  for (let child = node, from = first; child < node + 16; child += 4) {
    const to = min(load<i32>(child + LINKS), end);
    // No ray meets the box of a missing child.
    low = f32x4.splat(Infinity);
    high = f32x4.splat(-Infinity);
    if (to - from > 1) store<i32>(child + LINKS, -(<i32>buildNode(from, to)));
    if (to - from == 1) {
      store<i32>(child + LINKS, load<i32>(items + 16 * from, 12));
      findBox(load<i32>(child + LINKS));
    }
    storeAcross(child, low);
    storeAcross(child + HIGH, high);
    least = f32x4.pmin(least, low);
    most = f32x4.pmax(most, high);
    from = to;
  }
  low = least;
  high = most;
  return node;
}

/**
 * Builds the tree and returns its end. It writes at most one node for every two solids and one more, and uses 16 bytes
 * a solid at `scratch`.
 */
export function buildTree(root: usize, scratch: usize, count: i32): usize {
  items = scratch;
  nextNode = root;
  for (let solid = 0; solid < count; solid++) {
    findBox(solid);
    v128.store(items + 16 * solid, i32x4.replace_lane(times(f32x4.add(low, high), 0.5), 3, solid));
  }
  buildNode(0, count);
  return nextNode;
}
