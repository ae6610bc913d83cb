/** A caller's own data as a trajectory: arrays by name, row objects, or an Arrow table. */
import { inputError } from '../core/errors.js';
import { isArrowTable, tableOfArrow, type ArrowTable } from './arrow-table.js';
import { ColumnBuilder, requireColumnCount, requireRowCount } from './column.js';
import type { Field } from './field.js';
import { placeOf, type MemoryTable, type Trajectory } from './trajectory.js';

type Value = number | bigint | string | boolean | Date | null | undefined;

/** Columns by name, all of one length. NaN, null and undefined are missing values. */
export type Columns = Readonly<Record<string, ArrayLike<Value>>>;

/** An object for each particle. A key that a row lacks is a missing value. */
export type Rows = readonly Readonly<Record<string, Value>>[];

export type TableData = Columns | Rows | ArrowTable;

const isArrayLike = (value: unknown) => typeof value === 'object' && value !== null && 'length' in value;

function fieldOf(name: string, values: ArrayLike<unknown>): Field {
  const has = (test: (value: unknown) => boolean) => Array.isArray(values) && values.some(test);
  if (has((value) => typeof value === 'string')) return { name, kind: 'text' };
  if (has((value) => value instanceof Date)) return { name, kind: 'number', isDate: true };
  if (has((value) => isArrayLike(value) || value?.constructor === Object)) return { name, kind: 'other' };
  const isBytes = values instanceof Uint8Array || values instanceof Uint8ClampedArray;
  return { name, kind: 'number', ...(isBytes && { fullScale: 255 }) };
}

function tableOfColumns(arrays: object): MemoryTable {
  const entries = Object.entries(arrays as Columns);
  const stray = entries.find(([, values]) => !isArrayLike(values));
  if (stray)
    throw inputError(`${stray[0]} must be an array: particles are given by column, as in { x: [1, 2], y: [3, 4] }`);
  const count = requireRowCount(entries.at(0)?.[1].length ?? 0);
  for (const [name, values] of entries) {
    if (values.length !== count) throw inputError(`${name} must be as long as ${entries[0][0]}`);
  }
  const fields = entries.map(([name, values]) => fieldOf(name, values));
  return {
    schema: { format: 'arrays', fields, notes: [] },
    count,
    column(place) {
      const [, values] = entries[place];
      const { kind, isDate } = fields[place];
      if (values instanceof Float32Array || values instanceof Float64Array) return values;
      const inSeconds = (value: Value) => (value instanceof Date ? value.getTime() / 1000 : value);
      const builder = new ColumnBuilder(count, kind === 'text' ? 'text' : 'number');
      return builder.set(isDate ? Array.from(values, inSeconds) : values).column;
    },
  };
}

function tableOfRows(rows: Rows): MemoryTable {
  const names = new Set<string>(rows.length > 0 ? [] : ['x', 'y']);
  for (const row of rows as readonly unknown[]) {
    if (typeof row !== 'object' || row === null) throw inputError('each row must be an object, such as { x: 1, y: 2 }');
    for (const name of Object.keys(row)) {
      names.add(name);
      requireColumnCount(names.size);
    }
  }
  return tableOfColumns(Object.fromEntries([...names].map((name) => [name, rows.map((row) => row[name])])));
}

function tableOf(data: unknown): MemoryTable {
  if (typeof data !== 'object' || data === null)
    throw inputError('particles are given as arrays by name, as row objects or as an Arrow table');
  if (isArrowTable(data)) return tableOfArrow(data);
  return Array.isArray(data) ? tableOfRows(data as Rows) : tableOfColumns(data);
}

/** Makes a trajectory of one table, or of a list of tables as frames. */
export function memoryTrajectory(data: TableData | readonly TableData[]): Trajectory {
  const isTable = (item: unknown) =>
    Array.isArray(item)
      ? !item.some((value) => typeof value !== 'object')
      : item instanceof Object && (isArrowTable(item) || Object.values(item).every(isArrayLike));
  const frames: readonly unknown[] = Array.isArray(data) && isTable(data[0]) ? data : [data];
  // An empty list of rows has no names.
  const isEmpty = (frame: unknown) => Array.isArray(frame) && frame.length === 0;
  const firstFilled = Math.max(
    0,
    frames.findIndex((frame) => !isEmpty(frame)),
  );
  const first = tableOf(frames[firstFilled]);
  return {
    name: 'particles',
    schema: first.schema,
    warnings: new Set(),
    length: () => Promise.resolve(frames.length),
    frame(index, wanted) {
      if (index >= frames.length) return Promise.resolve(undefined);
      if (isEmpty(frames[index])) {
        const columnOf = ({ kind }: Field) => new ColumnBuilder(0, kind === 'text' ? 'text' : 'number').column;
        return Promise.resolve({
          count: 0,
          columns: new Map([...wanted.keys()].map((field) => [field, columnOf(field)])),
        });
      }
      const table = index === firstFilled ? first : tableOf(frames[index]);
      const places = [...wanted.keys()].map((field) => [field, placeOf(field, first.schema, table.schema)] as const);
      const found = places.filter(([, place]) => place >= 0);
      return Promise.resolve({
        count: table.count,
        columns: new Map(found.map(([field, place]) => [field, table.column(place)])),
      });
    },
  };
}
