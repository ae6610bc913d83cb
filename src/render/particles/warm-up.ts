/** Compiles the kernels of a large layer of particles while its file is still being read. */
import type { Size } from '../../core/image.js';
import { CommandQueue } from '../../gpu/commands.js';
import type { Gpu } from '../../gpu/device.js';
import { RenderTarget } from '../../gpu/target.js';
import { isTransparent } from '../../scene/background.js';
import type { LayerGuess } from '../../scene/particles/layer.js';
import { disposeAll } from '../../scene/pass.js';
import { CircleRenderer } from '../circles/renderer.js';
import { CLEAR } from '../pass-views.js';
import { GpuPngEncoder } from '../png/gpu-encoder.js';
import { compileStacking } from '../stack.js';
import { compileOrdering, compilePlacing } from './gpu-columns.js';
import { Projector } from './projector.js';

/** Panels and layers often have only a part of the rows, so their kernels are chosen as for this many. */
const SOME_ROWS = 2 ** 16;

export async function warmUp(
  gpu: Gpu,
  { look, hasDepth, hasKeys, isTraced, aggregate, rows = Infinity }: LayerGuess,
  size: Size,
  isStacked = false,
): Promise<void> {
  const queue = new CommandQueue(gpu);
  const target = new RenderTarget(gpu, size);
  const encoder = GpuPngEncoder.create(queue, target, isTransparent(look.background));
  const circles = new CircleRenderer(
    gpu,
    { width: size.width, height: size.height, bands: target.bands, isStacked },
    isStacked ? { ...look, background: CLEAR } : look,
  );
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
          circles.kernelsFor(isStacked ? Math.min(rows, SOME_ROWS) : rows),
        ];
  }
  await Promise.allSettled([encoder, isStacked && compileStacking(gpu), ...(await kernels())]);
  await disposeAll(encoder, target, queue);
}
