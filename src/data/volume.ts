import { inputError } from '../core/errors.js';
import { add, combine, determinant, subtract, unit, type Basis, type Vector } from '../core/vector.js';

const MAX_VOXELS = 2 ** 31;
const MAX_VOLUME_SIDE = 16384;

export type Samples = Uint8Array | Int16Array | Uint16Array | Float32Array;

/** What a scan's coordinates mean, where its file says. */
export interface WorldSpace {
  /** The anatomical directions of x, y and z. */
  readonly space?: 'RAS' | 'LAS' | 'LPS';
  /** The length of a unit. */
  readonly metres?: number;
}

/** Samples on a lattice. Sample (i, j, k) lies at origin + i·axes[0] + j·axes[1] + k·axes[2]. */
export interface Volume extends WorldSpace {
  readonly size: Vector;
  /** With i running fastest. NaN and infinity are missing values, which count as outside. */
  readonly samples: Samples;
  /** The default is a step of 1 along x, y and z. */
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

/** Of the samples that are not missing. It is [Infinity, −Infinity] if all are. */
export function valueRange(samples: Samples): [number, number] {
  let [min, max] = [Infinity, -Infinity];
  for (let i = 0; i < samples.length; i++) {
    const value = samples[i];
    if (value < min && value > -Infinity) min = value;
    if (value > max && value < Infinity) max = value;
  }
  return [min, max];
}

/** The samples from `low` up to `high`, where they were. Any beyond the volume are 0. With `label`, they are 1 where they equal it and otherwise 0. */
export function boxOf(
  volume: Volume,
  low: Vector,
  high: Vector,
  label?: number,
): Required<Pick<Volume, 'size' | 'samples' | 'axes' | 'origin'>> {
  const {
    size: [width, height, depth],
    samples: all,
    axes = spacedAxes([1, 1, 1]),
    origin = [0, 0, 0],
  } = volume;
  const size = subtract(high, low);
  const samples = new (label === undefined ? (all.constructor as Uint8ArrayConstructor) : Uint8Array)(
    requireVolumeSize(size),
  );
  const [left, right] = [Math.max(0, low[0]), Math.min(width, high[0])];
  for (let z = Math.max(0, low[2]); z < Math.min(depth, high[2]); z++) {
    for (let y = Math.max(0, low[1]); y < Math.min(height, high[1]); y++) {
      const [from, to] = [(z * height + y) * width, ((z - low[2]) * size[1] + y - low[1]) * size[0] - low[0]];
      if (label === undefined) samples.set(all.subarray(from + left, from + right), to + left);
      else for (let x = left; x < right; x++) samples[to + x] = Number(all[from + x] === label);
    }
  }
  return { size, samples, axes, origin: add(origin, combine(axes, low)) };
}
