/** Works out a text table's separator, decimal mark, header and column types from its first rows. */
import { inputError } from '../../core/errors.js';
import { quoted } from '../../core/words.js';
import { defaultNames, requireColumnCount } from '../../data/column.js';
import { isDate, needsOrder, orderOfDates, parseDuration } from '../../data/date-spellings.js';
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
import { findGraceHeader } from './grace.js';
import { findData, type SampleRow, type SplitSample, type TableStart } from './header.js';
import type { Dialect } from './row-parser.js';

/** The separators, in order of preference: a file that splits well at semicolons has commas only inside its cells. */
const SEPARATORS = { '\t': 'tabs', ';': 'semicolons', '|': 'bars', ',': 'commas', ' ': 'spaces' };
const MAX_SAMPLE_ROWS = 1000;

/** How well a separator splits a sample. */
const FIT = {
  /** The rows are not split at all. */
  none: 0,
  /** The rows split, but into too few columns of numbers. */
  splits: 1,
  /** There are enough columns of numbers, but some column has two numbers in each cell. */
  doubtful: 2,
  good: 3,
};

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
  /** For each column, an example of a date that could have the day or the month first, if the sample does not say which. */
  readonly doubtfulDates?: readonly (string | undefined)[];
  /** The text of the rows between the header and the data, which are taken for units. */
  readonly units: string[];
  readonly isUnnamed?: boolean;
  /** The number of lines that were passed over to reach the data, in a table with no header. */
  readonly unexplainedLines: number;
  /** The number of comments above the data that might be rows. */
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

function fitOf({ rows, isNumeric }: SplitSample, columns: readonly string[][]): number {
  const width = columns.length;
  if (width <= 1) return FIT.none;
  const numbers = countOf(columns, (cells, i) => isNumeric[i] && cells.some(looksNumeric));
  // A header that splits as the rows do shows the separator, even where blanks would give more numbers.
  const isHeaded = rows.some(({ cells }) => cells.length === width && cells.every((cell) => /^[^\d]+$/.test(cell)));
  if (numbers < (isHeaded ? 1 : 2)) return FIT.splits;
  // "1,5 2,5" also splits at commas, but leaves two numbers in one cell.
  const isSplitWrongly = columns.some((cells) =>
    cells.every((cell) => /^[-\d.e+]+[ \t]+-?[\d.]/i.test(cell) && !/:/.test(cell) && !isDate(cell)),
  );
  return isSplitWrongly ? FIT.doubtful : FIT.good;
}

function splitAt(sample: Buffer, separator: string, missing?: readonly string[]): Reading {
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
  const split = { separator, rows, body, isNumeric };
  return { ...split, hasComments, fit: fitOf(split, columns) };
}

/** Splits the sample at the first separator that fits well, or else at the one that fits best. */
function chooseSeparator(sample: Buffer, missing?: readonly string[]): Reading {
  const [first, ...others] = Object.keys(SEPARATORS);
  let best = splitAt(sample, first, missing);
  for (const separator of others) {
    if (best.fit === FIT.good) break;
    const reading = splitAt(sample, separator, missing);
    if (reading.fit > best.fit) best = reading;
  }
  return best;
}

