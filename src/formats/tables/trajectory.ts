/** What the text formats with a header for each frame have in common. */
import { FlurryError, inputError } from '../../core/errors.js';
import type { ByteReader } from '../bytes.js';
import { parseNumber, quoted } from './cells.js';
import { readRows, type Dialect } from './rows.js';
import { requireRowCount, type Column, type Selection, type Table, type TableRequest } from './table.js';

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

/** The words of the next row, which is left unread. */
export async function peekWords(reader: ByteReader): Promise<string[]> {
  const text = (await reader.peek(2 ** 14)).toString();
  return /\S[^\r\n]*/.exec(text)?.[0].trim().split(/\s+/) ?? [];
}

export function kindOfWord(word = ''): 'number' | 'text' {
  return /^\p{L}/u.test(word) && parseNumber(word) === undefined ? 'text' : 'number';
}

export async function readCountedRows(
  reader: ByteReader,
  dialect: Dialect,
  names: readonly string[],
  selection: Selection,
  count: number,
): Promise<Map<number, Column>> {
  const rows = await readRows(reader, dialect, names, selection, count);
  if (rows.count < count) throw new CutShort(`after ${rows.count} of a frame's ${count} rows`);
  return rows.columns;
}

/** Whether reading has stopped on, or just after, a last line that its writer never ended. */
async function isOnUnfinishedLine(reader: ByteReader): Promise<boolean> {
  const rest = (await reader.peek(2 ** 14)).toString('latin1');
  return reader.hasUnendedLine && !/[\r\n]./s.test(rest);
}

/** Calls `readFrame` with each frame's first line. A last frame that was cut short is left out, with a warning. */
export async function* readFrames(
  reader: ByteReader,
  { warn }: TableRequest,
  readFrame: (firstLine: string) => Promise<Table>,
): AsyncGenerator<Table> {
  for (let whole = 0; ; whole++) {
    const kept = `only the ${whole === 1 ? 'whole frame' : `${whole} whole frames`} before the cut can be drawn`;
    try {
      const line = await reader.nextFilledLine();
      if (line === undefined && reader.isCutShort) throw new CutShort('inside its gzip data');
      if (line === undefined) return;
      const table = await readFrame(line);
      if (reader.isCutShort && (await reader.peek(1)).length === 0 && reader.hasUnendedLine)
        throw new CutShort('inside a row');
      yield table;
    } catch (error) {
      const isCut = error instanceof CutShort || (error instanceof FlurryError && (await isOnUnfinishedLine(reader)));
      if (!isCut || whole === 0) throw error;
      warn(`the last frame is cut short, so ${kept}`);
      return;
    }
  }
}
