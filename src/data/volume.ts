import type { Color } from '../core/color.js';
import { inputError } from '../core/errors.js';
import { add, combine, determinant, subtract, unit, type Basis, type Vector } from '../core/vector.js';

const MAX_VOXELS = 2 ** 31;
const MAX_VOLUME_SIDE = 16384;

export type Samples = Uint8Array | Int16Array | Uint16Array | Float32Array;

/** What a scan's coordinates and values mean, where its file says. */
export interface WorldSpace {
  /** The anatomical directions of x, y and z. */
  readonly space?: 'RAS' | 'LAS' | 'LPS';
  /** The length of a unit, in metres. */
  readonly metres?: number;
  /** The format often holds orbitals, whose negative values matter as much as their positive ones. */
  readonly mayBeSigned?: boolean;
  /** A segmentation's segments, by their labels. */
  readonly segments?: ReadonlyMap<number, Segment>;
}

/** What a segmentation's file says of one label. */
export interface Segment {
  readonly name: string;
  readonly color?: Color;
}

/** Samples on a lattice. Sample (i, j, k) lies at origin + i·axes[0] + j·axes[1] + k·axes[2]. */
export interface Volume extends WorldSpace {
  readonly size: Vector;
  /** The samples, with i running fastest. NaN and infinity are missing values, which count as outside. */
  readonly samples: Samples;
  /** The step for each of i, j and k. The default is 1 along x, y and z. */
  readonly axes?: Basis;
  readonly origin?: Vector;
}

export function spacedAxes([x, y, z]: Vector): Basis {
  return [[x, 0, 0], [0, y, 0], [0, 0, z]]; // prettier-ignore
}

/** Returns the number of samples. */
export function requireVolumeSize(size: Vector): number {
  const voxels = size[0] * size[1] * size[2];
  if (!size.every((side) => Number.isInteger(side) && side >= 2)) {
    throw inputError(`a volume needs at least 2 samples along each of three axes, not ${size.join('×')}`);
  }
  if (voxels > MAX_VOXELS || Math.max(...size) > MAX_VOLUME_SIDE) {
    throw inputError(`${size.join('×')} samples are over the limit of 2³¹ in all and ${MAX_VOLUME_SIDE} a side`);
  }
  return voxels;
}

export function requirePlacement(axes: Basis, origin: Vector): void {
  const lengths = axes.map((axis) => Math.hypot(...axis));
  const isSolid = Math.abs(determinant([unit(axes[0]), unit(axes[1]), unit(axes[2])])) > 1e-6;
  if (
    isSolid &&
    lengths.every((length) => length > 1e-15 && length < 1e15) &&
    origin.every((value) => Math.abs(value) < 1e30)
  )
    return;
  throw inputError(
    `the volume's axes, ${axes.map((axis) => `(${axis.join()})`).join(' ')} from (${origin.join()}), span no usable space`,
  );
}

/** The range of the samples that are not missing. It is [Infinity, −Infinity] if all are. */
export function valueRange(samples: Samples): [number, number] {
  let min = Infinity;
  let max = -Infinity;
  for (let i = 0; i < samples.length; i++) {
    const value = samples[i];
    if (value < min && value > -Infinity) min = value;
    if (value > max && value < Infinity) max = value;
  }
  return [min, max];
}

/**
 * Copies the samples from `low` up to `high` into a volume that lies where they did. Any beyond the given volume are 0.
 */
export function boxOf(
  volume: Volume,
  low: Vector,
  high: Vector,
): Required<Pick<Volume, 'size' | 'samples' | 'axes' | 'origin'>> {
  const {
    size: [width, height, depth],
    samples: all,
    axes = spacedAxes([1, 1, 1]),
    origin = [0, 0, 0],
  } = volume;
  const size = subtract(high, low);
  const samples = new (all.constructor as Uint8ArrayConstructor)(requireVolumeSize(size));
  const left = Math.max(0, low[0]);
  const right = Math.min(width, high[0]);
  for (let z = Math.max(0, low[2]); z < Math.min(depth, high[2]); z++) {
    for (let y = Math.max(0, low[1]); y < Math.min(height, high[1]); y++) {
      const from = (z * height + y) * width;
      const to = ((z - low[2]) * size[1] + y - low[1]) * size[0] - low[0];
      samples.set(all.subarray(from + left, from + right), to + left);
    }
  }
  return { size, samples, axes, origin: add(origin, combine(axes, low)) };
}

const LABEL_ROWS = 2 ** 12;
/** Up to this many distinct values are labels, even if neighbouring ones differ by 1 as the steps of a smooth field do. */
const FEW_LABELS = 16;

/** Whether the samples name regions and measure nothing: whole numbers from 0, each the same over long runs. */
export function looksLabelled({ size: [width], samples }: Pick<Volume, 'size' | 'samples'>): boolean {
  const rows = samples.length / width;
  const labels = new Set<number>();
  const pairs = { inside: 0, equal: 0, touching: 0, adjacent: 0 };
  // An odd stride does not fall in step with the slices.
  for (let row = 0, stride = Math.floor(rows / LABEL_ROWS) | 1; row < rows; row += stride) {
    for (let at = row * width; at < (row + 1) * width - 1; at++) {
      const value = samples[at];
      if (value === 0) continue;
      if (!(value > 0 && Number.isInteger(value))) return false;
      const step = Math.abs(samples[at + 1] - value);
      pairs.inside++;
      if (step === 0) pairs.equal++;
      else labels.add(value);
      if (step > 0 && samples[at + 1] !== 0) pairs.touching++;
      if (step === 1 && samples[at + 1] !== 0) pairs.adjacent++;
    }
  }
  const isStepped = labels.size > FEW_LABELS && pairs.adjacent > pairs.touching / 2;
  // In a noisy scan whose object is saturated, the other values each last for a sample or two.
  const isFringed = labels.size > FEW_LABELS && pairs.equal < 0.7 * pairs.inside;
  return labels.size > 0 && pairs.equal > 0.6 * pairs.inside && !isStepped && !isFringed;
}
