/** A layer of solids on the CPU, with strips of rows spread over the cores. */
import { usableCores } from '../../core/host.js';
import { Lease } from '../../core/lease.js';
import { spans } from '../../core/math.js';
import { inOrder, onWorker } from '../../core/parallel.js';
import { backendOn } from '../../gpu/backend.js';
import type { SolidLayer, Solids } from '../../scene/solids/layer.js';
import type { ReferenceContext, ReferenceLayer } from '../layer.js';
import { placeCircles } from '../particles/reference-layer.js';
import { raysOf, sampleTable } from './rays.js';
import { imageOf, MOST_AREAS, sharedMemory, traceRows, type SolidImage } from './reference.js';

const ROWS_PER_TASK = 4;
/** Work of up to so many rays is done before a thread would have started. */
const QUICK_RAYS = 2 ** 17;

/** Those of closed layers. They are used again, since a shared memory is freed only once every thread has collected it. */
const spareMemories: WebAssembly.Memory[] = [];

export function openReference(
  layer: SolidLayer,
  { background, frameAfter, signal }: ReferenceContext,
): ReferenceLayer<Solids> {
  const [solidsAt, table, disposal] = [
    layer.open(backendOn(undefined), frameAfter),
    sampleTable(layer.sampling),
    new AbortController(),
  ];
  const either = signal ? AbortSignal.any([signal, disposal.signal]) : disposal.signal;
  const memory = spareMemories.pop() ?? sharedMemory();
  const lease = new Lease('the layer', () => spareMemories.push(memory));
  let current: { key: string; image: SolidImage } | undefined;
  return {
    draw: lease.guard(async (frame, view, { width, height, pixels }, gpuSolids) => {
      const [began, placement] = [performance.now(), layer.placement(view)];
      const key = JSON.stringify([layer.keyOf(frame), placement]);
      if (current?.key !== key) {
        const { spheres, shapes } = gpuSolids ?? (await solidsAt(frame));
        const circles = spheres ? await placeCircles(spheres, placement) : new Float32Array(0);
        current = { key, image: imageOf(circles, shapes, { memory }) };
      }
      const [{ image }, built] = [current, performance.now()];
      const rays = raysOf(layer, view, frame, background, image.spheres);
      const isQuick = width * height * rays.samples * (1 + rays.occlusion_rays) <= QUICK_RAYS;
      const strips = spans(height, ROWS_PER_TASK).values();
      const traceIn = async (area: number) => {
        for (const rows of strips)
          pixels.set(
            isQuick
              ? traceRows.run(image, rays, table, rows, area)
              : await onWorker(traceRows, [image, rays, table, rows, area], either),
            4 * width * rows.first,
          );
      };
      // Even after a failure, every thread must have left the memory before it is written again.
      await inOrder(Array.from({ length: Math.min(2 * usableCores(), MOST_AREAS) }, (_, area) => traceIn(area)));
      return { times: { tree: built - began, trace: performance.now() - built } };
    }),
    dispose() {
      disposal.abort();
      lease.end();
    },
  };
}
