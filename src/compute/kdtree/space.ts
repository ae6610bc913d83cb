/** Takes a caller's coordinates to the float32 ones that are searched. */
import { inputError } from '../../core/errors.js';
import { evenSample, quantile, type Span } from '../../core/math.js';
import { allocate, overRows, task } from '../../core/parallel.js';
import { NO_INDEX, Point } from './layout.js';
import { Points } from './searcher.js';

export type Coordinates = Float32Array | Float64Array;

/** Points as they are held: a column for each axis, or packed into one array. */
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

/** The largest coordinate is scaled to about this, which leaves float32 room for the squares of near and far. */
const SCALED_EXPONENT = 24;
export const MAX_SCALED = 2 ** 61;
/** An axis is shifted only if its offset is this many times its spread, and float32 cannot hold it as it is. */
const FAR_OFFSET = 16;
const SAMPLE_SIZE = 1024;

export const measureAxes = task(import.meta.url, 'measureAxes', ({ first, end }: Span, { axes, stride }: Cloud) =>
  axes.map((values) => {
    let [min, max, isHeld] = [Infinity, -Infinity, true];
    for (let at = first * stride; at < end * stride; at += stride) {
      const value = values[at];
      if (value < min) min = value;
      if (value > max) max = value;
      if (Math.fround(value) !== value) isHeld = false;
    }
    return { min, max, isHeld };
  }),
);

export const scalePoints = task(
  import.meta.url,
  'scalePoints',
  (
    { first, end }: Span,
    { axes, stride }: Cloud,
    origin: readonly number[],
    scale: number,
    what: 'point' | 'query',
    floats: Float32Array,
  ) => {
    const { words } = new Points(floats);
    const [size, indexAt] = [Point.words, Point.offsets.index];
    for (let i = first; i < end; i++) {
      for (let axis = 0; axis < axes.length; axis++) {
        const value = (axes[axis][i * stride] - origin[axis]) * scale;
        if (!(Math.abs(value) < MAX_SCALED))
          throw inputError(
            `${what} ${i} has the coordinate ${axes[axis][i * stride]}, which is missing or out of reach`,
          );
        floats[i * size + axis] = value;
      }
      words[i * size + indexAt] = what === 'point' ? i : NO_INDEX;
    }
  },
);

export class Space {
  private constructor(
    readonly origin: readonly number[],
    /** A power of two, so that scaling rounds nothing. */
    readonly scale: number,
  ) {}

  static async around(cloud: Cloud): Promise<Space> {
    const parts = await overRows(measureAxes, cloud.count, cloud);
    const origin = cloud.axes.map((values, axis) => {
      // By quantiles, so that a stray row at zero does not cost a survey its centimetres.
      const sample = evenSample(cloud.count, SAMPLE_SIZE).map((i) => values[i * cloud.stride]);
      const [low, middle, high] = [0.1, 0.5, 0.9].map((fraction) => quantile(sample, fraction));
      return !parts.every((part) => part[axis].isHeld) && Math.abs(middle) > FAR_OFFSET * (high - low) ? middle : 0;
    });
    const largest = Math.max(
      0,
      ...parts.flatMap((part) => part.flatMap(({ min, max }, axis) => [max - origin[axis], origin[axis] - min])),
    );
    return new Space(
      origin,
      largest > 0 && largest < Infinity ? 2 ** Math.min(1000, SCALED_EXPONENT - Math.ceil(Math.log2(largest))) : 1,
    );
  }

  /** How far rounding moves one of the points. */
  roundingOf({ axes, stride }: Cloud, point: number): number {
    const exact = this.origin.map((origin, axis) => (axes[axis][point * stride] - origin) * this.scale);
    return Math.hypot(...exact.map((value) => value - Math.fround(value))) / this.scale;
  }

  /** A point has its index, and a query none. */
  async points(cloud: Cloud, what: 'point' | 'query'): Promise<Points> {
    const floats = allocate(Float32Array, cloud.count * Point.words);
    await overRows(scalePoints, cloud.count, cloud, this.origin, this.scale, what, floats);
    return new Points(floats);
  }
}
