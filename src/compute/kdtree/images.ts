/** Points in a periodic cell, and their images beyond its faces. */
import { inputError } from '../../core/errors.js';
import { allocate } from '../../core/parallel.js';
import { reciprocalBasis } from '../../core/vector.js';
import type { Numbers } from '../../data/column.js';
import type { Cell } from '../../data/frame.js';

const MOST_IMAGES = 2 ** 25;

/** Columns of points that lie in their cell, with each one's fraction of each edge. */
export interface Wrapped {
  readonly axes: readonly Float64Array[];
  readonly fractions: readonly Float64Array[];
}

/** Points, followed by their periodic images. */
export interface Images {
  readonly axes: readonly Numbers[];
  /** The point that each image is a copy of. */
  readonly owners: Uint32Array;
}

/** Moves each point by whole edges into the cell. */
export function wrapPoints(points: readonly Numbers[], { origin, edges, isPeriodic }: Cell): Wrapped {
  const { length } = points[0];
  const axes = points.map((values) => {
    const copy = allocate(Float64Array, length);
    copy.set(values);
    return copy;
  });
  const fractions = reciprocalBasis(edges)
    .slice(0, axes.length)
    .map((row, edge) => {
      const shares = new Float64Array(length);
      axes.forEach((values, axis) => {
        for (let i = 0; i < length; i++) shares[i] += row[axis] * (values[i] - origin[axis]);
      });
      for (let i = 0; i < length && isPeriodic[edge]; i++) {
        const images = Math.floor(shares[i]);
        if (images === 0) continue;
        shares[i] -= images;
        for (let axis = 0; axis < axes.length; axis++) axes[axis][i] -= images * edges[edge][axis];
      }
      return shares;
    });
  return { axes, fractions };
}

/** The points, and then every image of them that lies within `reach` of the cell. */
export function withImages({ axes, fractions }: Wrapped, cell: Cell, reach: number): Images {
  const count = axes[0].length;
  const { edges } = cell;
  const margins = reciprocalBasis(edges).map((row, edge) =>
    edge < axes.length && cell.isPeriodic[edge] ? reach * Math.hypot(...row) + 1e-12 : undefined,
  );
  const low = (point: number, edge: number, margin = margins[edge]) =>
    margin === undefined ? 0 : Math.ceil(-margin - fractions[edge][point]);
  const high = (point: number, edge: number, margin = margins[edge]) =>
    margin === undefined ? 0 : Math.floor(1 + margin - fractions[edge][point]);
  const copiesOf = (point: number) =>
    (high(point, 0) - low(point, 0) + 1) * (high(point, 1) - low(point, 1) + 1) * (high(point, 2) - low(point, 2) + 1);
  const isNearFace = new Uint8Array(count);
  margins.forEach((margin, edge) => {
    if (margin === undefined) return;
    const shares = fractions[edge];
    for (let point = 0; point < count; point++)
      if (shares[point] <= margin || shares[point] >= 1 - margin) isNearFace[point] = 1;
  });
  let total = 0;
  for (let point = 0; point < count; point++) total += isNearFace[point] ? copiesOf(point) : 1;
  if (total - count > MOST_IMAGES)
    throw inputError('the cell is too small beside the distances in it: over the limit of 2²⁵ images are in reach');
  const all = axes.map((values) => {
    const column = allocate(Float64Array, total);
    column.set(values);
    return column;
  });
  const owners = new Uint32Array(total - count);
  for (let point = 0, next = count; point < count; point++) {
    if (!isNearFace[point]) continue;
    for (let a = low(point, 0); a <= high(point, 0); a++)
      for (let b = low(point, 1); b <= high(point, 1); b++)
        for (let c = low(point, 2); c <= high(point, 2); c++) {
          if (a === 0 && b === 0 && c === 0) continue;
          for (let axis = 0; axis < axes.length; axis++)
            all[axis][next] = axes[axis][point] + (a * edges[0][axis] + b * edges[1][axis] + c * edges[2][axis]);
          owners[next++ - count] = point;
        }
  }
  return { axes: all, owners };
}

/** Returns what a search out to `reach` needs: the points with their images, and the queries moved into the cell. */
export function withinReach(
  points: readonly Numbers[],
  queries: readonly Numbers[],
  cell: Cell | undefined,
  reach: number,
): { images: Images; queries: readonly Numbers[] } {
  if (!cell) return { images: { axes: points, owners: new Uint32Array(0) }, queries };
  const wrapped = wrapPoints(points, cell);
  return {
    images: withImages(wrapped, cell, reach),
    queries: (queries === points ? wrapped : wrapPoints(queries, cell)).axes,
  };
}

/**
 * Searches for `k` neighbours, no farther than `within`, among images out to a guessed reach, and again if the farthest
 * that it finds shows that the guess was short. `search` gives nothing if there are too few images.
 */
export async function withEnoughImages<Result>(
  wrapped: Wrapped,
  cell: Cell,
  k: number,
  within: number,
  search: (images: Images, isAll: boolean) => Promise<{ result: Result; farthest: number } | undefined>,
): Promise<Result> {
  const heights = reciprocalBasis(cell.edges).flatMap((row, edge) =>
    cell.isPeriodic[edge] ? 1 / Math.hypot(...row) : [],
  );
  const volume = heights.reduce((product, height) => product * height);
  let reach = Math.min(within, ((k * volume) / wrapped.axes[0].length) ** (1 / heights.length));
  while (true) {
    const found = await search(withImages(wrapped, cell, reach), reach === within);
    if (found && Math.min(within, found.farthest) <= reach * (1 + 1e-13)) return found.result;
    reach = Math.min(within, found?.farthest ?? 2 * reach);
  }
}
