/** Checks the options that a program gives to the library. */
import { inspect } from 'node:util';
import { inputError } from '../core/errors.js';
import { didYouMean } from '../core/suggest.js';
import { pickOptions, type Options, type Values } from './option.js';

const warned = new Set<string>();

/** Once for each message, since a program may draw thousands of times with the same options. */
export function warnOnce(message: string): void {
  if (!warned.has(message)) process.emitWarning(message, 'FlurryWarning');
  warned.add(message);
}

/**
 * The declared options that are set. A wrong type is an error. An unknown name is only a warning, because programs
 * written against the first release may pass one.
 */
export function checkOptions<O extends Options>(
  options: O,
  given: unknown,
  warn: (message: string) => void = warnOnce,
): Values<O> {
  const shown = (value: unknown) => inspect(value, { depth: 0, maxArrayLength: 6, maxStringLength: 40 });
  if (typeof given !== 'object' || given === null || Array.isArray(given))
    throw inputError(`the options must be an object, not ${shown(given)}`);
  for (const [name, value] of Object.entries(given)) {
    if (value !== undefined && !Object.hasOwn(options, name))
      warn(`there is no option "${name}" here, so it is ignored.${didYouMean(name, Object.keys(options))}`);
  }
  const values = pickOptions(options, given);
  for (const [name, value] of Object.entries<unknown>(values)) {
    const { accepts, expected, choices } = options[name].type;
    if (accepts(value)) continue;
    const hint = choices && typeof value === 'string' ? didYouMean(value, choices) : '';
    throw inputError(`the option ${name} must be ${expected}, not ${shown(value)}${hint && `.${hint}`}`);
  }
  return values;
}
