import { ceilDiv } from '../core/math.js';
import { Buffers } from '../gpu/buffers.js';
import type { Batch, CommandQueue } from '../gpu/commands.js';
import type { Gpu } from '../gpu/device.js';
import { Kernel, THREADS, type Dispatch } from '../gpu/kernel.js';
import type { Animation, InitialState, State } from './animation.js';
import { AnimationJob, Circle, circleLayout, VELOCITY_WORDS } from './layout.js';
import type { Slice } from './slices.js';

/** Keep a dispatch well short of the two seconds after which desktop drivers reset the GPU. */
const MAX_PARTICLE_STEPS = 2 ** 26;
const MAX_STEPS = 4096;

export function compileAnimation(gpu: Gpu, { wgsl }: Animation): Promise<Kernel> {
  return Kernel.compile(gpu, {
    source: 'circles/animate.wgsl',
    includes: { layout: circleLayout(), animation: wgsl },
    hasUserCode: typeof wgsl !== 'string',
  });
}

/** Moves circles in place on the GPU. */
export class Animator {
  private readonly buffers: Buffers;
  private readonly velocities: GPUBuffer[];
  private readonly table: GPUBuffer;
  private readonly dispatchesBySteps = new Map<number, Dispatch[]>();

  constructor(
    gpu: Gpu,
    private readonly kernel: Kernel,
    private readonly slices: readonly Slice[],
    { velocities, table }: InitialState,
  ) {
    this.buffers = new Buffers(gpu, 'animation');
    this.table = this.buffers.upload('table', table);
    this.velocities = slices.map((slice) => this.buffers.upload('velocities', part(velocities, slice, VELOCITY_WORDS)));
  }

  /** Takes `steps` steps. A long run is submitted ahead of `batch`, in bounded parts. */
  async advance(steps: number, batch: Batch, queue: CommandQueue): Promise<void> {
    const most = Math.min(MAX_STEPS, Math.floor(MAX_PARTICLE_STEPS / Math.max(1, this.slices[0].count)));
    let left = steps;
    for (; left > most; left -= most) {
      const ahead = queue.batch();
      ahead.run(this.dispatches(most));
      await ahead.submit();
      await queue.gpu.idle();
    }
    if (left > 0) batch.run(this.dispatches(left));
  }

  /** The state is filled once the batch has completed. */
  download(batch: Batch): State {
    const total = this.slices.reduce((count, slice) => count + slice.count, 0);
    const circles = new Float32Array(total * Circle.words);
    const velocities = new Float32Array(total * VELOCITY_WORDS);
    this.slices.forEach((slice, i) => {
      batch.download(slice.circles.buffer, part(circles, slice, Circle.words), slice.circles.offset);
      batch.download(this.velocities[i], part(velocities, slice, VELOCITY_WORDS));
    });
    return { circles, velocities };
  }

  dispose(): void {
    this.buffers.dispose();
  }

  private dispatches(steps: number): Dispatch[] {
    const dispatches =
      this.dispatchesBySteps.get(steps) ??
      this.slices.map(({ first, count, circles }, i) =>
        this.kernel.dispatch('animate', ceilDiv(count, THREADS), {
          job: this.buffers.uniform('job', AnimationJob.pack({ first, count, steps, zero: 0 })),
          circles,
          velocities: this.velocities[i],
          table: this.table,
        }),
      );
    this.dispatchesBySteps.set(steps, dispatches);
    return dispatches;
  }
}

function part(values: Float32Array, { first, count }: Slice, words: number): Uint8Array {
  return new Uint8Array(values.buffer, values.byteOffset + 4 * words * first, 4 * words * count);
}
