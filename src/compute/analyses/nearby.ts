/** What lies within a distance of each row. */
import { gatherRows, rowsWhere } from '../../data/column.js';
import { cloudOfColumns } from '../kdtree/cloud.js';
import { withinReach } from '../kdtree/images.js';
import { treeOfCloud } from '../kdtree/kdtree.js';
import { findNearest } from '../kdtree/neighborhood.js';
import type { Analyse, AnalysedRows } from './analysis.js';

/** Returns the positions of the rows that pass the test, or of all rows if there is no test. */
function passing({ axes, test, count }: AnalysedRows) {
  if (!test) return axes;
  const rows = rowsWhere(count, (row) => Boolean(test[row]));
  return gatherRows(axes, rows);
}

export const within: Analyse = async (subject) => {
  const { backend, axes, cell, distance, count, signal } = subject;
  const column = new Float32Array(count);
  const points = await passing(subject);
  if (points[0].length === 0) return { column };
  const { distances } = await findNearest(backend, { points, queries: axes, k: 1, within: distance, cell, signal });
  return { column: column.map((_, row) => Number(distances[row] <= distance)) };
};

export const coordination: Analyse = async (subject) => {
  const { backend, axes, cell, distance, count, test, signal } = subject;
  const column = new Float32Array(count);
  const points = await passing(subject);
  if (points[0].length === 0) return { column };
  const { images, queries } = withinReach(points, axes, cell, distance);
  const tree = await treeOfCloud(backend, cloudOfColumns(images.axes));
  const request = { radius: distance, queries: cloudOfColumns(queries), signal };
  const counts = await tree.countWithin(request).finally(() => tree.dispose());
  // A row that is in the tree has found itself.
  return { column: column.map((_, row) => counts[row] - Number(!test || Boolean(test[row]))) };
};
