import { Buffers } from '../../gpu/buffers.js';
import type { AggregateLayer } from '../../scene/aggregates/layer.js';
import { disposeAll, type GpuContext, type GpuPass } from '../../scene/pass.js';
import { GpuGrid } from './gpu-grid.js';

export function openOnGpu(
  layer: AggregateLayer,
  { queue: { gpu }, target, background, isChecked }: GpuContext,
): GpuPass<Float64Array> {
  const grid = GpuGrid.take(gpu, layer);
  const scratch = new Buffers(gpu, 'shading');
  let values: Float64Array | undefined;
  return {
    async draw(frame, view, batch, signal) {
      await grid.fill(frame, view, signal);
      if (isChecked) values = await grid.read();
      scratch.dispose();
      batch.run(await grid.shade(scratch, target, view, background));
      return grid.takeTimes();
    },
    downloadState: () => values,
    async dispose() {
      grid.keep();
      await disposeAll(scratch);
    },
  };
}
