/** Spells a scene's description as a command for a shell. */
import { createHash } from 'node:crypto';
import { flagOf, type Keys } from '../options/option.js';
import { SCENE_KEYS } from '../resolve/keys.js';
import { spellValue } from './description.js';

export function shellWord(word: string, platform = process.platform): string {
  // PowerShell reads a bare comma as making a list.
  if ((platform === 'win32' ? /^[\w+:./\\-]+$/ : /^[\w%+:,./-][\w@%+=:,./-]*$/).test(word)) return word;
  return `'${word.replaceAll("'", platform === 'win32' ? "''" : "'\\''")}'`;
}

const commandOf = (words: readonly string[]) => words.map((word) => shellWord(word)).join(' ');

/** Returns the words that give one key on a command line. An undefined word stands for what no flag can say. */
function wordsFor(name: string, value: unknown, isInLayer: boolean): (string | undefined)[] {
  if (value === undefined) return [];
  if (name === 'layers') return (value as Keys[]).flatMap((layer) => ['--layer', ...wordsForAll(layer, true)]);
  if (!Object.hasOwn(SCENE_KEYS, name) || !SCENE_KEYS[name].help) return [undefined];
  const option = SCENE_KEYS[name];
  const flag = flagOf(name, option);
  if (typeof value === 'boolean') {
    if (value !== (option.default ?? false)) return [flag];
    return isInLayer ? [undefined] : [];
  }
  // A name in a list or an object may hold a comma, which a flag would take for the next.
  const isPlain = typeof value !== 'object' || (Array.isArray(value) && value.every(Number.isFinite));
  const texts = option.isRepeatable ? [value].flat() : [isPlain ? spellValue(value) : value];
  return texts.flatMap((text) => {
    if (typeof text !== 'string') return [undefined];
    return /^-./.test(text) ? [`${flag}=${text}`] : [flag, text];
  });
}

function wordsForAll({ layers, ...keys }: Keys, isInLayer = false): (string | undefined)[] {
  return Object.entries({ ...keys, layers }).flatMap(([name, value]) => wordsFor(name, value, isInLayer));
}

/**
 * Returns a command of flags, or undefined for a scene that flags cannot describe, such as one with panels or
 * keyframes.
 */
export function commandOfFlags(description: Keys, rest: readonly string[]): string | undefined {
  const words = wordsForAll(description);
  return words.every((word) => word !== undefined) ? commandOf(['render', ...words, ...rest]) : undefined;
}

/**
 * Returns a command that first writes a scene file. The file is named after its contents, so it replaces none of the
 * user's.
 */
export function commandOfFile(description: Keys, rest: readonly string[]): string {
  const text = JSON.stringify(description);
  const name = `scene-${createHash('sha256').update(text).digest('hex').slice(0, 8)}.json`;
  const writing =
    process.platform === 'win32'
      ? `Set-Content -Encoding utf8 ${name} ${shellWord(text)};`
      : `printf %s ${shellWord(text)} > ${name} &&`;
  return `${writing} ${commandOf(['render', '--scene', name, ...rest])}`;
}
