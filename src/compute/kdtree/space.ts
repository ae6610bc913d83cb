/** Takes a caller's coordinates to the float32 ones that are searched. */
import { inputError } from '../../core/errors.js';
import { evenSample, quantile } from '../../core/math.js';
import { NO_INDEX, Point } from './layout.js';
import { Points } from './searcher.js';

export type Coordinates = Float32Array | Float64Array;

/** The largest coordinate is scaled to about this, which leaves float32 room for the squares of near and far. */
const SCALED_EXPONENT = 24;
export const MAX_SCALED = 2 ** 61;
/** An axis is shifted only if its offset is this many times its spread, and float32 cannot hold it as it is. */
const FAR_OFFSET = 16;
const SAMPLE_SIZE = 1024;

export class Space {
  readonly origin: number[] = [];
  /** A power of two, so that scaling rounds nothing. */
  readonly scale: number;

  constructor(
    coordinates: Coordinates,
    readonly dimensions: number,
  ) {
    let largest = 0;
    for (let axis = 0; axis < dimensions; axis++) {
      let [min, max, isHeld] = [Infinity, -Infinity, true];
      for (let at = axis; at < coordinates.length; at += dimensions) {
        const value = coordinates[at];
        if (value < min) min = value;
        if (value > max) max = value;
        if (Math.fround(value) !== value) isHeld = false;
      }
      // By quantiles, so that a stray row at zero does not cost a survey its centimetres.
      const sample = evenSample(coordinates.length / dimensions, SAMPLE_SIZE).map(
        (i) => coordinates[i * dimensions + axis],
      );
      const [low, middle, high] = [0.1, 0.5, 0.9].map((fraction) => quantile(sample, fraction));
      this.origin.push(!isHeld && Math.abs(middle) > FAR_OFFSET * (high - low) ? middle : 0);
      largest = Math.max(largest, max - this.origin[axis], this.origin[axis] - min);
    }
    this.scale =
      largest > 0 && largest < Infinity ? 2 ** Math.min(1000, SCALED_EXPONENT - Math.ceil(Math.log2(largest))) : 1;
  }

  /** How far rounding moves one of the points. */
  roundingOf(coordinates: Coordinates, point: number): number {
    const exact = this.origin.map(
      (origin, axis) => (coordinates[point * this.dimensions + axis] - origin) * this.scale,
    );
    return Math.hypot(...exact.map((value) => value - Math.fround(value))) / this.scale;
  }

  /** `what` names one of them in a message. */
  points(coordinates: Coordinates, what: string): Points {
    const { dimensions, origin, scale } = this;
    if (coordinates.length % dimensions !== 0)
      throw inputError(`${coordinates.length} coordinates are not a whole number of ${dimensions}-D points`);
    const points = new Points(new Float32Array((coordinates.length / dimensions) * Point.words));
    for (let i = 0, at = 0; at < coordinates.length; i++) {
      for (let axis = 0; axis < dimensions; axis++) {
        const value = (coordinates[at++] - origin[axis]) * scale;
        if (!(Math.abs(value) < MAX_SCALED))
          throw inputError(`${what} ${i} has the coordinate ${coordinates[at - 1]}, which is missing or out of reach`);
        points.floats[i * Point.words + axis] = value;
      }
      points.words[i * Point.words + Point.offsets.index] = NO_INDEX;
    }
    return points;
  }
}
