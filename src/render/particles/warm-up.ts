/** Compiles the kernels of a large layer of particles while its file is still being read. */
import type { Size } from '../../core/image.js';
import { CommandQueue } from '../../gpu/commands.js';
import type { Gpu } from '../../gpu/device.js';
import { RenderTarget } from '../../gpu/target.js';
import { isTransparent } from '../../scene/background.js';
import type { LayerGuess } from '../../scene/particles/layer.js';
import { disposeAll } from '../../scene/pass.js';
import { CircleRenderer } from '../circles/renderer.js';
import { GpuPngEncoder } from '../png/gpu-encoder.js';
import { compileOrdering, compilePlacing } from './gpu-columns.js';
import { Projector } from './projector.js';

export async function warmUp(
  gpu: Gpu,
  { look, hasDepth, hasKeys, isTraced, aggregate }: LayerGuess,
  size: Size,
): Promise<void> {
  const queue = new CommandQueue(gpu);
  const target = new RenderTarget(gpu, size);
  const encoder = GpuPngEncoder.create(queue, target, isTransparent(look.background));
  async function kernels(): Promise<unknown[]> {
    if (isTraced) return [(await import('../solids/gpu-pass.js')).compileSolids(gpu)];
    if (aggregate?.reduction === 'count' && aggregate.smoothing === undefined)
      return (await import('../aggregates/accumulator.js')).compileCounting(gpu, hasDepth);
    return aggregate
      ? []
      : [
          compilePlacing(gpu),
          hasKeys && compileOrdering(gpu),
          hasDepth && Projector.create(gpu),
          new CircleRenderer(gpu, target, look).kernelsFor(Infinity),
        ];
  }
  await Promise.allSettled([encoder, ...(await kernels())]);
  await disposeAll(encoder, target, queue);
}
