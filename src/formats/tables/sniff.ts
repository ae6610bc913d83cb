/** Works out a text table's separator, decimal mark, header and column types from its first rows. */
import { inputError } from '../../core/errors.js';
import { isMissing, parseNumber, quoted, startsComment } from './cells.js';
import { CellScanner, type Dialect } from './rows.js';
import { defaultNames, requireColumnCount, type DecimalMark, type Field } from './table.js';

/** In order of preference: a file that splits well at semicolons has commas only inside its cells. */
const SEPARATORS = { '\t': 'tabs', ';': 'semicolons', '|': 'bars', ',': 'commas', ' ': 'spaces' };
const MAX_SAMPLE_ROWS = 1000;

interface Row {
  readonly cells: readonly string[];
  /** Its offset in the sample. */
  readonly start: number;
  readonly isComment: boolean;
}

/** The sample, split at one separator. */
interface Reading {
  readonly separator: string;
  readonly rows: readonly Row[];
  /** The rows with numbers in them that have the commonest number of cells. */
  readonly body: readonly Row[];
  readonly isNumeric: readonly boolean[];
  readonly hasComments: boolean;
  readonly fit: number;
}

export interface Sniffed {
  readonly dialect: Dialect;
  readonly fields: Field[];
  /** The offset of the first row of data. */
  readonly dataStart: number;
  readonly notes: string[];
}

