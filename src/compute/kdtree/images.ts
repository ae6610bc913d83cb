/** Points in a periodic cell, and their images beyond its faces. */
import { inputError } from '../../core/errors.js';
import { combine, reciprocalBasis } from '../../core/vector.js';
import type { Cell } from '../../data/frame.js';

/** Moves each point by whole edges into the cell, and returns its fractions of them. */
export function wrapPoints(
  coordinates: Float64Array,
  dimensions: number,
  { origin, edges, isPeriodic }: Cell,
): Float64Array {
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
export function withImages(
  points: Float64Array,
  fractions: Float64Array,
  dimensions: number,
  cell: Cell,
  reach: number,
) {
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
