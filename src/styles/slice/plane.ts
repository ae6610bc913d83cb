/** Samples a volume on a plane at right angles to x, y or z. */
import { clamp } from '../../core/math.js';
import { Range } from '../../core/range.js';
import { dot, reciprocalBasis, subtract, vector, type Vector } from '../../core/vector.js';
import type { LevelGrid } from '../../scene/volumes/levels.js';
import { outerCorners } from '../volume/survey.js';

const FINE_SIDE = 1024;
const MOST_SIDE = 4096;

export interface Plane {
  readonly axis: number;
  readonly at: number;
}

/** The world's axes that run across a plane and up it. */
export const axesIn = ({ axis }: Pick<Plane, 'axis'>) => [axis === 0 ? 1 : 0, axis === 2 ? 1 : 2];

export function worldBox(volume: LevelGrid): Range[] {
  return [0, 1, 2].map((axis) => new Range().add(Float64Array.from(outerCorners(volume), (corner) => corner[axis])));
}

/** A point of the plane, from its places across and up. */
export function inWorld(plane: Plane, across: number, up: number): Vector {
  return vector((axis) => {
    if (axis === plane.axis) return plane.at;
    return axis === axesIn(plane)[0] ? across : up;
  });
}

/**
 * Places samples along an axis of the world. They are the voxels' centres if the voxels line up with it, and otherwise
 * two to eight times as fine.
 */
function samplesAlong(volume: LevelGrid, axis: number): { first: number; step: number; count: number } {
  const { min, extent } = worldBox(volume)[axis];
  const moving = [0, 1, 2].filter((side) => Math.abs(volume.axes[side][axis]) * volume.size[side] > 1e-6 * extent);
  const finest = Math.min(...volume.axes.map((step) => Math.hypot(...step)));
  const count =
    moving.length === 1
      ? volume.size[moving[0]]
      : Math.min(MOST_SIDE, Math.ceil(clamp(FINE_SIDE, (2 * extent) / finest, (8 * extent) / finest)));
  return { first: min + extent / count / 2, step: extent / count, count };
}

/** Returns the trilinear value at a point, or with `isNearest` the nearest voxel's. It is NaN outside the volume. */
function valueAt({ size, samples }: LevelGrid, voxel: Float64Array, isNearest: boolean): number {
  let at = 0;
  const shares = [0, 0, 0];
  const strides = [1, size[0], size[0] * size[1]];
  for (let axis = 0; axis < 3; axis++) {
    if (!(voxel[axis] >= -0.5 - 1e-9 && voxel[axis] <= size[axis] - 0.5 + 1e-9)) return NaN;
    const place = clamp(
      isNearest || Math.abs(voxel[axis] - Math.round(voxel[axis])) < 1e-6 ? Math.round(voxel[axis]) : voxel[axis],
      0,
      size[axis] - 1,
    );
    at += Math.floor(place) * strides[axis];
    shares[axis] = place % 1;
  }
  let total = 0;
  for (let corner = 0; corner < 8; corner++) {
    let weight = 1;
    let offset = 0;
    for (let axis = 0; axis < 3; axis++) {
      weight *= (corner >> axis) & 1 ? shares[axis] : 1 - shares[axis];
      offset += ((corner >> axis) & 1) * strides[axis];
    }
    if (weight > 0) total += weight * samples[at + offset];
  }
  return total;
}

/** A grid of one plane, whose x and y are the places across and up. */
export function sliceOf(volume: LevelGrid, plane: Plane, isNearest: boolean): LevelGrid {
  const [across, up] = axesIn(plane).map((axis) => samplesAlong(volume, axis));
  const rows = reciprocalBasis(volume.axes);
  const samples = new Float32Array(across.count * up.count);
  const voxel = new Float64Array(3);
  const [acrossAxis] = axesIn(plane);
  for (let row = 0; row < up.count; row++) {
    const offset = subtract(inWorld(plane, across.first, up.first + row * up.step), volume.origin);
    const start = rows.map((reciprocal) => dot(reciprocal, offset));
    for (let column = 0; column < across.count; column++) {
      for (let axis = 0; axis < 3; axis++) voxel[axis] = start[axis] + column * across.step * rows[axis][acrossAxis];
      samples[row * across.count + column] = valueAt(volume, voxel, isNearest);
    }
  }
  const axes = [[across.step, 0, 0], [0, up.step, 0], [0, 0, 1]] as const; // prettier-ignore
  return { size: [across.count, up.count, 1], samples, axes, origin: [across.first, up.first, 0] };
}
