/** A layer's animation on the CPU. The step is plain already, so the CPU renderer and the reference both use it. */
import { inputError } from '../../core/errors.js';
import { ceilDiv, spans } from '../../core/math.js';
import { pause } from '../../core/pace.js';
import { inOrder, onWorker, POOL, shared } from '../../core/parallel.js';
import type { Animation, InitialState, LentCircles, State } from '../../scene/circles/animation.js';
import type { CircleLayer } from '../../scene/circles/layer.js';
import { framesShown } from '../../scene/circles/look.js';

export function requireGpuState(gpuState: State | undefined): State {
  if (gpuState) return gpuState;
  throw inputError('a WGSL step or a GPU buffer needs a GPU or a software driver: use the gpu renderer');
}

/**
 * The steps in one leap on the threads. Fewer are not worth sending, and more would keep the threads from hearing an
 * abort.
 */
const LEAP_STEPS = { least: 16, most: 512 };

export class CpuAnimation {
  private state: InitialState | LentCircles | undefined;
  private steps = 0;
  private past = new Map<number, Float32Array>();

  constructor(
    private readonly layer: CircleLayer,
    private readonly signal?: AbortSignal,
  ) {}

  /**
   * Steps to a frame. Returns this object's own state, which the next call changes, or `gpuState` if only a GPU can
   * know it.
   */
  async advanceTo(frame: number, gpuState?: State): Promise<State> {
    const { animation, initial, stepsAt, look } = this.layer;
    // The threads start while the scene is being built.
    if (!this.state && animation?.leap && stepsAt(frame) >= LEAP_STEPS.least) POOL.start(animation.leap.module);
    const before = (this.state ??= initial());
    if ('buffer' in before || animation?.user) return requireGpuState(gpuState);
    let state = before;
    const { step, leap, substeps = 1, seed = 0 } = animation ?? {};
    const shown = new Map<number, Float32Array>();
    for (const shownFrame of framesShown(frame, look)) {
      while (leap && stepsAt(shownFrame) - this.steps >= LEAP_STEPS.least)
        state = await this.leap(leap, state, Math.min(LEAP_STEPS.most, stepsAt(shownFrame) - this.steps));
      for (; step && this.steps < substeps * stepsAt(shownFrame); this.steps++) {
        step(state, state.table, seed);
        await pause(this.signal);
      }
      if (look.trails) shown.set(shownFrame, this.past.get(shownFrame) ?? state.circles.slice());
    }
    this.past = shown;
    return { circles: state.circles, velocities: state.velocities, past: [...shown.values()].slice(0, -1) };
  }

  private async leap(work: NonNullable<Animation['leap']>, before: InitialState, steps: number): Promise<InitialState> {
    const { count } = this.layer;
    const state = { circles: shared(before.circles), velocities: shared(before.velocities), table: before.table };
    await inOrder(
      spans(count, ceilDiv(count, POOL.size)).map(({ first, count: length }) =>
        onWorker(work, [{ first, end: first + length }, state, state.table, steps], this.signal),
      ),
    );
    this.steps += steps;
    this.state = state;
    return state;
  }
}
