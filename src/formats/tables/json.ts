/** JSON: a list of rows as objects or lists, one object a line, an object of columns, or pandas's "split". */
import { inputError, messageOf } from '../../core/errors.js';
import { spans, sum } from '../../core/math.js';
import { inOrder, onWorker, task } from '../../core/parallel.js';
import { counted } from '../../core/words.js';
import { defaultNames, requireColumnCount, requireRowCount } from '../../data/column.js';
import { ByteReader } from '../bytes.js';
import { frameOf } from '../columns.js';
import { readStored, type FileVersion } from '../file-version.js';
import type { ReadOptions, StoredFrame } from '../format.js';
import type { InputFile } from '../input-file.js';
import { LineIndex, type TextPiece } from '../text/line-index.js';
import { pointsOfFeatures } from './geojson.js';
import { isRecord, MOST_COMPONENTS, packRows, sourcesOf, type JsonPart } from './json-columns.js';

const MOST_CHARACTERS = 2 ** 29 - 2 ** 10;
/** The objects of so few lines die young, so V8's collector never has to copy them. */
const LINES_AT_ONCE = 1024;
/** JSON is slow to parse, so small pieces share it more evenly among the threads. */
const PIECE_BYTES = 2 ** 20;

/** Returns the line of a fault in JSON, from V8's message, which gives its place or else quotes the text around it. */
function faultLine(text: string, message: string): number {
  const [, position, isInside, excerpt] =
    /position (\d+)|, (\.{3})?"([^]*)"(?:\.{3})? is not valid/.exec(message) ?? [];
  const token = /token '(.)'/s.exec(message)?.[1] ?? '';
  let at = text.length;
  if (position) at = Number(position);
  else if (excerpt) at = text.indexOf(excerpt) + (isInside ? 10 : excerpt.indexOf(token));
  return text.slice(0, at).split('\n').length;
}

function parse(text: string, linesBefore = 0): unknown {
  try {
    // Python writes these bare, though JSON has no such words.
    return JSON.parse(
      /NaN|Infinity/.test(text)
        ? text.replace(/"(?:[^"\\]|\\.)*"|(NaN|-?Infinity)/g, (whole, word?: string) => (word ? 'null' : whole))
        : text,
    );
  } catch (error) {
    const message = messageOf(error);
    throw inputError(
      `it is not valid JSON at line ${linesBefore + faultLine(text, message)} (${message.split(/, [."]/)[0]})`,
    );
  }
}

async function readLines(reader: ByteReader): Promise<unknown[]> {
  const rows: unknown[] = [];
  await reader.eachLine((line) => {
    if (line.trim() !== '') rows.push(parse(Buffer.from(line, 'latin1').toString(), reader.line));
  });
  return rows;
}

/** Turns rows that are lists into objects, with the names that a table with no header gets. */
function namedRows(rows: readonly unknown[][]): unknown[] {
  requireColumnCount(rows[0].length);
  const names = defaultNames(rows[0].map((value) => value === null || typeof value === 'number'));
  return rows.map((row, i) => {
    if (row.length !== names.length)
      throw inputError(`row ${i + 1} has ${counted(row.length, 'value')} where the first has ${names.length}`);
    return Object.fromEntries(names.map((name, place) => [name, row[place]]));
  });
}

