/** The same tree on the CPU, for a machine with no GPU. */
import { stableOrder } from '../../core/order.js';
import { pause } from '../../core/pace.js';
import { LEAF, LEAF_SIZE, NO_INDEX, nodeCount, planLevels, Point } from './layout.js';
import {
  allocateNeighbors,
  Points,
  requireRoom,
  type NearestRequest,
  type Neighbors,
  type Searcher,
} from './searcher.js';

/** Low and high along each axis, then the least index. */
const BOX_WORDS = 7;

export class HostTree implements Searcher {
  private readonly links: Uint32Array;
  private readonly boxes: Float64Array;
  private readonly ordered: Points;
  /** Points beyond this squared distance, or at it with no lower an index, are of no use to the current search. */
  private worst = 0;
  private worstIndex = 0;

  constructor(given: Points, dimensions: number) {
    const { count, floats } = given;
    const levels = planLevels(count);
    const total = nodeCount(count);
    const [links, boxes] = [
      (this.links = new Uint32Array(2 * total)),
      (this.boxes = new Float64Array(BOX_WORDS * total)),
    ];
    const planes = new Float32Array(links.buffer);
    const lists = Array.from({ length: dimensions }, (_, axis) =>
      stableOrder(new Float32Array(count).map((_, i) => floats[i * Point.words + axis])),
    );
    const coordinate = (axis: number, place: number) => floats[lists[axis][place] * Point.words + axis];
    const [goesRight, rights] = [new Uint8Array(count), new Uint32Array(count)];

    const build = (depth: number, rank: number): number => {
      const { shift, firstNode, nodes } = levels[depth];
      const [node, first] = [firstNode + rank, Math.min(rank * 2 ** shift, count)];
      const [middle, end] = [Math.min(first + 2 ** shift / 2, count), Math.min(first + 2 ** shift, count)];
      const box = boxes.subarray(BOX_WORDS * node);
      for (let axis = 0; axis < dimensions && end > first; axis++)
        box.set([coordinate(axis, first), coordinate(axis, end - 1)], 2 * axis);
      if (2 ** shift === LEAF_SIZE || end === first) {
        links.set([first, 4 * (end - first) + LEAF], 2 * node);
        return (box[6] = Math.min(NO_INDEX, ...lists[0].subarray(first, end)));
      }
      const extents = lists.map((_, axis) => Math.fround(box[2 * axis + 1] - box[2 * axis]));
      const axis = extents.indexOf(Math.max(...extents));
      planes[2 * node] = coordinate(axis, middle - 1);
      links[2 * node + 1] = 4 * (firstNode + nodes + 2 * rank) + axis;
      for (let place = first; place < end; place++) goesRight[lists[axis][place]] = Number(place >= middle);
      for (const list of lists) {
        let [left, right] = [first, 0];
        for (let place = first; place < end; place++) {
          if (goesRight[list[place]]) rights[right++] = list[place];
          else list[left++] = list[place];
        }
        list.set(rights.subarray(0, right), left);
      }
      return (box[6] = Math.min(build(depth + 1, 2 * rank), build(depth + 1, 2 * rank + 1)));
    };
    build(0, 0);
    build(0, 1);
    this.ordered = new Points(new Float32Array(floats.length));
    this.ordered.words.forEach(
      (_, i, words) => (words[i] = i % 4 === 3 ? lists[0][i >> 2] : given.words[4 * lists[0][i >> 2] + (i % 4)]),
    );
  }

  /** Fills `indices` and `squares`, which have room for k, with one query's nearest. */
  findNearest(queries: Points, query: number, indices: Uint32Array, squares: Float64Array): void {
    const last = indices.length - 1;
    squares.fill(Infinity);
    [this.worst, this.worstIndex] = [Infinity, NO_INDEX];
    this.walk(0, queries, query, (index, square) => {
      let place = last;
      for (
        ;
        place > 0 && (square < squares[place - 1] || (square === squares[place - 1] && index < indices[place - 1]));
        place--
      ) {
        indices[place] = indices[place - 1];
        squares[place] = squares[place - 1];
      }
      indices[place] = index;
      squares[place] = square;
      this.worst = squares[last];
      this.worstIndex = indices[last];
    });
  }

  /** `visit` returns true to stop the search. */
  findWithin(queries: Points, query: number, radius: number, visit: (index: number, square: number) => boolean): void {
    [this.worst, this.worstIndex] = [radius * radius, NO_INDEX];
    this.walk(0, queries, query, (index, square) => {
      if (visit(index, square)) this.worst = -1;
    });
  }

  async nearest(request: NearestRequest): Promise<Neighbors> {
    const { k, queries = this.ordered, firstRank = 0, signal } = request;
    const found = allocateNeighbors(request, queries.count);
    const [indices, squares] = [new Uint32Array(k), new Float64Array(k)];
    for (let query = 0; query < queries.count; query++) {
      if (query % 1024 === 0) await pause(signal);
      this.findNearest(queries, query, indices, squares);
      for (
        let rank = firstRank, at = (request.queries ? query : queries.indexAt(query)) * (k - firstRank);
        rank < k;
        rank++, at++
      ) {
        found.indices[at] = indices[rank];
        if (found.distances.length > 0) found.distances[at] = Math.sqrt(squares[rank]);
      }
    }
    return found;
  }

  within(queries: Points, radius: number, most: number): Promise<Uint32Array[]> {
    let total = 0;
    const listOf = (_: unknown, query: number) => {
      const list: number[] = [];
      this.findWithin(queries, query, radius, (index) => total + list.push(index) > most);
      requireRoom((total += list.length), most);
      return Uint32Array.from(list);
    };
    return Promise.resolve(Array.from({ length: queries.count }, listOf));
  }

  points(): Promise<Points> {
    return Promise.resolve(this.ordered);
  }

  nodes(): Promise<Uint32Array> {
    return Promise.resolve(this.links);
  }

  dispose(): void {}

  private improves(square: number, index: number): boolean {
    return square < this.worst || (square === this.worst && index < this.worstIndex);
  }

  private boxDistance(node: number, { floats }: Points, query: number): number {
    let total = 0;
    for (let axis = 0, at = BOX_WORDS * node; axis < 3; axis++, at += 2) {
      const value = floats[query * Point.words + axis];
      const gap = Math.max(0, this.boxes[at] - value, value - this.boxes[at + 1]);
      total += gap * gap;
    }
    return total;
  }

  private walk(node: number, queries: Points, query: number, visit: (index: number, square: number) => void): void {
    const link = this.links[2 * node + 1];
    if (link % 4 === LEAF) {
      for (let place = this.links[2 * node], end = place + (link >>> 2); place < end; place++) {
        const index = this.ordered.indexAt(place);
        const square = this.ordered.squaredDistance(place, queries, query);
        if (index !== queries.indexAt(query) && this.improves(square, index)) visit(index, square);
      }
      return;
    }
    const left = link >>> 2;
    const toLeft = this.boxDistance(left, queries, query);
    const toRight = this.boxDistance(left + 1, queries, query);
    const isRightFirst =
      toRight < toLeft ||
      (toRight === toLeft && this.boxes[BOX_WORDS * (left + 1) + 6] < this.boxes[BOX_WORDS * left + 6]);
    for (let turn = 0; turn < 2; turn++) {
      const side = turn ^ Number(isRightFirst);
      if (this.improves(side ? toRight : toLeft, this.boxes[BOX_WORDS * (left + side) + 6]))
        this.walk(left + side, queries, query, visit);
    }
  }
}
