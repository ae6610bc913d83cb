/** The library's search in a periodic cell. */
import { inputError, requireInteger } from '../../core/errors.js';
import { vector } from '../../core/vector.js';
import { periodicPart } from '../../data/cell.js';
import type { Cell } from '../../data/frame.js';
import type { Backend } from '../../gpu/backend.js';
import { checkOptions } from '../../options/check.js';
import { NEIGHBOR_OPTIONS, type NeighborOptions } from '../../options/neighbors.js';
import { cloudOfPacked } from './cloud.js';
import { MAX_POINTS } from './layout.js';
import { findNeighborhood, type NeighborTable } from './neighborhood.js';

/** @internal Returns the periodic cell that the option `box` describes, or undefined if every side is 0. */
export function cellOfBox(box: NonNullable<NeighborOptions['box']>, dimensions: number): Cell | undefined {
  const sides = typeof box === 'number' ? new Array<number>(dimensions).fill(box) : box;
  const [a, b, c] = [0, 1, 2].map((edge) => {
    const side = sides.at(edge) ?? 0;
    return vector((axis) => (typeof side === 'number' ? Number(axis === edge) * side : (side.at(axis) ?? 0)));
  });
  if (dimensions < 3 && (a[2] || b[2] || c.some(Boolean)))
    throw inputError('the box has three sides, and the points two coordinates');
  const cell = periodicPart({ origin: [0, 0, 0], edges: [a, b, c], isPeriodic: [true, true, true] }, dimensions);
  if (!cell && [a, b, c].flat().some(Boolean))
    throw inputError("the box's edges must not lie along one line or in one plane");
  return cell;
}

/**
 * Finds each point's nearest others, or those within a distance, exactly as in float64. Points and queries are packed.
 */
export async function findNeighbors(
  renderer: Backend,
  coordinates: ArrayLike<number>,
  options: NeighborOptions,
): Promise<NeighborTable> {
  const {
    dimensions = NEIGHBOR_OPTIONS.dimensions.default,
    k,
    within,
    queries,
    box,
  } = checkOptions(NEIGHBOR_OPTIONS, options);
  if ((k ?? within) === undefined) throw inputError('say which neighbours: k, within or both');
  const checked = (given: ArrayLike<number>) => {
    const values = Float64Array.from(given);
    cloudOfPacked(values, dimensions);
    const columnOf = (axis: number) => values.filter((_, at) => at % dimensions === axis);
    if (values.every(Number.isFinite)) return Array.from({ length: dimensions }, (_, axis) => columnOf(axis));
    throw inputError('every coordinate must be a finite number');
  };
  requireInteger('the number of points', coordinates.length / dimensions, 1, MAX_POINTS);
  return findNeighborhood(renderer, {
    k,
    within,
    points: checked(coordinates),
    queries: queries && checked(queries),
    cell: box === undefined ? undefined : cellOfBox(box, dimensions),
  });
}
