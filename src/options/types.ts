/** The types that options' values can have. */
import { parseDate } from '../core/dates.js';
import type { ValueType } from './option.js';

export function valueType<T>(
  expected: string,
  test: (value: unknown) => boolean,
  parse?: (text: string) => unknown,
  schema?: object,
): ValueType<T> {
  return { expected, accepts: (value): value is T => test(value), parse, schema };
}

const toNumber = (text: string) => (text.trim() === '' ? NaN : Number(text));

export const SWITCH = valueType<boolean>('true or false', (value) => typeof value === 'boolean', undefined, {
  type: 'boolean',
});

export const TEXT = valueType<string>('text', (value) => typeof value === 'string', String, { type: 'string' });

export const TEXTS = valueType<readonly string[]>(
  'a list of texts',
  (value) => Array.isArray(value) && value.every(TEXT.accepts),
  undefined,
  { type: 'array', items: TEXT.schema },
);

/** Returns the type of an object whose every value has the given type. */
export function recordOf<T>(expected: string, type: ValueType<T>): ValueType<Readonly<Record<string, T>>> {
  const test = (value: unknown) =>
    typeof value === 'object' && value !== null && !Array.isArray(value) && Object.values(value).every(type.accepts);
  return valueType(expected, test, undefined, { type: 'object', additionalProperties: type.schema });
}

export const SIGNAL = valueType<AbortSignal>('an AbortSignal', (value) => 'throwIfAborted' in Object(value));

export function callback<T>(): ValueType<T> {
  return valueType('a function', (value) => typeof value === 'function');
}

/** Returns the type of an object that has the given property. */
export function objectWith<T>(expected: string, property: string): ValueType<T> {
  return valueType(expected, (value) => property in Object(value));
}

export function numberIn(min: number, max: number): ValueType<number> {
  const test = (value: unknown) => typeof value === 'number' && value >= min && value <= max;
  return valueType(`a number from ${min} to ${max}`, test, toNumber, { type: 'number', minimum: min, maximum: max });
}

/** Returns the type of a whole number in a range. A flag may spell it as 1e8. */
export function wholeNumber(min: number, max = 2 ** 31 - 2): ValueType<number> {
  const test = (value: unknown) => Number.isInteger(value) && numberIn(min, max).accepts(value);
  return valueType(`a whole number from ${min} to ${max > 2 ** 32 ? max.toExponential() : max}`, test, toNumber, {
    type: 'integer',
    minimum: min,
    maximum: max,
  });
}

export function oneOf<const Choice extends string>(...choices: Choice[]): ValueType<Choice> {
  const test = (value: unknown) => choices.includes(value as Choice);
  return {
    ...valueType(`one of ${choices.join(', ')}`, test, (text) => text.toLowerCase(), { enum: choices }),
    choices,
  };
}

/**
 * Returns the type of a list of as many numbers as `form` names, which must pass `rule`. In a flag, a date stands for
 * its seconds.
 */
export function numbers<T extends readonly number[]>(
  form: string,
  rule?: { readonly says: string; readonly holds: (values: T) => boolean },
): ValueType<T> {
  const test = (value: unknown) =>
    (Array.isArray(value) || ArrayBuffer.isView(value)) &&
    (value as unknown[]).length === form.split(',').length &&
    (value as unknown[]).every(Number.isFinite) &&
    (rule?.holds(value as unknown as T) ?? true);
  const parse = (text: string) =>
    text.split(',').flatMap((part) => parseDate(part.trim()) ?? part.split(/[:x×]/i).map(toNumber));
  const { length } = form.split(',');
  const schema = { type: ['array', 'string'], items: { type: 'number' }, minItems: length, maxItems: length };
  return valueType(`the numbers ${form}${rule ? `, ${rule.says}` : ''}`, test, parse, schema);
}

/** Returns the union of two types. A flag's text is taken as the first type that accepts it. */
export function either<A, B>(first: ValueType<A>, second: ValueType<B>): ValueType<A | B> {
  const parse = (text: string) => [first.parse?.(text)].find(first.accepts) ?? second.parse?.(text);
  const test = (value: unknown) => first.accepts(value) || second.accepts(value);
  return valueType(`${first.expected}, or ${second.expected}`, test, parse, {
    anyOf: [first.schema ?? {}, second.schema ?? {}],
  });
}

/** Text here is a number with a unit, or the name of a column. */
export const NUMBER_OR_TEXT = valueType<number | string>(
  'a number or text',
  (value) => typeof value === 'number' || typeof value === 'string',
  String,
  { type: ['number', 'string'] },
);
