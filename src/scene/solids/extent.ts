/** Widens what a picture shows, for more points and for a perspective camera. */
import type { Size } from '../../core/image.js';
import { evenSample } from '../../core/math.js';
import { dot, subtract, vector, type Vector } from '../../core/vector.js';
import type { Numbers } from '../../data/column.js';
import type { ViewOptions } from '../../options/view.js';
import { cameraAxes, chooseCamera, orbitReach } from '../camera.js';
import { seenBy, windowAround, type Extent } from '../view.js';

const USUAL_PERSPECTIVE = 30;

/** `points` are others that must show. In perspective, `sample` stands for all that the extent holds, each `margin` in radius. */
export function solidExtent(
  extent: Extent,
  points: readonly Vector[],
  sample: { axes: readonly Numbers[]; margin: number },
  size: Size,
  options: ViewOptions,
  orbit: number | undefined,
): Extent {
  const { camera = chooseCamera({}), pivot } = extent;
  const perspective = options.perspective === true ? USUAL_PERSPECTIVE : options.perspective || undefined;
  if (options.view) return { ...extent, perspective };
  const [middle, reach] = [seenBy(camera, pivot), orbitReach(camera)];
  const seen = points.flatMap((point) =>
    orbit
      ? [-1, 1].map((sign) => reach(subtract(point, pivot)).map((half, axis) => middle[axis] + sign * half))
      : [seenBy(camera, point)],
  );
  const edge = (side: number) =>
    seen.reduce((most, point) => (side < 2 ? Math.min : Math.max)(most, point[side % 2]), extent.window[side]);
  const window = [edge(0), edge(1), edge(2), edge(3)] as const;
  if (!perspective) return { ...extent, window };

  // A point that is nearer than the window needs more of it, by its depth times the slope of the outermost ray.
  const centre = [0, 1].map((axis) => window[axis] / 2 + window[axis + 2] / 2);
  const [slope, { right, up, toward }] = [Math.tan((perspective * Math.PI) / 360), cameraAxes(camera)];
  const shares = [size.width, size.height].map((side) => side / Math.min(size.width, size.height));
  const needed = (point: Vector, margin: number) => {
    const offset = subtract(point, pivot);
    if (orbit) return (Math.hypot(...offset) + margin) * Math.hypot(1, slope);
    return (
      Math.max(...[right, up].map((axis, i) => (Math.abs(dot(axis, point) - centre[i]) + margin) / shares[i])) +
      slope * (dot(toward, offset) + margin)
    );
  };
  let half = Math.max(...shares.map((share, axis) => (window[axis + 2] - centre[axis]) / share));
  for (const point of points) half = Math.max(half, needed(point, 0));
  for (const i of evenSample(sample.axes[0].length, 2 ** 14))
    half = Math.max(
      half,
      needed(
        vector((axis) => sample.axes[axis][i]),
        sample.margin,
      ),
    );
  return {
    ...extent,
    perspective,
    window: windowAround(
      centre,
      shares.map((share) => share * half),
    ),
  };
}
