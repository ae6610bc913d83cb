/** Searches a tree on the CPU, one query at a time. Squared distances are those of magnified coordinates. */
import type { Cloud } from './cloud.js';
import { BOX_VALUES, LEAST_INDEX, type HostNodes } from './host-build.js';
import { LEAF, NO_INDEX, Node } from './layout.js';

type Visit = (index: number, square: number) => void;

export class HostSearch {
  private readonly query = new Float64Array(3);
  private excluded = NO_INDEX;
  /** Points beyond this squared distance, or at it with no lower an index, are of no use to the current search. */
  private worst = 0;
  private worstIndex = 0;

  constructor(private readonly tree: HostNodes) {}

  /**
   * Sets the current query to the one at `place`. Without `queries`, that is the tree's own point, in the order of the
   * leaves.
   */
  aimAt(queries: Cloud | undefined, place: number): void {
    const { coordinates, order, magnifier } = this.tree;
    for (let axis = 0; axis < (queries?.axes.length ?? 3); axis++)
      this.query[axis] = queries
        ? queries.axes[axis][place * queries.stride] * magnifier
        : coordinates[3 * place + axis];
    this.excluded = queries ? NO_INDEX : order[place];
  }

  /** Returns the place of the first point in a leaf that is near the query. */
  nearLeaf(): number {
    const { nodes, boxes } = this.tree;
    let node = 0;
    for (let link; (link = nodes[Node.words * node + Node.offsets.link]) % 4 !== LEAF;) {
      const axis = link % 4;
      const left = link >>> 2;
      node = this.query[axis] > boxes[BOX_VALUES * left + 2 * axis + 1] ? left + 1 : left;
    }
    return nodes[Node.words * node + Node.offsets.point];
  }

  /** Fills `indices` and `squares`, which have room for k, with the query's nearest. */
  findNearest(indices: Uint32Array, squares: Float64Array): void {
    const last = indices.length - 1;
    squares.fill(Infinity);
    this.worst = Infinity;
    this.worstIndex = NO_INDEX;
    this.walk(0, (index, square) => {
      let rank = last;
      while (rank > 0 && (square < squares[rank - 1] || (square === squares[rank - 1] && index < indices[rank - 1]))) {
        indices[rank] = indices[rank - 1];
        squares[rank] = squares[rank - 1];
        rank--;
      }
      indices[rank] = index;
      squares[rank] = square;
      this.worst = squares[last];
      this.worstIndex = indices[last];
    });
  }

  /** Calls `visit` for each point within the radius, until it returns true. */
  findWithin(radius: number, visit: (index: number, square: number) => boolean): void {
    const magnified = radius * this.tree.magnifier;
    this.worst = magnified * magnified;
    this.worstIndex = NO_INDEX;
    this.walk(0, (index, square) => {
      if (visit(index, square)) this.worst = -1;
    });
  }

  private improves(square: number, index: number): boolean {
    return square < this.worst || (square === this.worst && index < this.worstIndex);
  }

  private boxDistance(node: number): number {
    const { boxes } = this.tree;
    let total = 0;
    for (let axis = 0, at = BOX_VALUES * node; axis < 3; axis++, at += 2) {
      const gap = Math.max(0, boxes[at] - this.query[axis], this.query[axis] - boxes[at + 1]);
      total += gap * gap;
    }
    return total;
  }

  private visitLeaf(first: number, count: number, visit: Visit): void {
    const { order, coordinates } = this.tree;
    const { query } = this;
    for (let place = first; place < first + count; place++) {
      const x = coordinates[3 * place] - query[0];
      const y = coordinates[3 * place + 1] - query[1];
      const z = coordinates[3 * place + 2] - query[2];
      const square = x * x + y * y + z * z;
      if (this.improves(square, order[place]) && order[place] !== this.excluded) visit(order[place], square);
    }
  }

  private walk(node: number, visit: Visit): void {
    const { nodes, boxes } = this.tree;
    const link = nodes[Node.words * node + Node.offsets.link];
    if (link % 4 === LEAF) {
      this.visitLeaf(nodes[Node.words * node + Node.offsets.point], link >>> 2, visit);
      return;
    }
    const left = link >>> 2;
    const toLeft = this.boxDistance(left);
    const toRight = this.boxDistance(left + 1);
    const leastLeft = boxes[BOX_VALUES * left + LEAST_INDEX];
    const leastRight = boxes[BOX_VALUES * (left + 1) + LEAST_INDEX];
    const isRightFirst = toRight < toLeft || (toRight === toLeft && leastRight < leastLeft);
    if (isRightFirst && this.improves(toRight, leastRight)) this.walk(left + 1, visit);
    if (this.improves(toLeft, leastLeft)) this.walk(left, visit);
    if (!isRightFirst && this.improves(toRight, leastRight)) this.walk(left + 1, visit);
  }
}
