/** A layer of circles on the GPU, where they stay and are animated. */
import { awaitedLater } from '../../core/errors.js';
import { Buffers } from '../../gpu/buffers.js';
import type { StageTimes } from '../../gpu/commands.js';
import type { Dispatch } from '../../gpu/kernel.js';
import { stillState, type InitialState, type State } from '../../scene/circles/animation.js';
import type { CircleLayer } from '../../scene/circles/layer.js';
import { framesShown, lookIn } from '../../scene/circles/look.js';
import { moveTo, NO_MOVE, type Move } from '../../scene/circles/shown.js';
import { disposeAll, type GpuContext, type GpuPass } from '../../scene/pass.js';
import type { View } from '../../scene/view.js';
import { Animator, compileAnimation } from '../animation/animator.js';
import { addTimes } from '../pass-views.js';
import { Census, compileCensus } from './census.js';
import { CircleRenderer } from './renderer.js';
import { ShownCircles } from './shown.js';
import { downloadSlices, slicesOfBuffer, uploadSlices, type Slice } from './slices.js';

export interface PlacedCircles extends Omit<InitialState, 'circles'> {
  readonly slices: readonly Slice[];
  /** Whether the buffer is a caller's, so that only the GPU knows what it holds. */
  readonly isLent?: boolean;
}

interface CircleSource {
  /** Puts the circles on the GPU as they are before the first step. */
  place(buffers: Buffers, view: View): PlacedCircles | Promise<PlacedCircles>;
  /** Whether the circles are placed afresh when the fitted view changes. */
  readonly followsView?: boolean;
  moveIn(view: View): Move | undefined;
}

export function openCircles(
  layer: Omit<CircleLayer, 'initial'>,
  context: GpuContext,
  source: CircleSource,
): GpuPass<State> {
  const { queue, target } = context;
  const { gpu } = queue;
  const { animation, count, stepsAt } = layer;
  const look = lookIn(layer.look, context);
  const buffers = new Buffers(gpu, 'scene');
  const renderer = new CircleRenderer(gpu, target, look);
  const kernels = awaitedLater(
    Promise.all([
      animation && compileAnimation(gpu, animation, count),
      animation?.user && compileCensus(gpu),
      renderer.kernelsFor(count * (look.trails ?? 1)),
    ]),
  );
  let placed: (PlacedCircles & { view: View; animator?: Animator }) | undefined;
  let shown: ShownCircles | undefined;
  let drawing: { slices: readonly Slice[]; dispatches: Dispatch[]; census?: Census } | undefined;

  async function place(view: View): Promise<NonNullable<typeof placed>> {
    await disposeAll(placed?.animator, shown, buffers);
    shown = undefined;
    const circles = await source.place(buffers, view);
    const [steps] = await kernels;
    return { ...circles, view, animator: steps && new Animator(queue, steps, circles) };
  }

  async function prepare(slices: readonly Slice[]): Promise<NonNullable<typeof drawing>> {
    drawing?.census?.dispose();
    const [, counting] = await kernels;
    const census = counting && new Census(gpu, counting, slices, target, look, count);
    return { slices, census, dispatches: await renderer.prepare(slices) };
  }

  return {
    async draw(frame, view, batch, signal) {
      const fitted = view.fitted ?? view;
      if (!placed || (source.followsView && JSON.stringify(placed.view) !== JSON.stringify(fitted)))
        placed = await place(fitted);
      const move = source.moveIn(view);
      if (look.trails ?? move) shown ??= await ShownCircles.create(gpu, placed.slices, look);
      const times: StageTimes = {};
      for (const shownFrame of framesShown(frame, look)) {
        if (shownFrame < frame && shown?.has(shownFrame)) continue;
        // Steps may be submitted ahead of the frame's batch, so the frames before it must be too.
        const steps = shownFrame < frame ? queue.batch() : batch;
        addTimes(times, (await placed.animator?.advanceTo(stepsAt(shownFrame), steps, signal)) ?? {});
        shown?.keep(shownFrame, steps);
        if (steps !== batch) await steps.submit();
      }
      shown?.record(frame, move ?? NO_MOVE, batch);
      const { slices } = shown ?? placed;
      if (drawing?.slices !== slices) drawing = await prepare(slices);
      batch.run(drawing.dispatches);
      return times;
    },
    downloadState(batch) {
      const state =
        placed?.animator?.downloadState(batch) ??
        (placed?.isLent ? stillState(downloadSlices(batch, placed.slices)) : undefined);
      return state && { ...state, past: shown?.downloadPast(batch) };
    },
    explainBlank: (batch) => drawing?.census?.record(batch),
    async dispose() {
      await Promise.allSettled([kernels]);
      await disposeAll(renderer, placed?.animator, drawing?.census, shown, buffers);
    },
  };
}

export function openOnGpu(layer: CircleLayer, context: GpuContext): GpuPass<State> {
  return openCircles(layer, context, {
    place(buffers) {
      const { velocities, table, ...initial } = layer.initial();
      const isLent = 'buffer' in initial;
      const slices = isLent ? slicesOfBuffer(initial.buffer, initial.count) : uploadSlices(buffers, initial.circles);
      return { slices, velocities, table, isLent };
    },
    moveIn: (view) => moveTo(view, layer.look),
  });
}
