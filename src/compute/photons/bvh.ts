/** A bounding volume hierarchy, split where the surface area heuristic says among a few bins. */
import type { Span } from '../../core/math.js';
import { allocate } from '../../core/parallel.js';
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

/** A tree while it is built. Threads that are given it work on ranges of their own. */
export interface Bvh {
  /** Records of `BvhNode`. A range of n triangles has n − 1 of them to itself, and uses the first of those. */
  readonly nodes: Float32Array;
  /** The triangles in the order that links count them, and their boxes likewise, so that a range is read in sequence. */
  readonly order: Uint32Array;
  readonly boxes: Float32Array;
}

/** A range of triangles, and the first of its nodes. */
export interface Subtree extends Span {
  readonly depth: number;
  readonly node: number;
  readonly children?: readonly [Subtree, Subtree];
}

export interface Built {
  readonly link: number;
  readonly box: Float32Array;
}

export function allocateBvh(count: number, isShared: boolean): Bvh {
  return {
    nodes: allocate(Float32Array, BvhNode.words * Math.max(1, count - 1), isShared),
    order: allocate(Uint32Array, count, isShared),
    boxes: allocate(Float32Array, 6 * count, isShared),
  };
}

export class BvhBuilder {
  private used = 0;
  private readonly nodes: Float32Array;
  private readonly order: Uint32Array;
  private readonly boxes: Float32Array;
  private readonly links: Uint32Array;
  private readonly bins = new Float32Array(6 * BINS);
  private readonly counts = new Uint32Array(BINS);
  private readonly rightCosts = new Float64Array(BINS);
  private readonly leftBoxes = new Float32Array(6 * MAX_BVH_DEPTH);
  private readonly box = new Float32Array(6);

  constructor({ nodes, order, boxes }: Bvh) {
    [this.nodes, this.order, this.boxes, this.links] = [nodes, order, boxes, new Uint32Array(nodes.buffer)];
  }

  /** Takes in the triangles, and splits them until no range has more than `most`. */
  plan(corners: Float32Array, most: number): Subtree {
    const { order, boxes } = this;
    for (let i = 0; i < order.length; i++) {
      order[i] = i;
      for (let axis = 0, at = 9 * i; axis < 3; axis++, at++) {
        const a = corners[at], b = corners[at + 3], c = corners[at + 6]; // prettier-ignore
        boxes[6 * i + axis] = Math.min(a, b, c);
        boxes[6 * i + 3 + axis] = -Math.max(a, b, c);
      }
    }
    const split = (first: number, end: number, depth: number, node: number): Subtree => {
      if (end - first <= most) return { first, end, depth, node };
      const middle = this.middleOf(first, end, depth);
      return {
        first,
        end,
        depth,
        node,
        children: [split(first, middle, depth + 1, node + 1), split(middle, end, depth + 1, node + middle - first)],
      };
    };
    return split(0, order.length, 0, 0);
  }

  /** For a range that the plan has left whole. */
  build({ first, end, depth, node }: Subtree): Built {
    this.used = node;
    return { link: this.linkTo(first, end, depth), box: this.box.slice() };
  }

  /** Writes the nodes above the ranges that have been built, which `next` gives in order. */
  finish({ node, children }: Subtree, next: () => Built): Built {
    if (!children) return next();
    const [left, right] = children.map((child, side) => {
      const built = this.finish(child, next);
      this.setChild(node, side, built.link, built.box);
      return built.box;
    });
    join(left, 0, right, 0);
    return { link: 8 * node, box: left };
  }

  /** Leaves the range's box in `box`. A root over one triangle has it as both children. */
  private linkTo(first: number, end: number, depth: number): number {
    const { box } = this;
    if (end - first <= MAX_LEAF && depth > 0) {
      empty(box, 0, 1);
      for (let i = first; i < end; i++) join(box, 0, this.boxes, 6 * i);
      return 8 * first + end - first;
    }
    const node = this.used++;
    const middle = this.middleOf(first, end, depth);
    this.setChild(node, 0, this.linkTo(first, middle, depth + 1), box);
    for (let i = 0; i < 6; i++) this.leftBoxes[6 * depth + i] = box[i];
    this.setChild(node, 1, this.linkTo(middle === end ? first : middle, end, depth + 1), box);
    join(box, 0, this.leftBoxes, 6 * depth);
    return 8 * node;
  }

  private setChild(node: number, side: number, link: number, box: Float32Array): void {
    const { offsets, words } = BvhNode;
    for (let axis = 0, at = words * node; axis < 3; axis++, at++) {
      const padding = PADDING * Math.max(Math.abs(box[axis]), Math.abs(box[3 + axis]), 1e-20);
      this.nodes[at + (side ? offsets.right_low : offsets.left_low)] = box[axis] - padding;
      this.nodes[at + (side ? offsets.right_high : offsets.left_high)] = padding - box[3 + axis];
    }
    this.links[words * node + (side ? offsets.right : offsets.left)] = link;
  }

  private middleOf(first: number, end: number, depth: number): number {
    const split = depth < LAST_FREE_DEPTH ? this.partition(first, end) : first;
    return split > first && split < end ? split : (first + end + 1) >> 1;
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

    const { axis, low, scale, bin } = best;
    let middle = first;
    for (let i = first; i < end; i++) {
      if ((boxes[6 * i + axis] - boxes[6 * i + 3 + axis] - low) * scale >= bin) continue;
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
