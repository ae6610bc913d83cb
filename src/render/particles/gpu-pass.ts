/** A layer of particles on the GPU: upload a frame's columns, place them for the view, sort by depth, and draw. */
import { awaitedLater } from '../../core/errors.js';
import { Buffers } from '../../gpu/buffers.js';
import type { Batch, StageTimes } from '../../gpu/commands.js';
import type { Dispatch } from '../../gpu/kernel.js';
import { NOTHING, stillState, type State } from '../../scene/circles/animation.js';
import { CIRCLE_BYTES } from '../../scene/circles/layout.js';
import { lookIn } from '../../scene/circles/look.js';
import { circleColumns, preparingAhead, type CircleColumns } from '../../scene/particles/columns.js';
import { type ParticleLayer } from '../../scene/particles/layer.js';
import { columnsKey, columnsSeen, isTooDeep, placementOf, projectionAt } from '../../scene/particles/placement.js';
import { disposeAll, type GpuContext, type GpuPass } from '../../scene/pass.js';
import type { View } from '../../scene/view.js';
import { Animator, compileAnimation } from '../circles/animator.js';
import { Census, compileCensus } from '../circles/census.js';
import { CircleRenderer } from '../circles/renderer.js';
import { sliceSpans, type Slice } from '../circles/slices.js';
import { compilePlacing, GpuColumns } from './gpu-columns.js';
import { Projector } from './projector.js';

export function openOnGpu(layer: ParticleLayer, context: GpuContext): GpuPass<State> {
  const { queue, target, frameAfter } = context;
  const { gpu } = queue;
  const { animation, summary } = layer;
  const look = lookIn(layer.look, context);
  const [circles, scratch] = [new Buffers(gpu, 'placed'), new Buffers(gpu, 'placing')];
  const renderer = new CircleRenderer(gpu, target, look);
  const projecting = layer.hasDepth ? Projector.create(gpu) : undefined;
  const kernels = awaitedLater(
    Promise.all([
      compilePlacing(gpu),
      projecting,
      animation && compileAnimation(gpu, animation),
      animation && compileCensus(gpu),
      renderer.kernelsFor(summary.mostParticles),
    ]),
  );
  const columnsOf = preparingAhead(layer, (frame) => circleColumns(layer, frame), frameAfter);
  let expected: { frame: number; columns: Promise<CircleColumns> } | undefined;
  let uploaded: { key: string; columns: GpuColumns } | undefined;
  let placed: { view: View; slices: Slice[]; drawing: Dispatch[]; animator?: Animator; census?: Census } | undefined;

  async function upload(key: string, frame: number, view: View): Promise<GpuColumns> {
    await disposeAll(uploaded?.columns, placed?.animator, placed?.census);
    uploaded = placed = undefined;
    const kept = gpu.resident.take(layer, key) as GpuColumns | undefined;
    if (kept) return kept;
    const columns = expected?.frame === frame ? expected.columns : columnsOf(frame);
    expected = undefined;
    return GpuColumns.upload(queue, await columnsSeen(layer, await columns, view, frame));
  }

  async function place(columns: GpuColumns, view: View, batch: Batch): Promise<NonNullable<typeof placed>> {
    const [placing, projector, step, counting] = await kernels;
    scratch.dispose();
    // An animation's circles stay where its first view put them.
    if (placed && step && view.fitted) return { ...placed, view };
    // A new view moves the circles within the buffers that they have.
    if (placed && !step) {
      batch.run(columns.place(placing, scratch, placementOf(layer, view), placed.slices));
      return { ...placed, view };
    }
    await disposeAll(circles, placed?.animator, placed?.census);
    const slices = sliceSpans(columns.count).map((span) => ({
      ...span,
      circles: { buffer: circles.create('circles', CIRCLE_BYTES * span.count) },
    }));
    // A long run of animation steps is submitted ahead of the frame's batch, so their start must be too.
    const filling = step ? queue.batch() : batch;
    filling.run(columns.place(placing, scratch, placementOf(layer, view), slices));
    if (step) await filling.submit();
    const projection = isTooDeep(layer, view) ? undefined : projector?.prepare(slices);
    const drawing = [...(projection?.dispatches ?? []), ...(await renderer.prepare(projection?.slices ?? slices))];
    return {
      view,
      slices,
      drawing,
      animator: step && new Animator(gpu, step, slices, stillState(NOTHING), animation?.seed),
      census: counting && new Census(gpu, counting, slices, target, look),
    };
  }

  return {
    expect(frame, view) {
      const key = columnsKey(layer, view, frame);
      if (uploaded?.key !== key && !gpu.resident.has(layer, key))
        expected = { frame, columns: awaitedLater(columnsOf(frame)) };
    },
    async draw(frame, view, batch) {
      const key = columnsKey(layer, view, frame);
      const [began, before] = [performance.now(), uploaded];
      if (uploaded?.key !== key) uploaded = { key, columns: await upload(key, frame, view) };
      const times: StageTimes = uploaded === before ? {} : { upload: performance.now() - began };
      if (placed?.view !== view) placed = await place(uploaded.columns, view, batch);
      (await projecting)?.aim(projectionAt(view, frame));
      await placed.animator?.advanceTo(frame + 1, batch, queue);
      batch.run(placed.drawing);
      return times;
    },
    downloadState: (batch) => placed?.animator?.downloadState(batch),
    explainBlank: (batch) => placed?.census?.record(batch),
    async dispose() {
      await Promise.allSettled([kernels]);
      if (uploaded) gpu.resident.keep(layer, uploaded.columns, uploaded.key);
      await disposeAll(renderer, projecting, placed?.animator, placed?.census, circles, scratch);
    },
  };
}
