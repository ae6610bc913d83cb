/** How near a panel's solids come in each pixel. A volume among them is drawn only in front of that. */
import { usableCores } from '../../core/host.js';
import { lastResult } from '../../core/last-result.js';
import { spans } from '../../core/math.js';
import { inOrder, onWorker } from '../../core/parallel.js';
import { dot, subtract } from '../../core/vector.js';
import { backendOn } from '../../gpu/backend.js';
import type { Gpu } from '../../gpu/device.js';
import { WHITE_BACKGROUND } from '../../scene/background.js';
import type { Trace } from '../../scene/solids/trace.js';
import { centreAt, type View } from '../../scene/view.js';
import { placeSolids } from './cpu-pass.js';
import { heightRows, imageOf, MOST_AREAS, type SolidImage } from './cpu-tracer.js';
import { raysOf, sampleTable } from './rays.js';

const ONE_RAY = { samples: 1, occlusionRays: 0, shadowRays: 0, isLit: false };
const ROWS_PER_TASK = 16;

const lastImage = lastResult<SolidImage>();
const lastHeights = lastResult<Float32Array>();

/**
 * Returns each pixel's height towards the viewer from the view's centre, in data units. The CPU finds them, so every
 * renderer has the same.
 */
export async function heightsOf(trace: Trace, gpu: Gpu | undefined, frame: number, view: View): Promise<Float32Array> {
  const key = trace.keyOf(frame, view);
  const image = await lastImage(trace, key, async () => {
    const { circles, shapes } = await placeSolids(await trace.open(backendOn(gpu), () => undefined)(frame, view));
    return imageOf(circles, shapes, {});
  });
  const rays = raysOf(
    { ...trace, sampling: ONE_RAY },
    view,
    frame,
    { background: WHITE_BACKGROUND, isStacked: true },
    image.spheres,
  );
  return lastHeights(trace, key + JSON.stringify([rays, view.size]), async () => {
    const { width, height } = view.size;
    const heights = new Float32Array(width * height);
    const strips = spans(height, ROWS_PER_TASK).values();
    const traceIn = async (area: number) => {
      for (const rows of strips)
        heights.set(await onWorker(heightRows, [image, rays, sampleTable(ONE_RAY), rows, area]), width * rows.first);
    };
    await inOrder(Array.from({ length: Math.min(2 * usableCores(), MOST_AREAS) }, (_, area) => traceIn(area)));
    const offset = dot(rays.toward, subtract(trace.space.origin, centreAt(view, frame)));
    return heights.map((inSpace) => inSpace / trace.space.scale + offset);
  });
}
