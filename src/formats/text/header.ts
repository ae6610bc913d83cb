/** Finds, among the first rows of a text table, its header and where its data starts. */
import { isMissing, isWord, looksNumeric, parseNumber } from '../../data/spellings.js';

export interface SampleRow {
  readonly cells: readonly string[];
  /** The row's offset in the sample. */
  readonly start: number;
  readonly isComment: boolean;
}

export interface SplitSample {
  readonly separator: string;
  readonly rows: readonly SampleRow[];
  /** The rows with numbers in them that have the commonest number of cells. */
  readonly body: readonly SampleRow[];
  readonly isNumeric: readonly boolean[];
}

type Header = { readonly row: SampleRow; readonly names: readonly string[] };

const UNIT = /^([([].*|[pnµumck]?(m|s|g|V|A|W|Hz|Pa)|K|deg|°C?|%|a\.u\.|\S+\/\S+)$/;

/** Returns a row's cells as the names of up to `width` columns, or undefined if it cannot be a header. */
function namesIn({ cells, isComment }: SampleRow, width: number, separator: string): string[] | undefined {
  const text = [cells[0].replace(/^(#+|%(?= )|\/\/)\s*/, ''), ...cells.slice(1)];
  // NumPy writes a header as it is given, whatever the separator; and with spaces, "time (s)" is two cells.
  const words =
    separator === ' ' || (isComment && cells.length === 1)
      ? text.join('\n').split(cells.length === 1 ? /\s+/ : /\n(?![([])/)
      : undefined;
  const names = words?.map((word) => word.replace('\n', ' ').trim()).filter(Boolean) ?? text;
  while (names.length > width && names.at(-1) === '') names.pop();
  return names.length <= width && !names[0]?.startsWith('@') ? names : undefined;
}

/** Finds the row above the data that names the most numeric columns, and not with units or numbers. */
function findHeader({ separator, isNumeric, body }: SplitSample, above: readonly SampleRow[]): Header | undefined {
  const width = isNumeric.length;
  const endsEmpty = body.every(({ cells }) => cells[width - 1] === '');
  const hasRowNames =
    new Set(body.map(({ cells }) => cells[0])).size === body.length &&
    (isWord(body[0].cells[0]) || !body[0].cells[0].includes('.'));
  let best: (Header & { score: number }) | undefined;
  for (const row of above) {
    let names = namesIn(row, width, separator);
    const isShortByOne = names?.length === width - 1 && width > 2 && !row.isComment;
    if (names && isShortByOne && endsEmpty) names = [...names, ''];
    // R leaves out the name of its column of row names.
    else if (names && isShortByOne && hasRowNames && row === above.at(-1)) names = ['', ...names];
    if (names?.length !== width) continue;
    const named = new Set(names.filter((name, i) => isNumeric[i] && !isMissing(name) && !/^[([]/.test(name)));
    const worth = (name: string) => {
      if (/^[xy]$/i.test(name)) return 1;
      // Other words only break ties.
      return isWord(name) && !UNIT.test(name) ? 1 / (width + 1) : 0;
    };
    const score = names.reduce((total, name) => total + worth(name), named.size);
    if (named.size >= Math.min(2, isNumeric.filter(Boolean).length) && score >= (best?.score ?? 0))
      best = { row, names, score };
  }
  return best;
}

/**
 * Returns whether the first row of numbers is a header. pandas names an array's columns 0, 1, 2; and people name them
 * by rising years or wavelengths, far from the values below.
 */
function isNumberedHeader({ body: [first, ...rest], isNumeric, separator }: SplitSample): boolean {
  const numbersOf = ({ cells }: SampleRow) =>
    cells.filter((cell, i) => isNumeric[i] && cell !== '').map((cell) => parseNumber(cell) ?? NaN);
  const names = numbersOf(first);
  const values = rest.flatMap(numbersOf).filter(Number.isFinite);
  if (!names.every((name, i) => Number.isInteger(name) && (i === 0 || name > names[i - 1])) || rest.length === 0)
    return false;
  if (names.every((name, i) => name === i)) {
    // A curve may start at (0, 1) too. Its first column goes on in even steps, and pandas does not separate by spaces.
    const [second, third] = rest.slice(0, 2).map((row) => numbersOf(row)[0]);
    const isCurve =
      separator === ' ' ||
      (names.length === 2 && second !== 0 && Math.abs(third - 2 * second) < 1e-3 * Math.abs(second));
    const hasFractions = ({ cells }: SampleRow) => cells.some((cell, i) => isNumeric[i] && /[.,]|\de/i.test(cell));
    return hasFractions(rest[0]) && !hasFractions(first) && !isCurve;
  }
  return (
    rest.length > 1 &&
    names[0] >= 100 &&
    values.every((value) => 10 * Math.abs(value) < names[0]) &&
    isWord(first.cells[0])
  );
}

/** Where a table's data starts, and what stands above it. */
export interface TableStart {
  readonly header?: Header;
  /** The first row of data. */
  readonly first: SampleRow;
  readonly above: readonly SampleRow[];
}

export function findData(sample: SplitSample): TableStart {
  const { rows, body, isNumeric } = sample;
  const hasWords = ({ cells }: SampleRow) => cells.some((cell, i) => isNumeric[i] && isWord(cell));
  const plain =
    body.find((row, i) => !hasWords(row) && !(i === 0 && isNumberedHeader(sample))) ?? body[body.length - 1];
  const above = rows.slice(0, rows.indexOf(plain));
  const header = findHeader(sample, above);
  // Below the header, only a row of units is passed over: anything else is data, and a fault in it is reported.
  const isUnits = (row: SampleRow) =>
    hasWords(row) && !row.cells.some((cell) => looksNumeric(cell.replace(/^[<>~]/, '')));
  const isNumbers = ({ cells }: SampleRow) => cells.length > 1 && cells.every((cell) => cell !== '' && !isWord(cell));
  const candidates = above.slice(header ? above.indexOf(header.row) + 1 : 0).filter(({ isComment }) => !isComment);
  const first = candidates.find((row) => (header ? !isUnits(row) : isNumbers(row))) ?? plain;
  return { header, first, above: above.filter(({ start }) => start < first.start) };
}
