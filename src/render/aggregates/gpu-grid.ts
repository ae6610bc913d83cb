/** An aggregate on the GPU: its rows as far as they fit, and the cells of the frame and view that were filled last. */
import { awaitedLater } from '../../core/errors.js';
import type { Size } from '../../core/image.js';
import { ceilDiv, spans, sum } from '../../core/math.js';
import type { StructValue } from '../../core/struct.js';
import { Buffers } from '../../gpu/buffers.js';
import { CommandQueue, type StageTimes } from '../../gpu/commands.js';
import type { Gpu } from '../../gpu/device.js';
import { THREADS, type Bindings, type Dispatch, type Kernel } from '../../gpu/kernel.js';
import type { RenderTarget } from '../../gpu/target.js';
import { binningOf, gridKey } from '../../scene/aggregates/binning.js';
import { crossingsAt, type Crossings } from '../../scene/aggregates/crossings.js';
import { requireScale } from '../../scene/aggregates/fit.js';
import { aggregateColumns, partsAt, type AggregateLayer } from '../../scene/aggregates/layer.js';
import { chooseRows } from '../../scene/aggregates/periodic.js';
import type { Background } from '../../scene/background.js';
import type { ColorScale } from '../../scene/color-scale.js';
import { dataFrameAt } from '../../scene/particles/layer.js';
import { disposeAll } from '../../scene/pass.js';
import type { View } from '../../scene/view.js';
import { float64Words, GpuColumns } from '../particles/gpu-columns.js';
import { Accumulator, compileExtremes, sortKeys, type CellBand } from './accumulator.js';
import { planCells, ResolveJob, SHADES, Splat, TILE, type CellPlan } from './layout.js';
import { shadesOf, sixteenths } from './shades.js';

/** Parts beyond this many bytes are sent again for each view. */
const RESIDENT_BYTES = 2 ** 30;
/** The smallest binding. Chunks are cut by it on every adapter, since smoothed sums depend on the cuts. */
const CHUNK_BYTES = 2 ** 27;
const EXTREME_GROUPS = 32;

function shadeTable(layer: AggregateLayer, scale: ColorScale): Uint32Array {
  const { thresholds, colors } = shadesOf(layer, scale);
  const keys = sortKeys(thresholds);
  const pairs = new Uint32Array(colors.buffer);
  return new Uint32Array(4 * SHADES).map((_, i) => (i % 4 < 2 ? keys : pairs)[2 * (i >> 2) + (i % 2)]);
}

export class GpuGrid {
  readonly accumulator: Accumulator;
  bands: CellBand[] = [];
  readonly resident: GpuColumns[] = [];
  private readonly plan: CellPlan;
  private readonly queue: CommandQueue;
  private readonly cells: Buffers;
  private readonly resolving: Promise<Kernel>;
  private size: Size = { width: 0, height: 0 };
  private residentKey = '';
  private isAllResident = false;
  private key = '';
  private times: StageTimes = {};

  private constructor(
    private readonly gpu: Gpu,
    private readonly layer: AggregateLayer,
  ) {
    this.plan = planCells(layer);
    this.queue = new CommandQueue(gpu);
    this.cells = new Buffers(gpu, 'aggregate');
    this.accumulator = new Accumulator(gpu, layer, this.plan);
    this.resolving = awaitedLater(this.accumulator.compile('resolve'));
  }

  /** Takes the layer's resident grid, or makes a new one. The caller must `keep` it or dispose of it. */
  static take(gpu: Gpu, layer: AggregateLayer): GpuGrid {
    return (gpu.resident.take(layer) as GpuGrid | undefined) ?? new GpuGrid(gpu, layer);
  }

  keep(): void {
    this.gpu.resident.keep(this.layer, this);
  }

