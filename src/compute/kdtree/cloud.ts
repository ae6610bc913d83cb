/** Points as a caller holds them, and the float64 distance that defines which are nearest. */
import { inputError } from '../../core/errors.js';

export type Coordinates = Float32Array | Float64Array;

/** A column for each axis, or views into one packed array. */
export interface Cloud {
  /** Point i's value along an axis is at i·stride. */
  readonly axes: readonly Coordinates[];
  readonly stride: number;
  readonly count: number;
}

export function cloudOfColumns(axes: readonly Coordinates[]): Cloud {
  return { axes, stride: 1, count: axes[0].length };
}

export function cloudOfPacked(coordinates: Coordinates, dimensions: number): Cloud {
  if (coordinates.length % dimensions !== 0)
    throw inputError(`${coordinates.length} coordinates are not a whole number of ${dimensions}-D points`);
  return {
    axes: Array.from({ length: dimensions }, (_, axis) => coordinates.subarray(axis)),
    stride: dimensions,
    count: coordinates.length / dimensions,
  };
}

/** Returns a cloud of some consecutive points, without copying them. */
export function partOf({ axes, stride }: Cloud, { first, count }: { first: number; count: number }): Cloud {
  return { axes: axes.map((values) => values.subarray(first * stride)), stride, count };
}

/** The points at some rows, as float64 columns. */
export function cloudOfRows({ axes, stride }: Cloud, rows: ArrayLike<number>): Cloud {
  return cloudOfColumns(axes.map((values) => Float64Array.from(rows, (row) => values[row * stride])));
}

/** `magnifier` is a power of two that multiplies each difference, so that no square overflows or vanishes. */
export function squaredDistance(points: Cloud, point: number, queries: Cloud, query: number, magnifier = 1): number {
  let total = 0;
  for (let axis = 0; axis < points.axes.length; axis++) {
    const apart =
      points.axes[axis][point * points.stride] * magnifier - queries.axes[axis][query * queries.stride] * magnifier;
    total += apart * apart;
  }
  return total;
}
