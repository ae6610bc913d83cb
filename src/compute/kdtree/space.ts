/** Measures a cloud, and turns its points into the records that the kernels search. */
import { inputError } from '../../core/errors.js';
import { clamp, evenSample, quantile, type Span } from '../../core/math.js';
import { allocate, overRows, task } from '../../core/parallel.js';
import type { Cloud } from './cloud.js';
import { NO_INDEX, Point } from './layout.js';

/**
 * The largest coordinate is scaled to about 2 to this power, which leaves float32 room for the squares of near and far.
 */
const SCALED_EXPONENT = 24;
export const MAX_SCALED = 2 ** 61;
/** In float64 the largest coordinate is magnified to about 2 to this power, for the same reason. */
const MAGNIFIED_EXPONENT = 450;
/** An axis is shifted only if its offset is this many times its spread, and float32 cannot hold it as it is. */
const FAR_OFFSET = 16;
const SAMPLE_SIZE = 1024;

/** The kernels search at (coordinate − origin)·scale, in float32. */
export interface Space {
  readonly origin: readonly number[];
  /** A power of two, so that scaling rounds nothing. */
  readonly scale: number;
  /** The power of two that `squaredDistance` takes. */
  readonly magnifier: number;
  /** Whether float32 rounds the points. If it does, the kernels settle close calls on their float64 words. */
  readonly isRounded: boolean;
}

interface AxisMeasures {
  readonly min: number;
  readonly max: number;
  readonly isFloat32: boolean;
  /** The first row that is missing or infinite, or −1. */
  readonly badRow: number;
}

export const measureAxes = task(import.meta.url, 'measureAxes', ({ first, end }: Span, { axes, stride }: Cloud) =>
  axes.map((values): AxisMeasures => {
    let min = Infinity;
    let max = -Infinity;
    let isFloat32 = true;
    for (let row = first; row < end; row++) {
      const value = values[row * stride];
      if (value - value !== 0) return { min, max, isFloat32, badRow: row };
      if (value < min) min = value;
      if (value > max) max = value;
      if (Math.fround(value) !== value) isFloat32 = false;
    }
    return { min, max, isFloat32, badRow: -1 };
  }),
);

async function measure(cloud: Cloud, noun: 'point' | 'query'): Promise<Omit<AxisMeasures, 'badRow'>[]> {
  const spans = await overRows(measureAxes, cloud.count, cloud);
  return cloud.axes.map((values, axis) => {
    const parts = spans.map((span) => span[axis]);
    const bad = parts.find(({ badRow }) => badRow >= 0)?.badRow;
    if (bad !== undefined)
      throw inputError(`${noun} ${bad} has the coordinate ${values[bad * cloud.stride]}, which is missing or infinite`);
    return {
      min: parts.reduce((least, { min }) => Math.min(least, min), Infinity),
      max: parts.reduce((most, { max }) => Math.max(most, max), -Infinity),
      isFloat32: parts.every(({ isFloat32 }) => isFloat32),
    };
  });
}

/** The power of two that takes `largest` to about 2 to the `exponent`. */
function factorFor(largest: number, exponent: number): number {
  return largest > 0 ? 2 ** clamp(exponent - Math.ceil(Math.log2(largest)), -1000, 1000) : 1;
}

export async function spaceAround(cloud: Cloud): Promise<Space> {
  const axes = await measure(cloud, 'point');
  const origin = cloud.axes.map((values, axis) => {
    // Quantiles are used so that one stray row at zero cannot stop a far cloud from being shifted.
    const sample = evenSample(cloud.count, SAMPLE_SIZE).map((row) => values[row * cloud.stride]);
    const [low, middle, high] = [0.1, 0.5, 0.9].map((fraction) => quantile(sample, fraction));
    return !axes[axis].isFloat32 && Math.abs(middle) > FAR_OFFSET * (high - low) ? middle : 0;
  });
  const farthest = Math.max(...axes.flatMap(({ min, max }, axis) => [max - origin[axis], origin[axis] - min]));
  const largest = Math.max(...axes.flatMap(({ min, max }) => [max, -min]));
  return {
    origin,
    scale: factorFor(farthest || largest, SCALED_EXPONENT),
    magnifier: factorFor(largest, MAGNIFIED_EXPONENT),
    isRounded: axes.some(({ isFloat32 }) => !isFloat32),
  };
}

/** Throws unless all the queries can be searched for in the space. Returns whether float32 would round any of them. */
export async function checkQueries({ origin, scale }: Space, queries: Cloud): Promise<boolean> {
  const axes = await measure(queries, 'query');
  for (const [axis, { min, max }] of axes.entries()) {
    const far = [min, max].find((value) => min <= max && Math.abs(value - origin[axis]) * scale >= MAX_SCALED);
    if (far !== undefined) throw inputError(`a query has the coordinate ${far}, which is out of the points' reach`);
  }
  return axes.some(({ isFloat32 }) => !isFloat32);
}

export interface PointRecords {
  /** Records of `Point`. */
  readonly rough: Float32Array;
  /**
   * The high and the low words of each point's three float64 coordinates. They are empty unless the space is rounded.
   */
  readonly high: Uint32Array;
  readonly low: Uint32Array;
}

export const fillRecords = task(
  import.meta.url,
  'fillRecords',
  (
    { first, end }: Span,
    { axes, stride }: Cloud,
    { origin, scale, isRounded }: Space,
    hasIndices: boolean,
    { rough, high, low }: PointRecords,
  ) => {
    const words = new Uint32Array(rough.buffer, rough.byteOffset, rough.length);
    const exact = new Float64Array(1);
    const exactWords = new Uint32Array(exact.buffer);
    for (let row = first; row < end; row++) {
      for (let axis = 0; axis < axes.length; axis++) {
        const value = axes[axis][row * stride];
        rough[row * Point.words + axis] = (value - origin[axis]) * scale;
        if (!isRounded) continue;
        exact[0] = value;
        low[3 * row + axis] = exactWords[0];
        high[3 * row + axis] = exactWords[1];
      }
      words[row * Point.words + Point.offsets.index] = hasIndices ? row : NO_INDEX;
    }
  },
);

/**
 * Makes a cloud's records, over `spare` ones of at least as many points if given. Only the tree's own points have
 * indices, since a query skips the point of its index.
 */
export async function recordsOf(
  space: Space,
  cloud: Cloud,
  hasIndices: boolean,
  spare?: PointRecords,
): Promise<PointRecords> {
  const exactWords = space.isRounded ? 3 * cloud.count : 0;
  const records = spare ?? {
    rough: allocate(Float32Array, cloud.count * Point.words),
    high: allocate(Uint32Array, exactWords),
    low: allocate(Uint32Array, exactWords),
  };
  await overRows(fillRecords, cloud.count, cloud, space, hasIndices, records);
  return records;
}
