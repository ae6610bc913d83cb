/** A layer's animation on the CPU. The step is plain already, so the CPU renderer and the reference both use it. */
import { inputError } from '../../core/errors.js';
import { pause } from '../../core/pace.js';
import type { InitialState, LentCircles, State } from '../../scene/circles/animation.js';
import type { CircleLayer } from '../../scene/circles/layer.js';

export function requireGpuState(gpuState: State | undefined): State {
  if (gpuState) return gpuState;
  throw inputError('a WGSL step or a GPU buffer needs a GPU or a software driver: use the gpu renderer');
}

export class CpuAnimation {
  private state: InitialState | LentCircles | undefined;
  private steps = 0;

  constructor(
    private readonly layer: CircleLayer,
    private readonly signal?: AbortSignal,
  ) {}

  /** The result is this object's own state, which the next call changes; or `gpuState`, if only a GPU can know it. */
  async advanceTo(frame: number, gpuState?: State): Promise<State> {
    const { animation, initial, stepsAt } = this.layer;
    const state = (this.state ??= initial());
    if ('buffer' in state || (animation && !animation.step)) return requireGpuState(gpuState);
    for (; animation?.step && this.steps < stepsAt(frame); this.steps++) {
      animation.step(state, state.table);
      await pause(this.signal);
    }
    return state;
  }
}
