/** Rows of text into columns. Every text format reads its rows here. */
import { inputError } from '../../core/errors.js';
import { counted, quoted } from '../../core/words.js';
import { LabelSet, requireRowCount, type Column } from '../../data/column.js';
import { afterLineEnd, CR, HASH, LF, QUOTE, SPACE, TAB, type ByteReader } from '../bytes.js';
import type { Selection } from '../format.js';
import { isLikeRow, isMissingLabel, parseNumber, scanNumber, startsComment, type DecimalMark } from './cells.js';

export interface Dialect {
  /** A space stands for any run of spaces and tabs. */
  readonly separator: string;
  readonly decimal: DecimalMark;
  /** Lines that start with # are skipped. */
  readonly hasComments: boolean;
  /** Cells after the named columns are ignored instead of refused. */
  readonly allowsSurplus?: boolean;
  /** A line with one cell is the count of the block of rows under it, and is skipped. */
  readonly hasCounts?: boolean;
  /** NA is a label like any other, as it is for sodium. */
  readonly keepsAllLabels?: boolean;
}

export const SPACED: Dialect = { separator: ' ', decimal: 'point', hasComments: true, keepsAllLabels: true };

const INCOMPLETE = -1;
const RECENT_LABELS = 1024;

/** Finds the bounds of cells, as RFC 4180 quotes them, in bytes that end with a line end. */
export class CellScanner {
  protected readonly separator: number;
  protected readonly isSpaced: boolean;
  /** Line ends passed inside quotes. */
  protected innerLines = 0;

  constructor(separator: string) {
    this.separator = separator.charCodeAt(0);
    this.isSpaced = this.separator === SPACE;
  }

  /** The cells of the row at `start` and where the next row begins, or undefined if its quotes do not close by `end`. */
  split(bytes: Buffer, start: number, end: number): { cells: string[]; next: number } | undefined {
    const cells: string[] = [];
    let at = this.skipBlanks(bytes, start);
    while (!(this.isSpaced && isLineEnd(bytes[at]))) {
      const stop = this.cellEnd(bytes, at, end);
      if (stop === INCOMPLETE) return undefined;
      cells.push(cellText(bytes, at, stop));
      at = stop;
      if (isLineEnd(bytes[at])) break;
      at = this.skipBlanks(bytes, at + 1);
    }
    return { cells, next: afterLineEnd(bytes, at) };
  }

  protected endsCell(byte: number): boolean {
    return byte === this.separator || byte === LF || byte === CR || (byte === TAB && this.isSpaced);
  }

  protected skipBlanks(bytes: Uint8Array, start: number): number {
    let at = start;
    while (bytes[at] === SPACE || (bytes[at] === TAB && this.separator !== TAB)) at++;
    return at;
  }

  protected cellEnd(bytes: Uint8Array, start: number, end: number): number {
    let at = start;
    // A doubled quote closes the quotes and opens them again.
    while (bytes[at] === QUOTE) {
      for (at++; at < end && bytes[at] !== QUOTE; at++) if (bytes[at] === LF) this.innerLines++;
      if (at++ >= end) return INCOMPLETE;
    }
    while (!this.endsCell(bytes[at])) at++;
    return at;
  }
}

function isLineEnd(byte: number): boolean {
  return byte === LF || byte === CR;
}

function cellText(bytes: Buffer, start: number, end: number): string {
  const text = bytes.toString('utf8', start, end).trim();
  return text.length > 1 && text.startsWith('"') && text.endsWith('"')
    ? text.slice(1, -1).replaceAll('""', '"').trim()
    : text;
}

/** One wanted column while it grows. Text is held as codes until the end. */
class Collector {
  values = new Float64Array(0);
  private readonly labels = new LabelSet();
  private readonly recent = new Array<{ bytes: Uint8Array; code: number } | undefined>(RECENT_LABELS);

  constructor(
    readonly isText: boolean,
    private readonly dialect: Dialect,
  ) {}

  reserve(rows: number): void {
    const larger = new Float64Array(rows);
    larger.set(this.values);
    this.values = larger;
  }

  /** Most cells repeat a label, which is then recognised by its bytes without making a string. */
  codeOf(bytes: Buffer, start: number, end: number): number {
    let hash = 0;
    for (let at = start; at < end; at++) hash = (Math.imul(hash, 31) + bytes[at]) | 0;
    const known = this.recent[hash & (RECENT_LABELS - 1)];
    if (known?.bytes.length === end - start) {
      let same = 0;
      while (start + same < end && known.bytes[same] === bytes[start + same]) same++;
      if (start + same === end) return known.code;
    }
    const text = cellText(bytes, start, end);
    const code = isMissingLabel(text) && !this.dialect.keepsAllLabels ? -1 : this.labels.codeOf(text);
    this.recent[hash & (RECENT_LABELS - 1)] = { bytes: new Uint8Array(bytes.subarray(start, end)), code };
    return code;
  }

  finish(count: number): Column {
    const values = this.values.subarray(0, count);
    return this.isText ? { codes: new Int32Array(values), labels: this.labels.labels } : values;
  }
}

