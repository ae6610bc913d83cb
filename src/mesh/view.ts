/** How a mesh is seen in one frame. Both rasterizers take this. */
import { cameraAxes, orbitReach, type AffineRow, type Camera, type CameraAxes } from '../core/camera.js';
import type { Size } from '../core/image.js';
import { boundsOf } from '../core/mesh.js';
import { dot, scaled, subtract, vector, vectorAt, type Vector } from '../core/vector.js';
import { NEARNESS_STEPS } from './layout.js';

const FILL = 0.94;

export interface MeshView extends CameraAxes, Record<'column' | 'row' | 'nearness', AffineRow> {
  /** Pixels for each unit of length. */
  readonly scale: number;
}

export interface MeshColors {
  readonly front: Vector;
  readonly back: Vector;
  /** Premultiplied. */
  readonly background: readonly [number, number, number, number];
}

/** The room that some points need about their middle, from one camera or through its whole orbit. */
export interface Framing {
  readonly middle: Vector;
  readonly halfWidth: number;
  readonly halfHeight: number;
  readonly radius: number;
}

export function frameAround(points: ArrayLike<number>, camera: Camera, isOrbiting: boolean): Framing {
  const { min, max } = boundsOf(points);
  const middle = vector((axis) => (min[axis] + max[axis]) / 2);
  const { right, up } = cameraAxes(camera);
  let [halfWidth, halfHeight, radius2] = [0, 0, 0];
  const reach = orbitReach(camera);
  for (let i = 0; i < points.length / 3; i++) {
    const offset = subtract(vectorAt(points, i), middle);
    const [across, upward] = isOrbiting ? reach(offset) : [dot(right, offset), dot(up, offset)];
    halfWidth = Math.max(halfWidth, Math.abs(across));
    halfHeight = Math.max(halfHeight, Math.abs(upward));
    radius2 = Math.max(radius2, dot(offset, offset));
  }
  return { middle, halfWidth, halfHeight, radius: Math.sqrt(radius2) };
}

/** For positions that are relative to `origin`. */
export function meshView(framing: Framing, axes: CameraAxes, origin: Vector, { width, height }: Size): MeshView {
  const scale =
    (FILL / 2) *
    Math.min(width / framing.halfWidth, height / framing.halfHeight, (4 * Math.max(width, height)) / framing.radius);
  const middle = subtract(framing.middle, origin);
  const row = (axis: Vector, factor: number, centre: number): AffineRow => {
    const [a, b, c] = scaled(axis, factor).map(Math.fround);
    return [a, b, c, Math.fround(centre - dot([a, b, c], middle))];
  };
  return {
    ...axes,
    scale,
    column: row(axes.right, scale, width / 2),
    row: row(axes.up, -scale, height / 2),
    nearness: row(axes.toward, (0.499 * NEARNESS_STEPS) / framing.radius, NEARNESS_STEPS / 2),
  };
}
