import { ceilDiv } from '../../core/math.js';
import type { Buffers } from '../buffers.js';
import type { Gpu } from '../device.js';
import { Kernel, type Dispatch } from '../kernel.js';
import { primitiveLayout, SCAN_BLOCK, ScanJob } from './layout.js';

/** Exclusive prefix sums of 32-bit words, modulo 2³². No workgroup waits for another. */
export class Scan {
  private constructor(
    private readonly reduce: Kernel,
    private readonly spread: Kernel,
  ) {}

  static async create(gpu: Gpu): Promise<Scan> {
    const compile = (IS_REDUCING: number) =>
      Kernel.compile(gpu, { source: 'gpu/scan.wgsl', includes: { layout: primitiveLayout({ IS_REDUCING }) } });
    return new Scan(...(await Promise.all([compile(1), compile(0)])));
  }

  /** Scans the first `count` of `values` in place, up to 2²⁷ − 2048 of them. Scratch comes from `buffers`. */
  prepare(stage: string, buffers: Buffers, values: GPUBuffer, count: number): Dispatch[] {
    const blocks = ceilDiv(count, SCAN_BLOCK);
    const bindings = {
      job: buffers.uniform('scan job', ScanJob.pack({ count })),
      values,
      block_sums: buffers.create('block sums', 4 * blocks),
    };
    const spread = this.spread.dispatch(stage, blocks, bindings);
    if (blocks <= 1) return [spread];
    return [
      this.reduce.dispatch(stage, blocks, bindings),
      ...this.prepare(stage, buffers, bindings.block_sums, blocks),
      spread,
    ];
  }
}
