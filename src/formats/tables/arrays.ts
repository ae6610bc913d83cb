/** A caller's own arrays as tables. */
import { inputError } from '../../core/errors.js';
import {
  ColumnBuilder,
  requireRowCount,
  type Column,
  type Field,
  type Table,
  type TableRequest,
  type TableSource,
} from './table.js';

/** Columns by name, all of one length. NaN, null and undefined are missing values. */
export type Columns = Readonly<Record<string, ArrayLike<number | bigint | string | null | undefined>>>;

function fieldOf(name: string, values: Columns[string]): Field {
  const isText = Array.isArray(values) && values.some((value) => typeof value === 'string');
  const isBytes = values instanceof Uint8Array || values instanceof Uint8ClampedArray;
  return { name, kind: isText ? 'text' : 'number', ...(isBytes && { fullScale: 255 }) };
}

function tableOf(arrays: Columns, request: TableRequest): Table {
  const entries = Object.entries(arrays);
  const stray = entries.find(([, values]) => !(values instanceof Object));
  if (stray)
    throw inputError(`${stray[0]} must be an array: particles are given by column, as in { x: [1, 2], y: [3, 4] }`);
  const count = entries.at(0)?.[1].length ?? 0;
  for (const [name, values] of entries) {
    if (values.length !== count) throw inputError(`${name} must be as long as ${entries[0][0]}`);
  }
  const layout = { format: 'arrays', fields: entries.map(([name, values]) => fieldOf(name, values)), notes: [] };
  const columns = new Map<number, Column>();
  for (const index of request.select(layout).keys()) {
    const values = entries[index][1];
    const isFloats = values instanceof Float32Array || values instanceof Float64Array;
    const as = layout.fields[index].kind === 'text' ? 'text' : 'number';
    columns.set(index, isFloats ? values : new ColumnBuilder(count, as).set(values).column);
  }
  return { layout, count: requireRowCount(count), columns };
}

export function arraySource(frames: readonly Columns[]): TableSource {
  return {
    name: 'particles',
    *tables(request) {
      for (const arrays of frames) yield tableOf(arrays, request);
    },
  };
}
