/**
 * Neighbours across a periodic cell, or within a distance. The tree proposes them, and float64 ranks them. In a cell,
 * each point counts once, at its nearest image.
 */
import { inputError } from '../../core/errors.js';
import { evenSample, quantile, sum, type Span } from '../../core/math.js';
import { task } from '../../core/parallel.js';
import { Range } from '../../core/range.js';
import { counted } from '../../core/words.js';
import { periodicPart } from '../../data/cell.js';
import type { Numbers } from '../../data/column.js';
import type { Cell } from '../../data/frame.js';
import type { Backend } from '../../gpu/backend.js';
import { withImages, wrapPoints } from './images.js';
import { buildKdTree } from './kdtree.js';
import { MAX_NEIGHBORS } from './layout.js';

const MOST_ENTRIES = 2 ** 30;

/** Coordinates are packed. At least one of `k` and `within` is set. */
export interface Neighborhood {
  readonly points: Float64Array;
  readonly dimensions: 2 | 3;
  /** Without any, each point is a query and finds only the others. */
  readonly queries?: Float64Array;
  readonly k?: number;
  readonly within?: number;
  readonly cell?: Cell;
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

/** Wrapped into any cell, and moved near to 0, where float32 is finest. */
function prepared({ points, queries, dimensions, cell }: Neighborhood) {
  const [own, asked] = [points.slice(), queries?.slice()];
  const fractions = cell && wrapPoints(own, dimensions, cell);
  if (cell && asked) wrapPoints(asked, dimensions, cell);
  for (let axis = 0; axis < dimensions; axis++) {
    const middle =
      Math.round(
        quantile(
          evenSample(own.length / dimensions, 255).map((i) => own[i * dimensions + axis]),
          0.5,
        ) / 1024,
      ) * 1024;
    for (const values of asked ? [own, asked] : [own])
      for (let at = axis; at < values.length; at += dimensions) values[at] -= middle;
  }
  return { own, asked: asked ?? own, fractions };
}

export async function findNeighborhood(backend: Backend, request: Neighborhood): Promise<NeighborTable> {
  const { dimensions, k, within = Infinity, queries } = request;
  const cell = request.cell && periodicPart(request.cell, dimensions);
  const { own, asked, fractions } = prepared({ ...request, cell });
  const [count, rows] = [own.length / dimensions, asked.length / dimensions];
  const largest = [own, asked]
    .map((values) => new Range().add(values))
    .reduce((most, { min, max }) => Math.max(most, -min, max), 0);
  let reach = within;
  if (k !== undefined && (within === Infinity || k < count)) {
    // Images can only bring neighbours nearer, so the distances without them say how far to look.
    const plain = await buildKdTree(backend, own, { dimensions });
    const { distances } = await plain.nearest(k, queries && asked).finally(() => plain.dispose());
    reach = Math.min(within, new Range().add(distances).max);
  }
  const rounding = 2 ** -21 * (largest + reach);
  // Along the periodic edges, a nearest image is within half of each.
  const span = sum(cell?.edges.map((edge, i) => (cell.isPeriodic[i] ? Math.hypot(...edge) / 2 : 0)) ?? []);
  const { all, ownerOf } =
    cell && fractions
      ? withImages(own, fractions, dimensions, cell, Math.min(reach, span) + 2 * rounding)
      : { all: own, ownerOf: (index: number) => index };

  const [owners, lengths, seenBy] = [[] as number[], [] as number[], new Float64Array(count).fill(-1)];
  let turn = 0;
  /** Leaves a query's distinct neighbours among some candidates, which come nearly in order, in `owners` and `lengths`. */
  function rank(query: number, candidates: Uint32Array, first: number, end: number): number {
    for (let i = first; i < end; i++) {
      let [square, place] = [0, i - first];
      for (let axis = 0; axis < dimensions; axis++)
        square += (all[candidates[i] * dimensions + axis] - asked[query * dimensions + axis]) ** 2;
      const [owner, length] = [ownerOf(candidates[i]), Math.sqrt(square)];
      for (; place > 0 && (lengths[place - 1] - length || owners[place - 1] - owner) > 0; place--)
        [owners[place], lengths[place]] = [owners[place - 1], lengths[place - 1]];
      [owners[place], lengths[place]] = [owner, length];
    }
    let kept = 0;
    turn++;
    for (let i = 0; i < end - first && lengths[i] <= within && kept < (k ?? Infinity); i++) {
      if (seenBy[owners[i]] === turn || (!queries && owners[i] === query)) continue;
      seenBy[owners[i]] = turn;
      [owners[kept], lengths[kept++]] = [owners[i], lengths[i]];
    }
    return kept;
  }
  function store({ width, indices, distances }: NeighborTable, query: number, kept: number): void {
    for (let i = 0; i < kept; i++) [indices[query * width + i], distances[query * width + i]] = [owners[i], lengths[i]];
  }

  const tree = await buildKdTree(backend, all, { dimensions });
  try {
    if (k === undefined) {
      const { starts, indices } = await tree.within(within + 2 * rounding, asked);
      const keptBy = (query: number) => rank(query, indices, starts[query], starts[query + 1]);
      const table = emptyTable(
        rows,
        evenSample(rows, rows).reduce((most, query) => Math.max(most, keptBy(query)), 1),
      );
      for (let query = 0; query < rows; query++) store(table, query, keptBy(query));
      return table;
    }
    const [table, wanted, unsettled] = [
      emptyTable(rows, k),
      Math.min(k + 3, MAX_NEIGHBORS, all.length / dimensions),
      [] as number[],
    ];
    const { indices, distances } = await tree.nearest(wanted, asked);
    for (let query = 0; query < rows; query++) {
      const kept = rank(query, indices, query * wanted, (query + 1) * wanted);
      store(table, query, kept);
      if ((kept === k ? lengths[k - 1] : within) + 2 * rounding >= distances[(query + 1) * wanted - 1])
        unsettled.push(query);
    }
    // Ties, as in a lattice, leave more candidates than were asked for. Queries that reach alike are searched together.
    const reachOf = (query: number) => Math.min(reach, table.distances[(query + 1) * k - 1]);
    unsettled.sort((a, b) => reachOf(a) - reachOf(b));
    for (let [first, length] = [0, 0]; first < unsettled.length; first += length) {
      const some = unsettled
        .slice(first, first + 2 ** 14)
        .filter((query) => reachOf(query) <= 1.25 * reachOf(unsettled[first]));
      length = some.length;
      const lists = await tree.within(
        reachOf(some[length - 1]) + 4 * rounding,
        new Float64Array(length * dimensions).map(
          (_, i) => asked[some[Math.floor(i / dimensions)] * dimensions + (i % dimensions)],
        ),
      );
      some.forEach((query, i) => store(table, query, rank(query, lists.indices, lists.starts[i], lists.starts[i + 1])));
    }
    return table;
  } finally {
    tree.dispose();
  }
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
    for (let at = first; at < end; at++) {
      let square = 0;
      for (let axis = 0; axis < points.length; axis++)
        square += (points[axis][indices[at]] - queries[axis][Math.floor(at / k)]) ** 2;
      distances[at] = Math.sqrt(square);
    }
  },
);