  /** Fills the cells with this frame from this view, unless they already hold it. */
  async fill(frame: number, view: View, signal?: AbortSignal): Promise<void> {
    const { layer, gpu } = this;
    const key = gridKey(layer, view, frame);
    if (key === this.key) return;
    this.key = '';
    this.cells.dispose();
    this.size = view.area;
    const { width, height } = this.size;
    const rowBytes = 4 * Math.max(2, this.plan.cellWords) * width;
    this.bands = spans(height, TILE * Math.max(1, Math.floor(gpu.limits.bindingBytes / rowBytes / TILE))).map(
      ({ first, count }) => ({
        top: first,
        rows: count,
        cells: this.cells.create('cells', 4 * this.plan.cellWords * width * count),
      }),
    );
    if (layer.pathsAt) await this.addLines(frame, view);
    else await this.addPoints(frame, view, signal);
    this.key = key;
  }

  /** Adds the lines to the cells. If `use` is given, it gets the dispatches to run instead. */
  async addLines(frame: number, view: View, use?: (dispatches: Dispatch[]) => Promise<unknown>): Promise<void> {
    const { layer, queue } = this;
    const { prepareLines } = await import('./gpu-lines.js');
    const scratch = new Buffers(this.gpu, 'aggregate');
    const owners = [scratch];
    try {
      const crossings = (await crossingsAt(layer, frame, view)) as Crossings;
      const binning = binningOf(layer, view, frame);
      const dispatches = await prepareLines(
        { queue, scratch, owners },
        this.accumulator,
        crossings,
        binning,
        this.bands,
      );
      if (use) {
        await use(dispatches);
        return;
      }
      const batch = queue.batch({ timed: true });
      batch.run(dispatches);
      this.note(await batch.submit());
    } finally {
      await disposeAll(...owners);
    }
  }

  private async addPoints(frame: number, view: View, signal?: AbortSignal): Promise<void> {
    const { layer, queue, gpu } = this;
    const binning = binningOf(layer, view, frame);
    const add = async (columns: GpuColumns) => {
      const scratch = new Buffers(gpu, 'aggregate');
      try {
        const batch = queue.batch({ timed: true });
        batch.run(await this.accumulator.prepare(scratch, columns, binning, this.bands));
        this.note(await batch.submit());
      } finally {
        scratch.dispose();
      }
    };
    const residentKey = JSON.stringify([dataFrameAt(layer.source, frame), chooseRows(layer, view, frame)]);
    if (this.residentKey !== residentKey) {
      await disposeAll(...this.resident.splice(0));
      this.residentKey = residentKey;
      this.isAllResident = false;
    }
    for (const columns of this.resident) await add(columns);
    if (!this.isAllResident) await this.stream(frame, view, add, signal);
  }

  /** Returns the milliseconds that each stage has taken since the last call. */
  takeTimes(): StageTimes {
    const { times } = this;
    this.times = {};
    return times;
  }

  /** Reads every pixel's value, top row first, with NaN where a pixel is empty. */
  async read(): Promise<Float64Array> {
    const { width, height } = this.size;
    const values = new Float64Array(width * height);
    await this.eachResolved(async (results, band) => {
      const top = this.topOf(band);
      await this.queue.readInto(results, values.subarray(width * top, width * (top + band.rows)));
    });
    return values;
  }

  /**
   * Reads a few of the values, which include the least, the least above 0 and the greatest. That is far quicker than
   * `read`.
   */
  async readExtremes(): Promise<Float64Array> {
    const compiling = awaitedLater(compileExtremes(this.gpu));
    const each = 3 * EXTREME_GROUPS * THREADS;
    const found = new Float64Array(each * this.bands.length);
    await this.eachResolved(async (values, band, scratch) => {
      const extremes = scratch.create('extremes', 8 * each);
      const batch = this.queue.batch();
      const count = scratch.uniform('count', Uint32Array.of(this.size.width * band.rows));
      batch.run([(await compiling).dispatch('shade', EXTREME_GROUPS, { values, extremes, count })]);
      await batch.submit();
      await this.queue.readInto(extremes, found.subarray(each * this.bands.indexOf(band)).subarray(0, each));
    });
    return found;
  }

