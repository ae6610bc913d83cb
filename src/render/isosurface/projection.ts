/** How a mesh is seen in one frame. Both rasterizers take this. */
import { MARGIN } from '../../compute/isosurface/layout.js';
import { dot, reciprocalBasis, scaled, subtract, vector, type Vector } from '../../core/vector.js';
import type { Background } from '../../scene/background.js';
import type { AffineRow, CameraAxes } from '../../scene/camera.js';
import type { IsosurfaceLayer } from '../../scene/isosurface/layer.js';
import { axesAt, centreAt, type View } from '../../scene/view.js';
import { NEARNESS_STEPS } from './layout.js';

const BACK_SHADE = 0.7;

export interface MeshView
  extends CameraAxes, Record<'column' | 'row' | 'nearness' | 'cap_x' | 'cap_y' | 'cap_z', AffineRow> {
  /** Pixels for each unit of length. */
  readonly scale: number;
}

export interface MeshColors {
  readonly front: Vector;
  readonly back: Vector;
  /** Premultiplied. */
  readonly background: readonly [number, number, number, number];
}

export function meshColors({ color }: IsosurfaceLayer, { top }: Background): MeshColors {
  const front = vector((channel) => color[channel]);
  return {
    front,
    back: scaled(front, BACK_SHADE),
    background: [...vector((channel) => top[channel] * top[3]), top[3]],
  };
}

/** For positions that are relative to the grid's origin. */
export async function meshView(layer: IsosurfaceLayer, view: View, frame: number): Promise<MeshView> {
  const [{ grid }, fit] = [layer, await layer.fit()];
  const {
    area,
    scale: [scale],
  } = view;
  const axes = axesAt(view, frame);
  const [centre, middle] = [centreAt(view, frame), fit.middle].map((point) => subtract(point, grid.origin));
  const row = (axis: Vector, factor: number, point: Vector, there: number): AffineRow => {
    const [a, b, c] = scaled(axis, factor).map(Math.fround);
    return [a, b, c, Math.fround(there - dot([a, b, c], point))];
  };
  // A cap's vertices stand MARGIN beyond the volume's outer samples.
  const [cap_x, cap_y, cap_z] = reciprocalBasis(grid.axes).map((direction, axis) => {
    const half = (grid.size[axis] - 1) / 2;
    return row(direction, Number(grid.cap) / (half + MARGIN / 2), scaled(grid.axes[axis], half), 0);
  });
  return {
    ...{ ...axes, cap_x, cap_y, cap_z },
    scale,
    column: row(axes.right, scale, centre, area.x + area.width / 2),
    row: row(axes.up, -scale, centre, area.y + area.height / 2),
    nearness: row(axes.toward, (0.499 * NEARNESS_STEPS) / fit.radius, middle, NEARNESS_STEPS / 2),
  };
}