function chooseDecimalMark({ separator, body, isNumeric }: Reading): DecimalMark {
  const cells = body.flatMap((row) =>
    row.cells.filter(
      (cell, i) => isNumeric[i] && looksNumeric(cell) && !isDate(cell) && parseDuration(cell) === undefined,
    ),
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

/** Returns the unit that every one of these texts has after a number, as in "12.5 kg". */
function unitOf(cells: readonly string[]): string | undefined {
  const units = cells
    .filter((cell) => !isMissing(cell))
    .map((cell) => /^[-+]?\d[\d.,]*\s?([\p{L}°][\p{L}°/²³]{0,7})$/u.exec(cell)?.[1]);
  return units.every((unit) => unit === units[0]) ? units[0] : undefined;
}

/** Reads a sample that has a header and no rows, as a frame of a series may. Throws if it is anything else. */
function headerAlone(sample: Buffer): Sniffed {
  const split = Object.keys(SEPARATORS).map((separator) => ({ separator, rows: splitRows(sample, separator) }));
  const found = split.find(({ rows }) => rows.length === 1 && rows[0].cells.length > 1);
  if (!found) throw inputError('it has no rows of numbers in two or more columns');
  const fields = found.rows[0].cells.map((name) => ({ name, kind: 'number' }) as const);
  const dialect = { separator: found.separator, decimal: 'point', hasComments: false } as const;
  return { dialect, fields, dataStart: sample.length, notes: [], units: [], unexplainedLines: 0, hiddenRows: 0 };
}

/** Makes a field of each column of cells. `suffixes` are the units that stand after each column's numbers. */
function fieldsOf(
  columns: readonly string[][],
  isNumeric: readonly boolean[],
  suffixes: readonly (string | undefined)[],
  names: readonly string[] | undefined,
): Field[] {
  const isLevel = (cell: string) => /^\d{1,3}$/.test(cell) && Number(cell) < 256;
  const hasColors = columns.length === 6 && columns.slice(3).every((cells) => cells.every(isLevel));
  const isFilled = columns.map((cells, i) => isNumeric[i] && cells.some((cell) => cell !== ''));
  const fields = (names ?? defaultNames(isFilled, hasColors)).map((name, i): Field => ({
    name: name || `column${i + 1}`,
    kind: suffixes[i] ? 'mixed' : kindOf(columns[i], isNumeric[i]),
    isDate: isNumeric[i] && columns[i].some(isDate),
  }));
  // A separator at the end of every line makes no column.
  while (!isFilled[fields.length - 1] && isNumeric[fields.length - 1] && !names?.[fields.length - 1]) fields.pop();
  return fields;
}

/** Says how a table was understood. The first note names its separator. */
function notesOn({ separator, decimal, dateOrder }: Dialect, hasNames: boolean, skippedLines: number): string[] {
  const notes = [`separated by ${SEPARATORS[separator as keyof typeof SEPARATORS]}`];
  if (decimal === 'comma') notes.push('decimal commas');
  if (dateOrder) notes.push(`dates with the ${dateOrder === 'dmy' ? 'day' : 'month'} first`);
  if (!hasNames) notes.push('no header');
  if (skippedLines > 0)
    notes.push(`${skippedLines} ${skippedLines === 1 ? 'line' : 'lines'} of title or units skipped`);
  return notes;
}

/** Works out how to read a table from `sample`, which is whole lines from the start of the file. */
export function sniff(sample: Buffer, choices: ReadingChoices): Sniffed {
  const missing = choices.missing?.split(',').map((word) => word.trim());
  const grace = findGraceHeader(sample);
  const origin = grace?.end ?? 0;
  const reading = chooseSeparator(sample.subarray(origin), missing);
  const { separator, rows, body, isNumeric, hasComments } = reading;
  if (reading.fit === FIT.none) return headerAlone(sample);
  const { header, first, above }: TableStart = grace ? { first: rows[0], above: [] } : findData(reading);
  const names = grace?.namesOf(isNumeric.length) ?? header?.names;

  const data = body.filter(({ start }) => start >= first.start);
  const columns = isNumeric.map((_, i) => data.map(({ cells }) => cells[i]));
  const suffixes = columns.map((cells, i) => (isNumeric[i] ? undefined : unitOf(cells)));
  const fields = fieldsOf(columns, isNumeric, suffixes, names);

  const dates = fields.map(({ isDate: isDated }, i) => (isDated ? columns[i].filter(needsOrder) : []));
  const dateOrder = choices.dateOrder ?? orderOfDates(dates.flat());
  const decimal = choices.decimal ?? chooseDecimalMark({ ...reading, body: data });
  const dialect = { separator, hasComments, decimal, dateOrder, missing, units: suffixes };

  const skipped = above.filter((row) => row !== header?.row && !row.isComment);
  const units = skipped.filter(({ start }) => header && start > header.row.start);
  const hidden = above.filter(
    ({ isComment, cells }) => isComment && cells.length === isNumeric.length && isLikeRow(cells.join(' ')),
  );
  return {
    dialect,
    fields,
    dataStart: origin + first.start,
    notes: notesOn(dialect, names !== undefined, skipped.length),
    isUnnamed: !names,
    doubtfulDates: dateOrder ? undefined : dates.map((cells) => cells.at(0)),
    units: units.map(({ cells }) => cells.join(' ')),
    unexplainedLines: header ? 0 : skipped.length,
    hiddenRows: hidden.length,
  };
}
