/** Builds on the CPU the tree that the kernels build. It is plain data, so that threads can search it. */
import { stableOrder } from '../../core/order.js';
import { allocate } from '../../core/parallel.js';
import type { Cloud } from './cloud.js';
import { LEAF, LEAF_SIZE, NO_INDEX, Node, nodeCount, planLevels } from './layout.js';

/** A box is its low and its high side along each of three axes, and then the least index in it. */
export const BOX_VALUES = 7;
export const LEAST_INDEX = 6;

export interface HostNodes {
  /** Records of `Node`. */
  readonly nodes: Uint32Array;
  readonly boxes: Float64Array;
  /** The points' indices, and their three coordinates times `magnifier`, in the order of the leaves. */
  readonly order: Uint32Array;
  readonly coordinates: Float64Array;
  readonly magnifier: number;
}

/** Moves the entries that go right to the end of a stretch of a list, keeping the order on each side. */
function partition(list: Uint32Array, goesRight: Uint8Array, spare: Uint32Array): void {
  let lefts = 0;
  let rights = 0;
  for (let place = 0; place < list.length; place++) {
    if (goesRight[list[place]]) spare[rights++] = list[place];
    else list[lefts++] = list[place];
  }
  list.set(spare.subarray(0, rights), lefts);
}

export function buildOnHost({ axes, stride, count }: Cloud, magnifier: number, isShared: boolean): HostNodes {
  const levels = planLevels(count);
  const nodes = allocate(Uint32Array, Node.words * nodeCount(count), isShared);
  const boxes = allocate(Float64Array, BOX_VALUES * nodeCount(count), isShared);
  // Each axis has a list of the points in order along it, so a node's box is at the ends of its stretch of each.
  const lists = axes.map((values) =>
    stableOrder(stride === 1 ? values : new Float64Array(count).map((_, row) => values[row * stride])),
  );
  const coordinateOf = (point: number, axis: number) => axes[axis][point * stride] * magnifier;
  const goesRight = new Uint8Array(count);
  const spare = new Uint32Array(count);

  /** Returns the least index under the node. */
  function build(depth: number, rank: number): number {
    const level = levels[depth];
    const size = 2 ** level.shift;
    const node = level.firstNode + rank;
    const [first, middle, end] = [0, 0.5, 1].map((share) => Math.min((rank + share) * size, count));
    const box = boxes.subarray(BOX_VALUES * node);
    for (let axis = 0; axis < axes.length && end > first; axis++) {
      box[2 * axis] = coordinateOf(lists[axis][first], axis);
      box[2 * axis + 1] = coordinateOf(lists[axis][end - 1], axis);
    }
    if (size === LEAF_SIZE || end === first) {
      nodes.set([first, 4 * (end - first) + LEAF], Node.words * node);
      box[LEAST_INDEX] = Math.min(NO_INDEX, ...lists[0].subarray(first, end));
      return box[LEAST_INDEX];
    }
    const extents = lists.map((_, axis) => box[2 * axis + 1] - box[2 * axis]);
    const widest = extents.indexOf(Math.max(...extents));
    const left = level.firstNode + level.nodes + 2 * rank;
    nodes.set([lists[widest][middle - 1], 4 * left + widest], Node.words * node);
    for (let place = first; place < end; place++) goesRight[lists[widest][place]] = Number(place >= middle);
    for (const list of lists) if (list !== lists[widest]) partition(list.subarray(first, end), goesRight, spare);
    box[LEAST_INDEX] = Math.min(build(depth + 1, 2 * rank), build(depth + 1, 2 * rank + 1));
    return box[LEAST_INDEX];
  }

  build(0, 0);
  build(0, 1);
  const order = allocate(Uint32Array, count, isShared);
  order.set(lists[0]);
  const coordinates = allocate(Float64Array, 3 * count, isShared);
  for (let place = 0; place < count; place++)
    for (let axis = 0; axis < axes.length; axis++) coordinates[3 * place + axis] = coordinateOf(order[place], axis);
  return { nodes, boxes, order, coordinates, magnifier };
}
