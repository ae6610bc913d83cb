/** Moves circles in place on the GPU. */
import { FlurryError, inputError } from '../../core/errors.js';
import { ceilDiv, roundUp, spans, sum } from '../../core/math.js';
import type { StructValue } from '../../core/struct.js';
import { Buffers } from '../../gpu/buffers.js';
import type { Batch, CommandQueue, StageTimes } from '../../gpu/commands.js';
import type { Gpu } from '../../gpu/device.js';
import { Usage } from '../../gpu/flags.js';
import { Kernel, THREADS, type Bindings, type Dispatch } from '../../gpu/kernel.js';
import { MAX_INTERACTING, type Animation, type InitialState, type State } from '../../scene/circles/animation.js';
import { VELOCITY_WORDS } from '../../scene/circles/layout.js';
import { bytesOfSlice, downloadSlices, type Slice } from '../circles/slices.js';
import { addTimes } from '../pass-views.js';
import { animationLayout, StepJob } from './layout.js';
import { compileSnapshot, Snapshot, type SnapshotKernels } from './snapshot.js';

/** The limits below keep one submission well short of the two seconds after which desktop drivers reset the GPU. */
const MOST = { particleSteps: 2 ** 26, steps: 4096, dispatches: 64, pairs: 2 ** 36 };
const JOB_BYTES = 4 * StepJob.words;

export interface AnimationKernels {
  readonly animation: Animation;
  readonly step: Kernel;
  readonly snapshot?: SnapshotKernels;
}

/** Rethrows a compile error. If the code names Flurry's own buffers, it adds how to see other particles. */
function withAdvice(error: unknown): never {
  if (!(error instanceof FlurryError) || !/unresolved value '(circles|velocities|job)'/.test(error.message))
    throw error;
  throw inputError(`${error.message}\nTo see other particles, use particleAt(j) and particleCount().`);
}

export async function compileAnimation(gpu: Gpu, animation: Animation, count: number): Promise<AnimationKernels> {
  const { user, sees, hasSpawn } = animation;
  if (sees && count > MAX_INTERACTING)
    throw inputError(`at most ${MAX_INTERACTING} particles can see each other, and these are ${count}`);
  const nothing = { name: 'render/animation/animator.ts', code: '' };
  const searching = sees?.neighbors ? 'neighbors' : 'others';
  const includes = {
    layout: animationLayout(animation),
    others: `render/animation/${sees ? searching : 'alone'}.wgsl`,
    spawn: hasSpawn ? nothing : 'render/animation/no_spawn.wgsl',
    animation: animation.wgsl ?? nothing,
  };
  const keys = { source: 'render/animation/keys.wgsl', includes, user, unused: UNUSED_BY_KEYS };
  const [step, snapshot] = await Promise.all([
    Kernel.compile(gpu, { source: 'render/animation/animate.wgsl', includes, user }),
    sees && compileSnapshot(gpu, sees.neighbors ? keys : undefined),
  ]).catch(withAdvice);
  return { animation, step, snapshot };
}

/** The bindings that the kernel for keys leaves out, since a device may allow only eight storage buffers. */
const UNUSED_BY_KEYS = ['table', 'points', 'copied_circles', 'copied_velocities', 'places', 'starts'];

interface Part {
  readonly slice: Slice;
  readonly bindings: Bindings & Readonly<Record<'job' | 'velocities', GPUBuffer>>;
  readonly dispatch: Dispatch;
}

type Steps = Pick<StructValue<typeof StepJob.fields>, 'steps' | 'spawns'>;

export class Animator {
  private readonly buffers: Buffers;
  private readonly parts: Part[];
  private readonly total: number;
  private readonly snapshot: Snapshot | undefined;
  /** A ring of jobs, each of which is copied to its part's uniform just before its dispatch. */
  private readonly jobs: GPUBuffer;
  private jobsWritten = 0;
  private stepsTaken = 0;
  private mustSpawn: boolean;

  constructor(
    private readonly queue: CommandQueue,
    private readonly kernels: AnimationKernels,
    { slices, ...initial }: Omit<InitialState, 'circles'> & { readonly slices: readonly Slice[] },
  ) {
    const buffers = new Buffers(queue.gpu, 'animation');
    this.buffers = buffers;
    const table = buffers.upload('table', initial.table);
    const states = slices.map((slice) => {
      const velocities = buffers.create('velocities', 4 * VELOCITY_WORDS * slice.count);
      if (initial.velocities.length > 0)
        buffers.write(velocities, bytesOfSlice(initial.velocities, slice, VELOCITY_WORDS));
      return { job: buffers.uniform('job', new Uint32Array(StepJob.words)), circles: slice.circles, velocities, table };
    });
    this.total = sum(slices.map(({ count }) => count));
    this.mustSpawn = kernels.animation.hasSpawn ?? false;
    this.jobs = buffers.create('jobs', JOB_BYTES * MOST.steps * slices.length, Usage.COPY_SRC | Usage.COPY_DST);
    this.snapshot = kernels.snapshot && new Snapshot(buffers, kernels.snapshot, states[0], Math.max(1, this.total));
    this.parts = slices.map((slice, i) => {
      const bindings = { ...states[i], ...this.snapshot?.bindings };
      return { slice, bindings, dispatch: kernels.step.dispatch('animate', ceilDiv(slice.count, THREADS), bindings) };
    });
  }

