/** Traces on the CPU solids that are too many for an adapter's largest binding. The stage's name says so. */
import { Buffers } from '../../gpu/buffers.js';
import type { StageTimes } from '../../gpu/commands.js';
import type { GpuContext } from '../../scene/pass.js';
import type { Solids, Trace } from '../../scene/solids/trace.js';
import type { View } from '../../scene/view.js';
import { openTunedTracer, placeSolids, type PlacedSolids } from './cpu-pass.js';

export interface HostTrace {
  draw(key: string, solids: Solids, frame: number, view: View): Promise<StageTimes>;
  dispose(): void;
}

export function openHostTrace(trace: Trace, context: GpuContext): HostTrace {
  const { target, queue } = context;
  const tracer = openTunedTracer(trace, context);
  const writer = new Buffers(queue.gpu, 'traced');
  let last: { key: string; placed: PlacedSolids } | undefined;
  return {
    async draw(key, solids, frame, view) {
      const began = performance.now();
      if (last?.key !== key) last = { key, placed: await placeSolids(solids) };
      const { width, height } = target;
      const pixels = new (target.isStacked ? Float32Array : Uint8Array)(4 * width * height);
      await tracer.trace(last.placed, frame, view, { width, height, pixels });
      for (const band of target.bands)
        await writer.send(band.pixels, pixels.subarray(4 * width * band.top, 4 * width * (band.top + band.rows)));
      return { 'trace on the CPU': performance.now() - began };
    },
    dispose: () => tracer.dispose(),
  };
}
