/** What the text formats with a header for each frame have in common. */
import { isDeepStrictEqual } from 'node:util';
import { copyBytes } from '../../core/copy.js';
import { FlurryError, inputError } from '../../core/errors.js';
import { sum } from '../../core/math.js';
import { allocate, onWorker, task } from '../../core/parallel.js';
import { quoted } from '../../core/words.js';
import { requireRowCount, type Column } from '../../data/column.js';
import { parseNumber } from '../../data/spellings.js';
import { cutShort } from '../binary.js';
import { ByteReader, type Stretch } from '../bytes.js';
import type { ReadOptions, Selection, StoredFrame } from '../format.js';
import { InputFile } from '../input-file.js';
import { LineIndex, type TextPiece } from './line-index.js';
import type { Dialect, RowPlan } from './row-parser.js';
import { readPieces, readRows } from './rows.js';
import { skipManyLines } from './skip-lines.js';

class CutShort extends FlurryError {
  constructor(what: string) {
    super('input', `it ends ${what}`);
  }
}

export function requireLine(line: string | undefined): string {
  if (line === undefined) throw new CutShort("inside a frame's header");
  return line;
}

export function parseCount(text: string, reader: ByteReader): number {
  if (/^\d+$/.test(text)) return requireRowCount(Number(text));
  throw inputError(`line ${reader.line}: ${quoted(text)} is not a count of particles`);
}

