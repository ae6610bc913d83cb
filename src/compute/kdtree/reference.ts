/** The definition of nearness: every point against the query, in float64, with ties going to the lower index. */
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
