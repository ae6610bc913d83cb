/** Rows whose values stand in fixed places, as in PDB and GRO. A column is parsed from the bytes when it is asked for. */
import { inputError } from '../../core/errors.js';
import { allocate } from '../../core/parallel.js';
import { quoted } from '../../core/words.js';
import { LabelSet, type Column, type Labels } from '../../data/column.js';
import { afterLineEnd, ByteReader, CR, LF, SPACE, type Stretch } from '../bytes.js';
import type { ColumnSource } from '../columns.js';
import type { InputFile } from '../input-file.js';
import { plainDecimal } from '../text/decimal.js';

/** The number of slots in a cache of texts. A prime spreads their keys evenly. */
const RECENT = 251;
const MOST_BYTES = 2 ** 31 - 1;

/** The places in a row from `start` up to `end`, counted from 0. */
export type FieldSpan = readonly [start: number, end: number];

type RowTest = (bytes: Buffer, start: number, end: number) => boolean;

export function requireFrameBytes(length: number): void {
  if (length >= MOST_BYTES) throw inputError('a frame is over the limit of 2 GiB for this format');
}

export class FixedRows {
  private constructor(
    private readonly bytes: Buffer,
    private readonly starts: Uint32Array,
    private readonly ends: Uint32Array,
    private readonly lines: Uint32Array,
  ) {}

  /** Reads the first `count` lines of a stretch that `isRow` accepts. */
  static async read(file: InputFile, stretch: Stretch, count: number, isRow: RowTest): Promise<FixedRows> {
    const bytes = await new ByteReader(file, stretch).take(MOST_BYTES);
    requireFrameBytes(bytes.length);
    return FixedRows.of(bytes, stretch.line ?? 0, count, isRow);
  }

  static of(bytes: Buffer, linesBefore: number, count: number, isRow: RowTest): FixedRows {
    const [starts, ends, lines] = [0, 1, 2].map(() => new Uint32Array(count));
    const nextOf = (byte: number, from: number) => Math.min(bytes.indexOf(byte, from) >>> 0, bytes.length);
    let nextLf = -1;
    let nextCr = -1;
    for (let row = 0, start = 0, line = linesBefore; row < count && start < bytes.length;) {
      if (nextLf < start) nextLf = nextOf(LF, start);
      if (nextCr < start) nextCr = nextOf(CR, start);
      const end = Math.min(nextLf, nextCr);
      line++;
      if (isRow(bytes, start, end)) {
        starts[row] = start;
        ends[row] = end;
        lines[row++] = line;
      }
      start = afterLineEnd(bytes, end);
    }
    return new FixedRows(bytes, starts, ends, lines);
  }

  get count(): number {
    return this.starts.length;
  }

  textAt(row: number, [start, end]: FieldSpan): string {
    return this.bytes.toString('latin1', this.starts[row] + start, Math.min(this.starts[row] + end, this.ends[row]));
  }

  /** Returns the numbers at one place of every row. `parse` gives the value of anything but a plain decimal number. */
  numbers(
    place: FieldSpan,
    parse: (text: string, row: number) => number = (text) => Number(text || NaN),
  ): Float64Array {
    const { bytes, starts, ends } = this;
    const values = allocate(Float64Array, this.count);
    for (let row = 0; row < values.length; row++) {
      const end = Math.min(starts[row] + place[1], ends[row]);
      let at = starts[row] + place[0];
      while (at < end && bytes[at] === SPACE) at++;
      const plain = plainDecimal(bytes, at, end);
      values[row] = Number.isNaN(plain) ? parse(this.textAt(row, place).trim(), row) : plain;
    }
    return values;
  }

  /** Returns the numbers at one place of every row, and throws if any is not a number. */
  positions(place: FieldSpan, name: string): Float64Array {
    return this.numbers(place, (text, row) => {
      const value = Number(text || NaN);
      if (!Number.isNaN(value) || /^[-+]?nan$/i.test(text)) return value;
      throw inputError(`line ${this.lines[row]}: ${quoted(text)} is not a number for ${name}`);
    });
  }

  /** Returns the texts at a place of up to six letters. `spell` is asked once for each distinct text, with its blanks. */
  texts(place: FieldSpan, spell = (text: string) => text.trim()): Labels {
    const { bytes, starts, ends } = this;
    const set = new LabelSet();
    const codes = allocate(Int32Array, this.count);
    const known = new Map<number, number>();
    const codeOf = (key: number, row: number) => {
      if (!known.has(key)) {
        const label = spell(this.textAt(row, place));
        known.set(key, label === '' ? -1 : set.codeOf(label));
      }
      return known.get(key) as number;
    };
    // A map is slow with keys this large, so the last ones are also kept here.
    const recentKeys = new Float64Array(RECENT).fill(-1);
    const recentCodes = new Int32Array(RECENT);
    for (let row = 0; row < codes.length; row++) {
      const end = Math.min(starts[row] + place[1], ends[row]);
      let key = 0;
      for (let at = starts[row] + place[0]; at < end; at++) key = 256 * key + bytes[at];
      const slot = (key >>> 0) % RECENT;
      if (recentKeys[slot] !== key) {
        recentKeys[slot] = key;
        recentCodes[slot] = codeOf(key, row);
      }
      codes[row] = recentCodes[slot];
    }
    return { codes, labels: set.labels };
  }
}

/** The columns of a format, each by how it is taken from the rows. */
export type FixedColumns = Record<
  string,
  { text: (rows: FixedRows) => Labels } | { number: (rows: FixedRows) => Float64Array }
>;

export function parseColumns(rows: FixedRows, columns: FixedColumns, names: readonly string[]): Column[] {
  return names
    .map((name) => columns[name])
    .map((column) => ('text' in column ? column.text(rows) : column.number(rows)));
}

/** Returns a source for each column. Those that are asked for at one time are parsed by one call of `parse`. */
export function fixedSources(columns: FixedColumns, parse: (names: string[]) => Promise<Column[]>): ColumnSource[] {
  let batch: { names: string[]; parsed: Promise<Column[]> } | undefined;
  function startBatch() {
    const names: string[] = [];
    const parsed = Promise.resolve().then(() => {
      batch = undefined;
      return parse(names);
    });
    return { names, parsed };
  }
  return Object.entries(columns).map(([name, column]) => ({
    name,
    kind: 'text' in column ? 'text' : 'number',
    async load() {
      const { names, parsed } = (batch ??= startBatch());
      const place = names.push(name) - 1;
      return (await parsed)[place];
    },
  }));
}
