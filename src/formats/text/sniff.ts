/** Works out a text table's separator, decimal mark, header and column types from its first rows. */
import { inputError } from '../../core/errors.js';
import { quoted } from '../../core/words.js';
import { defaultNames, requireColumnCount } from '../../data/column.js';
import { isDate, needsOrder, orderOfDates } from '../../data/date-spellings.js';
import type { Field } from '../../data/field.js';
import {
  isLikeRow,
  isMissing,
  isWord,
  looksNumeric,
  parseNumber,
  startsComment,
  type DecimalMark,
} from '../../data/spellings.js';
import type { ReadingChoices } from '../format.js';
import { CellScanner } from './cell-scanner.js';
import { findData, type SampleRow, type SplitSample } from './header.js';
import type { Dialect } from './row-parser.js';

/** In order of preference: a file that splits well at semicolons has commas only inside its cells. */
const SEPARATORS = { '\t': 'tabs', ';': 'semicolons', '|': 'bars', ',': 'commas', ' ': 'spaces' };
const MAX_SAMPLE_ROWS = 1000;

/** The sample, split at one separator. */
interface Reading extends SplitSample {
  readonly hasComments: boolean;
  readonly fit: number;
}

export interface Sniffed {
  readonly dialect: Dialect;
  readonly fields: Field[];
  /** The offset of the first row of data. */
  readonly dataStart: number;
  readonly notes: string[];
  /** By column, one of its dates that could have the day or the month first, where the sample does not say which. */
  readonly doubtfulDates?: readonly (string | undefined)[];
  /** Rows between the header and the data. */
  readonly units: string[];
  readonly isUnnamed?: boolean;
  /** Where there is no header, the lines passed over to reach the data. */
  readonly unexplainedLines: number;
  /** Comments above the data that might be rows. */
  readonly hiddenRows: number;
}

const countOf = <T>(items: readonly T[], test: (item: T, i: number) => boolean) => items.filter(test).length;

function splitRows(sample: Buffer, separator: string, missing: readonly string[] = []): SampleRow[] {
  const scanner = new CellScanner(separator);
  const rows: SampleRow[] = [];
  for (let start = 0; start < sample.length && rows.length < MAX_SAMPLE_ROWS;) {
    const row = scanner.split(sample, start, sample.length);
    if (!row) break;
    const cells = row.cells.map((cell) => (missing.includes(cell) && isWord(cell) ? '' : cell));
    if (cells.some(Boolean)) rows.push({ cells, start, isComment: startsComment(cells[0]) });
    start = row.next;
  }
  return rows;
}

function read(sample: Buffer, separator: string, missing?: readonly string[]): Reading {
  const rows = splitRows(sample, separator, missing);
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
    cells.every((cell) => /^[-\d.e+]+[ \t]+-?[\d.]/i.test(cell) && !/:/.test(cell) && !isDate(cell)),
  );
  // A header that splits as the rows do shows the separator, even where blanks would give more numbers.
  const isHeaded = rows.some(({ cells }) => cells.length === width && cells.every((cell) => /^[^\d]+$/.test(cell)));
  const fit =
    numbers >= 2 || (isHeaded && numbers > 0 && width > 1) ? (isSplitWrongly ? 2 : 3) : Math.min(1, width - 1);
  return { separator, rows, body, isNumeric, hasComments, fit };
}

function chooseDecimalMark({ separator, body, isNumeric }: Reading): DecimalMark {
  const cells = body.flatMap((row) =>
    row.cells.filter((cell, i) => isNumeric[i] && looksNumeric(cell) && !isDate(cell)),
  );
  const only = (mark: DecimalMark, other: DecimalMark) =>
    countOf(cells, (cell) => parseNumber(cell, mark) !== undefined && parseNumber(cell, other) === undefined);
  const points = only('point', 'comma');
  const commas = only('comma', 'point');
  if (points + commas > 0) return commas > points ? 'comma' : 'point';
  // Fractions are written either all to three places, or with no zero at their end: 950 beside 1.200 is neither.
  const looksGrouped = isNumeric.some((numeric, i) =>
    [/^-?\d+$/, /[.,]\d\d0$/].every((form) => numeric && body.some((row) => form.test(row.cells[i]))),
  );
  const [withComma, withPoint] = [/^[^:]*,/, /^[^:]*\./].map((mark) => cells.find((cell) => mark.test(cell)));
  // Semicolons come with decimal commas.
  if (withComma && separator === ';' && !withPoint && !looksGrouped) return 'comma';
  const doubtful = withComma ?? (separator === ';' || (separator === '\t' && looksGrouped) ? withPoint : undefined);
  if (doubtful === undefined) return 'point';
  throw inputError(
    `${quoted(doubtful)} may have decimals or thousands: say which mark is decimal with --decimal comma or --decimal point`,
  );
}

