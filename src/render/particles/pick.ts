/** The discs in a pixel. */
import { lastResult } from '../../core/last-result.js';
import type { Span } from '../../core/math.js';
import { stableOrder } from '../../core/order.js';
import { overRows, task } from '../../core/parallel.js';
import { add, scaled, type Vector } from '../../core/vector.js';
import { RADIUS } from '../../scene/circles/layout.js';
import { circleColumns, inDrawOrder, selectColumns, type CircleColumns } from '../../scene/particles/columns.js';
import { dataFrameAt, type ParticleLayer } from '../../scene/particles/layer.js';
import { columnsSeen, isTooDeep, placementOf, projectionAt } from '../../scene/particles/placement.js';
import type { Pixel, PixelRequest, Shares } from '../../scene/pass.js';
import { axesAt, centreAt, type View } from '../../scene/view.js';
import { requireGpuState } from '../circles/cpu-animation.js';
import { circleShares, presentCircles, stateOnGpu } from '../circles/pick.js';
import { openOnGpu as openAnimated } from './animated-pass.js';
import { animationMove, placeCircles } from './cpu-placing.js';
import { depthOrder, projectSpheres } from './reference-projection.js';

interface Aim {
  /** A point on the pixel's line of sight, and the directions that give pixels away from it. */
  readonly point: Vector;
  readonly across: Vector;
  readonly upward: Vector;
  /** The factor that turns radii into pixels, and the pixels that any circle may reach beyond its radius. */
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
    const rows = [] as number[];
    const [a, b, c] = across;
    const [d, e, f] = upward;
    const [x0, y0, z0] = point;
    for (let i = first; xs && ys && i < end; i++) {
      // prettier-ignore
      const x = xs[i] - x0, y = ys[i] - y0, z = zs ? zs[i] - z0 : 0, reach = radius * (radii ? radii[i] : 1) + spare;
      if (Math.abs(a * x + b * y + c * z) <= reach && Math.abs(d * x + e * y + f * z) <= reach) rows.push(i);
    }
    return rows;
  },
);

function aimAt(layer: ParticleLayer, view: View, frame: number, [x, y]: Pixel): Aim {
  const { right, up } = axesAt(view, frame);
  const { area, scale, size } = view;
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

/** The circles that may be in the pixel, in draw order, with their rows. Only those near it are placed and ordered. */
async function circlesNear(
  layer: ParticleLayer,
  all: CircleColumns,
  request: PixelRequest,
): Promise<{ circles: Float32Array; rows?: Uint32Array }> {
  const { frame, view, pixel } = request;
  if (layer.animation) {
    const state = requireGpuState(await stateOnGpu(layer, openAnimated, request));
    const circles = presentCircles(state, layer.look, animationMove(layer, view));
    return { circles, rows: all.keys && stableOrder(all.keys) };
  }
  const near = await overRows(listNear, all.count, all.parts, aimAt(layer, view, frame, pixel));
  const columns = await inDrawOrder(
    await columnsSeen(layer, await selectColumns(all, Uint32Array.from(near.flat())), view, frame),
  );
  const circles = await placeCircles(columns, placementOf(layer, view));
  if (!layer.hasDepth || isTooDeep(layer, view)) return { circles, rows: columns.rows };
  const projection = projectionAt(view, frame);
  return {
    circles: await projectSpheres(circles, projection),
    rows: depthOrder(circles, projection).map((place) => columns.rows?.[place] ?? place),
  };
}

export async function pick(layer: ParticleLayer, request: PixelRequest): Promise<Shares> {
  const { frame, view, pixel } = request;
  const all = await lastColumns(layer, dataFrameAt(layer, frame), () => circleColumns(layer, frame));
  const { circles, rows } = await circlesNear(layer, all, request);
  return {
    shares: circleShares(circles, layer.look, view.size, pixel).map(({ index, weight }) => ({
      index: rows?.[index] ?? index,
      weight,
    })),
  };
}
