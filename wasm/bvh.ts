// Splits triangles where the surface area heuristic says among a few bins. src/compute/photons/bvh.ts is its host.

/** A box is its low corner and then its high one negated, so that joining two is two minima. A triangle's ends with its number. */
const BOX_BYTES = 32;
/** The size of a `BvhNode` of src/core/bvh-node.ts. */
const NODE_BYTES = 64;
const BINS = 12;
const MAX_LEAF = 2;
/** Boxes grow by this much of their coordinates, so that rounding cannot make a ray miss one that it touches. */
const PADDING: f64 = 1.0 / 2097152.0;

const BIN_BOXES: usize = 1024;
const BIN_COUNTS: usize = 1536;
const RIGHT_COSTS: usize = 1664;
/** The box of the range last built, and then those of the two children at each depth. */
export const BOX: usize = 2048 - BOX_BYTES;
export const CHILDREN: usize = 2048;
export const TRIANGLES: usize = 8192;

let lastFreeDepth = 0;
let firstTriangle = 0;
let nodesAt: usize = 0;
let firstNode = 0;
export let nodeCount = 0;

/**
 * Starts a subtree. `triangle` and `node` are the numbers of its first ones in the whole tree. Nodes are written from
 * `at`.
 */
export function begin(freeDepth: i32, triangle: i32, node: i32, at: usize): void {
  lastFreeDepth = freeDepth;
  firstTriangle = triangle;
  firstNode = node;
  nodesAt = at;
  nodeCount = 0;
}

function boxOf(triangle: i32): usize {
  return TRIANGLES + BOX_BYTES * triangle;
}

/** Makes the boxes of triangles from number `first`, whose corners are nine floats each from `corners`. */
export function takeTriangles(first: i32, count: i32, corners: usize): void {
  for (let triangle = first, at = corners; triangle < first + count; triangle++, at += 36) {
    const a = v128.load(at), b = v128.load(at, 12), c = v128.load(at, 24); // prettier-ignore
    const high = f32x4.neg(f32x4.pmax(f32x4.pmax(a, b), c));
    const low = f32x4.pmin(f32x4.pmin(a, b), c);
    // The kernel's test of a triangle moves its corners by a rounding of its length, and the box must still hold it.
    const sides = f32x4.add(low, high);
    const longest = -min(min(f32x4.extract_lane(sides, 0), f32x4.extract_lane(sides, 1)), f32x4.extract_lane(sides, 2));
    const margin = f32x4.splat(longest / 2097152);
    v128.store(boxOf(triangle), i32x4.replace_lane(f32x4.sub(low, margin), 3, 0));
    v128.store(boxOf(triangle), i32x4.replace_lane(f32x4.sub(high, margin), 3, triangle), 16);
  }
}

/** Returns twice a box's centre along one axis. `at` is the address of its low value there. */
function centreAt(at: usize): f64 {
  return <f64>load<f32>(at) - <f64>load<f32>(at, 16);
}

function join(into: usize, a: usize, b: usize): void {
  v128.store(into, f32x4.pmin(v128.load(a), v128.load(b)));
  v128.store(into, f32x4.pmin(v128.load(a, 16), v128.load(b, 16)), 16);
}

function halfArea(low: v128, high: v128): f64 {
  const xy = f64x2.add(f64x2.promote_low_f32x4(low), f64x2.promote_low_f32x4(high));
  const x = f64x2.extract_lane(xy, 0);
  const y = f64x2.extract_lane(xy, 1);
  const z = <f64>f32x4.extract_lane(low, 2) + <f64>f32x4.extract_lane(high, 2);
  return x * y + y * z + z * x;
}

