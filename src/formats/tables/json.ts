/** JSON: a list of rows as objects or lists, one object a line, an object of columns, or pandas's "split". */
import { inputError, messageOf } from '../../core/errors.js';
import { counted } from '../../core/words.js';
import { defaultNames, requireColumnCount } from '../../data/column.js';
import { parseDate } from '../../core/dates.js';
import { ByteReader } from '../bytes.js';
import { componentNames, frameOf, textColumn, type ColumnSource } from '../columns.js';
import type { StoredFrame } from '../format.js';
import type { InputFile } from '../input-file.js';

const MOST_CHARACTERS = 2 ** 29 - 2 ** 10;
const MOST_COMPONENTS = 16;

const isRecord = (value: unknown): value is Record<string, unknown> => typeof value === 'object' && value !== null;

function parse(text: string, place: string): unknown {
  try {
    // Python writes these bare, though JSON has no such words.
    return JSON.parse(
      /NaN|Infinity/.test(text)
        ? text.replace(/"(?:[^"\\]|\\.)*"|(NaN|-?Infinity)/g, (whole, word?: string) => (word ? 'null' : whole))
        : text,
    );
  } catch (error) {
    throw inputError(`${place} is not JSON: ${messageOf(error)}`);
  }
}

async function readLines(reader: ByteReader): Promise<unknown[]> {
  const rows: unknown[] = [];
  await reader.eachLine(
    (line) => line.trim() && void rows.push(parse(Buffer.from(line, 'latin1').toString(), `line ${reader.line + 1}`)),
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

/** Short lists and nested objects become columns of their own, as pos[1] or pos.x. */
function columnsOf(rows: readonly unknown[]): Map<string, unknown[]> {
  const columns = new Map<string, unknown[]>();
  const put = (name: string, value: unknown, row: number, depth: number) => {
    if (isRecord(value)) {
      const names = Array.isArray(value)
        ? value.length <= MOST_COMPONENTS
          ? componentNames(name.replace(/^geometry\./, ''), value.length)
          : []
        : Object.keys(value).map((key) => (name ? `${name}.${key}` : key));
      if (depth < 4)
        Object.values(value).forEach((member, i) => i < names.length && put(names[i], member, row, depth + 1));
      return;
    }
    if (!columns.has(name)) requireColumnCount(columns.set(name, new Array<unknown>(rows.length).fill(null)).size);
    (columns.get(name) as unknown[])[row] = value;
  };
  rows.forEach((row, i) => {
    if (!isRecord(row) || Array.isArray(row))
      throw inputError(`row ${i + 1} is not an object, such as {"x": 1, "y": 2}`);
    put('', row, i, 0);
  });
  return columns;
}

function sourceOf([name, values]: [string, unknown[]]): ColumnSource {
  const texts = values.filter((value) => typeof value === 'string' || typeof value === 'boolean');
  const isDate = texts.length > 0 && texts.every((text) => parseDate(String(text)) !== undefined);
  if (texts.length > 0 && !isDate) return { name, kind: 'text', load: () => textColumn(values) };
  return {
    name,
    kind: 'number',
    isDate,
    load: () =>
      Float64Array.from(values, (value) =>
        typeof value === 'string' ? (parseDate(value) ?? NaN) : Number(value ?? NaN),
      ),
  };
}

export async function* findFrames(file: InputFile): AsyncGenerator<StoredFrame> {
  const reader = await ByteReader.ofText(file);
  const isLines = /^\s*(\{.*\}\s*[\r\n]\s*\{|\[.*\]\s*[\r\n]\s*\[)/.test(
    (await reader.peek(2 ** 20)).toString('latin1'),
  );
  if (!isLines && (await file.reaches(MOST_CHARACTERS)))
    throw inputError('it is over the limit of 512 MiB for one JSON value: write JSON Lines or Parquet');
  const rows = rowsIn(isLines ? await readLines(reader) : parse((await reader.take(MOST_CHARACTERS)).toString(), 'it'));
  if (reader.isCutShort) throw inputError('its gzip data is cut short');
  yield frameOf({ format: isLines ? 'JSON Lines' : 'JSON', count: rows.length }, [...columnsOf(rows)].map(sourceOf));
}
