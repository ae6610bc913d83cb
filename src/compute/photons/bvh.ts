/** A bounding volume hierarchy, cut into subtrees that threads can build by themselves. wasm/bvh.ts does the splitting. */
import { BvhNode } from '../../core/bvh-node.js';
import { ceilDiv, spans, type Span } from '../../core/math.js';
import { allocate } from '../../core/parallel.js';
import { instantiate } from '../../core/wasm.js';
import { MAX_BVH_DEPTH } from './layout.js';

/** From this depth on, ranges are simply halved, which keeps any scene within the kernels' stack. */
const LAST_FREE_DEPTH = MAX_BVH_DEPTH - 24;
/** The most triangles in a subtree: few enough to stay in the processor's cache. */
const SUBTREE_TRIANGLES = 2 ** 14;
const TRIANGLES_AT_ONCE = 2 ** 10;
const BOX_WORDS = 8;

interface Splitter extends Record<'BOX' | 'CHILDREN' | 'TRIANGLES' | 'nodeCount', { value: number }> {
  readonly memory: WebAssembly.Memory;
  begin(lastFreeDepth: number, firstTriangle: number, firstNode: number, nodesAt: number): void;
  takeTriangles(first: number, count: number, cornersAt: number): void;
  split(first: number, end: number, depth: number): number;
  linkTo(first: number, end: number, depth: number): number;
  writeNode(at: number, depth: number, left: number, right: number): void;
}

/** A tree while it is built. Threads that are given it work on ranges of their own. */
export interface Bvh {
  /** Records of `BvhNode`. A range of n triangles has n − 1 of them to itself, and uses the first of those. */
  readonly nodes: Float32Array;
  /** The triangles' boxes and numbers, as the plan leaves them. */
  readonly boxes: Uint32Array;
}

/** A range of triangles, and the first of its nodes. */
export interface Subtree extends Span {
  readonly depth: number;
  readonly node: number;
  readonly children?: readonly [Subtree, Subtree];
}

export interface Built {
  readonly link: number;
  readonly box: Uint32Array;
}

export function allocateBvh(count: number, isShared: boolean): Bvh {
  return {
    nodes: allocate(Float32Array, BvhNode.words * Math.max(1, count - 1), isShared),
    boxes: allocate(Uint32Array, BOX_WORDS * count, isShared),
  };
}

/** Opens a splitter with room for this many triangles, and after them for this many nodes. */
function openSplitter(triangles: number, nodes: number) {
  const splitter = instantiate('bvh') as Splitter;
  const nodesAt = splitter.TRIANGLES.value + 4 * BOX_WORDS * triangles;
  splitter.memory.grow(ceilDiv(nodesAt + 4 * BvhNode.words * nodes, 2 ** 16));
  const { buffer } = splitter.memory;
  return {
    splitter,
    boxes: new Uint32Array(buffer, splitter.TRIANGLES.value, BOX_WORDS * triangles),
    nodes: new Float32Array(buffer, nodesAt, BvhNode.words * nodes),
    box: new Uint32Array(buffer, splitter.BOX.value, BOX_WORDS),
    children: new Uint32Array(buffer, splitter.CHILDREN.value, 2 * BOX_WORDS),
  };
}

let kept: ReturnType<typeof openSplitter> | undefined;
const subtreeSplitter = () => (kept ??= openSplitter(SUBTREE_TRIANGLES, SUBTREE_TRIANGLES));

/** Takes in the triangles, and splits them into subtrees. */
export function planBvh(bvh: Bvh, corners: Float32Array): Subtree {
  const count = corners.length / 9;
  // The corners pass through the room for nodes, which are larger than triangles.
  const { splitter, boxes, nodes } = openSplitter(count, TRIANGLES_AT_ONCE);
  for (const { first, count: taken } of spans(count, TRIANGLES_AT_ONCE)) {
    nodes.set(corners.subarray(9 * first, 9 * (first + taken)));
    splitter.takeTriangles(first, taken, nodes.byteOffset);
  }
  const plan = (first: number, end: number, depth: number, node: number): Subtree => {
    if (end - first <= SUBTREE_TRIANGLES) return { first, end, depth, node };
    const middle = splitter.split(first, end, depth);
    const left = plan(first, middle, depth + 1, node + 1);
    return { first, end, depth, node, children: [left, plan(middle, end, depth + 1, node + middle - first)] };
  };
  splitter.begin(LAST_FREE_DEPTH, 0, 0, 0);
  const root = plan(0, count, 0, 0);
  bvh.boxes.set(boxes);
  return root;
}

/** Builds a range that the plan has left whole. `order` lists its triangles in the order that links count them. */
export function buildRange(bvh: Bvh, { first, end, depth, node }: Subtree): Built & { order: Uint32Array } {
  const { splitter, boxes, nodes, box } = subtreeSplitter();
  boxes.set(bvh.boxes.subarray(BOX_WORDS * first, BOX_WORDS * end));
  splitter.begin(LAST_FREE_DEPTH, first, node, nodes.byteOffset);
  const link = splitter.linkTo(0, end - first, depth);
  bvh.nodes.set(nodes.subarray(0, BvhNode.words * splitter.nodeCount.value), BvhNode.words * node);
  const order = new Uint32Array(end - first);
  for (let i = 0; i < order.length; i++) order[i] = boxes[BOX_WORDS * i + 7];
  return { link, box: box.slice(), order };
}

/** Writes the nodes above the ranges that have been built, which `next` gives in order. */
export function finishBvh(bvh: Bvh, subtree: Subtree, next: () => Built): Built {
  if (!subtree.children) return next();
  const [left, right] = subtree.children.map((child) => finishBvh(bvh, child, next));
  const { splitter, nodes, box, children } = subtreeSplitter();
  children.set([...left.box, ...right.box]);
  splitter.writeNode(nodes.byteOffset, 0, left.link, right.link);
  bvh.nodes.set(nodes.subarray(0, BvhNode.words), BvhNode.words * subtree.node);
  return { link: 8 * subtree.node, box: box.slice() };
}
