/** Columns of numbers or of text, and their limits. */
import { copyValues } from '../core/copy.js';
import { inputError } from '../core/errors.js';
import { sum, type Span } from '../core/math.js';
import { compareNaturally } from '../core/order.js';
import { allocate, onWorker, overRows, task } from '../core/parallel.js';

export const MAX_ROWS = 2 ** 27;
const MAX_COLUMNS = 4096;
const MAX_LABELS = 2 ** 20;

/** A missing value is NaN. Dates are seconds since 1970. */
export type Numbers = Float32Array | Float64Array;

/** Text, with each distinct value stored once. A missing value has the code −1. */
export interface Labels {
  readonly codes: Int32Array;
  readonly labels: readonly string[];
}

export type Column = Numbers | Labels;

export function isLabels(column: Column): column is Labels {
  return 'codes' in column;
}

/** A column's array, or a list of row indices. */
export type RowArray = Numbers | Int32Array | Uint32Array;

/** The array that has a value for each row: the numbers, or the labels' codes. */
export function arrayOf(column: Column): Numbers | Int32Array {
  return isLabels(column) ? column.codes : column;
}

/** The warning for whole numbers that float64 cannot tell from their neighbours. */
export function roundedIds(name = 'a column'): string {
  return `numbers over 2⁵³ are rounded, so close values of ${name} count as one`;
}

export function requireRowCount(count: number): number {
  if (count <= MAX_ROWS) return count;
  throw inputError(`${count.toLocaleString('en')} rows are over the limit of ${MAX_ROWS.toLocaleString('en')} a frame`);
}

export function requireColumnCount(count: number): number {
  if (count <= MAX_COLUMNS) return count;
  throw inputError(`${count.toLocaleString('en')} columns are over the limit of ${MAX_COLUMNS.toLocaleString('en')}`);
}

/**
 * Names the columns of a table that has no names. The first numeric ones are x, y and z, and then r, g and b if
 * `hasColors`.
 */
export function defaultNames(isNumeric: readonly boolean[], hasColors = false): string[] {
  const unused = ['x', 'y', 'z', ...(hasColors ? ['r', 'g', 'b'] : [])];
  return isNumeric.map((numeric, i) => (numeric ? unused.shift() : undefined) ?? `column${i + 1}`);
}

/** Gives each distinct text a code. */
export class LabelSet {
  readonly labels: string[] = [];
  private readonly codes = new Map<string, number>();

  codeOf(label: string): number {
    let code = this.codes.get(label);
    if (code === undefined) {
      // macOS writes an accent apart from its letter, and the two spellings look the same.
      const composed = label.normalize();
      if (composed === label && this.labels.length === MAX_LABELS)
        throw inputError('a text column has over the limit of 2²⁰ distinct values');
      if (composed === label) {
        code = this.labels.length;
        this.labels.push(label);
      } else {
        code = this.codeOf(composed);
      }
      this.codes.set(label, code);
    }
    return code;
  }
}

/** Collects a column from the JavaScript values that a library or a caller gives. */
export class ColumnBuilder {
  private readonly labels = new LabelSet();
  readonly column: Column;

  constructor(count: number, as: 'number' | 'text') {
    requireRowCount(count);
    this.column =
      as === 'number' ? new Float64Array(count) : { codes: new Int32Array(count), labels: this.labels.labels };
  }

  set(values: ArrayLike<unknown>, first = 0): this {
    const { column } = this;
    if (isLabels(column)) {
      for (let i = 0; i < values.length; i++) {
        const value = values[i] as string | number | null | undefined;
        column.codes[first + i] = value == null || value === '' ? -1 : this.labels.codeOf(String(value));
      }
    } else if (values instanceof Float32Array || values instanceof Float64Array) {
      column.set(values, first);
    } else {
      for (let i = 0; i < values.length; i++) column[first + i] = Number(values[i] ?? NaN);
    }
    return this;
  }
}

function gather<T extends Numbers | Int32Array>(values: T, rows: Uint32Array): T {
  const picked = new (values.constructor as new (length: number) => T)(rows.length);
  for (let i = 0; i < rows.length; i++) picked[i] = values[rows[i]];
  return picked;
}

export function pickRows<C extends Column>(column: C, rows: Uint32Array): C {
  return (isLabels(column) ? { labels: column.labels, codes: gather(column.codes, rows) } : gather(column, rows)) as C;
}

export const gatherSpan = task(
  import.meta.url,
  'gatherSpan',
  ({ first, end }: Span, sources: readonly RowArray[], rows: Uint32Array, targets: readonly RowArray[]) => {
    sources.forEach((values, column) => {
      const picked = targets[column];
      for (let i = first; i < end; i++) picked[i] = values[rows[i]];
    });
  },
);

