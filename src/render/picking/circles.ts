/** The circles in a pixel, by the reference's own definition of it. */
import type { Size } from '../../core/image.js';
import type { Span } from '../../core/math.js';
import { stableOrder } from '../../core/order.js';
import { overRows, task } from '../../core/parallel.js';
import { add, scaled, type Vector } from '../../core/vector.js';
import { gatherRows, type Numbers } from '../../data/column.js';
import { RADIUS } from '../../scene/circles/layout.js';
import type { Look } from '../../scene/circles/look.js';
import { circleColumns, type CircleColumns } from '../../scene/particles/columns.js';
import { dataFrameAt, type ParticleLayer } from '../../scene/particles/layer.js';
import { isTooDeep, placementOf, projectedColumns, projectionAt } from '../../scene/particles/placement.js';
import { axesAt, centreAt, type View } from '../../scene/view.js';
import { drawRows } from '../circles/reference.js';
import { placeCircles } from '../particles/cpu-placing.js';
import { depthOrder, projectSpheres } from '../particles/reference-projection.js';
import { lastResult, type Pixel, type Share } from './shares.js';

/** What lets through less than this hides all behind it. */
const LEAST_SHOWN = 1e-9;

export function circleShares(circles: Float32Array, look: Look, size: Size, [x, y]: Pixel): Share[] {
  const blended: Share[] = [];
  drawRows(
    circles,
    look,
    size,
    { first: y, count: 1 },
    (index, column, weight) => column === x && blended.push({ index, weight }),
  );
  let shown = 1;
  return blended.reverse().flatMap(({ index, weight: alpha }) => {
    const weight = shown * alpha;
    if (shown < LEAST_SHOWN) return [];
    shown -= weight;
    return [{ index, weight }];
  });
}

interface Aim {
  /** A point on the pixel's line of sight, and the directions that give pixels away from it. */
  readonly point: Vector;
  readonly across: Vector;
  readonly upward: Vector;
  /** In pixels: the factor on the radii, and what any circle may reach. */
  readonly radius: number;
  readonly spare: number;
}

export const listNear = task(
  import.meta.url,
  'listNear',
  (
    { first, end }: Span,
    [xs, ys, zs, radii]: CircleColumns['parts'],
    { point, across, upward, radius, spare }: Aim,
  ) => {
    const [rows, [a, b, c], [d, e, f], [x0, y0, z0]] = [[] as number[], across, upward, point];
    for (let i = first; xs && ys && i < end; i++) {
      // prettier-ignore
      const x = xs[i] - x0, y = ys[i] - y0, z = zs ? zs[i] - z0 : 0, reach = radius * (radii ? radii[i] : 1) + spare;
      if (Math.abs(a * x + b * y + c * z) <= reach && Math.abs(d * x + e * y + f * z) <= reach) rows.push(i);
    }
    return rows;
  },
);

function aimAt(layer: ParticleLayer, view: View, frame: number, [x, y]: Pixel): Aim {
  const [{ right, up }, { area, scale, size }] = [axesAt(view, frame), view];
  const side = Math.max(size.width, size.height);
  const { scale: radius, least = 0 } = placementOf(layer, view)[RADIUS];
  const offsets = [(x + 0.5 - area.x - area.width / 2) / scale[0], (area.y + area.height / 2 - y - 0.5) / scale[1]];
  return {
    point: add(centreAt(view, frame), add(scaled(right, offsets[0]), scaled(up, offsets[1]))),
    across: scaled(right, scale[0]),
    upward: scaled(up, scale[1]),
    radius: 1.001 * radius * side,
    spare: least * side + 3,
  };
}

const lastColumns = lastResult<CircleColumns>();

/** Only the particles near the pixel are placed and ordered. */
export async function particleShares(layer: ParticleLayer, view: View, frame: number, pixel: Pixel): Promise<Share[]> {
  const { keys, ...all } = await lastColumns(layer, dataFrameAt(layer, frame), () => circleColumns(layer, frame));
  const sortedBy = (rows: Uint32Array, order: Uint32Array) => order.map((place) => rows[place]);
  const columnsOf = async (rows: Uint32Array): Promise<CircleColumns> => {
    const gather = async <C extends Numbers | Int32Array>(values?: C) =>
      values && (await gatherRows([values], rows))[0];
    return {
      ...all,
      count: rows.length,
      parts: await Promise.all(all.parts.map(gather)),
      picks: await gather(all.picks),
    };
  };
  let rows: Uint32Array = Uint32Array.from(
    (await overRows(listNear, all.count, all.parts, aimAt(layer, view, frame, pixel))).flat(),
  );
  if (keys) rows = sortedBy(rows, stableOrder(rows.map((row) => keys[row])));
  const isFlattened = isTooDeep(layer, view);
  const columns = isFlattened ? await projectedColumns(await columnsOf(rows), view, frame) : await columnsOf(rows);
  let circles = await placeCircles(columns, placementOf(layer, view));
  if (columns.keys) rows = sortedBy(rows, stableOrder(columns.keys));
  else if (layer.hasDepth) {
    const projection = projectionAt(view, frame);
    [rows, circles] = [sortedBy(rows, depthOrder(circles, projection)), projectSpheres(circles, projection)];
  }
  return circleShares(circles, layer.look, view.size, pixel).map(({ index, weight }) => ({
    index: rows[index],
    weight,
  }));
}
