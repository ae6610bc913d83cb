import { Buffers } from '../../gpu/buffers.js';
import type { AggregateLayer } from '../../scene/aggregates/layer.js';
import { disposeAll, type GpuContext, type GpuLayer } from '../layer.js';
import { GpuGrid } from './gpu-grid.js';

export function openOnGpu(layer: AggregateLayer, { queue: { gpu }, target, background }: GpuContext): GpuLayer {
  const [grid, scratch] = [GpuGrid.take(gpu, layer), new Buffers(gpu, 'shading')];
  return {
    async draw(frame, view, batch, signal) {
      await grid.fill(frame, view, signal);
      scratch.dispose();
      batch.run(await grid.shade(scratch, target, view, background));
      return grid.takeTimes();
    },
    async dispose() {
      grid.keep();
      await disposeAll(scratch);
    },
  };
}
