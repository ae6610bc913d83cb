import { awaitedLater } from '../../core/errors.js';
import { Buffers } from '../../gpu/buffers.js';
import { fitsKernels, type AggregateLayer } from '../../scene/aggregates/layer.js';
import { disposeAll, type GpuContext, type GpuLayer } from '../layer.js';
import { PatchWriter } from '../overlay/patch-writer.js';
import { GpuGrid } from './gpu-grid.js';

/** For values that the kernels cannot hold: the CPU's picture, copied to the GPU. */
function openOnHost(layer: AggregateLayer, { queue, target, background, frameAfter }: GpuContext): GpuLayer {
  const writer = awaitedLater(PatchWriter.create(queue.gpu, target));
  return {
    async draw(frame, view, batch, signal) {
      const image = { ...view.size, x: 0, y: 0, pixels: new Uint8Array(4 * view.size.width * view.size.height) };
      const { times } = await (
        await import('./reference-layer.js')
      )
        .openReference(layer, { background, frameAfter, isPlain: false, signal })
        .draw(frame, view, image);
      batch.run((await writer).prepare([image]));
      return times;
    },
    dispose: () => disposeAll(writer),
  };
}

export function openOnGpu(layer: AggregateLayer, context: GpuContext): GpuLayer {
  if (!fitsKernels(layer)) return openOnHost(layer, context);
  const {
    queue: { gpu },
    target,
    background,
  } = context;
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
