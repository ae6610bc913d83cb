import { spans } from '../../core/math.js';
import { summarize, type Statistics } from '../../core/statistics.js';
import type { Buffers } from '../buffers.js';
import type { Batch } from '../commands.js';
import type { Gpu } from '../device.js';
import { Kernel, THREADS, type Dispatch } from '../kernel.js';
import { Moments, primitiveLayout, REDUCE_STEPS, ReduceJob } from './layout.js';

const RUN_LENGTH = REDUCE_STEPS * THREADS;
/** A binding's offset is a multiple of this many values. */
const ALIGNMENT = 64;

type Span = { first: number; count: number };

/** Gives a binding of the values from `first` on. `first` is aligned. */
export type ValueWindow = (span: Span) => GPUBufferBinding;

/**
 * Returns the exponent to reduce the values again with, or 0 if there is no need. Float32 holds the sums of squares
 * only for a spread between 2⁻⁴⁰ and 2⁴⁰.
 */
export function exponentFor({ min, max }: Statistics): number {
  if (max - min > 2 ** 40) return -84;
  return max > min && max - min < 2 ** -40 ? 80 : 0;
}

/** Statistics of segments of floats. Each is cut into runs by its length alone, so limits change no result. */
export class Reduction {
  private constructor(
    private readonly gpu: Gpu,
    private readonly scale: number,
    private readonly ofValues: Kernel,
    private readonly ofMoments: Kernel,
  ) {}

  /** The kernels take each value times 2 to the `exponent`, which the results undo. */
  static async create(gpu: Gpu, exponent = 0): Promise<Reduction> {
    const includes = {
      layout: primitiveLayout(),
      exponent: { name: 'gpu/primitives/reduce.ts', code: `const EXPONENT = ${exponent}i;` },
    };
    const compile = (name: string) => Kernel.compile(gpu, { source: `gpu/reduce_${name}.wgsl`, includes });
    return new Reduction(gpu, 2 ** exponent, ...(await Promise.all([compile('values'), compile('moments')])));
  }

  /**
   * Plans the reduction of `segments`, which are in order and not empty. Call what `download` returns once its batch
   * has completed.
   */
  prepare(
    buffers: Buffers,
    segments: readonly Span[],
    windowOf: ValueWindow,
  ): { dispatches: Dispatch[]; download(batch: Batch): () => Statistics[] } {
    const cut = (wholes: readonly Span[], length: number) =>
      wholes.map(({ first, count }) =>
        spans(count, length).map((run) => ({ first: first + run.first, count: run.count })),
      );
    const job = (first_run: number, runs: number) =>
      buffers.uniform('job', ReduceJob.pack({ first_run, runs, zero: 0 }));
    const resultsFor = (runs: readonly Span[]) => buffers.create('moments', 4 * Moments.words * runs.length);

    let bySegment = cut(segments, RUN_LENGTH);
    const valueRuns = bySegment.flat();
    let results = resultsFor(valueRuns);
    const table = new Uint32Array(2 * valueRuns.length);
    const runs = buffers.create('runs', table.byteLength);
    const dispatches: Dispatch[] = [];
    for (let next = 0; next < valueRuns.length;) {
      const firstRun = next;
      const first = valueRuns[next].first - (valueRuns[next].first % ALIGNMENT);
      const endOf = (run: number) => valueRuns[run].first + valueRuns[run].count - first;
      do {
        table.set([valueRuns[next].first - first, valueRuns[next].count], 2 * next);
        next++;
      } while (next < valueRuns.length && 4 * endOf(next) <= this.gpu.limits.bindingBytes);
      const values = windowOf({ first, count: endOf(next - 1) });
      dispatches.push(
        this.ofValues.dispatch('reduce', next - firstRun, {
          job: job(firstRun, next - firstRun),
          runs,
          results,
          values,
        }),
      );
    }
    buffers.write(runs, table);

    while (bySegment.some(({ length }) => length > 1)) {
      let first = 0;
      const partsBySegment = bySegment.map(({ length: count }) => {
        const span = { first, count };
        first += count;
        return span;
      });
      bySegment = cut(partsBySegment, THREADS);
      const parts = results;
      const pooled = bySegment.flat();
      results = resultsFor(pooled);
      const pooledRuns = buffers.upload('runs', Uint32Array.from(pooled.flatMap((run) => [run.first, run.count])));
      dispatches.push(
        this.ofMoments.dispatch('pool', pooled.length, {
          job: job(0, pooled.length),
          runs: pooledRuns,
          results,
          parts,
        }),
      );
    }

    const { scale } = this;
    return {
      dispatches,
      download(batch) {
        const words = new Float32Array(
          batch.download(results, new Uint8Array(4 * Moments.words * segments.length)).buffer,
        );
        return () =>
          segments.map(({ count }, i) => {
            const field = (name: keyof typeof Moments.offsets) =>
              words[i * Moments.words + Moments.offsets[name]] / scale;
            if (field('faults') > 0) return summarize(count, NaN, NaN, NaN, NaN);
            return summarize(
              count,
              field('sum') + count * field('shift'),
              field('squares') / scale,
              field('min'),
              field('max'),
            );
          });
      },
    };
  }
}
