import { inputError } from '../core/errors.js';
import type { Numbers } from './column.js';

interface Rows {
  readonly count: number;
  readonly ids?: Numbers;
}

/**
 * Returns, for each row of a frame, the first frame's row of the same particle, or −1. Without ids, rows match by
 * position.
 */
export function rowsInFirstFrame(frame: Rows, first: Rows): Int32Array {
  const { count, ids } = frame;
  const firstIds = first.ids;
  if (!ids || !firstIds || (count === first.count && ids.every((id, row) => id === firstIds[row]))) {
    if (count !== first.count)
      throw inputError('the number of particles changes, so a column called id must say which is which');
    return new Int32Array(count).map((_, row) => row);
  }
  return rowsOfIds(firstIds, ids);
}

/** Returns, for each wanted id, the row of `ids` that has it, or −1. */
export function rowsOfIds(ids: Numbers, wanted: Numbers): Int32Array {
  const rows = new Map<number, number>();
  ids.forEach((id, row) => rows.set(id, row));
  return new Int32Array(wanted.length).map((_, i) => rows.get(wanted[i]) ?? -1);
}
