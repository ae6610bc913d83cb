import { inputError } from '../../core/errors.js';
import { pause } from '../../core/pace.js';
import type { InitialState, LentCircles, State } from '../../scene/circles/animation.js';
import type { CircleLayer } from '../../scene/circles/layer.js';
import { Circle, VELOCITY_WORDS } from '../../scene/circles/layout.js';
import type { ReferenceContext, ReferenceLayer } from '../layer.js';
import { CpuRenderer } from './cpu-renderer.js';

const FIELD_NAMES = {
  circles: ['x', 'y', 'z', 'radius', 'red', 'green', 'blue', 'opacity'],
  velocities: ['vx', 'vy', 'vz', 'vw'],
};

/** The first value whose bits differ. */
export function stateMismatch(expected: State, actual: State): string | undefined {
  for (const [part, words] of [
    ['circles', Circle.words],
    ['velocities', VELOCITY_WORDS],
  ] as const) {
    const [cpu, gpu] = [expected[part], actual[part]];
    for (let i = 0; i < cpu.length; i++) {
      if (Object.is(cpu[i], gpu[i])) continue;
      const value = `${FIELD_NAMES[part][i % words]} of circle ${Math.floor(i / words)}`;
      return `the animation's state differs: ${value} is ${cpu[i]} on the CPU and ${gpu[i]} on the GPU`;
    }
  }
  return undefined;
}

export function requireGpuState(gpuState: State | undefined): State {
  if (gpuState) return gpuState;
  throw inputError('a WGSL step or a GPU buffer needs a GPU or a software driver: use the gpu renderer');
}

/** A layer's animation on the CPU. */
export class ReferenceAnimation {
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

export function openReference(layer: CircleLayer, { isPlain, signal }: ReferenceContext): ReferenceLayer<State> {
  const animation = new ReferenceAnimation(layer, signal);
  const renderer = new CpuRenderer(isPlain);
  return {
    async draw(frame, _, image, gpuState) {
      const began = performance.now();
      const state = await animation.advanceTo(frame, gpuState);
      const advanced = performance.now();
      await renderer.draw(state.circles, layer.look, image);
      const times = { ...(layer.animation && { animate: advanced - began }), shade: performance.now() - advanced };
      return { times, problem: gpuState && gpuState !== state ? stateMismatch(state, gpuState) : undefined };
    },
    dispose: () => renderer.dispose(),
  };
}
