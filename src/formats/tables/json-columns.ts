/** Turns JSON's rows into columns, packed so that they pass quickly from one thread to another. */
import { copyValues } from '../../core/copy.js';
import { inputError } from '../../core/errors.js';
import { allocate } from '../../core/parallel.js';
import { requireColumnCount } from '../../data/column.js';
import { componentNames } from '../../data/column-names.js';
import { isDate, type DateOrder } from '../../data/date-spellings.js';
import { isMissing, parseNumber } from '../../data/spellings.js';
import { kindOfTexts, numbersOfTexts } from '../../data/stored-text.js';
import { textColumn, type ColumnSource } from '../columns.js';

export const MOST_COMPONENTS = 16;
const MOST_DEPTH = 4;

export const isRecord = (value: unknown): value is Record<string, unknown> =>
  typeof value === 'object' && value !== null;

/** A column's values, with the rows that have them. Most rows may lack most keys. */
interface Sparse {
  readonly rows: number[];
  readonly values: unknown[];
}

/** Returns the names of the columns that a list or an object becomes, as pos[1] or pos.x. A long list has none. */
function memberNames(name: string, value: object): string[] {
  if (!Array.isArray(value)) return Object.keys(value).map((key) => (name ? `${name}.${key}` : key));
  return value.length <= MOST_COMPONENTS ? componentNames(name, value.length) : [];
}

/** Gathers the rows' values by column. Short lists and nested objects become several columns. */
function columnsOf(rows: readonly unknown[], rowsBefore: number): Map<string, Sparse> {
  const columns = new Map<string, Sparse>();
  const put = (name: string, value: unknown, row: number, depth: number) => {
    if (isRecord(value)) {
      const names = memberNames(name, value);
      if (depth >= MOST_DEPTH) return;
      const members = Object.values(value);
      for (let i = 0; i < names.length; i++) put(names[i], members[i], row, depth + 1);
      return;
    }
    let column = columns.get(name);
    if (!column) {
      column = { rows: [], values: [] };
      columns.set(name, column);
      requireColumnCount(columns.size);
    }
    column.rows.push(row);
    column.values.push(value);
  };
  rows.forEach((row, i) => {
    if (!isRecord(row) || Array.isArray(row))
      throw inputError(`row ${rowsBefore + i + 1} is not an object, such as {"x": 1, "y": 2}`);
    for (const name in row) put(name, row[name], i, 1);
  });
  return columns;
}

interface PackedColumn {
  readonly rows: Uint32Array;
  /** Each row has one value. */
  readonly isWhole: boolean;
  /** Numbers and nulls, or else the JSON of all the values. */
  readonly values: Float64Array | string;
  readonly hasNumbers: boolean;
  /** A few of the column's texts, which decide its kind. */
  readonly examples: readonly string[];
}

export interface JsonPart {
  readonly count: number;
  readonly columns: ReadonlyMap<string, PackedColumn>;
}

/** Returns the first text of each sort that rules out some kind of column. */
function examplesOf(texts: readonly string[]): string[] {
  const present = texts.filter((text) => !isMissing(text.trim()));
  const other = present.find((text) => !isDate(text));
  const tests = [(text: string) => parseNumber(text) === undefined, (text: string) => !/^-?\d+$/.test(text)];
  const rest = other === undefined ? [] : tests.map((test) => present.find(test));
  return [texts.at(0), present.at(0), other, ...rest].filter((text) => text !== undefined);
}

export function packRows(rows: readonly unknown[], rowsBefore = 0): JsonPart {
  const columns = [...columnsOf(rows, rowsBefore)].map(([name, { rows: filledRows, values }]) => {
    const texts = values.filter((value) => typeof value === 'string' || typeof value === 'boolean').map(String);
    const packed = {
      rows: new Uint32Array(filledRows),
      isWhole: filledRows.length === rows.length && filledRows.every((row, i) => row === i),
      values: texts.length > 0 ? JSON.stringify(values) : new Float64Array(values.map((value) => Number(value ?? NaN))),
      hasNumbers: values.some((value) => typeof value === 'number'),
      examples: examplesOf(texts),
    };
    return [name, packed] as const;
  });
  return { count: rows.length, columns: new Map(columns) };
}

/** Joins the parts of a column that has no texts. */
function numbersIn(name: string, parts: readonly JsonPart[], count: number): Float64Array {
  const all = allocate(Float64Array, count);
  let first = 0;
  for (const part of parts) {
    const column = part.columns.get(name);
    const values = column?.values as Float64Array;
    if (column?.isWhole) copyValues(values, all, first);
    else {
      all.fill(NaN, first, first + part.count);
      column?.rows.forEach((row, i) => (all[first + row] = values[i]));
    }
    first += part.count;
  }
  return all;
}

function valuesIn(name: string, parts: readonly JsonPart[], count: number): unknown[] {
  const all = new Array<unknown>(count).fill(null);
  let first = 0;
  for (const part of parts) {
    const { rows = [], values = '[]' } = part.columns.get(name) ?? {};
    const unpacked = typeof values === 'string' ? (JSON.parse(values) as unknown[]) : values;
    for (let i = 0; i < rows.length; i++) all[first + rows[i]] = Number.isNaN(unpacked[i]) ? null : unpacked[i];
    first += part.count;
  }
  return all;
}

function sourceOf(name: string, parts: readonly JsonPart[], count: number, order?: DateOrder): ColumnSource {
  const pieces = parts.flatMap(({ columns }) => columns.get(name) ?? []);
  const texts = pieces.flatMap(({ examples }) => examples);
  const hasNumbers = pieces.some((column) => column.hasNumbers);
  const isNumbers = texts.length === 0 || (hasNumbers && texts.every((text) => parseNumber(text) !== undefined));
  const field = isNumbers ? ({ kind: 'number' } as const) : kindOfTexts(texts);

  function load() {
    if (texts.length === 0) return numbersIn(name, parts, count);
    const values = valuesIn(name, parts, count);
    return field.kind === 'number' ? numbersOfTexts(name, values, order) : textColumn(values);
  }

  return { name, ...field, load };
}

export function sourcesOf(parts: readonly JsonPart[], count: number, order?: DateOrder): ColumnSource[] {
  const names = new Set(parts.flatMap(({ columns }) => [...columns.keys()]));
  requireColumnCount(names.size);
  return [...names].map((name) => sourceOf(name, parts, count, order));
}
