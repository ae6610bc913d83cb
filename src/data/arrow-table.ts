/** Arrow tables in memory, from apache-arrow or flechette. */
import {
  isOrdered,
  pandasType,
  withPeriodStarts,
  ticksPerSecond,
  TYPE,
  zoneOf,
  type ArrowField,
  type ArrowType,
} from './arrow-types.js';
import { ColumnBuilder, isLabels, requireRowCount, type Column } from './column.js';
import type { DateOrder } from './date-spellings.js';
import type { Field } from './field.js';
import { leafColumn, leavesOf, type Shape } from './nested.js';
import { kindOfTexts, numbersOfTexts, SAMPLED_TEXTS } from './stored-text.js';
import type { MemoryTable } from './trajectory.js';

interface ArrowColumn extends Iterable<unknown> {
  readonly nullCount: number;
  readonly data?: readonly { readonly length: number; readonly dictionary?: Iterable<unknown> | null }[];
  toArray(): unknown;
}

/** What Flurry uses of a table. */
export interface ArrowTable {
  readonly numRows: number;
  readonly schema: { readonly fields: readonly ArrowField[] };
  getChildAt(index: number): ArrowColumn | null;
}

interface Source {
  readonly field: Field;
  readonly load: () => Column;
}

const DATES = [TYPE.date, TYPE.timestamp];
const NUMBERS = [TYPE.int, TYPE.float, TYPE.decimal, TYPE.time, TYPE.duration, ...DATES];
const STRINGS = [TYPE.utf8, TYPE.largeUtf8, TYPE.utf8View];
const LISTS = [TYPE.list, TYPE.largeList, TYPE.fixedList];

export function isArrowTable(data: object): data is ArrowTable {
  return 'getChildAt' in data && typeof data.getChildAt === 'function';
}

function firstValues(source: Iterable<unknown>): unknown[] {
  const values: unknown[] = [];
  for (const value of source) {
    if (value == null) continue;
    values.push(value);
    if (values.length === SAMPLED_TEXTS) break;
  }
  return values;
}

/** Whether this part of a table has enough of its first column to tell what the whole column holds. */
export function hasFullSample({ type }: ArrowField, table: ArrowTable): boolean {
  if (type.dictionary) return !isOrdered(type) || table.numRows > 0;
  if (![...STRINGS, ...LISTS, TYPE.struct].includes(type.typeId)) return true;
  return firstValues(table.getChildAt(0) as ArrowColumn).length === SAMPLED_TEXTS;
}

/** `example` is one of the values, from which a list takes its length. */
function shapeOf({ typeId, children }: ArrowType, example: unknown): Shape {
  const value = example as (Record<string, unknown> & { length?: number }) | null | undefined;
  if (typeId === TYPE.struct)
    return { members: children?.map(({ name, type }) => [name, shapeOf(type, value?.[name])]) ?? [] };
  if (LISTS.includes(typeId) && children) return { length: value?.length ?? 0, item: shapeOf(children[0].type, null) };
  if (typeId === TYPE.int || typeId === TYPE.float) return 'number';
  return STRINGS.includes(typeId) || typeId === TYPE.bool ? 'text' : 'other';
}

function numbersOf(source: ArrowColumn, field: ArrowField, count: number): Column {
  const { type } = field;
  const { typeId, scale = 0 } = type.dictionary ?? type;
  // apache-arrow's arrays show the stored bits, where its iterator gives values and nulls.
  const isPlain = source.nullCount === 0 && (type.typeId === TYPE.int || type.typeId === TYPE.float);
  const array = isPlain ? (source.toArray() as ArrayLike<unknown>) : undefined;
  const values = array && !(type.typeId === TYPE.float && array instanceof Uint16Array) ? array : Array.from(source);
  if (values instanceof Float32Array || values instanceof Float64Array) return values;
  const { column } = new ColumnBuilder(count, 'number').set(values);
  if (isLabels(column)) return column;
  if (typeId === TYPE.float && type.precision === 1) return new Float32Array(column);
  const isUnscaled =
    typeId === TYPE.decimal && (values as unknown[]).some((value) => value !== null && typeof value !== 'number');
  let divisor = ticksPerSecond(type.dictionary ?? type);
  if (DATES.includes(typeId)) divisor = 1000;
  else if (isUnscaled) divisor = 10 ** scale;
  return withPeriodStarts(divisor === 1 ? column : column.map((value) => value / divisor), field);
}

/** Spells an interval as pandas prints the bins of `cut`. */
function spellInterval(value: unknown, closed = 'right'): string {
  const { left, right } = value as { left: number; right: number };
  return `${/left|both/.test(closed) ? '[' : '('}${left}, ${right}${/right|both/.test(closed) ? ']' : ')'}`;
}

function kindOfCategorical(typeId: number, isInterval: boolean): Field['kind'] {
  // A categorical of numbers can still be an axis.
  if (NUMBERS.includes(typeId)) return 'mixed';
  return isInterval || STRINGS.includes(typeId) || typeId === TYPE.bool ? 'text' : 'other';
}

function sourcesOf(stored: ArrowField, source: ArrowColumn, count: number, dateOrder?: DateOrder): Source[] {
  const { name, type } = stored;
  const { typeId } = type.dictionary ?? type;
  const interval = pandasType(stored, 'interval');
  const isDate = DATES.includes(typeId) || pandasType(stored, 'period') !== undefined;
  const spell = (value: unknown) => (interval ? spellInterval(value, interval.closed) : String(value));
  const texts = () => {
    const values = Array.from(source, (value) => (interval && value ? spell(value) : value));
    return new ColumnBuilder(count, 'text').set(values).column;
  };
  if (type.dictionary && !isDate) {
    const kind = kindOfCategorical(typeId, Boolean(interval));
    const values = isOrdered(type) ? source.data?.at(-1)?.dictionary : undefined;
    const categories = values ? Array.from(values, (value) => [spell(value).normalize()] as const) : undefined;
    return [{ field: { name, kind, categories }, load: texts }];
  }
  if (NUMBERS.includes(typeId))
    return [
      { field: { name, kind: 'number', isDate, ...zoneOf(stored) }, load: () => numbersOf(source, stored, count) },
    ];
  if (interval || typeId === TYPE.bool) return [{ field: { name, kind: 'text' }, load: texts }];
  if (STRINGS.includes(typeId)) {
    const field = { name, ...kindOfTexts(firstValues(source) as string[]) };
    return [
      { field, load: field.kind === 'number' ? () => numbersOfTexts(name, Array.from(source), dateOrder) : texts },
    ];
  }
  const isNested = typeId === TYPE.struct || LISTS.includes(typeId);
  const leaves = isNested ? leavesOf(name, shapeOf(type, firstValues(source).at(0))) : [];
  return [
    { field: { name, kind: 'other' }, load: texts },
    ...leaves.map((field) => ({ field, load: () => leafColumn(Array.from(source), field) })),
  ];
}

export function tableOfArrow(table: ArrowTable, dateOrder?: DateOrder): MemoryTable {
  const count = requireRowCount(table.numRows);
  const groups = table.schema.fields.map((field, place) =>
    sourcesOf(field, table.getChildAt(place) as ArrowColumn, count, dateOrder),
  );
  // The parts of nested columns come last, so that the file's own columns keep their places.
  const sources = [...groups.map(([whole]) => whole), ...groups.flatMap((group) => group.slice(1))];
  return {
    schema: { format: 'Arrow', fields: sources.map(({ field }) => field), notes: [] },
    count,
    column: (place) => sources[place].load(),
  };
}
