/** Keeps the particles whose centres lie in a slab. */
import type { Span } from '../../core/math.js';
import { allocate, overRows, task } from '../../core/parallel.js';
import { joinKept } from '../../data/frame.js';
import type { DepthSlab } from '../view.js';
import { selectColumns, type CircleColumns } from './columns.js';

export const listInSlab = task(
  import.meta.url,
  'listInSlab',
  (
    { first, end }: Span,
    [xs, ys, zs]: CircleColumns['parts'],
    { direction: [x, y, z], low, high }: DepthSlab,
    rows: Uint32Array,
  ) => {
    let next = first;
    for (let row = first; xs && ys && zs && row < end; row++) {
      const height = x * xs[row] + y * ys[row] + z * zs[row];
      if (height >= low && height <= high) rows[next++] = row;
    }
    return { first, kept: next - first };
  },
);

export async function clipColumns(
  columns: CircleColumns,
  slab: DepthSlab,
): Promise<CircleColumns & { rows: Uint32Array }> {
  const listed = allocate(Uint32Array, columns.count);
  return selectColumns(
    columns,
    joinKept(listed, await overRows(listInSlab, columns.count, columns.parts.slice(0, 3), slab, listed)),
  );
}