  /**
   * Steps on until `frames` frames have passed. Long work is submitted ahead of `batch` in bounded parts, whose times
   * are returned.
   */
  async advanceTo(frames: number, batch: Batch, signal?: AbortSignal): Promise<StageTimes> {
    const { substeps = 1, hasVariables, sees } = this.kernels.animation;
    const left = () => frames * substeps - this.stepsTaken;
    const isOneByOne = Boolean(sees ?? hasVariables);
    const most = Math.max(
      1,
      Math.floor(
        Math.min(
          isOneByOne ? MOST.dispatches : MOST.steps,
          MOST.particleSteps / this.parts[0].slice.count,
          sees ? MOST.pairs / this.total ** 2 : Infinity,
        ),
      ),
    );
    const times: StageTimes = {};
    while (left() > 0) {
      signal?.throwIfAborted();
      if (sees && this.total ** 2 > MOST.pairs) {
        addTimes(times, await this.stepCrowd(left() === 1 && !this.mustSpawn ? batch : undefined));
        continue;
      }
      const stepBatch = left() > most ? this.queue.batch() : batch;
      for (let steps = Math.min(most, left()); steps > 0;) {
        const next = this.nextSteps(isOneByOne ? 1 : steps);
        this.snapshot?.record(stepBatch);
        for (const part of this.parts) this.record(part, next, stepBatch);
        this.take(next);
        steps -= next.steps;
      }
      if (stepBatch !== batch) await stepBatch.submit().then(() => this.queue.gpu.idle());
    }
    return times;
  }

  /** Records a download of the state, which is filled once the batch has completed. */
  downloadState(batch: Batch): State {
    const slices = this.parts.map(({ slice }) => slice);
    const velocities = this.parts.map(({ slice, bindings }) => ({
      ...slice,
      circles: { buffer: bindings.velocities },
    }));
    return { circles: downloadSlices(batch, slices), velocities: downloadSlices(batch, velocities, VELOCITY_WORDS) };
  }

  dispose(): void {
    this.buffers.dispose();
  }

  /**
   * Plans the next steps. If particles see each other, spawning has a dispatch of its own, so that all exist before any
   * is seen.
   */
  private nextSteps(steps: number): Steps {
    return { spawns: Number(this.mustSpawn), steps: this.mustSpawn && this.snapshot ? 0 : steps };
  }

  private take({ steps }: Steps): void {
    this.mustSpawn = false;
    this.stepsTaken += steps;
  }

  /**
   * Takes one step in pieces, for a crowd whose pairs might be too many for one dispatch. The last piece goes into
   * `last`, if given.
   */
  private async stepCrowd(last: Batch | undefined): Promise<StageTimes> {
    const { queue, total, snapshot } = this;
    const next = this.nextSteps(1);
    const copying = queue.batch({ timed: true });
    snapshot?.record(copying);
    const crowding = snapshot?.downloadCrowding(copying);
    const times = await copying.submit();
    const seen = this.kernels.animation.sees?.all ? total : (crowding?.() ?? 0);
    const pieces = spans(total, roundUp(Math.min(total, Math.floor(MOST.pairs / seen)), THREADS));
    for (const piece of pieces) {
      const pieceBatch = (piece === pieces.at(-1) ? last : undefined) ?? queue.batch({ timed: true });
      this.record(this.parts[0], next, pieceBatch, piece);
      if (pieceBatch !== last) addTimes(times, await pieceBatch.submit().finally(() => queue.gpu.idle()));
    }
    this.take(next);
    return times;
  }

  private record(
    { slice, bindings, dispatch }: Part,
    steps: Steps,
    batch: Batch,
    piece?: Omit<Slice, 'circles'>,
  ): void {
    const { seed = 0 } = this.kernels.animation;
    const at = (this.jobsWritten++ * JOB_BYTES) % this.jobs.size;
    const job = { ...slice, ...steps, seed, total: this.total, steps_before: this.stepsTaken, zero: 0 };
    this.buffers.write(this.jobs, StepJob.pack({ ...job, first_thread: piece?.first ?? 0 }), at);
    batch.copy(this.jobs, at, bindings.job, 0, JOB_BYTES);
    batch.run([piece ? { ...dispatch, workgroups: [ceilDiv(piece.count, THREADS), 1] } : dispatch]);
  }
}
