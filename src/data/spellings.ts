/** What the text of one cell means. */
import { isDate, parseAnyDate, parseDuration, type DateOrder } from './date-spellings.js';

const MISSING =
  /^(|-+|\.|\?|n\/?a|<na>|[-+]?nan(\(\w*\))?|nat|null|none|missing|\\n|#n\/a|#(div\/0|value|num|ref|null|name)[!?])$/i;
const INFINITE = /^[-+]?inf(inity)?$/i;
const PLAIN = /^[-+]?(\d+(\.\d*)?|\.\d+)(e[-+]?\d+)?$/i;
const GROUPED = {
  point: /^[-+]?[1-9]\d{0,2}([,'’ \u00a0\u202f]\d{3})+(\.\d*)?$/,
  comma: /^[-+]?[1-9]\d{0,2}([.'’ \u00a0\u202f]\d{3})+(,\d*)?$/,
};
/** A number with a currency or percent sign. Accountants put a loss in brackets. */
const WITH_SYMBOL = /^(\()?([-+]?)(?:(?:US|[ACR])?\p{Sc}\s?([-+]?[\d.,].*?)|([\d.,].*?)\s?(?:\p{Sc}|(%)))(\))?$/u;
const MAX_NUMBER_LENGTH = 400;

export type DecimalMark = 'point' | 'comma';

export function isMissing(text: string): boolean {
  return MISSING.test(text);
}

/**
 * Whether a cell looks like a number or a date. A malformed one counts, so that it is refused and not taken for a
 * title.
 */
export function looksNumeric(cell: string): boolean {
  if (/^[-+−–]?[.,]?\d[-+\d.,:'’ \u00a0\u202feEdDTZ]*$/.test(cell)) return true;
  return /\d/.test(cell) && (isDate(cell) || (parseNumber(cell) ?? parseNumber(cell, 'comma')) !== undefined);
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

function parsePlain(text: string, decimal: DecimalMark): number | undefined {
  let plain = text;
  if (GROUPED[decimal].test(text)) plain = text.replace(decimal === 'point' ? /[^-\d.]/g : /[^-\d,]/g, '');
  else if (decimal === 'comma' && text.includes('.')) return undefined;
  if (decimal === 'comma') plain = plain.replace(',', '.');
  // Fortran writes an exponent with D, and Mathematica with *^.
  plain = plain.replace(/d(?=[-+]\d+$)|\*\^/i, 'e');
  return PLAIN.test(plain) ? Number(plain) : undefined;
}

/** Parses an amount of money or a percentage. 50% is 0.5, as it is in a spreadsheet. */
function parseWithSymbol(text: string, decimal: DecimalMark): number | undefined {
  const match = WITH_SYMBOL.exec(text) as (string | undefined)[] | null;
  if (!match) return undefined;
  const [, opening, sign, after, before, percent, closing] = match;
  const value = Boolean(opening) === Boolean(closing) ? parsePlain(after ?? before ?? '', decimal) : undefined;
  if (value === undefined) return undefined;
  const size = percent ? Number((value / 100).toPrecision(15)) : value;
  return opening || sign === '-' ? -size : size;
}

/** Returns NaN for a missing or infinite value, and undefined for text that is no number, date or duration. */
export function parseNumber(cell: string, decimal: DecimalMark = 'point', order?: DateOrder): number | undefined {
  const text = cell.trim().replace(/^[−–]/, '-');
  if (text.length > MAX_NUMBER_LENGTH) return undefined;
  if (isMissing(text) || INFINITE.test(text)) return NaN;
  return (
    parsePlain(text, decimal) ?? parseWithSymbol(text, decimal) ?? parseAnyDate(text, order) ?? parseDuration(text)
  );
}
