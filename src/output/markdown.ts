/** Markdown for a pull request or a job summary, in which every value stays text. */
import { appendFile } from 'node:fs/promises';
import { dirname } from 'node:path';
import { writeError } from '../formats/file-errors.js';
import { makeFolder, writeWhole } from '../formats/files.js';

/** A comment on GitHub holds 65,536 characters. */
const MOST_ROWS = 100;

/** In a code element, a name mentions nobody and links to nothing. */
export function asCode(text: string): string {
  return `<code>${asText(text)}</code>`;
}

export function asText(text: string): string {
  return text
    .replace(/\p{Cc}/gu, ' ')
    .replace(/[\\`*_[\]<>|&~#@!$:]|(?<=www)\./gi, (mark) => `&#${mark.charCodeAt(0)};`);
}

/** The cells are Markdown already. */
export function markdownTable(head: readonly string[], rows: readonly (readonly string[])[]): string {
  const lines = [head, head.map(() => '---'), ...rows.slice(0, MOST_ROWS)].map((cells) => `| ${cells.join(' | ')} |\n`);
  return rows.length === 0
    ? ''
    : lines.join('') + (rows.length > MOST_ROWS ? `\nThere are ${rows.length - MOST_ROWS} more.\n` : '');
}

/** GitHub's own file may hold what earlier commands of the step wrote. */
export async function writeMarkdown(path: string, blocks: readonly string[]): Promise<void> {
  const text = `${blocks.filter(Boolean).join('\n\n')}\n`;
  if (path === process.env.GITHUB_STEP_SUMMARY)
    return appendFile(path, text).catch((error: unknown) => Promise.reject(writeError(path, error)));
  await makeFolder(dirname(path));
  await writeWhole(path, text);
}