/** Returns the words of the next row, which is left unread. */
export async function peekWords(reader: ByteReader): Promise<string[]> {
  const text = (await reader.peek(2 ** 14)).toString();
  return /^[ \t]*[^\s#].*/m.exec(text)?.[0].trim().split(/\s+/) ?? [];
}

export function kindOfWord(word = ''): 'number' | 'text' {
  return /^\p{L}/u.test(word) && parseNumber(word) === undefined ? 'text' : 'number';
}

export async function readCountedRows(
  reader: ByteReader,
  plan: Required<RowPlan>,
  signal?: AbortSignal,
): Promise<Map<number, Column>> {
  const rows = await readRows(reader, plan, signal);
  if (rows.count < plan.count) throw new CutShort(`after ${rows.count} of a frame's ${plan.count} rows`);
  return rows.columns;
}

/** Bytes that only this thread could unpack are parsed on another, if they are no more than this. */
const MOST_SENT_BYTES = 2 ** 28;

export const parseFrameRows = task(
  import.meta.url,
  'parseFrameRows',
  async (bytes: Uint8Array, line: number | undefined, plan: Required<RowPlan>) =>
    readCountedRows(new ByteReader(new InputFile(bytes, { isGzip: false }), { line }), plan),
  'read',
);

async function readInOrder(file: InputFile, rows: Stretch, plan: Required<RowPlan>, { isLarge, signal }: ReadOptions) {
  const { start = 0, end = Infinity, line } = rows;
  if (!file.gzip || !isLarge || plan.count < LEAST_PARALLEL_ROWS || end - start > MOST_SENT_BYTES)
    return readCountedRows(new ByteReader(file, rows), plan, signal);
  const bytes = allocate(Uint8Array, end - start, true);
  let length = 0;
  for (let part; length < bytes.length && (part = await file.read(start + length, bytes.length - length)).length > 0;) {
    copyBytes(part, bytes.subarray(length, length + part.length));
    length += part.length;
  }
  return onWorker(parseFrameRows, [bytes.subarray(0, length), line, plan], signal);
}

/** Returns whether reading has stopped on, or just after, a last line that its writer never ended. */
async function isOnUnfinishedLine(reader: ByteReader): Promise<boolean> {
  const rest = (await reader.peek(2 ** 14)).toString('latin1');
  return reader.hasUnendedLine && !/[\r\n]./s.test(rest);
}

/** What a frame's header says of the rows that follow it. */
export interface FrameHeader extends Omit<StoredFrame, 'read'> {
  readonly count: number;
  readonly dialect: Dialect;
  /** Notes may follow the last frame. */
  readonly allowsTrailer?: boolean;
  /** The format's writer ends every line. */
  readonly endsLines?: boolean;
  /** Gives the selected columns of a format that derives some of them. `readFromFile` reads those that the file stores. */
  readonly derive?: (
    selection: Selection,
    readFromFile: (stored: Selection) => Promise<Map<number, Column>>,
  ) => Promise<Map<number, Column>>;
}

/** A smaller frame is not worth a message to a worker. */
const LEAST_PARALLEL_ROWS = 2 ** 11;

function planOf({ schema, dialect, count }: FrameHeader, selection: Selection): Required<RowPlan> {
  return {
    dialect,
    names: schema.fields.filter(({ isDerived }) => !isDerived).map(({ name }) => name),
    selection,
    count,
  };
}

/** Returns the error that reading these rows meets, if any. It is a CutShort if the rows end, or fail, at the end of the file. */
async function faultIn(
  file: InputFile,
  rows: Stretch,
  header: FrameHeader,
  selection: Selection,
): Promise<Error | undefined> {
  const reader = new ByteReader(file, rows);
  try {
    await readCountedRows(reader, planOf(header, selection));
    return undefined;
  } catch (error) {
    if (!(error instanceof FlurryError)) throw error;
    return !(error instanceof CutShort) && (await isOnUnfinishedLine(reader)) ? new CutShort('inside a row') : error;
  }
}

/** Passes over a frame's rows, and throws if they are not all there. */
async function skipFrameRows(
  reader: ByteReader,
  header: FrameHeader,
  isFirst: boolean,
  index?: LineIndex,
): Promise<Stretch & { pieces?: TextPiece[] }> {
  const rows = { start: reader.offset, line: reader.line };
  const pieces = header.count < LEAST_PARALLEL_ROWS ? undefined : await index?.cut(reader, header.count);
  if ((pieces ? sum(pieces.map(({ filled }) => filled)) : await skipManyLines(reader, header.count)) < header.count)
    throw (await faultIn(reader.file, rows, header, new Map())) ?? new CutShort('inside a frame');
  if ((await reader.peek(1)).length === 0 && reader.hasUnendedLine && header.count > 0) {
    if (reader.isCutShort) throw new CutShort('inside a row');
    const numbers = header.schema.fields.flatMap(({ kind }, i) => (kind === 'number' ? [[i, kind] as const] : []));
    const fault = isFirst ? undefined : await faultIn(reader.file, rows, header, new Map(numbers));
    if (fault instanceof CutShort) throw fault;
  }
  return { ...rows, end: reader.offset, pieces };
}

/**
 * Returns whether `line` starts a few lines of notes that end the file, as in QM9. A row beyond a frame's count is not
 * a note.
 */
async function isTrailer(reader: ByteReader, line: string, { schema, allowsTrailer }: FrameHeader): Promise<boolean> {
  const startsFrame = /^[ \t]*\d+[ \t]*$/m;
  const words = line.split(/\s+/);
  const storedFields = schema.fields.filter(({ isDerived }) => !isDerived);
  const isRow =
    words.length === storedFields.length && storedFields.every(({ kind }, i) => kind === kindOfWord(words[i]));
  if (!allowsTrailer || startsFrame.test(line) || isRow) return false;
  const rest = await reader.peek(2 ** 14);
  return rest.length < 2 ** 14 && !startsFrame.test(rest.toString('latin1'));
}

/** Calls `readHeader` with each frame's first line. A last frame that was cut short is left out, with a warning. */
export async function* findTextFrames(
  file: InputFile,
  options: ReadOptions,
  readHeader: (reader: ByteReader, firstLine: string) => Promise<FrameHeader>,
): AsyncGenerator<StoredFrame> {
  const { warn, signal } = options;
  const reader = await ByteReader.ofText(file);
  const index = LineIndex.of(file, options);
  let last: { header: FrameHeader; rows: Stretch } | undefined;
  for (let whole = 0; ; whole++) {
    try {
      const line = await reader.nextDataLine();
      if (line === undefined && reader.isCutShort) throw new CutShort('inside its gzip data');
      if (line === undefined) return;
      if (last && (await isTrailer(reader, line, last.header))) {
        warn(`the text after its last frame, from line ${reader.line}, is not a frame, and went unread`);
        return;
      }
      const found = await readHeader(reader, line).catch(async (error: unknown) => {
        // A frame that is short of rows has taken the start of this header.
        const earlier = last && (await faultIn(file, last.rows, last.header, new Map()));
        const isCut = last && error instanceof FlurryError && (await isOnUnfinishedLine(reader));
        throw earlier ?? (isCut ? new CutShort("inside a frame's header") : error);
      });
      // Frames share one schema where they can, which keeps the index of a long run small.
      const header =
        last && isDeepStrictEqual(last.header.schema, found.schema) ? { ...found, schema: last.header.schema } : found;
      const { pieces = [], ...rows } = await skipFrameRows(reader, header, whole === 0, index);
      last = { header, rows };
      if (header.endsLines && reader.hasUnendedLine && (await reader.peek(1)).length === 0)
        warn('its last line has no end, so it is probably cut short inside its last number');
      const readFromFile = async (stored: Selection) =>
        (await readPieces(file, pieces, planOf(header, stored), signal))?.columns ??
        readInOrder(file, rows, planOf(header, stored), options);
      const { schema, cell, step, time, count, derive } = header;
      yield {
        schema,
        cell,
        step,
        time,
        count,
        read: async (selection) => ({
          count,
          columns: await (derive?.(selection, readFromFile) ?? readFromFile(selection)),
        }),
      };
    } catch (error) {
      if (!(error instanceof CutShort) || whole === 0) throw error;
      cutShort(whole, options);
      return;
    }
  }
}
