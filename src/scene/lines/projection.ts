/** Where segments fall in a picture. This is done in float64 and ends at the picture's edge, so a far end costs nothing. */
import type { Area } from '../../core/image.js';
import { scaled, type Vector } from '../../core/vector.js';
import type { Numbers } from '../../data/column.js';
import { axesAt, centreAt, eyeDistance, slabOf, type DepthSlab, type View } from '../view.js';

/** A view's projection as plain data, which a thread can be given. */
export interface LineProjection {
  readonly centre: Vector;
  /** The two axes give pixels from `middle`, rightwards and downwards, before they are divided by the depth. */
  readonly across: Vector;
  readonly down: Vector;
  readonly nearness: Vector;
  readonly middle: readonly [number, number];
  readonly slab?: DepthSlab;
}

/** Returns a view's projection, with pixels counted from the top left of `area`. */
export function projectionOf(view: View, frame: number, area: Area): LineProjection {
  const { right, up, toward } = axesAt(view, frame);
  return {
    centre: centreAt(view, frame),
    across: scaled(right, view.scale[0]),
    down: scaled(up, -view.scale[1]),
    nearness: scaled(toward, 1 / eyeDistance(view)),
    middle: [view.area.x - area.x + view.area.width / 2, view.area.y - area.y + view.area.height / 2],
    slab: slabOf(view, frame),
  };
}

/** Writes a row's x and y at `at` in `ends`. The x is NaN behind the eye and outside the slab. */
export function projectRow(
  projection: LineProjection,
  axes: readonly Numbers[],
  row: number,
  ends: Float64Array,
  at: number,
): void {
  const { centre, across, down, nearness, middle, slab } = projection;
  const x = axes[0][row] - centre[0];
  const y = axes[1][row] - centre[1];
  const z = axes.length > 2 ? axes[2][row] - centre[2] : 0;
  let depth = 1 - (nearness[0] * x + nearness[1] * y + nearness[2] * z);
  if (slab) {
    const [a, b, c] = slab.direction;
    const height = a * (x + centre[0]) + b * (y + centre[1]) + c * (z + centre[2]);
    if (height < slab.low || height > slab.high) depth = 0;
  }
  ends[at] = depth > 0 ? middle[0] + (across[0] * x + across[1] * y + across[2] * z) / depth : NaN;
  ends[at + 1] = middle[1] + (down[0] * x + down[1] * y + down[2] * z) / depth;
}

/** Cuts the segment x, y, x, y to a picture with a margin round it, and says whether any of it is left. */
export function clipSegment(ends: Float64Array, width: number, height: number, margin: number): boolean {
  for (let axis = 0; axis < 2; axis++) {
    const high = (axis === 0 ? width : height) + margin;
    const from = ends[axis];
    const to = ends[axis + 2];
    if (from >= -margin && from <= high && to >= -margin && to <= high) continue;
    if (!(Math.max(from, to) >= -margin && Math.min(from, to) <= high && Number.isFinite(to - from))) return false;
    const otherFrom = ends[1 - axis];
    const slope = (ends[3 - axis] - otherFrom) / (to - from);
    for (let end = 0; end < 4; end += 2) {
      const cut = Math.min(Math.max(ends[end + axis], -margin), high);
      if (cut !== ends[end + axis]) ends[end + 1 - axis] = otherFrom + slope * (cut - from);
      ends[end + axis] = cut;
    }
  }
  return true;
}
