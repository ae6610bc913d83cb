/** Numbers and dates that a format with types has stored as text. */
import { inputError } from '../core/errors.js';
import { quoted } from '../core/words.js';
import { eitherWayMessage, isDate, needsOrder, orderOfDates, type DateOrder } from './date-spellings.js';
import type { Field } from './field.js';
import { isMissing, parseNumber } from './spellings.js';

/** How many of a column's texts decide what it holds. */
export const SAMPLED_TEXTS = 1000;
/** Among more distinct texts than this, 3.1 and 3.10 are two spellings of one amount. */
const MOST_VERSIONS = 20;

/**
 * Whether texts must stay text. Numbers would lose the zeros of a postcode such as 00501, and merge the versions 3.1
 * and 3.10.
 */
function areCodes(texts: readonly string[]): boolean {
  const distinct = new Set(texts.map((text) => text.trim()));
  const isPadded = texts.every((text) => /^\d+$/.test(text)) && texts.some((text) => /^0\d{4}/.test(text));
  const isVersion = (text: string) => /^\d+\.[1-9]0$/.test(text) && distinct.has(text.slice(0, -1));
  return isPadded || (distinct.size <= MOST_VERSIONS && texts.some(isVersion));
}

/**
 * Tells what a column holds from a sample of its texts. Whole numbers may also be names, so they can be read either
 * way.
 */
export function kindOfTexts(sample: readonly string[]): Pick<Field, 'kind' | 'isDate'> {
  const texts = sample.filter((text) => !isMissing(text.trim()));
  if (texts.length === 0) return { kind: 'text' };
  if (texts.every(isDate)) return { kind: 'number', isDate: true };
  if (!texts.every((text) => parseNumber(text) !== undefined)) return { kind: 'text' };
  if (areCodes(texts)) return { kind: 'text' };
  return { kind: texts.every((text) => /^-?\d+$/.test(text)) ? 'mixed' : 'number' };
}

/** The values of a column that `kindOfTexts` has taken for numbers. */
export function numbersOfTexts(name: string, values: ArrayLike<unknown>, given?: DateOrder): Float64Array {
  const texts = Array.from(values).filter((value) => typeof value === 'string');
  const example = texts.slice(0, SAMPLED_TEXTS).find(needsOrder);
  const order = given ?? (example === undefined ? undefined : orderOfDates(texts));
  if (example !== undefined && !order) throw inputError(eitherWayMessage(name, example));
  return Float64Array.from(values, (value, row) => {
    const number = typeof value === 'string' ? parseNumber(value, 'point', order) : Number(value ?? NaN);
    if (number !== undefined) return number;
    throw inputError(
      `row ${row + 1} of column "${name}": ${quoted(String(value))} is not a number, as the first rows are`,
    );
  });
}
