/** The dispatches that add rows on the GPU to an aggregate's cells. */
import { ceilDiv, clamp, evenSample, sum } from '../../core/math.js';
import type { StructValue } from '../../core/struct.js';
import type { Buffers } from '../../gpu/buffers.js';
import type { Gpu } from '../../gpu/device.js';
import { Kernel, THREADS, type Bindings, type Dispatch } from '../../gpu/kernel.js';
import { Sort } from '../../gpu/primitives/sort.js';
import type { BinnedAxis, Binning } from '../../scene/aggregates/binning.js';
import type { AggregateLayer } from '../../scene/aggregates/layer.js';
import { splineTable } from '../../scene/aggregates/spline.js';
import type { GpuColumns } from '../particles/gpu-columns.js';
import { aggregateIncludes, RowJob, Splat, TILE, type CellPlan } from './layout.js';

/** The most pairs of a kernel and a tile in one dispatch. A weak GPU takes about half a second over them. */
const PAIRS_AT_ONCE = { floatSums: 2 ** 25, exactSums: 2 ** 22 };

export interface CellBand {
  readonly top: number;
  readonly rows: number;
  readonly cells: GPUBuffer;
}

type Job = StructValue<typeof RowJob.fields>;

/** Returns the sort keys of float64 values, as `sort_key64` makes them in the kernels. */
export function sortKeys(values: Float64Array): Uint32Array {
  const words = new Uint32Array(values.map((value) => value + 0).buffer);
  return words.map((word, i) => {
    const isNegative = words[i | 1] >= 2 ** 31;
    if (isNegative) return ~word;
    return i % 2 === 1 ? word | (2 ** 31) : word;
  });
}

/**
 * Returns the edges' keys for a float32 column. Each edge is rounded up to float32, which changes no comparison with a
 * value.
 */
function singleKeys(edges: Float64Array): Uint32Array {
  const keys = new Uint32Array(2 * edges.length);
  const rounded = Float32Array.from(edges);
  new Uint32Array(rounded.map((value) => value + 0).buffer).forEach((bits, i) => {
    keys[2 * i + 1] = (bits >= 2 ** 31 ? ~bits : bits | (2 ** 31)) + Number(rounded[i] < edges[i]);
  });
  return keys;
}

export class Accumulator {
  constructor(
    private readonly gpu: Gpu,
    private readonly layer: AggregateLayer,
    private readonly plan: CellPlan,
  ) {}

  compile(name: string, isProjected?: boolean): Promise<Kernel> {
    return Kernel.compile(this.gpu, {
      source: `render/aggregates/${name}.wgsl`,
      includes: aggregateIncludes(this.layer, this.plan, isProjected),
    });
  }

  /** The passes over the rows. A minimum or maximum takes two. */
  get passes(): number[] {
    return /^m(in|ax)$/.test(this.layer.reduction) ? [0, 1] : [0];
  }

  /** Returns the job and the bindings that every kernel which reads these columns is given. */
  describe(scratch: Buffers, columns: GpuColumns, binning: Binning): { job: Job; bindings: Bindings } {
    const { width, height, axes, right, up, depth, stretch } = binning;
    const { parts, picks } = columns.describe(scratch, [...binning.placement, ...this.plan.placement]);
    const both = (of: (axis: BinnedAxis) => number) => [axes ? of(axes[0]) : 0, axes ? of(axes[1]) : 0] as const;
    const job: Job = {
      ...{ right, up, depth, stretch, ...picks },
      size: [width, height],
      axes: both(({ column }) => column),
      flips: both(({ isFlipped }) => Number(isFlipped)),
      guess_origin: both(({ edges }) => clamp(edges[0], -1e30, 1e30)),
      guess_scale: both(({ edges }) => Math.min(1e30, (edges.length - 1) / (edges[edges.length - 1] - edges[0]))),
      least_exponents: this.plan.leastExponents ?? [0, 0],
      unit_exponent: this.plan.exponents[1],
      ...{
        chunk_rows: 0,
        band_top: 0,
        band_rows: 0,
        is_second_pass: 0,
        levels: 0,
        bins: 0,
        first_tile: 0,
        tile_stride: 0,
        zero: 0,
      },
    };
    return { job, bindings: { parts, palette: columns.palette } };
  }

