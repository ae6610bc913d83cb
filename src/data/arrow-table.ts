/** Arrow tables in memory, from apache-arrow or flechette. */
import { ColumnBuilder, isLabels, requireRowCount, type Column } from './column.js';
import type { Field } from './field.js';
import type { MemoryTable } from './trajectory.js';

interface ArrowType {
  readonly typeId: number;
  readonly dictionary?: ArrowType;
  /** Of a dictionary, as flechette and apache-arrow spell it. */
  readonly ordered?: boolean;
  readonly isOrdered?: boolean;
  readonly scale?: number;
  /** For a time or a duration: seconds, milliseconds, microseconds or nanoseconds. */
  readonly unit?: number;
}

interface ArrowColumn extends Iterable<unknown> {
  readonly nullCount: number;
  readonly data?: readonly { readonly length: number; readonly dictionary?: Iterable<unknown> | null }[];
  toArray(): unknown;
}

/** What Flurry uses of a table. */
export interface ArrowTable {
  readonly numRows: number;
  readonly schema: { readonly fields: readonly { readonly name: string; readonly type: ArrowType }[] };
  getChildAt(index: number): ArrowColumn | null;
}

/** The type numbers of Arrow's Schema.fbs. */
const TYPE = {
  int: 2,
  float: 3,
  utf8: 5,
  bool: 6,
  decimal: 7,
  date: 8,
  time: 9,
  timestamp: 10,
  duration: 18,
  largeUtf8: 20,
  utf8View: 24,
};
const DATES = [TYPE.date, TYPE.timestamp];
const NUMBERS = [TYPE.int, TYPE.float, TYPE.decimal, TYPE.time, TYPE.duration, ...DATES];
const TEXTS = [TYPE.utf8, TYPE.largeUtf8, TYPE.utf8View, TYPE.bool];

export function isArrowTable(data: object): data is ArrowTable {
  return 'getChildAt' in data && typeof data.getChildAt === 'function';
}

/** For a duration or a time of day, and otherwise 1. */
export function ticksPerSecond({ typeId, unit = 0 }: ArrowType): number {
  return typeId === TYPE.duration || typeId === TYPE.time ? 1000 ** unit : 1;
}

export function isOrdered(type: ArrowType): boolean {
  return type.ordered ?? type.isOrdered ?? false;
}

function columnOf(source: ArrowColumn, type: ArrowType, count: number): Column {
  const { typeId, scale = 0 } = type.dictionary ?? type;
  // apache-arrow's arrays show the stored bits, where its iterator gives values and nulls.
  const isPlain = source.nullCount === 0 && (type.typeId === TYPE.int || type.typeId === TYPE.float);
  const array = isPlain ? (source.toArray() as ArrayLike<unknown>) : undefined;
  const values = array && !(type.typeId === TYPE.float && array instanceof Uint16Array) ? array : Array.from(source);
  if (values instanceof Float32Array || values instanceof Float64Array) return values;
  const { column } = new ColumnBuilder(count, TEXTS.includes(typeId) ? 'text' : 'number').set(values);
  const isUnscaled =
    typeId === TYPE.decimal && (values as unknown[]).some((value) => value !== null && typeof value !== 'number');
  const divisor = DATES.includes(typeId) ? 1000 : isUnscaled ? 10 ** scale : ticksPerSecond(type.dictionary ?? type);
  return divisor === 1 || isLabels(column) ? column : column.map((value) => value / divisor);
}

export function tableOfArrow(table: ArrowTable): MemoryTable {
  const count = requireRowCount(table.numRows);
  const fields = table.schema.fields.map(({ name, type }, place): Field => {
    const { typeId } = type.dictionary ?? type;
    const kind = NUMBERS.includes(typeId) ? 'number' : TEXTS.includes(typeId) ? 'text' : 'other';
    const values = isOrdered(type) && kind === 'text' ? table.getChildAt(place)?.data?.at(-1)?.dictionary : undefined;
    return {
      name,
      kind,
      isDate: DATES.includes(typeId),
      ...(values && { order: Array.from(values, (value) => String(value).normalize()) }),
    };
  });
  return {
    schema: { format: 'Arrow', fields, notes: [] },
    count,
    column: (place) => columnOf(table.getChildAt(place) as ArrowColumn, table.schema.fields[place].type, count),
  };
}
