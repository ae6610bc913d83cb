/** CSV, TSV and whitespace tables. */
import { inputError } from '../../core/errors.js';
import { counted, quoted } from '../../core/words.js';
import { isLabels, type Column, type Numbers } from '../../data/column.js';
import type { Schema } from '../../data/trajectory.js';
import { ByteReader, type Stretch } from '../bytes.js';
import { partsOf, type ReadOptions, type StoredFrame } from '../format.js';
import type { InputFile } from '../input-file.js';
import { LineIndex, type Piece } from '../text/line-index.js';
import type { Dialect } from '../text/row-parser.js';
import { readPieces, readRows, readTable } from '../text/rows.js';
import { sniff } from '../text/sniff.js';

const SAMPLE_BYTES = 2 ** 18;

export async function* findFrames(file: InputFile, options: ReadOptions): AsyncGenerator<StoredFrame> {
  const { decimal, warn } = options;
  const reader = await ByteReader.ofText(file);
  await reader.peek(SAMPLE_BYTES);
  let end = (await reader.wholeLines()) ?? reader.position;
  // A short file's last line may have no line end yet.
  if (end - reader.position < SAMPLE_BYTES) end = (await reader.wholeLines(end - reader.position)) ?? end;
  const { dialect, fields, dataStart, notes, isUnnamed, units, unexplainedLines, hiddenRows } = sniff(
    reader.buffer.subarray(reader.position, end),
    decimal,
  );
  for (const start = reader.position + dataStart; reader.position < start;) await reader.nextLine();

  for (const row of units) warn(`the row ${quoted(row)}, under the header, was taken for units`);
  if (unexplainedLines > 0)
    warn(`no header was found, and ${counted(unexplainedLines, 'line')} above the numbers went unread`);
  const layout = { schema: { format: 'text table', fields, notes, isUnnamed }, dialect, hiddenRows };
  const body = { start: reader.offset, line: reader.line };
  // A row takes four bytes at least.
  const pieces =
    file.size > 4 * (options.mostRows ?? Infinity)
      ? await LineIndex.of(file, options)?.cut(new ByteReader(file, body), Infinity)
      : undefined;
  const parts = pieces && partsOf(pieces, ({ filled }) => filled, options);
  if (!parts) yield storedTable(file, body, layout, options);
  for (const part of parts ?? []) yield storedPart(file, part, layout, options);
}

function storedPart(
  file: InputFile,
  pieces: readonly Piece[],
  { schema, dialect }: { schema: Schema; dialect: Dialect },
  { signal }: ReadOptions,
): StoredFrame {
  return {
    schema,
    isPart: true,
    async read(selection) {
      const plan = { dialect, names: schema.fields.map(({ name }) => name), selection };
      const whole = { ...pieces[0], end: pieces[pieces.length - 1].end };
      return (await readPieces(file, pieces, plan, signal)) ?? readRows(new ByteReader(file, whole), plan, signal);
    },
  };
}

/** Only a spreadsheet has such a row, and none holds more rows than this. */
const SPREADSHEET_ROWS = 2 ** 20;
const MAX_TOTALS = 5;
const TOTALS = /(^|[,;|\t])\s*"?((grand |sub)?totals?|sum|summe|gesamt|mean|average)\b[^\r\n]*[\s,;|]*$/i;

/** The last rows that are labelled as totals, or the last one if each of its numbers is the sum of those above. */
async function countTotals(file: InputFile, count: number, columns: readonly Column[]): Promise<number> {
  if (count < 3 || count > SPREADSHEET_ROWS) return 0;
  const tail = file.gzip ? '' : (await file.read(Math.max(0, file.size - 4096), 4096)).toString();
  const labelled = tail
    .split(/[\r\n]+/)
    .filter((line) => /[^\s,;|]/.test(line))
    .reverse()
    .findIndex((line) => !TOTALS.test(line));
  if (labelled > 0 && labelled <= Math.min(MAX_TOTALS, count / 2)) return labelled;
  const isSum = (values: Numbers) => {
    let total = 0;
    for (let i = 0; i < count - 1; i++) total += values[i] || 0;
    return total !== 0 && Math.abs(values[count - 1] / total - 1) < 1e-3;
  };
  const numbers = columns.filter((column): column is Numbers => !isLabels(column) && !Number.isNaN(column[count - 1]));
  return Number(count > 4 && numbers.length > 1 && numbers.every(isSum));
}

function storedTable(
  file: InputFile,
  body: Stretch,
  { schema, dialect, hiddenRows }: { schema: Schema; dialect: Dialect; hiddenRows: number },
  options: ReadOptions,
): StoredFrame {
  const { warn } = options;
  const names = schema.fields.map(({ name }) => name);
  return {
    schema,
    async read(selection) {
      const { count, columns, ...rows } = await readTable(file, body, { dialect, names, selection }, options);
      if (file.gzip?.isCutShort) throw inputError('its gzip data is cut short');
      const hidden = hiddenRows + rows.hiddenRows;
      if (hidden > 0) warn(`${counted(hidden, 'line')} starting with # looked like rows, and were skipped as comments`);
      const totals = await countTotals(file, count, [...columns.values()]);
      const [which, them] = totals > 1 ? [`${totals} rows look`, 'them'] : ['row looks', 'it'];
      if (totals > 0) warn(`its last ${which} like totals: --where 'row < ${count - totals}' leaves ${them} out`);
      return { count, columns };
    },
  };
}