function kindOf(cells: readonly string[], isNumeric: boolean): Field['kind'] {
  if (!isNumeric) return 'text';
  return cells.some(isWord) && cells.every((cell) => !looksNumeric(cell) || /^-?\d+$/.test(cell)) ? 'mixed' : 'number';
}

/** The unit that every one of these texts has after a number, as in "12.5 kg". */
function unitOf(cells: readonly string[]): string | undefined {
  const units = cells
    .filter((cell) => !isMissing(cell))
    .map((cell) => /^[-+]?\d[\d.,]*\s?([\p{L}°][\p{L}°/²³]{0,7})$/u.exec(cell)?.[1]);
  return units.every((unit) => unit === units[0]) ? units[0] : undefined;
}

/** A frame with no rows, as a series may have. */
function headerAlone(sample: Buffer): Sniffed {
  const split = Object.keys(SEPARATORS).map((separator) => ({ separator, rows: splitRows(sample, separator) }));
  const found = split.find(({ rows }) => rows.length === 1 && rows[0].cells.length > 1);
  if (!found) throw inputError('it has no rows of numbers in two or more columns');
  const fields = found.rows[0].cells.map((name) => ({ name, kind: 'number' }) as const);
  const dialect = { separator: found.separator, decimal: 'point', hasComments: false } as const;
  return { dialect, fields, dataStart: sample.length, notes: [], units: [], unexplainedLines: 0, hiddenRows: 0 };
}

/** `sample` is whole lines from the start of the file. */
export function sniff(sample: Buffer, choices: ReadingChoices): Sniffed {
  const missing = choices.missing?.split(',').map((word) => word.trim());
  let reading = read(sample, '\t', missing);
  for (const separator of Object.keys(SEPARATORS).slice(1)) {
    const other = reading.fit < 3 ? read(sample, separator, missing) : reading;
    if (other.fit > reading.fit) reading = other;
  }
  const { separator, body, isNumeric, hasComments } = reading;
  if (body.length === 0 || reading.fit < 1) return headerAlone(sample);
  const { header, first, above } = findData(reading);

  const data = body.filter(({ start }) => start >= first.start);
  const isLevel = (cell: string) => /^\d{1,3}$/.test(cell) && Number(cell) < 256;
  const hasColors = isNumeric.length === 6 && data.every(({ cells }) => cells.slice(3).every(isLevel));
  const isFilled = isNumeric.map((numeric, i) => numeric && data.some(({ cells }) => cells[i] !== ''));
  const columns = isNumeric.map((_, i) => data.map(({ cells }) => cells[i]));
  const suffixes = columns.map((cells, i) => (isNumeric[i] ? undefined : unitOf(cells)));
  const fields = (header?.names ?? defaultNames(isFilled, hasColors)).map((name, i): Field => ({
    name: name || `column${i + 1}`,
    kind: suffixes[i] ? 'mixed' : kindOf(columns[i], isNumeric[i]),
    isDate: isNumeric[i] && columns[i].some(isDate),
  }));
  // A separator at the end of every line makes no column.
  while (!isFilled[fields.length - 1] && isNumeric[fields.length - 1] && !header?.names[fields.length - 1])
    fields.pop();

  const dates = fields.map(({ isDate: isDated }, i) => (isDated ? columns[i].filter(needsOrder) : []));
  const dateOrder = choices.dateOrder ?? orderOfDates(dates.flat());
  const decimal = choices.decimal ?? chooseDecimalMark({ ...reading, body: data });
  const dialect = { separator, hasComments, decimal, dateOrder, missing, units: suffixes };
  const passed = above.filter((row) => row !== header?.row && !row.isComment);
  const skipped = passed.length;
  const units = passed.filter(({ start }) => header && start > header.row.start);
  const hidden = above.filter(
    ({ isComment, cells }) => isComment && cells.length === isNumeric.length && isLikeRow(cells.join(' ')),
  );
  const notes = [
    `separated by ${SEPARATORS[separator as keyof typeof SEPARATORS]}`,
    ...(dialect.decimal === 'comma' ? ['decimal commas'] : []),
    ...(dateOrder ? [`dates with the ${dateOrder === 'dmy' ? 'day' : 'month'} first`] : []),
    ...(header ? [] : ['no header']),
    ...(skipped > 0 ? [`${skipped} ${skipped === 1 ? 'line' : 'lines'} of title or units skipped`] : []),
  ];
  return {
    dialect,
    fields,
    dataStart: first.start,
    notes,
    isUnnamed: !header,
    doubtfulDates: dateOrder ? undefined : dates.map((cells) => cells.at(0)),
    units: units.map(({ cells }) => cells.join(' ')),
    unexplainedLines: header ? 0 : skipped,
    hiddenRows: hidden.length,
  };
}
