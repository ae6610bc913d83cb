/** The copy of the state that a step sees, with its particles sorted into cells if it looks for neighbours. */
import { ceilDiv, nextPowerOfTwo } from '../../core/math.js';
import type { Buffers } from '../../gpu/buffers.js';
import type { Batch } from '../../gpu/commands.js';
import type { Gpu } from '../../gpu/device.js';
import { Kernel, THREADS, type Bindings, type Dispatch, type KernelSource } from '../../gpu/kernel.js';
import { Sort } from '../../gpu/primitives/sort.js';
import { CIRCLE_BYTES } from '../../scene/circles/layout.js';
import { animationLayout, CROWD, GridJob, SPARE_STARTS } from './layout.js';

/** With fewer buckets, two of the rows of cells that one particle searches could share one. */
const LEAST_BUCKETS = 2 ** 14;
/** The stride along z, as a share of the buckets. The golden ratio keeps its multiples apart. */
const LAYER_STRIDE = 0.381966;

export interface SnapshotKernels {
  readonly copy: Kernel;
  readonly search?: readonly [keys: Kernel, sort: Sort, starts: Kernel];
}

/** Compiles a snapshot's kernels. `keys` is given if the step looks for neighbours. */
export async function compileSnapshot(gpu: Gpu, keys?: KernelSource): Promise<SnapshotKernels> {
  const compile = (name: string) =>
    Kernel.compile(gpu, { source: `render/animation/${name}.wgsl`, includes: { layout: animationLayout() } });
  const [copy, search] = await Promise.all([
    compile('copy'),
    keys && Promise.all([Kernel.compile(gpu, keys), Sort.create(gpu), compile('starts')]),
  ]);
  return { copy, search };
}

export class Snapshot {
  /** What a step reads. */
  readonly bindings: Bindings;
  private readonly findings: GPUBuffer;
  private readonly dispatches: Dispatch[] = [];

  /** `state` binds the live circles and velocities. */
  constructor(buffers: Buffers, { copy, search }: SnapshotKernels, state: Bindings, count: number) {
    const buckets = search ? Math.max(LEAST_BUCKETS, nextPowerOfTwo(count / 2)) : 0;
    const strides = [Math.round(Math.sqrt(buckets)) | 1, Math.round(LAYER_STRIDE * buckets)] as const;
    this.findings = buffers.create('findings', 8);
    this.bindings = {
      grid: buffers.uniform('grid', GridJob.pack({ strides, buckets, count, zero: 0 })),
      points: buffers.create('points', 16 * count),
      copied_circles: buffers.create('copied circles', CIRCLE_BYTES * count),
      copied_velocities: buffers.create('copied velocities', 16 * count),
      places: buffers.create('places', 4 * count),
      starts: buffers.create('starts', 4 * (buckets + SPARE_STARTS + 1)),
    };
    const all = { ...state, ...this.bindings, findings: this.findings };
    const sorted = { keys: buffers.create('keys', 4 * count), values: buffers.create('order', 4 * count) };
    const workgroups = ceilDiv(count, THREADS);
    if (search) {
      const [keys, sort, starts] = search;
      const { starts: digits, ...spare } = sort.scratch(buffers, count);
      const bytes = buckets < 2 ** 16 ? 2 : 3;
      const sides = bytes === 2 ? ([sorted, spare] as const) : ([spare, sorted] as const);
      this.dispatches.push(
        keys.dispatch('neighbors', workgroups, { ...all, ...sides[0] }),
        ...sort.passes('neighbors', buffers, sides, digits, count, bytes),
        starts.dispatch('neighbors', buckets / THREADS + 1, { ...all, ...sorted }),
      );
    }
    this.dispatches.push(copy.dispatch('copy', workgroups, { ...all, order: sorted.values }));
  }

  record(batch: Batch): void {
    batch.clear(this.findings);
    batch.run(this.dispatches);
  }

  /**
   * Records a download. Once the batch has completed, the result gives about how many particles are in crowded buckets.
   */
  downloadCrowding(batch: Batch): () => number {
    const findings = new Uint32Array(batch.download(this.findings, new Uint8Array(8)).buffer);
    return () => CROWD * findings[1];
  }
}
