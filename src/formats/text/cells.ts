/** What the text of one cell means. */
import { parseDate } from '../../core/dates.js';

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
