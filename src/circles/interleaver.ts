import { ceilDiv } from '../core/math.js';
import type { Buffers } from '../gpu/buffers.js';
import type { Gpu } from '../gpu/device.js';
import { Kernel, THREADS, type Dispatch } from '../gpu/kernel.js';
import type { CircleColumns } from './columns.js';
import { CIRCLE_BYTES, circleLayout, COLOR, InterleaveJob, X } from './layout.js';
import { sliceSpans, type Slice } from './slices.js';

export function compileInterleaving(gpu: Gpu): Promise<Kernel> {
  return Kernel.compile(gpu, { source: 'circles/interleave.wgsl', includes: { layout: circleLayout() } });
}

/** Sends the columns at once. The slices hold the circles when the dispatches have run. */
export function uploadColumns(
  buffers: Buffers,
  { count: total, parts, palette: colors, picks }: CircleColumns,
): { slices: Slice[]; fill: (kernel: Kernel) => Dispatch[] } {
  const varying = [...parts, picks].filter((part) => typeof part === 'object');
  const columnOf = (part: unknown) => varying.findIndex((column) => column === part) + 1;
  const four = (first: number, value: (part: (typeof parts)[number]) => number) =>
    [value(parts[first]), value(parts[first + 1]), value(parts[first + 2]), value(parts[first + 3])] as const;
  const constant = (part: unknown) => (typeof part === 'number' ? part : 0);
  const layout = {
    sphere: four(X, constant),
    color: four(COLOR, constant),
    sphere_columns: four(X, columnOf),
    color_columns: four(COLOR, columnOf),
    pick_column: columnOf(picks),
  };
  const palette = buffers.upload('palette', Float32Array.from(colors.flat()));

  const slices = sliceSpans(total).map(({ first, count }) => {
    const columns = buffers.create('columns', 4 * count * varying.length);
    varying.forEach((column, i) => buffers.write(columns, column.subarray(first, first + count), 4 * count * i));
    const job = buffers.uniform('job', InterleaveJob.pack({ ...layout, count }));
    return { first, count, columns, job, circles: { buffer: buffers.create('circles', CIRCLE_BYTES * count) } };
  });
  return {
    slices,
    fill: (kernel) =>
      slices.map(({ count, columns, job, circles }) =>
        kernel.dispatch('load', ceilDiv(count, THREADS), { columns, job, circles, palette }),
      ),
  };
}
