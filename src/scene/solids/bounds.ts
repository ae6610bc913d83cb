/** The bounds of the vertices of meshes. */
import { evenSample, type Span } from '../../core/math.js';
import { overRows, task } from '../../core/parallel.js';
import { Range } from '../../core/range.js';
import { vectorAt, type Vector } from '../../core/vector.js';
import type { Numbers } from '../../data/column.js';
import { cameraAxes, type Camera } from '../camera.js';
import type { Bounds } from '../fit.js';

export type PointBounds = Required<Pick<Bounds, 'box' | 'outline'>>;

const MOST_SAMPLED = 2 ** 12;
/**
 * The directions in which extremes are found: the axes, and the diagonals of the plane in which a camera usually
 * orbits.
 */
const DIRECTIONS: Vector[] = [[1, 0, 0], [0, 1, 0], [0, 0, 1], [1, 1, 0], [1, -1, 0]]; // prettier-ignore

/** Finds the first and the last point along each direction. */
export const findExtremes = task(
  import.meta.url,
  'findExtremes',
  ({ first, end }: Span, points: Numbers, directions: readonly Vector[]) =>
    directions.flatMap(([x, y, z]) => {
      let least = Infinity;
      let most = -Infinity;
      const found = [first, first];
      for (let i = first; i < end; i++) {
        const along = x * points[3 * i] + y * points[3 * i + 1] + z * points[3 * i + 2];
        if (along < least) found[0] = i;
        if (along > most) found[1] = i;
        least = along < least ? along : least;
        most = along > most ? along : most;
      }
      return end > first ? found : [];
    }),
);

function boundsOfOutline(points: readonly Vector[]): PointBounds {
  const outline = [0, 1, 2].map((axis) => Float64Array.from(points, (point) => point[axis]));
  return { outline, box: outline.map((values) => new Range().add(values)) };
}

/**
 * Returns the bounds of some points. The outline is exact along the axes and as `camera` sees it, and is otherwise a
 * sample.
 */
export async function boundsOfPoints(lists: readonly Numbers[], camera?: Camera): Promise<PointBounds> {
  const directions = camera ? [...DIRECTIONS.slice(0, 3), cameraAxes(camera).right, cameraAxes(camera).up] : DIRECTIONS;
  const found = lists.map(async (points) => {
    const extremes = (await overRows(findExtremes, points.length / 3, points, directions)).flat();
    return [...extremes, ...evenSample(points.length / 3, Math.ceil(MOST_SAMPLED / lists.length))].map((i) =>
      vectorAt(points, i),
    );
  });
  return boundsOfOutline((await Promise.all(found)).flat());
}

/**
 * Joins the bounds of a series. Only the extremes are kept where the series is too long to keep a sample of each
 * member.
 */
export function joinBounds(all: readonly PointBounds[]): PointBounds {
  const most = Math.max(2 * DIRECTIONS.length, MOST_SAMPLED / all.length);
  const box = [0, 1, 2].map((axis) => all.reduce((whole, bounds) => whole.join(bounds.box[axis]), new Range()));
  if (all.length === 1) return all[0];
  return {
    box,
    outline: [0, 1, 2].map((axis) =>
      Float64Array.from(all.flatMap(({ outline }) => [...outline[axis].subarray(0, most)])),
    ),
  };
}
