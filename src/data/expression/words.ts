/** The words of some expressions, found without parsing them. */

/** Returns the words outside quotes in lower case, with the bracket after a function's name. Lists and objects are searched too. */
export function wordsIn(given: unknown): string[] {
  if (typeof given === 'object' && given !== null) return Object.values(given).flatMap(wordsIn);
  const bare = typeof given === 'string' ? given.replace(/"[^"]*"|'[^']*'/g, ' ') : '';
  return bare.toLowerCase().match(/\w+\(?/g) ?? [];
}
