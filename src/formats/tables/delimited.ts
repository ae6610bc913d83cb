/** CSV, TSV and whitespace tables. */
import { FlurryError, inputError } from '../../core/errors.js';
import { counted, quoted } from '../../core/words.js';
import type { Numbers } from '../../data/column.js';
import { eitherWayMessage, type DateOrder } from '../../data/date-spellings.js';
import { ByteReader, type Stretch } from '../bytes.js';
import { partsOf, WORKSHEET, type ReadOptions, type Selection, type StoredFrame } from '../format.js';
import type { InputFile } from '../input-file.js';
import { LineIndex, type TextPiece } from '../text/line-index.js';
import type { RowPlan } from '../text/row-parser.js';
import { readPieces, readRows, readTable } from '../text/rows.js';
import { sniff, type Sniffed } from '../text/sniff.js';
import { endsWithSums, findTotals } from '../text/totals.js';

const SAMPLE_BYTES = 2 ** 18;

/**
 * Returns a function that plans the reading of some columns. If the first rows leave the order of dates open, all the
 * rows settle it.
 */
function planner(
  file: InputFile,
  body: Stretch,
  { dialect, fields, doubtfulDates = [] }: Sniffed,
  options: ReadOptions,
) {
  const names = fields.map(({ name }) => name);
  const doubtful = doubtfulDates.flatMap((example, column) => (example === undefined ? [] : [{ example, column }]));
  const dates: Selection = new Map(doubtful.map(({ column }) => [column, 'number']));
  const attempt = (dateOrder: DateOrder) =>
    readTable(file, body, { dialect: { ...dialect, dateOrder }, names, selection: dates }, options).then(
      ({ columns }) => [...columns.values()] as Numbers[],
      (error: unknown) => {
        if (error instanceof FlurryError) return undefined;
        throw error;
      },
    );
  async function settleOrder(): Promise<DateOrder> {
    const dayFirst = await attempt('dmy');
    const monthFirst = await attempt('mdy');
    if (!dayFirst || !monthFirst) return dayFirst ? 'dmy' : 'mdy';
    if (dayFirst.every((values, i) => values.every((value, row) => Object.is(value, monthFirst[i][row])))) return 'dmy';
    throw inputError(eitherWayMessage(names[doubtful[0].column], doubtful[0].example));
  }
  let settling: Promise<DateOrder> | undefined;
  return async (selection: Selection): Promise<RowPlan> => {
    const isOpen = doubtful.some(({ column }) => selection.get(column) === 'number');
    const dateOrder = isOpen ? await (settling ??= settleOrder()) : dialect.dateOrder;
    return { dialect: { ...dialect, dateOrder }, names, selection };
  };
}

export async function* findFrames(file: InputFile, options: ReadOptions): AsyncGenerator<StoredFrame> {
  const { warn, signal } = options;
  const reader = await ByteReader.ofText(file);
  const isWhole = (await reader.peek(SAMPLE_BYTES)).length < SAMPLE_BYTES;
  let end = (await reader.wholeLines()) ?? reader.position;
  // A short file's last line may have no line end yet.
  if (end - reader.position < SAMPLE_BYTES) end = (await reader.wholeLines(end - reader.position)) ?? end;
  const head = reader.buffer.subarray(reader.position, end);
  const totals = await findTotals(file, head, reader.offset, isWhole);
  const sniffed = sniff(head.subarray(0, totals && totals.start - reader.offset), options);
  const { fields, dataStart, notes, isUnnamed, units, unexplainedLines, hiddenRows } = sniffed;
  for (const start = reader.position + dataStart; reader.position < start;) await reader.nextLine();

  for (const name of totals?.names ?? []) warn(`the row named ${quoted(name)} under the data is left out`);
  for (const row of units) warn(`the row ${quoted(row)}, under the header, was taken for units`);
  if (unexplainedLines > 0)
    warn(`no header was found, and ${counted(unexplainedLines, 'line')} above the numbers went unread`);
  const isSheet = file.innerName === WORKSHEET;
  const schema = {
    format: isSheet ? 'Excel workbook' : 'text table',
    fields,
    notes: notes.slice(Number(isSheet)),
    isUnnamed,
  };
  const body = { start: reader.offset, line: reader.line, end: totals?.start };
  const planFor = planner(file, body, sniffed, options);

  async function readWhole(selection: Selection) {
    const { count, columns, ...rows } = await readTable(file, body, await planFor(selection), options);
    if (file.gzip?.isCutShort) throw inputError('its gzip data is cut short');
    const hidden = hiddenRows + rows.hiddenRows;
    if (hidden > 0) warn(`${counted(hidden, 'line')} starting with # looked like rows, and were skipped as comments`);
    if (!totals && endsWithSums(count, [...columns.values()]))
      warn(`its last row has no name, and looks like totals: --where 'row < ${count - 1}' leaves it out`);
    return { count, columns };
  }

  async function readPart(pieces: readonly TextPiece[], selection: Selection) {
    const plan = await planFor(selection);
    const whole = { ...pieces[0], end: pieces[pieces.length - 1].end };
    return (await readPieces(file, pieces, plan, signal)) ?? readRows(new ByteReader(file, whole), plan, signal);
  }

  // A row takes four bytes at least.
  const mayHaveParts = !totals && file.size > 4 * (options.mostRows ?? Infinity);
  const pieces = mayHaveParts
    ? await LineIndex.of(file, options)?.cut(new ByteReader(file, body), Infinity)
    : undefined;
  const parts = pieces && partsOf(pieces, ({ filled }) => filled, options);
  if (!parts) yield { schema, read: readWhole };
  for (const part of parts ?? []) yield { schema, isPart: true, read: (selection) => readPart(part, selection) };
}
