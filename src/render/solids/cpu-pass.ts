/** A layer of solids on the CPU renderer, with strips of rows spread over the cores. */
import { usableCores } from '../../core/host.js';
import type { Canvas, Pixels } from '../../core/image.js';
import { Lease } from '../../core/lease.js';
import { spans } from '../../core/math.js';
import { inOrder, onWorker } from '../../core/parallel.js';
import { backendOn, type Backend } from '../../gpu/backend.js';
import { Circle } from '../../scene/circles/layout.js';
import type { CpuContext, CpuPass } from '../../scene/pass.js';
import { packShapes, type Shapes } from '../../scene/solids/shapes.js';
import type { Trace, Solids } from '../../scene/solids/trace.js';
import type { View } from '../../scene/view.js';
import { placeCircles } from '../particles/cpu-placing.js';
import { imageOf, MOST_AREAS, sharedMemory, traceRows, type SolidImage } from './cpu-tracer.js';
import { raysOf, sampleTable } from './rays.js';

const ROWS_PER_TASK = 4;
/** This many rays are traced before a thread would have started. */
const QUICK_RAYS = 2 ** 17;

/** Memories of closed layers are used again, since a shared memory is freed only once every thread has collected it. */
const spareMemories: WebAssembly.Memory[] = [];

/** What a renderer made a frame from. The CPU renderer also gives its picture, which spares a check tracing it again. */
export interface SolidState {
  readonly solids: Solids;
  readonly pixels?: Pixels;
}

export interface PlacedSolids {
  readonly solids: Solids;
  /** The records of the spheres. */
  readonly circles: Float32Array;
  readonly shapes: Shapes;
}

export async function placeSolids(solids: Solids): Promise<PlacedSolids> {
  const blocks = await Promise.all(solids.spheres.map(({ columns, placement }) => placeCircles(columns, placement)));
  const shapes = await packShapes(solids.plan);
  if (blocks.length === 1) return { solids, shapes, circles: blocks[0] };
  const circles = new Float32Array(Circle.words * solids.sphereCount);
  let at = 0;
  for (const block of blocks) {
    circles.set(block, at);
    at += block.length;
  }
  return { solids, shapes, circles };
}

/** Gives the same object for as long as a frame and a view have the same solids. */
export function solidSource(
  layer: Trace,
  backend: Backend,
  { frameAfter }: Pick<CpuContext, 'frameAfter'>,
): (frame: number, view: View) => Promise<PlacedSolids> {
  const solidsAt = layer.open(backend, frameAfter);
  let last: { key: string; placed: PlacedSolids } | undefined;
  return async (frame, view) => {
    const key = layer.keyOf(frame, view);
    if (last?.key !== key) last = { key, placed: await placeSolids(await solidsAt(frame, view)) };
    return last.placed;
  };
}

export interface TunedTracer {
  /** Returns the time at which the tree was ready. */
  trace(placed: PlacedSolids, frame: number, view: View, image: Canvas): Promise<number>;
  dispose(): void;
}

export function openTunedTracer(layer: Trace, context: CpuContext): TunedTracer {
  const { signal } = context;
  const table = sampleTable(layer.sampling);
  const disposal = new AbortController();
  const either = signal ? AbortSignal.any([signal, disposal.signal]) : disposal.signal;
  const memory = spareMemories.pop() ?? sharedMemory();
  const lease = new Lease('the layer', () => spareMemories.push(memory));
  let built: { placed: PlacedSolids; image: SolidImage } | undefined;
  return {
    trace: lease.guard(async (placed, frame, view, { width, height, pixels }) => {
      if (built?.placed !== placed) built = { placed, image: imageOf(placed.circles, placed.shapes, { memory }) };
      const readyAt = performance.now();
      const { image } = built;
      const rays = raysOf(layer, view, frame, context, image.spheres);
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
      return readyAt;
    }),
    dispose() {
      disposal.abort();
      lease.end();
    },
  };
}

export function openOnCpu(layer: Trace, context: CpuContext): CpuPass<SolidState> {
  const placedAt = solidSource(layer, backendOn(undefined), context);
  const tracer = openTunedTracer(layer, context);
  return {
    async draw(frame, view, image) {
      const began = performance.now();
      const placed = await placedAt(frame, view);
      const readyAt = await tracer.trace(placed, frame, view, image);
      return {
        times: { tree: readyAt - began, trace: performance.now() - readyAt },
        state: { solids: placed.solids, pixels: image.pixels.slice() },
      };
    },
    dispose: () => tracer.dispose(),
  };
}
