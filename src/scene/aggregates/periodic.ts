/** A kernel that reaches through a face of a periodic box comes back in through the opposite one. */
import type { Numbers } from '../../data/column.js';
import type { Cell } from '../../data/frame.js';
import { RADIUS } from '../circles/layout.js';
import { selectColumns, type CircleColumns } from '../particles/columns.js';
import type { ParticleLayer } from '../particles/layer.js';
import { axesAt, slabOf, type DepthSlab, type View } from '../view.js';

/** Which of a frame's rows, and which of their periodic images, one view takes. */
export interface RowChoice {
  readonly slab?: DepthSlab;
  /** The axes along which kernels wrap. */
  readonly wrapped?: readonly number[];
}

/** A view may reach this share of the box beyond its face, and still count as inside it. */
const SLACK = 0.01;

/** Kernels wrap where a snapshot is seen along an axis, in each direction in which the view stays inside its box. */
export function chooseRows(
  layer: { source: ParticleLayer; smoothing?: { isPixels: boolean } },
  view: View,
  frame: number,
): RowChoice {
  const { summary, particles } = layer.source;
  const cell = summary.cells.at(-1);
  const { right, up } = axesAt(view, frame);
  const axes = [right.indexOf(1), up.indexOf(1)];
  const isInside = (axis: number, side: number) => {
    if (!cell?.isPeriodic[axis]) return false;
    const shareOfBox = (place: number) => (place - cell.origin[axis]) / cell.edges[axis][axis];
    return shareOfBox(view.window[side]) > -SLACK && shareOfBox(view.window[side + 2]) < 1 + SLACK;
  };
  const isSmoothed = particles.schema.defaults?.smoothing !== undefined && layer.smoothing?.isPixels === false;
  const wraps = isSmoothed && !axes.includes(-1) && !view.orbit && !view.perspective;
  return { slab: slabOf(view, frame), wrapped: wraps && axes.some(isInside) ? axes.filter(isInside) : undefined };
}

export async function withPeriodicCopies(
  given: CircleColumns,
  { origin, edges }: Cell,
  axes: readonly number[],
  unit: number,
): Promise<CircleColumns> {
  let columns = given;
  for (const axis of axes) {
    const { count, parts } = columns;
    const places = parts[axis] as Numbers;
    const side = edges[axis][axis];
    const images: { row: number; shift: number }[] = [];
    for (let row = 0; row < count; row++) {
      const reach = unit * (parts[RADIUS]?.[row] ?? 1);
      if (places[row] - reach < origin[axis]) images.push({ row, shift: side });
      if (places[row] + reach > origin[axis] + side) images.push({ row, shift: -side });
    }
    columns = await selectColumns(
      columns,
      new Uint32Array(count + images.length).map((_, i) => (i < count ? i : images[i - count].row)),
    );
    images.forEach(({ shift }, i) => ((columns.parts[axis] as Numbers)[count + i] += shift));
  }
  return columns;
}
