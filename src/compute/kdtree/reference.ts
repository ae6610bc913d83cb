/** The definition of nearness: every point against the query, in float64, with ties going to the lower index. */
import { pause } from '../../core/pace.js';
import { seededSample } from '../../core/random.js';
import { squaredDistance, type Cloud } from './cloud.js';
import type { NearestRequest, Neighbors } from './searcher.js';
import { spaceAround } from './space.js';

/** Brute force takes about a second over this many pairs. */
const MOST_PAIRS = 2 ** 27;
const LEAST_QUERIES = 16;

/**
 * Returns a query's `k` nearest points. Without `queries`, the query is one of the points, and does not find itself.
 */
export function bruteNearest(
  points: Cloud,
  queries: Cloud | undefined,
  query: number,
  k: number,
  magnifier = 1,
): number[] {
  const best: { index: number; square: number }[] = [];
  for (let index = 0; index < points.count; index++) {
    const square = squaredDistance(points, index, queries ?? points, query, magnifier);
    if ((best.length === k && square >= best[k - 1].square) || (!queries && index === query)) continue;
    best.splice(best.findLastIndex((other) => other.square <= square) + 1, 0, { index, square });
    best.length = Math.min(best.length, k);
  }
  return best.map(({ index }) => index);
}

/** The queries that a check has time for: all of them, or a seeded sample. */
export function queriesForBruteForce(points: number, queries: number): number[] {
  return seededSample(queries, Math.max(LEAST_QUERIES, Math.floor(MOST_PAIRS / points)));
}

/** Says how the reference searches among so many points. */
export function describeReferenceSearch(points: number, queries = points): string {
  return points * queries <= MOST_PAIRS ? 'by brute force' : "by the CPU's tree, and a seeded sample by brute force";
}

/** Yields each query that a check has time for, with the neighbours that the request should give it. */
export async function* bruteAnswers(
  points: Cloud,
  { k, queries, firstRank = 0, signal }: NearestRequest,
): AsyncGenerator<{ query: number; indices: number[] }> {
  const { magnifier } = await spaceAround(points);
  for (const query of queriesForBruteForce(points.count, (queries ?? points).count)) {
    await pause(signal);
    yield { query, indices: bruteNearest(points, queries, query, k, magnifier).slice(firstRank) };
  }
}

/** Writes the answers of brute force over a tree's, so that a fault which both trees share still shows in a check. */
export async function overruleByBruteForce(points: Cloud, request: NearestRequest, found: Neighbors): Promise<void> {
  for await (const { query, indices } of bruteAnswers(points, request))
    found.indices.set(indices, query * indices.length);
}

/** Describes the first query, of those that a check has time for, whose neighbours differ from those of brute force. */
export async function nearestMismatch(
  points: Cloud,
  request: NearestRequest,
  found: ArrayLike<number>,
): Promise<string | undefined> {
  for await (const { query, indices } of bruteAnswers(points, request)) {
    const actual = indices.map((_, rank) => found[query * indices.length + rank]);
    if (actual.join() !== indices.join())
      return `point ${query} has the neighbours ${actual.join(' ')}, and brute force finds ${indices.join(' ')}`;
  }
  return undefined;
}