/** Returns the rows of a JSON value in any of the layouts that are read. */
function rowsIn(whole: unknown): unknown[] {
  if (Array.isArray(whole) && whole.length > 0 && whole.every(Array.isArray)) return namedRows(whole);
  if (Array.isArray(whole)) return whole;
  if (!isRecord(whole)) return [whole];
  const { columns, data } = whole;
  const entries = Object.entries(whole);
  if (Array.isArray(columns) && Array.isArray(data))
    return data.map((row) =>
      Object.fromEntries(columns.map((name, i) => [String(name), isRecord(row) ? row[i] : null])),
    );
  const lengthOf = (value: unknown) => (isRecord(value) ? Object.keys(value).length : 0);
  const [longest] = entries.map(([, value]) => value).sort((a, b) => lengthOf(b) - lengthOf(a));
  if (Array.isArray(longest) && isRecord(longest[0]) && !Array.isArray(longest[0])) return longest;
  // Names of rows are numbers, as in pandas's "index".
  if (entries.every(([name, value]) => /^\d+$/.test(name) && isRecord(value) && !('0' in value)))
    return Object.values(whole);
  // Beside lists of one length, anything else is a remark on the whole.
  const isColumn = (value: unknown) => Array.isArray(value) && value.length === lengthOf(longest);
  const areAllColumns = entries.every(([, value]) => isRecord(value));
  const columnEntries = entries.filter(([, value]) => areAllColumns || isColumn(value)) as [
    string,
    Record<string, unknown>,
  ][];
  const hasLists =
    Array.isArray(longest) && (columnEntries.length > 1 || longest.length > MOST_COMPONENTS || isRecord(longest[0]));
  if (!areAllColumns && !hasLists) return [whole];
  return [...new Set(columnEntries.flatMap(([, values]) => Object.keys(values)))].map((row) =>
    Object.fromEntries(columnEntries.map(([name, values]) => [name, values[row]])),
  );
}

export const parseJsonLines = task(
  import.meta.url,
  'parseJsonLines',
  (version: FileVersion, { start, end, line }: TextPiece, rowsBefore: number) => {
    const text = readStored(version, start, end - start).toString();
    const lines = text.split(text.includes('\r') ? /\r\n?|\n/ : '\n');
    let rowsRead = rowsBefore;
    return spans(lines.length, LINES_AT_ONCE).map(({ first, count }) => {
      const rows: unknown[] = [];
      for (let i = first; i < first + count; i++) if (lines[i].trim() !== '') rows.push(parse(lines[i], line + i));
      const part = packRows(rows, rowsRead);
      rowsRead += rows.length;
      return part;
    });
  },
  'read',
);

/** Parses JSON Lines on all cores. Returns undefined for a file that is better read in order. */
async function readOnWorkers(reader: ByteReader, options: ReadOptions): Promise<JsonPart[] | undefined> {
  const { file } = reader;
  const pieces = await LineIndex.of(file, options)?.cut(reader, Infinity, PIECE_BYTES);
  let rows = 0;
  const parsePiece = (piece: TextPiece) => {
    const rowsBefore = rows;
    rows += piece.filled;
    return onWorker(parseJsonLines, [file.version as FileVersion, piece, rowsBefore], options.signal);
  };
  return pieces && (await inOrder(pieces.map(parsePiece))).flat();
}

export async function* findFrames(file: InputFile, options: ReadOptions): AsyncGenerator<StoredFrame> {
  const { dateOrder } = options;
  const reader = await ByteReader.ofText(file);
  const head = (await reader.peek(2 ** 20)).toString('latin1');
  const isLines = /^\s*(\{.*\}\s*[\r\n]\s*\{|\[.*\]\s*[\r\n]\s*\[)/.test(head);
  const parts = isLines && /^\s*\{(?!.*"Feature)/.test(head) ? await readOnWorkers(reader, options) : undefined;
  if (parts) {
    const count = requireRowCount(sum(parts.map((part) => part.count)));
    yield frameOf({ format: 'JSON Lines', count }, sourcesOf(parts, count, dateOrder));
    return;
  }
  if (!isLines && (await file.reaches(MOST_CHARACTERS)))
    throw inputError('it is over the limit of 512 MiB for one JSON value: write JSON Lines or Parquet');
  const whole = isLines ? await readLines(reader) : parse((await reader.take(MOST_CHARACTERS)).toString());
  if (reader.isCutShort) throw inputError('its gzip data is cut short');
  const points = pointsOfFeatures(whole);
  const rows = points ?? rowsIn(whole);
  const sources = sourcesOf([packRows(rows)], rows.length, dateOrder);
  if (!points) {
    yield frameOf({ format: isLines ? 'JSON Lines' : 'JSON', count: rows.length }, sources);
    return;
  }
  // A third coordinate is not in degrees, so it is no axis of the map. Catalogues of earthquakes put their depth there.
  const depths = sources
    .filter(({ name }) => name === 'z')
    .map((source) => ({ ...source, name: 'depth', isDerived: true }));
  const about = { format: 'GeoJSON', count: rows.length, isGeographic: true, defaults: { z: 'none' } };
  yield frameOf(about, [...sources, ...depths]);
}
