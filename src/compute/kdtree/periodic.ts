/** Nearest neighbours in a periodic cell, where each point counts once, at its nearest image. */
import { inputError } from '../../core/errors.js';
import { spans } from '../../core/math.js';
import { combine, reciprocalBasis } from '../../core/vector.js';
import type { Cell } from '../../data/frame.js';
import type { Backend } from '../../gpu/backend.js';
import { buildKdTree } from './kdtree.js';
import { MAX_NEIGHBORS } from './layout.js';
import type { Neighbors } from './searcher.js';

/** Moves each point by whole edges into the cell, and returns its fractions of them. */
function wrapPoints(coordinates: Float64Array, dimensions: number, { origin, edges, isPeriodic }: Cell): Float64Array {
  const rows = reciprocalBasis(edges);
  const fractions = new Float64Array(coordinates.length);
  for (let at = 0; at < coordinates.length; at += dimensions) {
    for (let edge = 0; edge < dimensions; edge++) {
      let fraction = 0;
      for (let axis = 0; axis < dimensions; axis++)
        fraction += rows[edge][axis] * (coordinates[at + axis] - origin[axis]);
      const images = isPeriodic[edge] ? Math.floor(fraction) : 0;
      fractions[at + edge] = fraction - images;
      for (let axis = 0; axis < dimensions; axis++) coordinates[at + axis] -= images * edges[edge][axis];
    }
  }
  return fractions;
}

/** The points, then every image of them within `reach` of the cell, and the point that each stands for. */
function withImages(points: Float64Array, fractions: Float64Array, dimensions: number, cell: Cell, reach: number) {
  const margins = reciprocalBasis(cell.edges).map((row, edge) =>
    edge < dimensions && cell.isPeriodic[edge] ? reach * Math.hypot(...row) : -1,
  );
  const count = points.length / dimensions;
  const [images, owners]: number[][] = [[], []];
  for (let point = 0; point < count; point++) {
    const low = (edge: number) =>
      margins[edge] < 0 ? 0 : Math.ceil(-margins[edge] - fractions[point * dimensions + edge]);
    const high = (edge: number) =>
      margins[edge] < 0 ? 0 : Math.floor(1 + margins[edge] - fractions[point * dimensions + edge]);
    for (let a = low(0); a <= high(0); a++) {
      for (let b = low(1); b <= high(1); b++) {
        for (let c = low(2); c <= high(2); c++) {
          if (a === 0 && b === 0 && c === 0) continue;
          const shift = combine(cell.edges, [a, b, c]);
          for (let axis = 0; axis < dimensions; axis++) images.push(points[point * dimensions + axis] + shift[axis]);
          if (owners.push(point) > 2 ** 25)
            throw inputError('the cell is too thin beside the distances in it: over 2²⁵ images are in reach');
        }
      }
    }
  }
  const all = new Float64Array(points.length + images.length);
  all.set(points);
  all.set(images, points.length);
  return { all, ownerOf: (index: number) => (index < count ? index : owners[index - count]) };
}

export async function periodicNearest(
  backend: Backend,
  coordinates: Float64Array,
  dimensions: 2 | 3,
  cell: Cell,
  k: number,
): Promise<Neighbors> {
  const points = coordinates.slice();
  const fractions = wrapPoints(points, dimensions, cell);
  // Images can only bring neighbours nearer, so the distances without them say how far to look.
  const plain = await buildKdTree(backend, points, { dimensions });
  const found = await plain.nearest(k).finally(() => plain.dispose());
  const reach = 1.001 * found.distances.reduce((most, distance) => Math.max(most, distance), 0);
  const { all, ownerOf } = withImages(points, fractions, dimensions, cell, reach);

  /** Returns whether the candidates held k other points, and any that are as near as the last of them. */
  function take(point: number, { indices, distances }: Neighbors, first: number, end: number, isAll: boolean): boolean {
    const nearest = new Map<number, number>([[point, 0]]);
    for (let i = first; i < end; i++)
      if (!nearest.has(ownerOf(indices[i]))) nearest.set(ownerOf(indices[i]), distances[i]);
    const ranked = [...nearest]
      .slice(1)
      .sort((a, b) => a[1] - b[1] || a[0] - b[0])
      .slice(0, k);
    ranked.forEach(
      ([index, distance], i) => ([found.indices[point * k + i], found.distances[point * k + i]] = [index, distance]),
    );
    return ranked.length === k && (isAll || ranked[k - 1][1] < distances[end - 1]);
  }

  const tree = await buildKdTree(backend, all, { dimensions });
  try {
    const asked = Math.min(k + 2, MAX_NEIGHBORS, all.length / dimensions);
    const candidates = await tree.nearest(asked, points);
    const unsettled: number[] = [];
    for (let point = 0; point < points.length / dimensions; point++)
      if (!take(point, candidates, point * asked, (point + 1) * asked, false)) unsettled.push(point);
    for (const { first, count } of spans(unsettled.length, 2 ** 14)) {
      const some = unsettled.slice(first, first + count);
      const lists = await tree.within(
        reach,
        new Float64Array(count * dimensions).map(
          (_, i) => points[some[Math.floor(i / dimensions)] * dimensions + (i % dimensions)],
        ),
      );
      some.forEach((point, i) => take(point, lists, lists.starts[i], lists.starts[i + 1], true));
    }
  } finally {
    tree.dispose();
  }
  return found;
}