/** Even a malformed one, which should be refused and not taken for a title. */
const looksNumeric = (cell: string) => /^[-+−–]?[.,]?\d[-+\d.,:'’ \u00a0\u202feEdDTZ]*$/.test(cell);
const isWord = (cell: string) => !looksNumeric(cell) && parseNumber(cell) === undefined;
const countOf = <T>(items: readonly T[], test: (item: T, i: number) => boolean) => items.filter(test).length;

function splitRows(sample: Buffer, separator: string): Row[] {
  const scanner = new CellScanner(separator);
  const rows: Row[] = [];
  for (let start = 0; start < sample.length && rows.length < MAX_SAMPLE_ROWS;) {
    const row = scanner.split(sample, start, sample.length);
    if (!row) break;
    const { cells } = row;
    if (cells.some(Boolean)) rows.push({ cells, start, isComment: startsComment(cells[0]) });
    start = row.next;
  }
  return rows;
}

function read(sample: Buffer, separator: string): Reading {
  const rows = splitRows(sample, separator);
  const numbered = rows.filter(({ cells }) => cells.some(looksNumeric));
  const hasComments = numbered.some(({ isComment }) => !isComment);
  const data = numbered.filter(({ isComment }) => !(isComment && hasComments));
  // Later rows weigh more, because a title may be longer than a short table.
  const votes = new Map<number, number>();
  data.forEach(({ cells }, i) => votes.set(cells.length, (votes.get(cells.length) ?? 0) + 1 + i));
  const width = [...votes].sort((a, b) => b[1] - a[1]).at(0)?.[0] ?? 0;
  const body = data.filter(({ cells }) => cells.length === width);
  const columns = Array.from({ length: requireColumnCount(width) }, (_, i) => body.map(({ cells }) => cells[i]));
  const isNumeric = columns.map((cells) => countOf(cells, looksNumeric) >= countOf(cells, isWord));
  const numbers = countOf(columns, (cells, i) => isNumeric[i] && cells.some(looksNumeric));
  // "1,5 2,5" also splits at commas, but leaves two numbers in one cell.
  const isSplitWrongly = columns.some((cells) =>
    cells.every((cell) => /^[-\d.e+]+[ \t]+-?[\d.]/i.test(cell) && !/:/.test(cell)),
  );
  const fit = numbers >= 2 ? (isSplitWrongly ? 2 : 3) : Math.min(1, width - 1);
  return { separator, rows, body, isNumeric, hasComments, fit };
}

function chooseDecimalMark({ separator, body, isNumeric }: Reading): DecimalMark {
  const cells = body.flatMap((row) => row.cells.filter((cell, i) => isNumeric[i] && looksNumeric(cell)));
  const only = (mark: DecimalMark, other: DecimalMark) =>
    countOf(cells, (cell) => parseNumber(cell, mark) !== undefined && parseNumber(cell, other) === undefined);
  const [points, commas] = [only('point', 'comma'), only('comma', 'point')];
  if (points + commas > 0) return commas > points ? 'comma' : 'point';
  const doubtful = cells.find((cell) => cell.includes(','));
  if (doubtful === undefined) return 'point';
  if (separator === ';' && !cells.some((cell) => cell.includes('.'))) return 'comma';
  throw inputError(
    `the comma in ${quoted(doubtful)} may mark decimals or thousands: say which with --decimal comma or --decimal point`,
  );
}

/** A row's cells as the names of `width` columns, if it can be a header. */
function namesIn({ cells }: Row, width: number, separator: string): string[] | undefined {
  const names = [cells[0].replace(/^(#+|%(?= )|\/\/)\s*/, ''), ...cells.slice(1)];
  if (separator === ' ' && names[0] === '') names.shift();
  while (names.length > width && names.at(-1) === '') names.pop();
  return names.length <= width ? names : undefined;
}

/** Of the rows above the data, the one that names the most numeric columns. A row of units repeats itself or has brackets. */
function findHeader(
  { separator, isNumeric, body }: Reading,
  above: readonly Row[],
): { row: Row; names: string[] } | undefined {
  const width = isNumeric.length;
  const endsEmpty = body.every(({ cells }) => cells[width - 1] === '');
  const hasRowNames = new Set(body.map(({ cells }) => cells[0])).size === body.length;
  let best: { row: Row; names: string[]; score: number } | undefined;
  for (const row of above) {
    let names = namesIn(row, width, separator);
    const isShortByOne = names?.length === width - 1 && width > 2 && !row.isComment;
    if (names && isShortByOne && endsEmpty) names = [...names, ''];
    // R leaves out the name of its column of row names.
    else if (names && isShortByOne && hasRowNames && row === above.at(-1) && !body[0].cells[0].includes('.'))
      names = ['', ...names];
    if (names?.length !== width) continue;
    const named = new Set(names.filter((name, i) => isNumeric[i] && !isMissing(name) && !/^[([]/.test(name)));
    const score = named.size + countOf(names, (name) => /^[xy]$/i.test(name)) + countOf(names, isWord) / (width + 1);
    if (named.size >= Math.min(2, countOf(isNumeric, Boolean)) && score >= (best?.score ?? 0))
      best = { row, names, score };
  }
  return best;
}

function kindOf(cells: readonly string[], isNumeric: boolean): Field['kind'] {
  if (!isNumeric) return 'text';
  return cells.some(isWord) && cells.every((cell) => !looksNumeric(cell) || /^-?\d+$/.test(cell)) ? 'mixed' : 'number';
}

/** `sample` is whole lines from the start of the file. */
export function sniff(sample: Buffer, decimal?: DecimalMark): Sniffed {
  let reading = read(sample, '\t');
  for (const separator of Object.keys(SEPARATORS).slice(1)) {
    const other = reading.fit < 3 ? read(sample, separator) : reading;
    if (other.fit > reading.fit) reading = other;
  }
  const { separator, rows, body, isNumeric, hasComments } = reading;
  // pandas names an array's columns 0, 1, 2.
  const isCounting = ({ cells }: Row) =>
    cells.filter(Boolean).every((cell, i) => cell === String(i)) && body.at(1)?.cells.some((cell) => /[.,]/.test(cell));
  const isData = (row: Row, i: number) =>
    !row.cells.some((cell, column) => isNumeric[column] && isWord(cell)) && !(i === 0 && isCounting(row));
  const firstData = body.find(isData) ?? body.at(-1);
  if (!firstData || reading.fit < 1) throw inputError('it has no rows of numbers in two or more columns');

  const above = rows.slice(0, rows.indexOf(firstData));
  const header = findHeader(reading, above);
  // Below the header, only a row of units is passed over: anything else is data, and a fault in it is reported.
  const isUnits = ({ cells }: Row) =>
    !cells.some(looksNumeric) && cells.some((cell, i) => isNumeric[i] && isWord(cell));
  const isNumbers = ({ cells }: Row) =>
    cells.length > 1 && cells.every((cell) => !isWord(cell)) && cells.every(Boolean);
  const first =
    (header
      ? above.slice(above.indexOf(header.row) + 1).find((row) => !row.isComment && !isUnits(row))
      : above.find((row) => !row.isComment && isNumbers(row))) ?? firstData;

  const data = body.filter(({ start }) => start >= first.start);
  const isLevel = (cell: string) => /^\d{1,3}$/.test(cell) && Number(cell) < 256;
  const hasColors = isNumeric.length === 6 && data.every(({ cells }) => cells.slice(3).every(isLevel));
  const isFilled = isNumeric.map((numeric, i) => numeric && data.some(({ cells }) => cells[i] !== ''));
  const fields = (header?.names ?? defaultNames(isFilled, hasColors)).map((name, i) => ({
    name: name || `column${i + 1}`,
    kind: kindOf(
      data.map(({ cells }) => cells[i]),
      isNumeric[i],
    ),
  }));
  // A separator at the end of every line makes no column.
  while (!isFilled[fields.length - 1] && isNumeric[fields.length - 1] && !header?.names[fields.length - 1])
    fields.pop();

  const dialect = { separator, hasComments, decimal: decimal ?? chooseDecimalMark({ ...reading, body: data }) };
  const skipped = countOf(above, (row) => row.start < first.start && row !== header?.row && !row.isComment);
  const notes = [
    `separated by ${SEPARATORS[separator as keyof typeof SEPARATORS]}`,
    ...(dialect.decimal === 'comma' ? ['decimal commas'] : []),
    ...(header ? [] : ['no header']),
    ...(skipped > 0 ? [`${skipped} ${skipped === 1 ? 'line' : 'lines'} of title or units skipped`] : []),
  ];
  return { dialect, fields, dataStart: first.start, notes };
}
