/** One frame's columns on the GPU. They do not depend on the view, so every view of the frame can use them. */
import { ceilDiv, spans, sum } from '../../core/math.js';
import { packAll, type StructValue } from '../../core/struct.js';
import type { Numbers } from '../../data/column.js';
import { Buffers } from '../../gpu/buffers.js';
import type { CommandQueue } from '../../gpu/commands.js';
import type { Gpu } from '../../gpu/device.js';
import { Kernel, THREADS, type Dispatch } from '../../gpu/kernel.js';
import { Sort } from '../../gpu/primitives/sort.js';
import { Circle } from '../../scene/circles/layout.js';
import { inDrawOrder, type CircleColumns } from '../../scene/particles/columns.js';
import { PLACED_LIMIT, placedValue, type Placement } from '../../scene/particles/placement.js';
import type { Slice } from '../circles/slices.js';
import { earlyColumns } from './early-columns.js';
import { CHUNK_ROWS, Part, PLACE_LAYOUT, PlaceJob } from './layout.js';

const wordsOf = (column?: ArrayBufferView & { BYTES_PER_ELEMENT: number }) => (column?.BYTES_PER_ELEMENT ?? 0) / 4;

const NO_AXES = [0, 1].map(() => ({ origin: 0, scale: 0 }));

export function float64Words(value: number): [number, number] {
  const [low, high] = new Uint32Array(Float64Array.of(value).buffer);
  return [low, high];
}

export function compilePlacing(gpu: Gpu): Promise<Kernel> {
  return Kernel.compile(gpu, { source: 'render/particles/place.wgsl', includes: { layout: PLACE_LAYOUT } });
}

export function compileOrdering(gpu: Gpu): Promise<[Sort, Kernel]> {
  return Promise.all([Sort.create(gpu), Kernel.compile(gpu, { source: 'gpu/number.wgsl' })]);
}

export class GpuColumns {
  readonly count: number;
  /** The words that a row has for each part of a circle, and then for its pick. */
  readonly words: readonly number[];
  readonly chunks: readonly { first: number; count: number; columns: GPUBuffer }[];
  readonly palette: GPUBuffer;
  private readonly grid: Pick<StructValue<typeof PlaceJob.fields>, 'grid_x' | 'grid_y' | 'first_cell'>;
  private order: GPUBuffer | undefined;

  private constructor(
    private readonly buffers: Buffers,
    { count, parts, picks, palette, loneliness }: CircleColumns,
    chunkRows: number,
  ) {
    const columns = [...parts, picks];
    this.count = count;
    this.words = columns.map(wordsOf);
    this.palette = buffers.upload('palette', Float32Array.from([...palette.flat(), ...(loneliness?.cells ?? [])]));
    const [across, up] = (loneliness?.axes ?? NO_AXES).map(
      ({ origin, scale }) => [...float64Words(origin), ...float64Words(scale)] as const,
    );
    this.grid = { grid_x: across, grid_y: up, first_cell: loneliness ? palette.length : 0 };
    this.chunks = spans(count, chunkRows).map((chunk) => ({
      ...chunk,
      columns: buffers.create('columns', 4 * chunk.count * sum(this.words)),
    }));
  }

  static async upload(queue: CommandQueue, given: CircleColumns, chunkRows = CHUNK_ROWS): Promise<GpuColumns> {
    const buffers = new Buffers(queue.gpu, 'particles');
    try {
      const columns = 4 * given.count > queue.gpu.limits.bindingBytes ? await inDrawOrder(given) : given;
      const uploaded = new GpuColumns(buffers, columns, chunkRows);
      for (const [i, column] of [...columns.parts, columns.picks].entries())
        if (column) await uploaded.fill(queue, i, column);
      if (columns.keys) await uploaded.sortBy(queue, columns.keys);
      return uploaded;
    } catch (error) {
      buffers.dispose();
      throw error;
    }
  }

  /** Returns the records that tell a kernel where each part is in a chunk, and how to place it. */
  describe(
    scratch: Buffers,
    placement: Placement,
  ): { parts: GPUBuffer; picks: Record<'words_before_picks' | 'pick_words', number> } {
    const { words } = this;
    const records = placement.map(({ origin, scale, least = -PLACED_LIMIT }, i) => ({
      origin: float64Words(origin),
      scale: float64Words(scale),
      words_before: this.wordsBefore(i),
      words: words[i],
      constant: placedValue(1, 0, scale),
      least,
    }));
    return {
      parts: scratch.uniform('parts', packAll(Part, records, Circle.words)),
      picks: { words_before_picks: this.wordsBefore(Circle.words), pick_words: words[Circle.words] },
    };
  }

  /**
   * Returns the dispatches that fill `slices` with the circles, after `offset` others. Their uniforms come from
   * `scratch`.
   */
  place(kernel: Kernel, scratch: Buffers, placement: Placement, slices: readonly Slice[], offset = 0): Dispatch[] {
    const { palette, order } = this;
    const { parts, picks } = this.describe(scratch, placement);
    return slices.flatMap((slice) =>
      this.chunks.flatMap((chunk) => {
        // In file order, a chunk fills only its own places.
        const { first, count } = order ? slice : chunk;
        if (first < slice.first || first >= slice.first + slice.count) return [];
        const job = PlaceJob.pack({
          ...picks,
          ...this.grid,
          zero: 0,
          slice_first: (slice.first - offset) >>> 0,
          first,
          count,
          chunk_first: chunk.first,
          chunk_rows: chunk.count,
          is_ordered: Number(order !== undefined),
        });
        const bindings = {
          job: scratch.uniform('job', job),
          parts,
          palette,
          columns: chunk.columns,
          circles: slice.circles,
        };
        return kernel.dispatch('place', ceilDiv(count, THREADS), { ...bindings, order: order ?? palette });
      }),
    );
  }

  dispose(): void {
    this.buffers.dispose();
  }

  private async fill(queue: CommandQueue, place: number, column: Numbers | Int32Array): Promise<void> {
    const early = await earlyColumns(queue.gpu).take(column);
    const size = column.BYTES_PER_ELEMENT;
    const batch = early && queue.batch();
    for (const { first, count, columns } of this.chunks) {
      const offset = 4 * count * this.wordsBefore(place);
      if (early) batch?.copy(early.buffer, size * first, columns, offset, size * count);
      else await this.buffers.send(columns, column.subarray(first, first + count), offset);
    }
    await batch?.submit();
    early?.release();
  }

  private wordsBefore(column: number): number {
    return sum(this.words.slice(0, column));
  }

  private async sortBy(queue: CommandQueue, keys: Uint32Array): Promise<void> {
    const scratch = new Buffers(queue.gpu, 'draw order');
    const [[sort, numbering], buffer] = await Promise.all([compileOrdering(queue.gpu), scratch.load('keys', keys)]);
    const values = this.buffers.create('order', 4 * keys.length);
    this.order = values;
    const batch = queue.batch();
    batch.run([
      numbering.dispatch('order', ceilDiv(keys.length, THREADS), { values }),
      ...sort.prepare('order', scratch, { keys: buffer, values }, keys.length),
    ]);
    await batch.submit().finally(() => scratch.dispose());
  }
}