  async prepare(
    scratch: Buffers,
    columns: GpuColumns,
    binning: Binning,
    bands: readonly CellBand[],
  ): Promise<Dispatch[]> {
    const { axes } = binning;
    const { job, bindings } = this.describe(scratch, columns, binning);
    if (this.layer.smoothing) return this.spread(scratch, columns, binning, bands, job, bindings);

    const kernel = await this.compile('points', !axes);
    const keys = axes?.flatMap(({ column, edges }) => [
      ...(columns.words[column] === 2 ? sortKeys(edges) : singleKeys(edges)),
    ]);
    const edges = scratch.upload('edges', Uint32Array.from(keys ?? []));
    return this.passes.flatMap((pass) =>
      columns.chunks.flatMap((chunk) =>
        bands.map(({ top, rows, cells }) => {
          const packedJob = RowJob.pack({
            ...job,
            chunk_rows: chunk.count,
            band_top: top,
            band_rows: rows,
            is_second_pass: pass,
          });
          return kernel.dispatch('aggregate', ceilDiv(chunk.count, THREADS), {
            ...bindings,
            job: scratch.uniform('job', packedJob),
            columns: chunk.columns,
            edges,
            cells,
          });
        }),
      ),
    );
  }

  /** The tiles that a kernel meets, on average over a sample. */
  private tilesMet({ placement, width, height, stretch }: Binning): number {
    const radii = this.layer.source.summary.sample?.columns.radius ?? [1];
    const across = (radius: number, side: number) => 1 + Math.min(2 * radius * placement[3].scale, side) / TILE;
    const some = evenSample(radii.length, 4096);
    return sum(some.map((i) => across(radii[i], width) * across(stretch * radii[i], height))) / some.length;
  }

  private async spread(
    scratch: Buffers,
    { chunks }: GpuColumns,
    binning: Binning,
    bands: readonly CellBand[],
    usual: Job,
    given: Bindings,
  ): Promise<Dispatch[]> {
    const { width, height } = binning;
    const [splatting, starting, gathering, sort] = await Promise.all([
      this.compile('splats'),
      this.compile('starts'),
      this.compile('gather'),
      Sort.create(this.gpu),
    ]);
    const levels = 1 + Math.max(0, Math.ceil(Math.log2(Math.max(width, height) / TILE)));
    const bins = sum(
      evenSample(levels, levels).map((level) => ceilDiv(width, TILE << level) * ceilDiv(height, TILE << level)),
    );
    const most = chunks.at(0)?.count ?? 0;
    const pairs = { keys: scratch.create('bins', 4 * most), values: scratch.create('order', 4 * most) };
    const spare = sort.scratch(scratch, most);
    const shared = {
      ...given,
      ...pairs,
      spline: scratch.upload('spline', splineTable()),
      splats: scratch.create('splats', 4 * Splat.words * most),
      starts: scratch.create('starts', 4 * (bins + 1)),
    };
    return chunks.flatMap(({ count, columns }) => {
      const bindings = (more: Partial<Job> = {}) => ({
        ...shared,
        columns,
        job: scratch.uniform('job', RowJob.pack({ ...usual, levels, bins, chunk_rows: count, ...more })),
      });
      const stride = ceilDiv(
        count * this.tilesMet(binning),
        PAIRS_AT_ONCE[this.plan.hasExactSums ? 'exactSums' : 'floatSums'],
      );
      return [
        splatting.dispatch('project', ceilDiv(count, THREADS), bindings()),
        ...sort.prepare('sort', scratch, pairs, count, spare, bins),
        starting.dispatch('sort', ceilDiv(bins + 1, THREADS), bindings()),
        ...bands.flatMap(({ top, rows, cells }) => {
          const tiles = ceilDiv(width, TILE) * ceilDiv(rows, TILE);
          return evenSample(Math.min(stride, tiles), Infinity).map((first) =>
            gathering.dispatch('aggregate', ceilDiv(tiles - first, stride), {
              ...bindings({ band_top: top, band_rows: rows, first_tile: first, tile_stride: stride }),
              cells,
            }),
          );
        }),
      ];
    });
  }
}

export function compileExtremes(gpu: Gpu): Promise<Kernel> {
  return Kernel.compile(gpu, { source: 'render/aggregates/extremes.wgsl' });
}

/** Compiles a plain count's kernels. They do not depend on the rows, so this can run while those are read. */
export function compileCounting(gpu: Gpu, isProjected: boolean): Promise<Kernel>[] {
  const includes = (name: string) =>
    aggregateIncludes(
      { reduction: 'count' },
      { countWords: 1, sumWords: 1, cellWords: 1, hasExactSums: true },
      name === 'resolve' || isProjected,
    );
  return [
    compileExtremes(gpu),
    ...['points', 'resolve'].map((name) =>
      Kernel.compile(gpu, { source: `render/aggregates/${name}.wgsl`, includes: includes(name) }),
    ),
  ];
}
