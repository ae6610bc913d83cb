/** Neighbours across a periodic cell, or within a distance. In a cell every image counts, also a point's own. */
import { inputError } from '../../core/errors.js';
import type { Span } from '../../core/math.js';
import { allocate, overRows, task } from '../../core/parallel.js';
import { rangeOf } from '../../core/range.js';
import { counted } from '../../core/words.js';
import type { Numbers } from '../../data/column.js';
import type { Cell } from '../../data/frame.js';
import type { Backend } from '../../gpu/backend.js';
import { cloudOfColumns } from './cloud.js';
import { withEnoughImages, withinReach, wrapPoints, type Images } from './images.js';
import { treeOfCloud } from './kdtree.js';

const MOST_ENTRIES = 2 ** 30;

/**
 * A request for neighbours. Points and queries have a column for each axis. At least one of `k` and `within` is set.
 */
export interface Neighborhood {
  readonly points: readonly Numbers[];
  /** If there are no queries, each point is a query and finds only the others. */
  readonly queries?: readonly Numbers[];
  readonly k?: number;
  readonly within?: number;
  /** The cell, with only the periodic edges that lie along the points' axes, as `periodicPart` gives it. */
  readonly cell?: Cell;
  readonly signal?: AbortSignal;
}

/** A row for each query, filled up with −1 and infinity. */
export interface NeighborTable {
  readonly width: number;
  readonly indices: Int32Array;
  readonly distances: Float64Array;
}

export function emptyTable(rows: number, width: number): NeighborTable {
  if (rows * width > MOST_ENTRIES)
    throw inputError(
      `${counted(rows, 'row')} of up to ${counted(width, 'neighbour')} are over the limit of 2³⁰ entries: give --k too`,
    );
  return {
    width,
    indices: new Int32Array(rows * width).fill(-1),
    distances: new Float64Array(rows * width).fill(Infinity),
  };
}

/** The float64 distance of each entry in a table of `k` neighbours a query. */
export const measureNeighbors = task(
  import.meta.url,
  'measureNeighbors',
  (
    { first, end }: Span,
    points: readonly Numbers[],
    queries: readonly Numbers[],
    indices: Uint32Array,
    k: number,
    distances: Float64Array,
  ) => {
    for (let at = first; at < end; at++)
      distances[at] = distanceBetween(points, indices[at], queries, Math.floor(at / k));
  },
);

function distanceBetween(
  points: readonly Numbers[],
  point: number,
  queries: readonly Numbers[],
  query: number,
): number {
  let square = 0;
  for (let axis = 0; axis < points.length; axis++) square += (points[axis][point] - queries[axis][query]) ** 2;
  return Math.sqrt(square);
}

/** The `width` nearest of `images` to each query. */
export interface Nearest {
  readonly images: Images;
  readonly width: number;
  readonly indices: Uint32Array;
  readonly distances: Float64Array;
}

/** Finds the nearest images to each query. If there are no queries, the first `rows` images are the queries. */
async function nearestAmong(
  backend: Backend,
  images: Images,
  rows: number,
  { queries, k = 1, signal }: Neighborhood,
): Promise<Nearest> {
  const { axes } = images;
  const width = Math.min(k, axes[0].length - (queries ? 0 : 1));
  if (width === 0) return { images, width, indices: new Uint32Array(0), distances: new Float64Array(0) };
  const tree = await treeOfCloud(backend, cloudOfColumns(axes));
  const request = { k: width, queries: queries && cloudOfColumns(queries), hasDistances: false, signal };
  const indices = (await tree.search(request).finally(() => tree.dispose())).indices.subarray(0, rows * width);
  const distances = allocate(Float64Array, indices.length);
  await overRows(measureNeighbors, indices.length, axes, queries ?? axes, indices, width, distances);
  return { images, width, indices, distances };
}

export async function findNearest(backend: Backend, request: Neighborhood): Promise<Nearest> {
  const { points, cell, k = 1, within = Infinity } = request;
  const rows = (request.queries ?? points)[0].length;
  if (!cell) return nearestAmong(backend, { axes: points, owners: new Uint32Array(0) }, rows, request);
  const wrapped = wrapPoints(points, cell);
  const queries = request.queries && wrapPoints(request.queries, cell).axes;
  return withEnoughImages(wrapped, cell, k, within, async (images, isAll) => {
    const result = await nearestAmong(backend, images, rows, { ...request, queries });
    return result.width < k && !isAll ? undefined : { result, farthest: (await rangeOf(result.distances)).max };
  });
}

async function listWithin(
  backend: Backend,
  { points, queries: given, cell, within = 0, signal }: Neighborhood,
): Promise<NeighborTable> {
  const { images, queries } = withinReach(points, given ?? points, cell, within);
  const { axes, owners } = images;
  const tree = await treeOfCloud(backend, cloudOfColumns(axes));
  const request = { radius: within, queries: cloudOfColumns(queries), signal };
  const { starts, indices } = await tree.searchWithin(request).finally(() => tree.dispose());
  const count = points[0].length;
  let width = 1;
  for (let query = 1; query < starts.length; query++)
    width = Math.max(width, starts[query] - starts[query - 1] - (given ? 0 : 1));
  const table = emptyTable(starts.length - 1, width);
  for (let query = 0; query < starts.length - 1; query++) {
    for (let at = starts[query], place = query * width; at < starts[query + 1]; at++) {
      if (!given && indices[at] === query) continue;
      table.indices[place] = indices[at] < count ? indices[at] : owners[indices[at] - count];
      table.distances[place++] = distanceBetween(axes, indices[at], queries, query);
    }
  }
  return table;
}

export async function findNeighborhood(backend: Backend, request: Neighborhood): Promise<NeighborTable> {
  const { k, within = Infinity, points, queries = points } = request;
  if (k === undefined) return listWithin(backend, request);
  const table = emptyTable(queries[0].length, k);
  const { images, width, indices, distances } = await findNearest(backend, request);
  const count = points[0].length;
  for (let at = 0; at < indices.length; at++) {
    if (distances[at] > within) continue;
    const place = Math.floor(at / width) * k + (at % width);
    table.indices[place] = indices[at] < count ? indices[at] : images.owners[indices[at] - count];
    table.distances[place] = distances[at];
  }
  return table;
}
