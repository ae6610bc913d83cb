/** What every reader of particle files gives: a table for each frame, holding only the columns that were asked for. */
import { inputError } from '../../core/errors.js';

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

export interface Field {
  readonly name: string;
  /** `mixed` is whole numbers with some words among them, and can be read either way. */
  readonly kind: 'number' | 'text' | 'mixed' | 'other';
  /** Computed from the file's own columns. */
  readonly isDerived?: boolean;
  /** Its numbers are seconds since 1970. */
  readonly isDate?: boolean;
  /** The value of full intensity, where the file's type says. */
  readonly fullScale?: number;
}

export interface Layout {
  readonly format: string;
  readonly fields: readonly Field[];
  /** What the rows are, where the format says. */
  readonly nature?: 'atoms' | 'points' | 'flakes';
  /** How the file was understood, in words. */
  readonly notes: readonly string[];
}

/** The fields to read, by index. */
export type Selection = ReadonlyMap<number, 'number' | 'text'>;

export interface Table {
  readonly layout: Layout;
  readonly count: number;
  readonly columns: ReadonlyMap<number, Column>;
  /** The simulation's own clock. */
  readonly step?: string;
  readonly time?: string;
}

export type DecimalMark = 'point' | 'comma';

export interface TableRequest {
  /** Called for each frame, before its rows are read. */
  readonly select: (layout: Layout) => Selection;
  readonly warn: (message: string) => void;
  readonly decimal?: DecimalMark;
}

/** Frames that can be read any number of times. */
export interface TableSource {
  readonly name: string;
  tables(request: TableRequest): AsyncIterable<Table> | Iterable<Table>;
}

export function isLabels(column: Column): column is Labels {
  return 'codes' in column;
}

export function requireRowCount(count: number): number {
  if (count <= MAX_ROWS) return count;
  throw inputError(`${count.toLocaleString('en')} rows are over the limit of ${MAX_ROWS.toLocaleString('en')} a frame`);
}

export function requireColumnCount(count: number): number {
  if (count <= MAX_COLUMNS) return count;
  throw inputError(`${count.toLocaleString('en')} columns are over the limit of ${MAX_COLUMNS.toLocaleString('en')}`);
}

/** x, y and z for the first numeric columns of a table that has no names, and r, g and b after them if `hasColors`. */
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
      if (this.labels.length === MAX_LABELS)
        throw inputError('a text column has over the limit of 2²⁰ distinct values');
      this.codes.set(label, (code = this.labels.push(label) - 1));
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
