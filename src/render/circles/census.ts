/** Says why a user's WGSL has left nothing to see, which is the usual sign of a mistake in it. */
import type { Size } from '../../core/image.js';
import { ceilDiv, sum } from '../../core/math.js';
import { counted } from '../../core/words.js';
import { Buffers } from '../../gpu/buffers.js';
import type { Batch } from '../../gpu/commands.js';
import type { Gpu } from '../../gpu/device.js';
import { Kernel, THREADS, type Dispatch } from '../../gpu/kernel.js';
import { framing, type Look } from '../../scene/circles/look.js';
import { CensusJob, circleLayout } from './layout.js';
import type { Slice } from './slices.js';

const REASONS = [
  'with a position that is NaN or infinite',
  'with a radius that is 0, NaN or infinite',
  'outside the picture',
  'with a colour that is NaN or infinite',
  'with an opacity of 0 or less',
];

export function compileCensus(gpu: Gpu): Promise<Kernel> {
  const layout = circleLayout({ REASONS: REASONS.length });
  return Kernel.compile(gpu, { source: 'render/circles/census.wgsl', includes: { layout } });
}

export class Census {
  private readonly buffers: Buffers;
  private readonly counts: GPUBuffer;
  private readonly dispatches: Dispatch[];

  /** Only the last `total` circles are counted, since any before them are trails. */
  constructor(
    gpu: Gpu,
    kernel: Kernel,
    slices: readonly Slice[],
    size: Size,
    look: Look,
    private readonly total: number,
  ) {
    const { side, left, bottom } = framing(size, look);
    const low = [left / side, bottom / side] as const;
    const high = [(left + size.width) / side, (bottom + size.height) / side] as const;
    this.buffers = new Buffers(gpu, 'census');
    this.counts = this.buffers.create('counts', 4 * REASONS.length);
    const inTrails = sum(slices.map(({ count }) => count)) - total;
    this.dispatches = slices.map(({ first, count, circles }) => {
      const job = this.buffers.uniform(
        'job',
        CensusJob.pack({ low, high, first: Math.max(0, inTrails - first), count }),
      );
      return kernel.dispatch('animate', ceilDiv(count, THREADS), { job, circles, counts: this.counts });
    });
  }

  /** Records the count. Once the batch has completed, the result gives the causes if no circle can be seen. */
  record(batch: Batch): () => string | undefined {
    batch.clear(this.counts);
    batch.run(this.dispatches);
    const counts = new Uint32Array(batch.download(this.counts, new Uint8Array(4 * REASONS.length)).buffer);
    return () => {
      if (this.total === 0 || sum([...counts]) < this.total) return undefined;
      return REASONS.flatMap((reason, i) =>
        counts[i] > 0 ? [`${counted(counts[i], 'particle')} ${reason}`] : [],
      ).join(', and ');
    };
  }

  dispose(): void {
    this.buffers.dispose();
  }
}
