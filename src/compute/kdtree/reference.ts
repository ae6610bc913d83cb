/** The definition of nearness: every point against the query, in float64, with ties going to the lower index. */
import { combine, dot, reciprocalBasis, subtract, vector } from '../../core/vector.js';
import type { Cell } from '../../data/frame.js';
import type { Points } from './searcher.js';

export function bruteNearest(points: Points, queries: Points, query: number, k: number): number[] {
  const best: { index: number; square: number }[] = [];
  for (let index = 0, worst = Infinity; index < points.count; index++) {
    const square = points.squaredDistance(index, queries, query);
    if (square >= worst || index === queries.indexAt(query)) continue;
    best.splice(best.findLastIndex((other) => other.square <= square) + 1, 0, { index, square });
    best.length = Math.min(best.length, k);
    if (best.length === k) worst = best[k - 1].square;
  }
  return best.map(({ index }) => index);
}

/** The distances from one point to its `k` nearest others in a periodic cell, by trying the images around each. */
export function brutePeriodicDistances(
  coordinates: Float64Array,
  dimensions: number,
  { edges, isPeriodic }: Cell,
  point: number,
  k: number,
): Float64Array {
  const rows = reciprocalBasis(edges);
  const wraps = (edge: number) => edge < dimensions && isPeriodic[edge];
  const steps = [0, 1, 2].map((edge) => (wraps(edge) ? [-2, -1, 0, 1, 2] : [0]));
  const shifts = steps[0].flatMap((a) => steps[1].flatMap((b) => steps[2].map((c) => combine(edges, [a, b, c]))));
  const distances = new Float64Array(coordinates.length / dimensions).map((_, other) => {
    const apart = vector((axis) =>
      axis < dimensions ? coordinates[other * dimensions + axis] - coordinates[point * dimensions + axis] : 0,
    );
    const [x, y, z] = subtract(
      apart,
      combine(
        edges,
        vector((edge) => (wraps(edge) ? Math.round(dot(rows[edge], apart)) : 0)),
      ),
    );
    const least = shifts.reduce(
      (best, shift) => Math.min(best, (x + shift[0]) ** 2 + (y + shift[1]) ** 2 + (z + shift[2]) ** 2),
      Infinity,
    );
    return other === point ? Infinity : Math.sqrt(least);
  });
  return distances.sort().subarray(0, k);
}
