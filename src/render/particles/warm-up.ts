/** Compiles the kernels of a large layer of particles while its file is still being read. */
import type { Size } from '../../core/image.js';
import { CommandQueue } from '../../gpu/commands.js';
import type { Gpu } from '../../gpu/device.js';
import { isTransparent } from '../../scene/background.js';
import type { LayerGuess } from '../../scene/particles/layer.js';
import { CircleRenderer } from '../circles/renderer.js';
import { disposeAll } from '../layer.js';
import { GpuPngEncoder } from '../png/gpu-encoder.js';
import { RenderTarget } from '../target.js';
import { compileOrdering, compilePlacing } from './gpu-columns.js';
import { Projector } from './projector.js';

export async function warmUp(
  gpu: Gpu,
  { look, hasDepth, hasKeys, isTraced, isAggregate }: LayerGuess,
  size: Size,
): Promise<void> {
  const [queue, target] = [new CommandQueue(gpu), new RenderTarget(gpu, size)];
  const encoder = GpuPngEncoder.create(queue, target, isTransparent(look.background));
  const circles = () => [
    compilePlacing(gpu),
    hasKeys && compileOrdering(gpu),
    hasDepth && Projector.create(gpu),
    new CircleRenderer(gpu, target, look).kernelsFor(Infinity),
  ];
  await Promise.allSettled([
    encoder,
    ...(isTraced ? [(await import('../solids/gpu-layer.js')).compileSolids(gpu)] : isAggregate ? [] : circles()),
  ]);
  await disposeAll(encoder, target, queue);
}
