/** The rows of totals that a spreadsheet has under its data. */
import { isLabels, type Column, type Numbers } from '../../data/column.js';
import type { InputFile } from '../input-file.js';

/** No spreadsheet holds more rows than this, or so many bytes. */
const SPREADSHEET = { rows: 2 ** 20, bytes: 2 ** 28 };
const TAIL_BYTES = 4096;
const MAX_TOTALS = 5;
/** A row's first cell that holds anything is one of these words, and nothing more. */
const TOTALS =
  /^[\s,;|"]*((?:grand |sub|overall )?totals?|totaux|totale|sum|summe|gesamt(?:summe)?|mean|average)\s*:?"?(?:\s*[,;|\t]| +[-+$\d])/i;

export interface Totals {
  /** The offset of the first row of totals. */
  readonly start: number;
  readonly names: readonly string[];
}

/** Finds rows of totals at the end of a file. `head` is its bytes from the offset `first`, and is all of them if `isWhole`. */
export async function findTotals(
  file: InputFile,
  head: Buffer,
  first: number,
  isWhole: boolean,
): Promise<Totals | undefined> {
  if (!isWhole && (file.gzip || file.size > SPREADSHEET.bytes)) return undefined;
  const origin = isWhole ? first : file.size - TAIL_BYTES;
  const text = (isWhole ? head : await file.read(origin, TAIL_BYTES)).toString('latin1');
  const lines = [...text.matchAll(/[^\r\n]+/g)].filter(([line]) => /[^\s,;|"]/.test(line));
  const dataLines = lines.findLastIndex(([line]) => !TOTALS.test(line)) + 1;
  const totals = lines.slice(dataLines);
  // A word that also names rows among the data is a category like any other.
  const isCategory = lines.slice(1, dataLines).some(([line]) => TOTALS.test(line));
  if (totals.length === 0 || totals.length > MAX_TOTALS || totals.length >= dataLines - 1 || isCategory)
    return undefined;
  return { start: origin + totals[0].index, names: totals.map(([line]) => TOTALS.exec(line)?.[1] ?? '') };
}

/** Returns whether each number of the last row is the sum of those above it. */
export function endsWithSums(count: number, columns: readonly Column[]): boolean {
  if (count <= 4 || count > SPREADSHEET.rows) return false;
  const isSum = (values: Numbers) => {
    let total = 0;
    for (let i = 0; i < count - 1; i++) total += values[i] || 0;
    return total !== 0 && Math.abs(values[count - 1] / total - 1) < 1e-3;
  };
  const numbers = columns.filter((column): column is Numbers => !isLabels(column) && !Number.isNaN(column[count - 1]));
  return numbers.length > 1 && numbers.every(isSum);
}
