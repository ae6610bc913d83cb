/** A volume's isosurface as a layer. */
import type { Grid } from '../../compute/isosurface/grid.js';
import type { Color } from '../../core/color.js';
import type { Size } from '../../core/image.js';
import { dot, subtract, vectorAt, type Vector } from '../../core/vector.js';
import type { CameraOptions } from '../../options/view.js';
import { cameraAxes, chooseCamera, orbitReach } from '../camera.js';
import { seenBy, windowAround, type Extent } from '../view.js';

export interface IsosurfaceLayer {
  readonly kind: 'isosurface';
  readonly grid: Grid;
  /** The isovalues of the first and the last of `frames` frames. */
  readonly iso: readonly [number, number];
  readonly frames: number;
  readonly color: Color;
  /** The points that the view is fitted to, their middle, and how far from it they reach. */
  readonly fit: { readonly points: ArrayLike<number>; readonly middle: Vector; readonly radius: number };
}

/** The part of the picture that the surface fills. */
const FILL = 0.94;

export function isosurfaceExtent(
  { fit: { points, middle, radius } }: IsosurfaceLayer,
  size: Size,
  options: CameraOptions,
  orbit?: number,
): Extent {
  const camera = chooseCamera(options);
  const [{ right, up }, reach] = [cameraAxes(camera), orbitReach(camera)];
  // A rod seen from its end is not enlarged without limit.
  let [halfWidth, halfHeight] = [size.width, size.height].map(
    (side) => (radius * side) / (4 * Math.max(size.width, size.height)),
  );
  for (let i = 0; i < points.length / 3; i++) {
    const offset = subtract(vectorAt(points, i), middle);
    const [across, upward] = orbit ? reach(offset) : [dot(right, offset), dot(up, offset)];
    halfWidth = Math.max(halfWidth, Math.abs(across));
    halfHeight = Math.max(halfHeight, Math.abs(upward));
  }
  const window = windowAround(seenBy(camera, middle), [halfWidth / FILL, halfHeight / FILL]);
  return { window, isEqual: true, padding: 0, camera, pivot: middle };
}

export function sweptValue([first, last]: readonly [number, number], frame: number, frames: number): number {
  return frames > 1 && first !== last ? first + ((last - first) * frame) / (frames - 1) : first;
}

/** A frame's isovalue, and the frame of the volume itself. A frame like the one before keeps its mesh. */
export function surfaceAt({ grid: { values }, iso, frames }: IsosurfaceLayer, frame: number): [number, number] {
  return [sweptValue(iso, frame, frames), 'field' in values && values.field.isAnimated ? frame : 0];
}
