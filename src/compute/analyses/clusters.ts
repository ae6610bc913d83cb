/** Groups of rows that are connected by steps no longer than a distance. */
import { gatherRows, rowsWhere } from '../../data/column.js';
import { eachPairWithin } from '../kdtree/pairs.js';
import type { Analyse, AnalysedRows } from './analysis.js';

/** Returns, for each point, the first point of its group. */
async function findGroups(
  { backend, cell, distance, signal }: AnalysedRows,
  points: AnalysedRows['axes'],
): Promise<Uint32Array> {
  const parents = new Uint32Array(points[0].length).map((_, point) => point);
  const rootOf = (point: number) => {
    let root = point;
    while (parents[root] !== root) root = parents[root] = parents[parents[root]];
    return root;
  };
  await eachPairWithin(backend, { points, cell, within: distance, signal }, (a, b) => {
    const rootOfA = rootOf(a);
    const rootOfB = rootOf(b);
    parents[Math.max(rootOfA, rootOfB)] = Math.min(rootOfA, rootOfB);
  });
  return parents.map((_, point) => rootOf(point));
}

/**
 * Makes an analysis that gives each row a value from its group's rank by size, and that size. A row that fails the test
 * is in no group, and has no value.
 */
function byGroup(valueOf: (rank: number, size: number) => number): Analyse {
  return async (subject) => {
    const { count, axes, test } = subject;
    const rows = rowsWhere(count, (row) => !test || Boolean(test[row]));
    const roots = await findGroups(subject, await gatherRows(axes, rows));
    const sizes = new Uint32Array(rows.length);
    for (const root of roots) sizes[root]++;
    const groups = rowsWhere(rows.length, (root) => sizes[root] > 0).sort((a, b) => sizes[b] - sizes[a] || a - b);
    const values = new Float64Array(rows.length);
    groups.forEach((root, rank) => (values[root] = valueOf(rank, sizes[root])));
    const column = new Float64Array(count).fill(NaN);
    rows.forEach((row, point) => (column[row] = values[roots[point]]));
    return { column, counts: { clusters: groups.length, largest: groups.length > 0 ? sizes[groups[0]] : 0 } };
  };
}

export const cluster = byGroup((place) => place);
export const clusterSize = byGroup((_, size) => size);
