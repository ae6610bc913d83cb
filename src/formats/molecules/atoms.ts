/** What the text formats for structures have in common: columns that are filled an atom at a time. */
import { inputError } from '../../core/errors.js';
import { allocate } from '../../core/parallel.js';
import { quoted } from '../../core/words.js';
import { isLabels, LabelSet, requireRowCount, type Column } from '../../data/column.js';
import type { Field } from '../../data/field.js';
import { SPACE } from '../bytes.js';
import { frameOf, labelsOf, type About, type ColumnSource } from '../columns.js';
import type { StoredFrame } from '../format.js';
import { plainDecimal } from '../text/decimal.js';

/** A text of up to this many bytes is told from others by one float64. */
const KEY_BYTES = 6;

/** Returns the start and the end of each word of a line, in one list. */
export function findWords(bytes: Buffer, start: number, end: number): number[] {
  const bounds: number[] = [];
  for (let at = start; at < end; at++) {
    if (bytes[at] <= SPACE) continue;
    bounds.push(at);
    while (bytes[at] > SPACE) at++;
    bounds.push(at);
  }
  return bounds;
}

/** One column, of numbers or of text. */
export class ColumnParser {
  private readonly values: number[] = [];
  private readonly labels: LabelSet | undefined;
  private readonly codesByKey = new Map<number, number>();
  private lastText: string | undefined;
  private lastValue = NaN;

  constructor(readonly field: Field) {
    if (field.kind === 'text') this.labels = new LabelSet();
  }

  addText(text: string, line: number): void {
    // Most columns repeat the row before, or are empty throughout.
    if (text !== this.lastText) this.lastValue = this.parse(text.trim(), line);
    this.lastText = text;
    this.values.push(this.lastValue);
  }

  /** Adds a value as `addText` does, but makes no string of a plain number or of a short text that has come before. */
  addBytes(bytes: Buffer, first: number, end: number, line: number): void {
    let start = first;
    while (start < end && bytes[start] === SPACE) start++;
    const value = this.labels ? this.codeOfShort(bytes, start, end) : plainDecimal(bytes, start, end);
    if (Number.isNaN(value)) this.addText(start < end ? bytes.toString('latin1', start, end) : '', line);
    else this.values.push(value);
  }

  get length(): number {
    return this.values.length;
  }

  /** Returns the column of all rows, or of those given. A row past the last has no value. */
  column(rows?: Uint32Array): Column {
    const values = allocate(Float64Array, rows?.length ?? this.values.length);
    for (let i = 0; i < values.length; i++) values[i] = this.values[rows ? rows[i] : i];
    return this.labels ? labelsOf(values, this.labels.labels) : values;
  }

  /** Returns the code of a text of up to KEY_BYTES, and NaN for a longer one. */
  private codeOfShort(bytes: Buffer, start: number, end: number): number {
    if (end - start > KEY_BYTES) return NaN;
    let key = 0;
    for (let at = start; at < end; at++) key = 256 * key + bytes[at];
    let code = this.codesByKey.get(key);
    if (code === undefined) {
      code = this.parse(bytes.toString('latin1', start, end).trim(), 0);
      this.codesByKey.set(key, code);
    }
    return code;
  }

  /**
   * Returns a text's number or its label's code. Text that is not a number is an error in a position, and elsewhere is
   * missing.
   */
  private parse(text: string, line: number): number {
    if (this.labels) return text === '' ? -1 : this.labels.codeOf(text);
    const { name } = this.field;
    const value = text === '' ? NaN : Number(text);
    if (Number.isNaN(value) && name.length === 1 && name !== 'q' && !/^[-+]?nan$/i.test(text))
      throw inputError(`line ${line}: ${quoted(text)} is not a number for ${name}`);
    return value;
  }
}

/** Returns a parser for each of `names`, which spaces separate. A * before a name marks a column of text. */
export function parsersOf(names: string): ColumnParser[] {
  return names
    .split(' ')
    .map((name) => new ColumnParser({ name: name.replace('*', ''), kind: name.startsWith('*') ? 'text' : 'number' }));
}

export class AtomTable {
  count = 0;
  readonly parsers: readonly ColumnParser[];

  /** `names` are as for `parsersOf`. */
  constructor(names: string) {
    this.parsers = parsersOf(names);
  }

  add(cells: readonly (string | undefined)[], line: number): void {
    this.count = requireRowCount(this.count + 1);
    this.parsers.forEach((parser, i) => parser.addText(cells[i] ?? '', line));
  }
}

const ATOMS = { nature: 'atoms', needsElements: true } as const;

/** Gives the frame of a table that has been filled, or of some of its rows. */
export function atomFrame(
  { parsers, count }: Omit<AtomTable, 'add'>,
  about: Omit<About, 'count'>,
  rows?: Uint32Array,
): StoredFrame {
  const sources = parsers.map((parser) => ({ ...parser.field, load: () => parser.column(rows) }));
  return frameOf({ ...ATOMS, count: rows?.length ?? count, ...about }, sources);
}

/** Gives the frame of columns that are complete. */
export function atomFrameOfColumns(columns: Iterable<readonly [string, Column]>, about: About): StoredFrame {
  const sources = Array.from(columns, ([name, column]): ColumnSource => {
    return { name, kind: isLabels(column) ? 'text' : 'number', load: () => column };
  });
  return frameOf({ ...ATOMS, ...about }, sources);
}

export const IN_ANGSTROMS = 'lengths turned from nm into ångströms';
export const ONLY_TOPOLOGY =
  'it is a topology, with no positions: give a trajectory after it, as in --input FILE run.dcd';
