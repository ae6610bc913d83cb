/** All the neighbours within a radius: counted first, so that too many are refused at once, then listed and sorted. */
import { inputError } from '../../core/errors.js';
import { evenSample, type Span } from '../../core/math.js';
import { allocate, overRows, task } from '../../core/parallel.js';
import { grouped } from '../../core/words.js';
import { cloudOfRows, squaredDistance, type Cloud } from './cloud.js';
import type { Neighbors, Searcher, WithinRequest } from './searcher.js';

export const MOST_FOUND = 2 ** 28;
const QUERIES_SAMPLED = 64;
/** Longer lists go to the built-in sort. */
const LONGEST_INSERTION_SORT = 48;

export interface NeighborLists extends Neighbors {
  /** Query i's neighbours run from `starts[i]` up to `starts[i + 1]`. */
  readonly starts: Uint32Array;
}

function requireRoom(found: number): void {
  if (found > MOST_FOUND)
    throw inputError(`that radius finds over the limit of ${grouped(MOST_FOUND)} neighbours in all`);
}

const totalOf = (counts: Uint32Array) => counts.reduce((total, count) => total + count, 0);

/** Sorts a list by its squares, and equal ones by index. */
function sortList(indices: Uint32Array, squares: number[]): void {
  if (indices.length > LONGEST_INSERTION_SORT) {
    const ranked = Array.from(indices, (index, i) => ({ index, square: squares[i] }));
    ranked.sort((a, b) => a.square - b.square || a.index - b.index);
    ranked.forEach(({ index, square }, i) => {
      indices[i] = index;
      squares[i] = square;
    });
    return;
  }
  for (let next = 1; next < indices.length; next++) {
    const index = indices[next];
    const square = squares[next];
    let place = next;
    for (; place > 0 && (squares[place - 1] - square || indices[place - 1] - index) > 0; place--) {
      indices[place] = indices[place - 1];
      squares[place] = squares[place - 1];
    }
    indices[place] = index;
    squares[place] = square;
  }
}

export const sortLists = task(
  import.meta.url,
  'sortLists',
  ({ first, end }: Span, points: Cloud, queries: Cloud, magnifier: number, lists: NeighborLists) => {
    const { starts, indices, distances } = lists;
    const squares: number[] = [];
    for (let query = first; query < end; query++) {
      const list = indices.subarray(starts[query], starts[query + 1]);
      for (let i = 0; i < list.length; i++) squares[i] = squaredDistance(points, list[i], queries, query, magnifier);
      sortList(list, squares);
      for (let i = 0; i < list.length; i++) distances[starts[query] + i] = Math.sqrt(squares[i]) / magnifier;
    }
  },
);

export async function findWithin(
  searcher: Searcher,
  points: Cloud,
  magnifier: number,
  request: WithinRequest,
): Promise<NeighborLists> {
  const { queries = points } = request;
  if (queries.count * points.count > MOST_FOUND) {
    // The median of a few counts shows that half of the queries alone are too many, long before all could be counted.
    const sample = cloudOfRows(queries, evenSample(queries.count, QUERIES_SAMPLED));
    const counts = (await searcher.countWithin({ ...request, queries: sample })).sort();
    requireRoom((counts[counts.length >> 1] * queries.count) / 4);
  }
  const counts = await searcher.countWithin(request);
  requireRoom(totalOf(counts));
  const starts = allocate(Uint32Array, counts.length + 1);
  for (let query = 0; query < counts.length; query++) starts[query + 1] = starts[query] + counts[query];
  const indices = await searcher.listWithin(request, starts);
  const lists = { starts, indices, distances: allocate(Float32Array, indices.length) };
  await overRows(sortLists, queries.count, points, queries, magnifier, lists);
  return lists;
}
