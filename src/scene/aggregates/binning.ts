/** The definition of where a row falls among an aggregate's pixels. Both renderers take it from here, as plain data. */
import type { Size } from '../../core/image.js';
import { clamp } from '../../core/math.js';
import { vector, type Vector } from '../../core/vector.js';
import type { AffineRow } from '../camera.js';
import { dataFrameAt } from '../particles/layer.js';
import type { Placement } from '../particles/placement.js';
import { axesAt, centreAt, type View } from '../view.js';
import type { AggregateLayer } from './layer.js';

/** A pixel holds the values from its edge up to the next. The edges rise, and the last is just past the view's. */
export interface BinnedAxis {
  /** The axis that is binned: 0, 1 or 2 for x, y or z. */
  readonly column: number;
  readonly edges: Float64Array;
  /** Pixels, counted from the left or from the top, run against the edges. */
  readonly isFlipped: boolean;
}

export interface Binning extends Size {
  /**
   * The pixels' edges in float64, for unsmoothed data that is seen along its own axes. Other data is projected in
   * float32.
   */
  readonly axes?: readonly [BinnedAxis, BinnedAxis];
  /** Turns x, y and z into pixels from the middle of the picture, and the radius into pixels along x. */
  readonly placement: Placement;
  /** `right` and `up` give pixels to the right and upwards, before they are divided by the depth. */
  readonly right: AffineRow;
  readonly up: AffineRow;
  readonly depth: AffineRow;
  /** A kernel's height over its width. */
  readonly stretch: number;
}

/** In perspective, a point at under this share of the middle's depth is left out. */
export const LEAST_DEPTH = 2 ** -10;

export function nextAbove(value: number): number {
  const bits = new BigInt64Array(Float64Array.of(value + 0).buffer);
  bits[0] += value < 0 ? -1n : 1n;
  return new Float64Array(bits.buffer)[0];
}

/** Divides an axis into `count` pixels, with the edges that NumPy's linspace gives. */
function binnedAxis(column: number, start: number, end: number, count: number, isDownwards: boolean): BinnedAxis {
  const low = Math.min(start, end);
  const high = Math.max(start, end);
  const step = 2 * ((high / 2 - low / 2) / count);
  const edges = Float64Array.from({ length: count + 1 }, (_, i) =>
    Number.isFinite(i * step) ? i * step + low : 2 * (i * (step / 2) + low / 2),
  );
  edges[count] = nextAbove(high);
  return { column, edges, isFlipped: start > end !== isDownwards };
}

export function binningOf({ smoothing, source }: AggregateLayer, view: View, frame: number): Binning {
  const {
    area: { width, height },
    window,
    scale,
    camera,
    perspective,
  } = view;
  const { right, up, toward } = axesAt(view, frame);
  const centre = centreAt(view, frame);
  const across = right.indexOf(1);
  const upward = up.indexOf(1);
  const isAligned = Math.min(across, upward) >= 0 && !view.orbit && !perspective && !smoothing;
  const scales = [Math.abs(scale[0]), Math.abs(scale[1]), camera ? Math.abs(scale[0]) : 0];
  const row = (axis: Vector, factor: number, last = 0) =>
    [...vector((i) => Math.fround(factor * axis[i])), last] as const;
  const [radiusX, radiusY] = [0, 1].map(
    (axis) => (smoothing?.units[axis] ?? 0) * (smoothing?.isPixels ? 1 : scales[axis]),
  );
  return {
    width,
    height,
    axes: isAligned
      ? [binnedAxis(across, window[0], window[2], width, false), binnedAxis(upward, window[1], window[3], height, true)]
      : undefined,
    placement: [
      ...scales.map((factor, axis) => ({ origin: axis < 2 || source.hasDepth ? centre[axis] : 0, scale: factor })),
      { origin: 0, scale: radiusX },
    ],
    right: row(right, Math.sign(scale[0])),
    up: row(up, Math.sign(scale[1])),
    depth: row(toward, perspective ? (-2 * Math.tan((perspective * Math.PI) / 360)) / Math.min(width, height) : 0, 1),
    stretch: Math.fround(clamp(radiusY / radiusX || 1, 2 ** -20, 2 ** 20)),
  };
}

/** Returns a key that is equal for frames and views whose grids have the same values. */
export function gridKey({ source }: AggregateLayer, view: View, frame: number): string {
  const {
    area: { width, height },
    window,
    camera,
    pivot,
    perspective,
    orbit,
  } = view;
  return JSON.stringify([
    dataFrameAt(source, frame),
    orbit && frame % orbit,
    width,
    height,
    window,
    camera,
    pivot,
    perspective,
    view.clip,
  ]);
}
