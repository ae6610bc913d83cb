/**
 * Kelchner's centrosymmetry parameter, as in LAMMPS: the sum of the 6 least values of |a + b|², over the pairs a, b of
 * vectors to the 12 nearest neighbours.
 */
import type { Span } from '../../core/math.js';
import { allocate, overRows, task } from '../../core/parallel.js';
import type { Numbers } from '../../data/column.js';
import { findNearest } from '../kdtree/neighborhood.js';
import type { Analyse } from './analysis.js';

const NEIGHBORS = 12;

export const sumLeastPairs = task(
  import.meta.url,
  'sumLeastPairs',
  ({ first, end }: Span, axes: readonly Numbers[], indices: Uint32Array, results: Float64Array) => {
    const [x, y, z] = axes.map(() => new Float64Array(NEIGHBORS));
    const least = new Float64Array(NEIGHBORS / 2);
    for (let row = first; row < end; row++) {
      least.fill(Infinity);
      for (let a = 0; a < NEIGHBORS; a++) {
        const neighbor = indices[NEIGHBORS * row + a];
        x[a] = axes[0][neighbor] - axes[0][row];
        y[a] = axes[1][neighbor] - axes[1][row];
        z[a] = axes[2][neighbor] - axes[2][row];
        for (let b = 0; b < a; b++) {
          const square = (x[a] + x[b]) ** 2 + (y[a] + y[b]) ** 2 + (z[a] + z[b]) ** 2;
          let place = least.length - 1;
          if (square >= least[place]) continue;
          for (; place > 0 && least[place - 1] > square; place--) least[place] = least[place - 1];
          least[place] = square;
        }
      }
      for (const square of least) results[row] += square;
    }
  },
);

export const centrosymmetry: Analyse = async ({ backend, axes, cell, count, signal }) => {
  const column = allocate(Float64Array, count);
  const { images, width, indices } = await findNearest(backend, { points: axes, k: NEIGHBORS, cell, signal });
  if (width < NEIGHBORS) return { column: column.fill(NaN) };
  await overRows(sumLeastPairs, count, images.axes, indices, column);
  return { column };
};
