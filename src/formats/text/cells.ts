/** What the text of one cell means. */
import { parseDate } from '../../data/dates.js';

const MISSING =
  /^(|-+|\.|\?|n\/?a|<na>|[-+]?nan(\(\w*\))?|nat|null|none|missing|\\n|#n\/a|#(div\/0|value|num|ref|null|name)[!?])$/i;
const INFINITE = /^[-+]?inf(inity)?$/i;
const PLAIN = /^[-+]?(\d+(\.\d*)?|\.\d+)(e[-+]?\d+)?$/i;
const GROUPED = {
  point: /^[-+]?[1-9]\d{0,2}([,'’ \u00a0\u202f]\d{3})+(\.\d*)?$/,
  comma: /^[-+]?[1-9]\d{0,2}([.'’ \u00a0\u202f]\d{3})+(,\d*)?$/,
};
const MAX_NUMBER_LENGTH = 400;

export type DecimalMark = 'point' | 'comma';

export function isMissing(text: string): boolean {
  return MISSING.test(text);
}

/** Even a malformed one, which should be refused and not taken for a title. */
export function looksNumeric(cell: string): boolean {
  return /^[-+−–]?[.,]?\d[-+\d.,:'’ \u00a0\u202feEdDTZ]*$/.test(cell);
}

export function isWord(cell: string): boolean {
  return !looksNumeric(cell) && parseNumber(cell) === undefined;
}

/** A spreadsheet's errors, such as #N/A, and colours, such as #ff8800, are cells and start no comment. */
export function startsComment(text: string): boolean {
  return /^#(?!N\/A|[A-Z/0]+[!?]|([\da-fA-F]{6}([\da-fA-F]{2})?|(?!\d{3})[\da-fA-F]{3})([,;|\s]|$))/.test(text);
}

/** Whether a comment may really be a row whose first cell starts with #. */
export function isLikeRow(comment: string): boolean {
  return /^#[^\s#].*[,;|\s][-+]?\.?\d/.test(comment);
}

/** `None`, `Na` and `-` name real categories, so a text column has fewer ways to say that it has no value. */
export function isMissingLabel(text: string): boolean {
  return /^(|NA|N\/A|#N\/A|<NA>|NaN|nan|NULL|null)$/.test(text);
}

/** NaN for a missing or infinite value, and undefined for text that is no number. */
export function parseNumber(cell: string, decimal: DecimalMark = 'point'): number | undefined {
  const text = cell.trim().replace(/^[−–]/, '-');
  if (text.length > MAX_NUMBER_LENGTH) return undefined;
  if (isMissing(text) || INFINITE.test(text)) return NaN;
  let plain = text;
  if (GROUPED[decimal].test(text)) plain = text.replace(decimal === 'point' ? /[^-\d.]/g : /[^-\d,]/g, '');
  else if (decimal === 'comma' && text.includes('.')) return parseDate(text);
  if (decimal === 'comma') plain = plain.replace(',', '.');
  // For an exponent, Fortran writes D and Mathematica *^.
  plain = plain.replace(/d(?=[-+]\d+$)|\*\^/i, 'e');
  return PLAIN.test(plain) ? Number(plain) : parseDate(text);
}

const POWERS_OF_TEN = Float64Array.from({ length: 23 }, (_, power) => Number(`1e${power}`));
const EXACT_DIGITS = 15;

/** What rounding takes from the product a·b, by Dekker's splitting. */
function productError(a: number, b: number): number {
  const aHigh = 134217729 * a - (134217729 * a - a);
  const bHigh = 134217729 * b - (134217729 * b - b);
  const [aLow, bLow] = [a - aHigh, b - bHigh];
  return aHigh * bHigh - a * b + aHigh * bLow + aLow * bHigh + aLow * bLow;
}

/** (head·10^tailDigits + tail) / divisor, carried in two doubles so that it is rounded only once. */
function longQuotient(head: number, tail: number, tailDigits: number, divisor: number): number {
  const high = head * POWERS_OF_TEN[tailDigits];
  const low = productError(head, POWERS_OF_TEN[tailDigits]) + tail;
  const quotient = high / divisor;
  return quotient + (high - quotient * divisor - productError(quotient, divisor) + low) / divisor;
}

/**
 * Reads an ordinary decimal number straight from bytes into `values[row]`, and returns where it ends.
 * Returns `start` for anything else, which `parseNumber` then settles. Making no string is most of a table's speed.
 */
export function scanNumber(bytes: Uint8Array, start: number, mark: number, values: Float64Array, row: number): number {
  const isNegative = bytes[start] === 45;
  const first = isNegative ? start + 1 : start;
  let at = first;
  let head = 0;
  let tail = 0;
  let digits = 0;
  let markAt = -1;
  for (; ; at++) {
    const digit = bytes[at] - 48;
    if (digit >= 0 && digit <= 9) {
      if (digits < EXACT_DIGITS) head = 10 * head + digit;
      else tail = 10 * tail + digit;
      if (head > 0) digits++;
    } else if (bytes[at] === mark && markAt < 0) markAt = at;
    else break;
  }
  if (at - first === (markAt < 0 ? 0 : 1) || digits > 2 * EXACT_DIGITS) return start;

  let power = markAt < 0 ? 0 : markAt + 1 - at;
  if ((bytes[at] | 32) === 101) {
    const sign = bytes[++at] === 45 ? -1 : 1;
    if (bytes[at] === 45 || bytes[at] === 43) at++;
    const exponentAt = at;
    let exponent = 0;
    for (; bytes[at] >= 48 && bytes[at] <= 57; at++) exponent = 10 * exponent + bytes[at] - 48;
    if (at === exponentAt) return start;
    power += sign * exponent;
  }
  if (power < -22 || power > (digits > EXACT_DIGITS ? 0 : 22)) return start;

  let value;
  if (digits > EXACT_DIGITS) value = longQuotient(head, tail, digits - EXACT_DIGITS, POWERS_OF_TEN[0 - power]);
  else value = power < 0 ? head / POWERS_OF_TEN[-power] : head * POWERS_OF_TEN[power];
  values[row] = isNegative ? -value : value;
  return at;
}
