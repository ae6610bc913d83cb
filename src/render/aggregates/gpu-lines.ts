/** Adds lines to an aggregate's cells, as many at a time as their hash tables have room for. */
import { bisectLeft } from 'd3-array';
import type { Size } from '../../core/image.js';
import { ceilDiv, roundUp, spans, type Span } from '../../core/math.js';
import { allocate, overRows, shared, task } from '../../core/parallel.js';
import type { Buffers } from '../../gpu/buffers.js';
import type { CommandQueue } from '../../gpu/commands.js';
import { Kernel, THREADS, type Dispatch } from '../../gpu/kernel.js';
import type { Binning } from '../../scene/aggregates/binning.js';
import { MISSES, type Crossings } from '../../scene/aggregates/crossings.js';
import { selectColumns } from '../../scene/particles/columns.js';
import { GpuColumns } from '../particles/gpu-columns.js';
import type { Accumulator, CellBand } from './accumulator.js';
import { RowJob, SegmentJob } from './layout.js';

/** Tables of this size stay in a large GPU's cache. */
const SLOTS_AT_ONCE = 2 ** 22;
const SEGMENTS_AT_ONCE = 2 ** 21;
const LINES_AT_ONCE = 2 ** 20;
/** The slots for each block that a line may enter. Fuller tables take more probes: 1.25 was 15% slower. */
const ROOM = 2;

/**
 * Returns the most blocks that a line's table must hold. A line that misses the picture, or is one run that always
 * moves right, needs none.
 */
function blocksEntered(ends: Uint32Array, first: number, end: number): number {
  let blocks = 0;
  let runs = 0;
  let movesRight = true;
  let joint = MISSES;
  for (let segment = first; segment < end; segment++) {
    const from = ends[2 * segment];
    const to = ends[2 * segment + 1];
    if (from !== MISSES) {
      blocks += Math.abs(((to & 0xffff) >> 2) - ((from & 0xffff) >> 2)) + Math.abs((to >>> 19) - (from >>> 19));
      if (from !== joint) runs++;
      movesRight &&= (to & 0xffff) > (from & 0xffff);
    }
    joint = from === MISSES ? MISSES : to;
  }
  return movesRight && runs <= 1 ? 0 : blocks + runs;
}

/** Finds the slots of each line that starts in a span of segments. `most` is the number of blocks in the picture. */
export const sizeTables = task(
  import.meta.url,
  'sizeTables',
  ({ first, end }: Span, { ends, starts }: Pick<Crossings, 'ends' | 'starts'>, most: number, sizes: Uint32Array) => {
    for (let line = bisectLeft(starts, first); starts[line] < end; line++)
      sizes[line] = ROOM * Math.min(blocksEntered(ends, starts[line], starts[line + 1]), most);
  },
);

async function tableSizes({ ends, starts }: Crossings, { width, height }: Size): Promise<Uint32Array> {
  const sizes = allocate(Uint32Array, starts.length - 1, true);
  const blocks = ceilDiv(width, 4) * ceilDiv(height, 8);
  await overRows(sizeTables, ends.length / 2, { ends, starts: shared(starts) }, blocks, sizes);
  return sizes;
}

function groupsOf(sizes: Uint32Array): (Span & { slots: number })[] {
  const groups: (Span & { slots: number })[] = [];
  for (let first = 0, end = 0; first < sizes.length; first = end) {
    let slots = sizes[end++];
    while (end < Math.min(sizes.length, first + LINES_AT_ONCE) && slots + sizes[end] <= SLOTS_AT_ONCE)
      slots += sizes[end++];
    groups.push({ first, end, slots });
  }
  return groups;
}

/** Returns the dispatches that add the lines. What must outlive them is added to `owners`. */
export async function prepareLines(
  { queue, scratch, owners }: { queue: CommandQueue; scratch: Buffers; owners: { dispose(): void }[] },
  accumulator: Accumulator,
  crossings: Crossings,
  binning: Binning,
  bands: readonly CellBand[],
): Promise<Dispatch[]> {
  const { ends, starts } = crossings;
  const [walking, clearing, sizes] = await Promise.all([
    accumulator.compile('lines'),
    Kernel.compile(queue.gpu, { source: 'gpu/clear.wgsl' }),
    tableSizes(crossings, binning),
  ]);
  const groups = groupsOf(sizes);
  const slots = scratch.create('tables', roundUp(8 * Math.max(1, ...groups.map((group) => group.slots)), 16));
  const dispatches: Dispatch[][] = accumulator.passes.map(() => []);
  for (const { first, end, slots: used } of groups) {
    const lines = new Uint32Array(end - first).map((_, i) => first + i);
    const columns = await GpuColumns.upload(queue, await selectColumns(crossings.columns, lines), LINES_AT_ONCE);
    owners.push(columns);
    const places = new Uint32Array(2 * (lines.length + 1));
    for (let i = 0; i <= lines.length; i++)
      places.set([starts[first + i], i > 0 ? places[2 * i - 1] + sizes[first + i - 1] : 0], 2 * i);
    const { job, bindings } = accumulator.describe(scratch, columns, binning);
    const group = {
      ...bindings,
      slots,
      columns: columns.chunks[0].columns,
      lines: await scratch.load('lines', places),
    };
    const parts = [];
    for (const part of spans(starts[end] - starts[first], SEGMENTS_AT_ONCE)) {
      // A segment looks at the one before it, so that one is sent again.
      const lead = Math.min(part.first, 1);
      const from = starts[first] + part.first - lead;
      const segments = lead + part.count;
      const segmentJob = scratch.uniform('part', SegmentJob.pack({ first_segment: from, lead, segments }));
      parts.push({
        count: part.count,
        part: segmentJob,
        ends: await scratch.load('ends', ends.subarray(2 * from, 2 * (from + segments))),
      });
    }
    const words = { buffer: slots, size: roundUp(8 * Math.max(1, used), 16) };
    for (const pass of accumulator.passes) {
      for (const { top, rows, cells } of bands) {
        const bandJob = { ...job, chunk_rows: lines.length, band_top: top, band_rows: rows, is_second_pass: pass };
        const common = { ...group, cells, job: scratch.uniform('job', RowJob.pack(bandJob)) };
        dispatches[pass].push(
          clearing.dispatch('aggregate', ceilDiv(words.size / 16, THREADS), { words }),
          ...parts.map(({ count, ...part }) =>
            walking.dispatch('aggregate', ceilDiv(count, THREADS), { ...common, ...part }),
          ),
        );
      }
    }
  }
  return dispatches.flat();
}