/** Picks the given rows of several columns, on all cores. */
export async function gatherRows<C extends Labels | RowArray>(columns: readonly C[], rows: Uint32Array): Promise<C[]> {
  const sources = columns.map((column): RowArray => ('codes' in column ? column.codes : column));
  const targets = sources.map((values) =>
    allocate<RowArray>(values.constructor as Float64ArrayConstructor, rows.length),
  );
  await overRows(gatherSpan, rows.length, sources, rows, targets);
  return columns.map(
    (column, i) => ('codes' in column ? { labels: column.labels, codes: targets[i] } : targets[i]) as C,
  );
}

/** Returns a column as text, with numbers in their usual spelling. */
export function asLabels(column: Column): Labels {
  if (isLabels(column)) return column;
  const set = new LabelSet();
  const codes = Int32Array.from(column, (value) => (Number.isNaN(value) ? -1 : set.codeOf(String(value))));
  return { codes, labels: set.labels };
}

/** Each row takes the value that `valueOf` gives its label, which is asked for once. A missing label gives NaN. */
export function mapLabels({ codes, labels }: Labels, valueOf: (label: string) => number): Float64Array {
  const known = new Array<number | undefined>(labels.length);
  const values = new Float64Array(codes.length);
  for (let i = 0; i < codes.length; i++)
    values[i] = codes[i] < 0 ? NaN : (known[codes[i]] ??= valueOf(labels[codes[i]]));
  return values;
}

export function joinNumbers(parts: readonly Numbers[]): Numbers {
  const total = sum(parts.map(({ length }) => length));
  const values = parts.every((part) => part instanceof Float32Array)
    ? allocate(Float32Array, total)
    : allocate(Float64Array, total);
  let at = 0;
  for (const part of parts) {
    copyValues(part, values, at);
    at += part.length;
  }
  return values;
}

/** Joins columns end to end. If any is text, so is the result. */
export function joinColumns(parts: readonly Column[]): Column {
  if (parts.length === 1) return parts[0];
  const total = requireRowCount(sum(parts.map((part) => arrayOf(part).length)));
  if (!parts.some(isLabels)) return joinNumbers(parts as Numbers[]);
  let at = 0;
  const set = new LabelSet();
  const joined = allocate(Int32Array, total);
  for (const { codes, labels } of parts.map(asLabels)) {
    const shared = Int32Array.from([-1, ...labels.map((label) => set.codeOf(label))]);
    for (let i = 0; i < codes.length; i++) joined[at++] = shared[codes[i] + 1];
  }
  return { codes: joined, labels: set.labels };
}

/** Returns numbers that sort as the column does. Text sorts naturally, and a missing value is NaN. */
export function ranksOf(column: Column): Numbers {
  if (!isLabels(column)) return column;
  const ranks = new Map(column.labels.toSorted(compareNaturally).map((label, rank) => [label, rank]));
  return mapLabels(column, (label) => ranks.get(label) ?? NaN);
}

export const recode = task(import.meta.url, 'recode', ({ first, end }: Span, codes: Int32Array, shared: Int32Array) => {
  for (let row = first; row < end; row++) codes[row] = shared[codes[row] + 1];
});

/** Makes one column of spans that each have codes of their own. Labels keep the order in which one reader would meet them. */
export async function joinLabels(
  codes: Int32Array,
  parts: readonly (Span & { labels: readonly string[] })[],
): Promise<Labels> {
  const set = new LabelSet();
  const recodings = parts.map(async ({ labels, ...span }) => {
    const shared = Int32Array.from([-1, ...labels.map((label) => set.codeOf(label))]);
    if (shared.every((code, i) => code === i - 1)) return;
    if (codes.buffer instanceof SharedArrayBuffer) await onWorker(recode, [span, codes, shared]);
    else recode.run(span, codes, shared);
  });
  await Promise.all(recodings);
  return { codes, labels: set.labels };
}

/** Interleaves the columns' values, row by row. */
export function packed(columns: readonly Numbers[]): Float64Array {
  const values = new Float64Array(columns.length * columns[0].length);
  columns.forEach((column, place) => {
    for (let i = 0; i < column.length; i++) values[i * columns.length + place] = column[i];
  });
  return values;
}

/** The rows that pass a test, in order. */
export function rowsWhere(count: number, isKept: (row: number) => boolean): Uint32Array {
  const rows = allocate(Uint32Array, count);
  let kept = 0;
  for (let row = 0; row < count; row++) if (isKept(row)) rows[kept++] = row;
  return rows.subarray(0, kept);
}
