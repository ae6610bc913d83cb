import { ceilDiv } from '../../core/math.js';
import type { Buffers } from '../buffers.js';
import type { Gpu } from '../device.js';
import { Kernel, THREADS, type Dispatch } from '../kernel.js';
import { primitiveLayout, SORT_STEPS, SortJob } from './layout.js';
import { Scan } from './scan.js';

export interface Pairs {
  readonly keys: GPUBuffer | GPUBufferBinding;
  readonly values: GPUBuffer | GPUBufferBinding;
}

/** A stable radix sort of 32-bit keys with 32-bit values: count, scan and scatter, for each of four bytes. */
export class Sort {
  private constructor(
    /** The keys that one workgroup sorts. */
    private readonly blockSize: number,
    private readonly count: Kernel,
    private readonly scatter: Kernel,
    private readonly scan: Scan,
  ) {}

  static async create(gpu: Gpu): Promise<Sort> {
    const steps = gpu.device.limits.maxComputeWorkgroupStorageSize >= 2 ** 15 ? SORT_STEPS.roomy : SORT_STEPS.least;
    const compile = (name: string) =>
      Kernel.compile(gpu, {
        source: `gpu/sort_${name}.wgsl`,
        includes: { layout: primitiveLayout({ SORT_STEPS: steps }) },
      });
    return new Sort(steps * THREADS, ...(await Promise.all([compile('count'), compile('scatter'), Scan.create(gpu)])));
  }

  /** Creates a sort's scratch buffers. Sorts that run one after another can share them. */
  scratch(buffers: Buffers, count: number): Pairs & { starts: GPUBuffer } {
    return {
      keys: buffers.create('spare keys', 4 * count),
      values: buffers.create('spare values', 4 * count),
      // One more start marks the end of the last count.
      starts: buffers.create('digit starts', 4 * (THREADS * ceilDiv(count, this.blockSize) + 1)),
    };
  }

  /** Sorts the first `count` pairs in place. Keys that are known to be at most `largest` may take fewer passes. */
  prepare(
    stage: string,
    buffers: Buffers,
    pairs: Pairs,
    count: number,
    { starts, ...spare } = this.scratch(buffers, count),
    largest = Infinity,
  ): Dispatch[] {
    return this.passes(stage, buffers, [pairs, spare], starts, count, largest < 2 ** 16 ? 2 : 4);
  }

  /** Sorts by the lowest `bytes` bytes. Each pass moves the pairs to the other side, starting from the first. */
  passes(
    stage: string,
    buffers: Buffers,
    sides: readonly [Pairs, Pairs],
    starts: GPUBuffer,
    count: number,
    bytes: number,
  ): Dispatch[] {
    const blocks = ceilDiv(count, this.blockSize);
    const scan = this.scan.prepare(stage, buffers, starts, THREADS * blocks + 1);
    return [0, 1, 2, 3].slice(0, bytes).flatMap((byte) => {
      const to = sides[1 - (byte % 2)];
      const job = buffers.uniform('sort job', SortJob.pack({ count, blocks, shift: 8 * byte }));
      const bindings = { job, starts, ...sides[byte % 2], sorted_keys: to.keys, sorted_values: to.values };
      return [this.count.dispatch(stage, blocks, bindings), ...scan, this.scatter.dispatch(stage, blocks, bindings)];
    });
  }
}
