/** A volume's isosurface as a layer. */
import type { Grid } from '../../compute/isosurface/grid.js';
import type { Color } from '../../core/color.js';
import type { Size } from '../../core/image.js';
import type { Span } from '../../core/math.js';
import { overRows, task } from '../../core/parallel.js';
import { vector, type Vector } from '../../core/vector.js';
import { boundsOf, findBounds } from '../../data/mesh.js';
import type { ViewOptions } from '../../options/view.js';
import { cameraAxes, chooseCamera, orbitFactors, type Camera } from '../camera.js';
import { seenBy, windowAround, type Extent } from '../view.js';

export interface IsosurfaceLayer {
  readonly kind: 'isosurface';
  readonly grid: Grid;
  /** The isovalues of the first and the last of `frames` frames. */
  readonly iso: readonly [number, number];
  readonly frames: number;
  readonly color: Color;
  readonly fit: () => Promise<Fit>;
}

/** The points that the view is fitted to, their middle, and how far from it they reach. */
export interface Fit {
  readonly points: ArrayLike<number>;
  readonly middle: Vector;
  readonly radius: number;
}

/** The greatest distance from the middle; and across and up as a camera sees it, in one frame or in a whole orbit. */
export const reachOfSpan = task(
  import.meta.url,
  'reachOfSpan',
  ({ first, end }: Span, points: ArrayLike<number>, middle: Vector, camera: Camera, isOrbiting: boolean): Vector => {
    const { right, up } = cameraAxes(camera);
    const [cosine, sine] = orbitFactors(camera);
    let [radius2, across, upward] = [0, 0, 0];
    // prettier-ignore
    for (let at = 3 * first; at < 3 * end; at += 3) {
    const x = points[at] - middle[0], y = points[at + 1] - middle[1], z = points[at + 2] - middle[2];
    radius2 = Math.max(radius2, x * x + y * y + z * z);
    if (isOrbiting) {
      const height = camera.upAxis === 0 ? x : camera.upAxis === 1 ? y : z;
      const around = Math.sqrt(camera.upAxis === 0 ? y * y + z * z : camera.upAxis === 1 ? z * z + x * x : x * x + y * y);
      across = Math.max(across, around);
      upward = Math.max(upward, around * sine + Math.abs(height) * cosine);
    } else {
      across = Math.max(across, Math.abs(right[0] * x + right[1] * y + right[2] * z));
      upward = Math.max(upward, Math.abs(up[0] * x + up[1] * y + up[2] * z));
    }
  }
    return [Math.sqrt(radius2), across, upward];
  },
);

async function reachOf(
  points: ArrayLike<number>,
  middle: Vector,
  camera: Camera,
  isOrbiting: boolean,
): Promise<Vector> {
  return boundsOf((await overRows(reachOfSpan, points.length / 3, points, middle, camera, isOrbiting)).flat()).max;
}

/** It is found when it is first wanted. */
export function fitTo(points: ArrayLike<number>): () => Promise<Fit> {
  let fit: Promise<Fit> | undefined;
  const find = async () => {
    const { min, max } = await findBounds(points);
    const middle = vector((axis) => (min[axis] + max[axis]) / 2);
    return { points, middle, radius: (await reachOf(points, middle, chooseCamera({}), false))[0] };
  };
  return () => (fit ??= find());
}

/** The part of the picture that the surface fills. */
const FILL = 0.94;

export async function isosurfaceExtent(
  layer: IsosurfaceLayer,
  size: Size,
  options: ViewOptions,
  orbit?: number,
): Promise<Extent> {
  const [{ points, middle }, camera] = [await layer.fit(), chooseCamera(options)];
  if (options.view) return { window: options.view, isEqual: true, padding: 0, camera, pivot: middle };
  const [radius, ...reach] = await reachOf(points, middle, camera, Boolean(orbit));
  // A rod seen from its end is not enlarged without limit.
  const [halfWidth, halfHeight] = [size.width, size.height].map((side, axis) =>
    Math.max(reach[axis], (radius * side) / (4 * Math.max(size.width, size.height))),
  );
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