  /** Returns the dispatches that colour the target. They are valid until the next `fill`. */
  shade(
    scratch: Buffers,
    target: RenderTarget,
    { area, colorScale }: View,
    { bottom }: Background,
  ): Promise<Dispatch[]> {
    const shades = scratch.upload('shades', shadeTable(this.layer, requireScale(colorScale)));
    const [background] = new Uint32Array(Uint8Array.from(bottom, (level) => Math.round(255 * level)).buffer);
    return Promise.all(
      this.bands.flatMap((band) =>
        target.bands.flatMap(({ top, rows, pixels }) => {
          const first = Math.max(this.topOf(band), top - area.y);
          const end = Math.min(this.topOf(band) + band.rows, top + rows - area.y);
          const job = {
            is_shading: 1,
            is_stacked: Number(target.isStacked),
            corner: (area.y + first - top) * target.width + area.x,
            target_width: target.width,
            background,
          };
          return first < end ? [this.resolve(scratch, band, first, end - first, job, { pixels, shades })] : [];
        }),
      ),
    );
  }

  dispose(): void {
    for (const owner of [...this.resident, this.cells, this.queue]) owner.dispose();
  }

  /** Gives `use` each band's values in turn, as float64. */
  private async eachResolved(
    use: (values: GPUBuffer, band: CellBand, scratch: Buffers) => Promise<void>,
  ): Promise<void> {
    for (const band of this.bands) {
      const scratch = new Buffers(this.gpu, 'values');
      try {
        const results = scratch.create('values', 8 * this.size.width * band.rows);
        const batch = this.queue.batch();
        const bindings = { pixels: results, shades: scratch.create('shades', 0) };
        batch.run([await this.resolve(scratch, band, this.topOf(band), band.rows, {}, bindings)]);
        await batch.submit();
        await use(results, band, scratch);
      } finally {
        scratch.dispose();
      }
    }
  }

  private note(times: StageTimes): void {
    for (const [stage, ms] of Object.entries(times)) this.times[stage] = (this.times[stage] ?? 0) + ms;
  }

  private async stream(
    frame: number,
    view: View,
    add: (columns: GpuColumns) => Promise<void>,
    signal?: AbortSignal,
  ): Promise<void> {
    let place = 0;
    let bytes = 0;
    for await (const part of partsAt(this.layer, frame, signal)) {
      const given = await aggregateColumns(this.layer, part, chooseRows(this.layer, view, frame));
      const rowBytes = sum([...given.parts, given.picks].map((column) => column?.BYTES_PER_ELEMENT ?? 0));
      bytes += rowBytes * given.count;
      if (place++ < this.resident.length) continue;
      const began = performance.now();
      const chunkRows =
        2 ** Math.floor(Math.log2(CHUNK_BYTES / Math.max(rowBytes, this.layer.smoothing ? 4 * Splat.words : 0)));
      const columns = await GpuColumns.upload(this.queue, given, chunkRows);
      this.note({ upload: performance.now() - began });
      const isKept = place === 1 || bytes <= RESIDENT_BYTES;
      if (isKept) this.resident.push(columns);
      await add(columns).finally(() => {
        if (!isKept) columns.dispose();
      });
    }
    this.isAllResident = place === this.resident.length;
  }

  /** A band's first row in the picture. Smoothed bands count from the bottom. */
  private topOf({ top, rows }: CellBand): number {
    return this.layer.smoothing ? this.size.height - top - rows : top;
  }

  private async resolve(
    scratch: Buffers,
    band: CellBand,
    first: number,
    rows: number,
    more: Partial<StructValue<typeof ResolveJob.fields>>,
    bindings: Bindings,
  ): Promise<Dispatch> {
    const {
      layer,
      plan,
      size: { width },
    } = this;
    const within = first - this.topOf(band);
    const job = ResolveJob.pack({
      ...{ width, rows, is_shading: 0, is_stacked: 0, corner: 0, target_width: 0, background: 0, ...more },
      first_row: layer.smoothing ? band.rows - 1 - within : within,
      empty: sixteenths(layer.empty),
      exponents: plan.exponents,
      origin: float64Words(plan.placement[0].origin),
    });
    return (await this.resolving).dispatch('shade', ceilDiv(width * rows, THREADS), {
      ...bindings,
      job: scratch.uniform('job', job),
      cells: band.cells,
    });
  }
}
