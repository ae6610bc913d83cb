/** Spells flags as a command for a shell. */
import { flagOf } from '../options/option.js';
import { spellValue, type Flags, type Subject } from './subject.js';

export function shellWord(word: string, platform = process.platform): string {
  // PowerShell reads a bare comma as making a list.
  if ((platform === 'win32' ? /^[\w+:./\\-]+$/ : /^[\w%+:,./-][\w@%+=:,./-]*$/).test(word)) return word;
  return `'${word.replaceAll("'", platform === 'win32' ? "''" : "'\\''")}'`;
}

export function commandLine({ options }: Subject, flags: Flags): string {
  const spelled = Object.entries(options).flatMap(([name, option]) => {
    const [flag, value] = [flagOf(name, option), flags[name]];
    if (!option.help || value === undefined || value === (option.default ?? false)) return [];
    if (typeof value === 'boolean') return [flag];
    if (option.value?.includes('...>') && Array.isArray(value)) return [flag, ...(value as string[])];
    const texts = option.isRepeatable ? [value as string].flat() : [spellValue(value)];
    return texts.flatMap((text) => (text.startsWith('-') ? [`${flag}=${text}`] : [flag, text]));
  });
  return ['render', ...spelled].map((word) => shellWord(word)).join(' ');
}