class RowParser extends CellScanner {
  count = 0;
  hiddenRows = 0;
  readonly collectors: (Collector | undefined)[];
  private capacity = 0;
  private readonly mark: number;

  constructor(
    private readonly reader: ByteReader,
    private readonly dialect: Dialect,
    private readonly names: readonly string[],
    selection: Selection,
    private readonly wanted: number,
  ) {
    super(dialect.separator);
    this.mark = (dialect.decimal === 'comma' ? ',' : '.').charCodeAt(0);
    this.collectors = names.map((_, i) =>
      selection.has(i) ? new Collector(selection.get(i) === 'text', dialect) : undefined,
    );
  }

  /** Takes rows up to `end`, and stops early at one whose quotes run on past it. */
  parse(end: number): void {
    const { reader } = this;
    while (reader.position < end && this.count < this.wanted) {
      if (this.count === this.capacity) this.grow();
      this.innerLines = 0;
      const lineEnd = this.parseRow(reader.buffer, reader.position, end);
      if (lineEnd === INCOMPLETE) return;
      reader.position = afterLineEnd(reader.buffer, lineEnd);
      reader.line += 1 + this.innerLines;
    }
  }

  private grow(): void {
    this.capacity = Math.min(this.wanted, Math.max(4096, 2 * requireRowCount(this.count + 1) - 2));
    for (const collector of this.collectors) collector?.reserve(this.capacity);
  }

  private parseRow(bytes: Buffer, start: number, end: number): number {
    const { collectors, count, isSpaced } = this;
    let at = this.skipBlanks(bytes, start);
    if (
      bytes[at] === HASH &&
      this.dialect.hasComments &&
      (this.wanted < Infinity || startsComment(bytes.toString('latin1', at, at + 10)))
    ) {
      while (!isLineEnd(bytes[at])) at++;
      if (isLikeRow(bytes.toString('latin1', start, Math.min(at, start + 200)).trim())) this.hiddenRows++;
      return at;
    }
    let cells = 0;
    let filledCells = 0;
    while (!(isSpaced && isLineEnd(bytes[at]))) {
      const collector = cells < collectors.length ? collectors[cells] : undefined;
      let stop = collector && !collector.isText ? scanNumber(bytes, at, this.mark, collector.values, count) : at;
      if (stop === at || !this.endsCell(bytes[stop])) {
        stop = this.cellEnd(bytes, at, end);
        if (stop === INCOMPLETE) return INCOMPLETE;
        if (collector?.isText) collector.values[count] = collector.codeOf(bytes, at, stop);
        else if (collector) collector.values[count] = this.unusualNumber(cellText(bytes, at, stop), cells);
      }
      cells++;
      if (stop - at > 2 || (stop > at && bytes[at] !== QUOTE)) filledCells = cells;
      at = stop;
      if (isLineEnd(bytes[at])) break;
      at = this.skipBlanks(bytes, at + 1);
    }
    if (filledCells === 0 || (cells === 1 && this.dialect.hasCounts)) return at;
    if (cells < this.names.length || (filledCells > this.names.length && !this.dialect.allowsSurplus)) {
      throw inputError(
        `line ${this.reader.line + 1} has ${counted(cells, 'column')} where ${this.names.length} are expected`,
      );
    }
    this.count++;
    return at;
  }

  private unusualNumber(text: string, column: number): number {
    const { decimal } = this.dialect;
    const value = parseNumber(text, decimal);
    if (value !== undefined) return value;
    const hasOtherMark = parseNumber(text, decimal === 'point' ? 'comma' : 'point') !== undefined;
    const hint = /^\d+\/\d+\/\d+/.test(text)
      ? ': write dates as 2024-01-31'
      : hasOtherMark
        ? ` with a decimal ${decimal}`
        : text === this.names[column]
          ? ': the header is repeated'
          : '';
    const place = `line ${this.reader.line + 1}, column ${column + 1} (${this.names[column]})`;
    throw inputError(`${place}: ${quoted(text)} is not a number${hint}`);
  }
}

/** Reads `wanted` rows, or as many as there are. Empty rows do not count. `hiddenRows` are comments that might be rows. */
export async function readRows(
  reader: ByteReader,
  dialect: Dialect,
  names: readonly string[],
  selection: Selection,
  wanted = Infinity,
): Promise<{ count: number; columns: Map<number, Column>; hiddenRows: number }> {
  const parser = new RowParser(reader, dialect, names, selection, wanted);
  for (let pending = 0; parser.count < wanted;) {
    const end = await reader.wholeLines(pending);
    if (end === undefined && pending > 0) throw inputError(`line ${reader.line + 1} opens a quote that never closes`);
    if (end === undefined) break;
    parser.parse(end);
    pending = end - reader.position;
  }
  const columns = new Map<number, Column>();
  parser.collectors.forEach((collector, i) => collector && columns.set(i, collector.finish(parser.count)));
  return { count: parser.count, columns, hiddenRows: parser.hiddenRows };
}
