/** Checks the options that a program gives to the library. */
import { inspect } from 'node:util';
import { inputError } from '../core/errors.js';
import { didYouMean } from '../core/suggest.js';
import { pickOptions, type Options, type Values, type ValueType } from './option.js';

export const shown = (value: unknown) => inspect(value, { depth: 0, maxArrayLength: 6, maxStringLength: 40 });

/** Says why a value is refused, as the rest of a sentence that starts with the option's name. */
export function complaintAbout({ expected, choices }: ValueType<unknown>, value: unknown): string {
  const hint = choices && typeof value === 'string' ? didYouMean(value, choices) : '';
  return `must be ${expected}, not ${shown(value)}${hint && `.${hint}`}`;
}

export function isObject(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

/** Returns the declared options that are set. Throws for a wrong type or an unknown name. */
export function checkOptions<O extends Options>(options: O, given: unknown): Values<O> {
  if (!isObject(given)) throw inputError(`the options must be an object, not ${shown(given)}`);
  for (const [name, value] of Object.entries(given)) {
    if (value === undefined || value === null) continue;
    if (!Object.hasOwn(options, name))
      throw inputError(`there is no option "${name}" here.${didYouMean(name, Object.keys(options))}`);
    const { type } = options[name];
    if (!type.accepts(value)) throw inputError(`the option ${name} ${complaintAbout(type, value)}`);
  }
  return pickOptions(options, given);
}
