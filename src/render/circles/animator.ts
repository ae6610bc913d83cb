import { ceilDiv } from '../../core/math.js';
import { Buffers } from '../../gpu/buffers.js';
import type { Batch, CommandQueue } from '../../gpu/commands.js';
import type { Gpu } from '../../gpu/device.js';
import { Kernel, THREADS, type Dispatch } from '../../gpu/kernel.js';
import type { Animation, InitialState, State } from '../../scene/circles/animation.js';
import { VELOCITY_WORDS } from '../../scene/circles/layout.js';
import { AnimationJob, circleLayout } from './layout.js';
import { bytesOfSlice, downloadSlices, type Slice } from './slices.js';

/** Keep a dispatch well short of the two seconds after which desktop drivers reset the GPU. */
const MAX_PARTICLE_STEPS = 2 ** 26;
const MAX_STEPS = 4096;

const NO_SPAWN = 'fn spawn(given: Particle, index: u32) -> Particle { return given; }';

export function compileAnimation(gpu: Gpu, { wgsl }: Animation): Promise<Kernel> {
  const hasUserCode = typeof wgsl !== 'string';
  const spawn = {
    name: 'render/circles/animator.ts',
    code: hasUserCode && /^\s*fn\s+spawn\b/m.test(wgsl.code) ? '' : NO_SPAWN,
  };
  return Kernel.compile(gpu, {
    source: 'render/circles/animate.wgsl',
    includes: { layout: circleLayout(), spawn, animation: wgsl },
    hasUserCode,
  });
}

/** Moves circles in place on the GPU. */
export class Animator {
  private readonly buffers: Buffers;
  private readonly parts: { slice: Slice; job: GPUBuffer; velocities: GPUBuffer; dispatch: Dispatch }[];
  private stepsTaken = 0;

  constructor(
    gpu: Gpu,
    kernel: Kernel,
    slices: readonly Slice[],
    initial: Omit<InitialState, 'circles'>,
    private readonly seed = 0,
  ) {
    const buffers = (this.buffers = new Buffers(gpu, 'animation'));
    const table = buffers.upload('table', initial.table);
    this.parts = slices.map((slice) => {
      const job = buffers.uniform('job', new Uint32Array(AnimationJob.words));
      const velocities = buffers.create('velocities', 4 * VELOCITY_WORDS * slice.count);
      if (initial.velocities.length > 0)
        buffers.write(velocities, bytesOfSlice(initial.velocities, slice, VELOCITY_WORDS));
      const bindings = { job, circles: slice.circles, velocities, table };
      return { slice, job, velocities, dispatch: kernel.dispatch('animate', ceilDiv(slice.count, THREADS), bindings) };
    });
  }

  /** Steps on until `total` have been taken. A long run is submitted ahead of `batch`, in bounded parts. */
  async advanceTo(total: number, batch: Batch, queue: CommandQueue): Promise<void> {
    const most = Math.min(MAX_STEPS, Math.floor(MAX_PARTICLE_STEPS / Math.max(1, this.parts[0].slice.count)));
    while (total - this.stepsTaken > most) {
      const ahead = queue.batch();
      this.record(most, ahead);
      await ahead.submit();
      await queue.gpu.idle();
    }
    if (total > this.stepsTaken) this.record(total - this.stepsTaken, batch);
  }

  /** Filled once the batch has completed. */
  downloadState(batch: Batch): State {
    const velocities = this.parts.map(({ slice, velocities: buffer }) => ({ ...slice, circles: { buffer } }));
    return {
      circles: downloadSlices(
        batch,
        this.parts.map(({ slice }) => slice),
      ),
      velocities: downloadSlices(batch, velocities, VELOCITY_WORDS),
    };
  }

  dispose(): void {
    this.buffers.dispose();
  }

  /** The job is rewritten at once, so steps that share a batch all have the last one's length and time. */
  private record(steps: number, batch: Batch): void {
    for (const { slice, job, dispatch } of this.parts) {
      this.buffers.write(
        job,
        AnimationJob.pack({ ...slice, steps, steps_before: this.stepsTaken, seed: this.seed, zero: 0 }),
      );
      batch.run([dispatch]);
    }
    this.stepsTaken += steps;
  }
}
