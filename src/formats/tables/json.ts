/** JSON: a list of rows as objects or lists, one object a line, an object of columns, or pandas's "split". */
import { inputError, messageOf } from '../../core/errors.js';
import { counted } from '../../core/words.js';
import { defaultNames, requireColumnCount } from '../../data/column.js';
import { componentNames } from '../../data/column-names.js';
import type { DateOrder } from '../../data/date-spellings.js';
import { parseNumber } from '../../data/spellings.js';
import { kindOfTexts, numbersOfTexts } from '../../data/stored-text.js';
import { ByteReader } from '../bytes.js';
import { frameOf, textColumn, type ColumnSource } from '../columns.js';
import type { ReadOptions, StoredFrame } from '../format.js';
import type { InputFile } from '../input-file.js';
import { pointsOfFeatures } from './geojson.js';

const MOST_CHARACTERS = 2 ** 29 - 2 ** 10;
const MOST_COMPONENTS = 16;

const isRecord = (value: unknown): value is Record<string, unknown> => typeof value === 'object' && value !== null;

/** V8 gives the place of a fault, or else quotes the text around it. */
function faultLine(text: string, message: string): number {
  const [, position, isInside, excerpt] =
    /position (\d+)|, (\.{3})?"([^]*)"(?:\.{3})? is not valid/.exec(message) ?? [];
  const token = /token '(.)'/s.exec(message)?.[1] ?? '';
  const at = position
    ? Number(position)
    : excerpt
      ? text.indexOf(excerpt) + (isInside ? 10 : excerpt.indexOf(token))
      : text.length;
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
  await reader.eachLine(
    (line) => line.trim() && void rows.push(parse(Buffer.from(line, 'latin1').toString(), reader.line)),
  );
  return rows;
}

/** Rows that are lists have the names of a table with no header. */
function namedRows(rows: readonly unknown[][]): unknown[] {
  requireColumnCount(rows[0].length);
  const names = defaultNames(rows[0].map((value) => value === null || typeof value === 'number'));
  return rows.map((row, i) => {
    if (row.length !== names.length)
      throw inputError(`row ${i + 1} has ${counted(row.length, 'value')} where the first has ${names.length}`);
    return Object.fromEntries(names.map((name, place) => [name, row[place]]));
  });
}

function rowsIn(whole: unknown): unknown[] {
  if (Array.isArray(whole) && whole.length > 0 && whole.every(Array.isArray)) return namedRows(whole);
  if (Array.isArray(whole)) return whole;
  if (!isRecord(whole)) return [whole];
  const [{ columns, data }, entries] = [whole, Object.entries(whole)];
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
  const areAll = entries.every(([, value]) => isRecord(value));
  const own = entries.filter(([, value]) => areAll || isColumn(value)) as [string, Record<string, unknown>][];
  if (
    !areAll &&
    !(Array.isArray(longest) && (own.length > 1 || longest.length > MOST_COMPONENTS || isRecord(longest[0])))
  )
    return [whole];
  return [...new Set(own.flatMap(([, values]) => Object.keys(values)))].map((row) =>
    Object.fromEntries(own.map(([name, values]) => [name, values[row]])),
  );
}

/** A column's values, with the rows that have them. Most rows may lack most keys. */
interface Sparse {
  readonly rows: number[];
  readonly values: unknown[];
}

/** Short lists and nested objects become columns of their own, as pos[1] or pos.x. */
function columnsOf(rows: readonly unknown[]): Map<string, Sparse> {
  const columns = new Map<string, Sparse>();
  const put = (name: string, value: unknown, row: number, depth: number) => {
    if (isRecord(value)) {
      const names = Array.isArray(value)
        ? value.length <= MOST_COMPONENTS
          ? componentNames(name, value.length)
          : []
        : Object.keys(value).map((key) => (name ? `${name}.${key}` : key));
      if (depth < 4)
        Object.values(value).forEach((member, i) => i < names.length && put(names[i], member, row, depth + 1));
      return;
    }
    let column = columns.get(name);
    if (!column) requireColumnCount(columns.set(name, (column = { rows: [], values: [] })).size);
    column.rows.push(row);
    column.values.push(value);
  };
  rows.forEach((row, i) => {
    if (!isRecord(row) || Array.isArray(row))
      throw inputError(`row ${i + 1} is not an object, such as {"x": 1, "y": 2}`);
    put('', row, i, 0);
  });
  return columns;
}

function sourceOf(name: string, { rows, values }: Sparse, count: number, order?: DateOrder): ColumnSource {
  const dense = () => {
    if (rows.length === count) return values;
    const all = new Array<unknown>(count).fill(null);
    rows.forEach((row, i) => (all[row] = values[i]));
    return all;
  };
  const texts = values.filter((value) => typeof value === 'string' || typeof value === 'boolean').map(String);
  const hasNumbers = values.some((value) => typeof value === 'number');
  const isNumbers = texts.length === 0 || (hasNumbers && texts.every((text) => parseNumber(text) !== undefined));
  const field = isNumbers ? ({ kind: 'number' } as const) : kindOfTexts(texts);
  return {
    name,
    ...field,
    load: () => (field.kind === 'number' ? numbersOfTexts(name, dense(), order) : textColumn(dense())),
  };
}

export async function* findFrames(file: InputFile, { dateOrder }: ReadOptions): AsyncGenerator<StoredFrame> {
  const reader = await ByteReader.ofText(file);
  const isLines = /^\s*(\{.*\}\s*[\r\n]\s*\{|\[.*\]\s*[\r\n]\s*\[)/.test(
    (await reader.peek(2 ** 20)).toString('latin1'),
  );
  if (!isLines && (await file.reaches(MOST_CHARACTERS)))
    throw inputError('it is over the limit of 512 MiB for one JSON value: write JSON Lines or Parquet');
  const whole = isLines ? await readLines(reader) : parse((await reader.take(MOST_CHARACTERS)).toString());
  if (reader.isCutShort) throw inputError('its gzip data is cut short');
  const points = pointsOfFeatures(whole);
  const rows = points ?? rowsIn(whole);
  const sources = [...columnsOf(rows)].map(([name, column]) => sourceOf(name, column, rows.length, dateOrder));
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
