/** Numbers and dates that a format with types has stored as text. */
import { inputError } from '../core/errors.js';
import { quoted } from '../core/words.js';
import { eitherWayMessage, isDate, needsOrder, orderOfDates, type DateOrder } from './date-spellings.js';
import type { Field } from './field.js';
import { isMissing, parseNumber } from './spellings.js';

/** How many of a column's texts decide what it holds. */
export const SAMPLED_TEXTS = 1000;

/** What a column holds, by some of its texts. Whole numbers may as well be names, so they can be read either way. */
export function kindOfTexts(sample: readonly string[]): Pick<Field, 'kind' | 'isDate'> {
  const texts = sample.filter((text) => !isMissing(text.trim()));
  if (texts.length === 0) return { kind: 'text' };
  if (texts.every(isDate)) return { kind: 'number', isDate: true };
  if (!texts.every((text) => parseNumber(text) !== undefined)) return { kind: 'text' };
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
