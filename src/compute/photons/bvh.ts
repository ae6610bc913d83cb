/** A bounding volume hierarchy, split where the surface area heuristic says among a few bins. */
import { BvhNode, MAX_BVH_DEPTH } from './layout.js';

const BINS = 12;
const MAX_LEAF = 2;
/** From this depth on, ranges are simply halved, which keeps any scene within the kernels' stack. */
const LAST_FREE_DEPTH = MAX_BVH_DEPTH - 24;
/** Boxes grow by this much of their coordinates, so that rounding cannot make a ray miss one that it touches. */
const PADDING = 2 ** -21;

/** Boxes are six numbers: the low corner, then the high one negated, so that joining two is six minima. */
function join(boxes: Float32Array, at: number, others: Float32Array, from: number): void {
  for (let i = 0; i < 6; i++) if (others[from + i] < boxes[at + i]) boxes[at + i] = others[from + i];
}

/** A loop, because `fill` costs far more to call than to run on so few values. */
function empty(boxes: Float32Array, at: number, count: number): void {
  for (let i = at; i < at + 6 * count; i++) boxes[i] = Infinity;
}

function halfArea(boxes: Float32Array, at: number): number {
  const x = boxes[at] + boxes[at + 3];
  const y = boxes[at + 1] + boxes[at + 4];
  const z = boxes[at + 2] + boxes[at + 5];
  return x * y + y * z + z * x;
}

class Builder {
  readonly order: Uint32Array;
  readonly nodes: Float32Array;
  used = 0;
  private readonly links: Uint32Array;
  /** Kept in the same order as `order`, so that a range of them is read in sequence. */
  private readonly boxes: Float32Array;
  private readonly bins = new Float32Array(6 * BINS);
  private readonly counts = new Uint32Array(BINS);
  private readonly rightCosts = new Float64Array(BINS);
  private readonly leftBoxes = new Float32Array(6 * MAX_BVH_DEPTH);
  private readonly box = new Float32Array(6);

  constructor(corners: Float32Array) {
    const count = corners.length / 9;
    this.order = new Uint32Array(count).map((_, i) => i);
    this.nodes = new Float32Array(BvhNode.words * Math.max(1, count - 1));
    this.links = new Uint32Array(this.nodes.buffer);
    this.boxes = new Float32Array(6 * count);
    for (let i = 0; i < count; i++) {
      for (let axis = 0, at = 9 * i; axis < 3; axis++, at++) {
        this.boxes[6 * i + axis] = Math.min(corners[at], corners[at + 3], corners[at + 6]);
        this.boxes[6 * i + 3 + axis] = -Math.max(corners[at], corners[at + 3], corners[at + 6]);
      }
    }
  }

  /** Returns the link to the range's node, and leaves its box in `box`. A root over one triangle has it as both children. */
  build(first: number, end: number, depth: number): number {
    const { nodes, box } = this;
    const { offsets } = BvhNode;
    const at = BvhNode.words * this.used++;
    const split = depth < LAST_FREE_DEPTH ? this.partition(first, end) : first;
    const middle = split > first && split < end ? split : (first + end + 1) >> 1;
    for (let side = 0; side < 2; side++) {
      const from = side === 0 || middle === end ? first : middle;
      const to = side === 0 ? middle : end;
      const link = to - from <= MAX_LEAF ? 8 * from + to - from : this.build(from, to, depth + 1);
      if (link % 8 > 0) {
        empty(box, 0, 1);
        for (let i = from; i < to; i++) join(box, 0, this.boxes, 6 * i);
      }
      for (let axis = 0; axis < 3; axis++) {
        const padding = PADDING * Math.max(Math.abs(box[axis]), Math.abs(box[3 + axis]), 1e-20);
        nodes[at + (side ? offsets.right_low : offsets.left_low) + axis] = box[axis] - padding;
        nodes[at + (side ? offsets.right_high : offsets.left_high) + axis] = padding - box[3 + axis];
      }
      this.links[at + (side ? offsets.right : offsets.left)] = link;
      for (let i = 0; i < 6 && side === 0; i++) this.leftBoxes[6 * depth + i] = box[i];
    }
    join(box, 0, this.leftBoxes, 6 * depth);
    return (8 * at) / BvhNode.words;
  }

  /** Puts the cheapest split's left side first, and returns where its right side starts. */
  private partition(first: number, end: number): number {
    const { boxes, bins, counts, rightCosts, box, order } = this;
    let best = { cost: Infinity, axis: 0, low: 0, scale: 0, bin: 0 };
    // A large range is judged by an even sample.
    const stride = 1 + ((end - first) >> 7);
    for (let axis = 0; axis < 3; axis++) {
      let low = Infinity;
      let high = -Infinity;
      for (let i = first; i < end; i += stride) {
        const centre = boxes[6 * i + axis] - boxes[6 * i + 3 + axis];
        if (centre < low) low = centre;
        if (centre > high) high = centre;
      }
      if (low === high) continue;
      const used = Math.min(BINS, (end - first + 1) >> 1);
      const scale = (used * (1 - 1e-6)) / (high - low);
      empty(bins, 0, used);
      for (let bin = 0; bin < used; bin++) counts[bin] = 0;
      for (let i = first; i < end; i += stride) {
        const bin = Math.floor((boxes[6 * i + axis] - boxes[6 * i + 3 + axis] - low) * scale);
        join(bins, 6 * bin, boxes, 6 * i);
        counts[bin]++;
      }
      empty(box, 0, 1);
      for (let bin = used - 1, count = 0; bin > 0; bin--) {
        join(box, 0, bins, 6 * bin);
        rightCosts[bin] = (count += counts[bin]) * halfArea(box, 0);
      }
      empty(box, 0, 1);
      for (let bin = 1, count = 0; bin < used; bin++) {
        join(box, 0, bins, 6 * (bin - 1));
        const cost = (count += counts[bin - 1]) * halfArea(box, 0) + rightCosts[bin];
        if (cost < best.cost) best = { cost, axis, low, scale, bin };
      }
    }

    let middle = first;
    for (let i = first; i < end; i++) {
      if ((boxes[6 * i + best.axis] - boxes[6 * i + 3 + best.axis] - best.low) * best.scale >= best.bin) continue;
      for (let word = 0; word < 6; word++) {
        const value = boxes[6 * i + word];
        boxes[6 * i + word] = boxes[6 * middle + word];
        boxes[6 * middle + word] = value;
      }
      const triangle = order[i];
      order[i] = order[middle];
      order[middle++] = triangle;
    }
    return middle;
  }
}

/** Records of `BvhNode`, and the triangles in the order that their links count them. */
export function buildBvh(corners: Float32Array): { nodes: Float32Array; order: Uint32Array } {
  const builder = new Builder(corners);
  builder.build(0, corners.length / 9, 0);
  return { nodes: builder.nodes.subarray(0, builder.used * BvhNode.words), order: builder.order };
}