/** Puts the cheapest split's left side first, and returns where its right side starts. */
function partition(first: i32, end: i32): i32 {
  const start = boxOf(first);
  const stop = boxOf(end);
  // A large range is judged by an even sample.
  const stride = BOX_BYTES * (1 + ((end - first) >> 7));
  const bins = min(BINS, (end - first + 1) >> 1);
  const empty = f32x4.splat(Infinity);
  let bestCost: f64 = Infinity;
  let bestAxis = 0;
  let bestLeast: f64 = 0;
  let bestScale: f64 = 0;
  let bestBin = 0;
  for (let axis = 0; axis < 12; axis += 4) {
    let extremes = f64x2.splat(Infinity);
    for (let at = start; at < stop; at += stride) {
      const centre = centreAt(at + axis);
      extremes = f64x2.pmin(extremes, f64x2.replace_lane(f64x2.splat(centre), 1, -centre));
    }
    const least = f64x2.extract_lane(extremes, 0);
    const greatest = -f64x2.extract_lane(extremes, 1);
    if (least === greatest) continue;
    const scale = (<f64>bins * (1 - 1e-6)) / (greatest - least);
    for (let bin = 0; bin < bins; bin++) {
      v128.store(BIN_BOXES + BOX_BYTES * bin, empty);
      v128.store(BIN_BOXES + BOX_BYTES * bin, empty, 16);
      store<i32>(BIN_COUNTS + 4 * bin, 0);
    }
    for (let at = start; at < stop; at += stride) {
      const bin = <i32>((centreAt(at + axis) - least) * scale);
      join(BIN_BOXES + BOX_BYTES * bin, BIN_BOXES + BOX_BYTES * bin, at);
      store<i32>(BIN_COUNTS + 4 * bin, load<i32>(BIN_COUNTS + 4 * bin) + 1);
    }
    for (let bin = bins - 1, count = 0, low = empty, high = empty; bin > 0; bin--) {
      low = f32x4.pmin(low, v128.load(BIN_BOXES + BOX_BYTES * bin));
      high = f32x4.pmin(high, v128.load(BIN_BOXES + BOX_BYTES * bin, 16));
      count += load<i32>(BIN_COUNTS + 4 * bin);
      store<f64>(RIGHT_COSTS + 8 * bin, <f64>count * halfArea(low, high));
    }
    for (let bin = 1, count = 0, low = empty, high = empty; bin < bins; bin++) {
      low = f32x4.pmin(low, v128.load(BIN_BOXES + BOX_BYTES * (bin - 1)));
      high = f32x4.pmin(high, v128.load(BIN_BOXES + BOX_BYTES * (bin - 1), 16));
      count += load<i32>(BIN_COUNTS + 4 * (bin - 1));
      const cost = <f64>count * halfArea(low, high) + load<f64>(RIGHT_COSTS + 8 * bin);
      if (!(cost < bestCost)) continue;
      bestCost = cost;
      bestAxis = axis;
      bestLeast = least;
      bestScale = scale;
      bestBin = bin;
    }
  }

  let middle = start;
  for (let at = start; at < stop; at += BOX_BYTES) {
    if ((centreAt(at + bestAxis) - bestLeast) * bestScale >= <f64>bestBin) continue;
    const low = v128.load(at);
    const high = v128.load(at, 16);
    v128.store(at, v128.load(middle));
    v128.store(at, v128.load(middle, 16), 16);
    v128.store(middle, low);
    v128.store(middle, high, 16);
    middle += BOX_BYTES;
  }
  return <i32>((middle - TRIANGLES) / BOX_BYTES);
}

export function split(first: i32, end: i32, depth: i32): i32 {
  const middle = depth < lastFreeDepth ? partition(first, end) : first;
  return middle > first && middle < end ? middle : (first + end + 1) >> 1;
}

/** Writes a node from the two children's boxes at `depth`, and leaves its own box in BOX. */
export function writeNode(at: usize, depth: i32, left: i32, right: i32): void {
  const boxes = CHILDREN + 2 * BOX_BYTES * depth;
  for (let side = 0; side < 2 * BOX_BYTES; side += BOX_BYTES) {
    for (let axis = side; axis < side + 12; axis += 4) {
      const low = <f64>load<f32>(boxes + axis);
      const high = <f64>load<f32>(boxes + axis, 16);
      const padding = PADDING * max(max(abs(low), abs(high)), 1e-20);
      store<f32>(at + axis, <f32>(low - padding));
      store<f32>(at + axis, <f32>(padding - high), 16);
    }
  }
  store<i32>(at, left, 12);
  store<i32>(at, right, 28);
  join(BOX, boxes, boxes + BOX_BYTES);
}

/** Builds a range, and leaves its box in BOX. A root over one triangle has it as both children. */
export function linkTo(first: i32, end: i32, depth: i32): i32 {
  if (end - first <= MAX_LEAF && depth > 0) {
    join(BOX, boxOf(first), boxOf(end - 1));
    return 8 * (firstTriangle + first) + end - first;
  }
  const node = nodeCount++;
  const middle = split(first, end, depth);
  const boxes = CHILDREN + 2 * BOX_BYTES * depth;
  const left = linkTo(first, middle, depth + 1);
  join(boxes, BOX, BOX);
  const right = linkTo(middle === end ? first : middle, end, depth + 1);
  join(boxes + BOX_BYTES, BOX, BOX);
  writeNode(nodesAt + NODE_BYTES * node, depth, left, right);
  return 8 * (firstNode + node);
}
