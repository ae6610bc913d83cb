/** A layer of circles on the GPU, where they stay and are animated. */
import { awaitedLater } from '../../core/errors.js';
import { Buffers } from '../../gpu/buffers.js';
import type { Dispatch } from '../../gpu/kernel.js';
import { stillState, type State } from '../../scene/circles/animation.js';
import type { CircleLayer } from '../../scene/circles/layer.js';
import { lookIn } from '../../scene/circles/look.js';
import { disposeAll, type GpuContext, type GpuPass } from '../../scene/pass.js';
import { Animator, compileAnimation } from './animator.js';
import { Census, compileCensus } from './census.js';
import { CircleRenderer } from './renderer.js';
import { downloadSlices, slicesOfBuffer, uploadSlices, type Slice } from './slices.js';

export function openOnGpu(layer: CircleLayer, context: GpuContext): GpuPass<State> {
  const { queue, target } = context;
  const { gpu } = queue;
  const { animation, count, stepsAt } = layer;
  const look = lookIn(layer.look, context);
  const buffers = new Buffers(gpu, 'scene');
  const renderer = new CircleRenderer(gpu, target, look);
  const kernels = awaitedLater(
    Promise.all([
      animation && compileAnimation(gpu, animation),
      typeof animation?.wgsl === 'object' ? compileCensus(gpu) : undefined,
      renderer.kernelsFor(count),
    ]),
  );
  let loaded:
    { slices: Slice[]; drawing: Dispatch[]; animator?: Animator; census?: Census; isLent: boolean } | undefined;

  async function load(): Promise<NonNullable<typeof loaded>> {
    const initial = layer.initial();
    const isLent = 'buffer' in initial;
    const slices = isLent ? slicesOfBuffer(initial.buffer, initial.count) : uploadSlices(buffers, initial.circles);
    const [step, counting] = await kernels;
    const drawing = await renderer.prepare(slices);
    const animator = step && new Animator(gpu, step, slices, initial, animation?.seed);
    return { slices, drawing, isLent, animator, census: counting && new Census(gpu, counting, slices, target, look) };
  }

  return {
    async draw(frame, _, batch) {
      loaded ??= await load();
      await loaded.animator?.advanceTo(stepsAt(frame), batch, queue);
      batch.run(loaded.drawing);
      return {};
    },
    downloadState: (batch) =>
      loaded?.animator?.downloadState(batch) ??
      (loaded?.isLent ? stillState(downloadSlices(batch, loaded.slices)) : undefined),
    explainBlank: (batch) => loaded?.census?.record(batch),
    async dispose() {
      await Promise.allSettled([kernels]);
      await disposeAll(renderer, loaded?.animator, loaded?.census, buffers);
    },
  };
}
