import { NOTHING, stillState, type InitialState, type LentCircles, type State } from '../../circles/animation.js';
import { interleave } from '../../circles/columns.js';
import { Circle, VELOCITY_WORDS } from '../../circles/layout.js';
import { ReferencePool } from '../../circles/reference-pool.js';
import { projectSpheres } from '../../circles/reference-projection.js';
import { inputError } from '../../core/errors.js';
import { paste, type Image, type Size } from '../../core/image.js';
import { pause } from '../../core/pace.js';
import type { CpuPlayback } from '../scene.js';
import type { CirclePlan, Reel } from './script.js';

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

/** Plays a scene with the CPU reference alone. */
export class CirclesOnCpu implements CpuPlayback<State> {
  private readonly reel: Reel;
  private readonly pool = new ReferencePool();
  private state: InitialState | LentCircles = stillState(NOTHING);
  private steps = 0;

  constructor(
    private readonly script: CirclePlan,
    private readonly size: Size,
    private readonly signal?: AbortSignal,
  ) {
    this.reel = script.open(size);
  }

  /** The result is this playback's own state, which the next call changes; or `gpuState`, if only a GPU can know it. */
  async advanceTo(frame: number, gpuState?: State): Promise<State> {
    const given = await this.reel.circlesAt(frame);
    if (given) this.state = 'parts' in given ? stillState(interleave(given)) : given;
    const { animation } = this.script;
    if ('buffer' in this.state || (animation && !animation.step)) {
      if (gpuState) return gpuState;
      throw inputError('a WGSL step or a GPU buffer needs a GPU or a software driver: use the gpu renderer');
    }
    if (!animation?.step) return this.state;
    for (; this.steps < this.script.stepsAt(frame); this.steps++) {
      animation.step(this.state, this.state.table);
      await pause(this.signal);
    }
    return this.state;
  }

  private async draw({ circles }: State, frame: number): Promise<Image> {
    const { projectionAt, patchesAt } = this.reel;
    const flat = projectionAt ? projectSpheres(circles, projectionAt(frame)) : circles;
    const image = await this.pool.draw(flat, this.script.look, this.size);
    for (const patch of patchesAt?.(frame) ?? []) paste(image, patch);
    return image;
  }

  async paint(frame: number, gpuState?: State): ReturnType<CpuPlayback['paint']> {
    const began = performance.now();
    const state = await this.advanceTo(frame, gpuState);
    const advanced = performance.now();
    const image = await this.draw(state, frame);
    const times = { ...(this.script.animation && { animate: advanced - began }), shade: performance.now() - advanced };
    return { image, times, problem: gpuState && gpuState !== state ? stateMismatch(state, gpuState) : undefined };
  }

  async dispose(): Promise<void> {
    this.pool.dispose();
    await this.reel.close();
  }
}
