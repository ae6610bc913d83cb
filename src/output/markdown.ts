/** Markdown for a pull request or a job summary, in which every value stays text. */
import { appendFile } from 'node:fs/promises';
import { dirname } from 'node:path';
import { writeError } from '../formats/file-errors.js';
import { makeFolder, writeWhole } from '../formats/files.js';

/** The most rows in a table, since a comment on GitHub holds only 65,536 characters. */
const MOST_ROWS = 100;

/** Puts a name in a code element, where it mentions nobody and links to nothing. */
export function asCode(text: string): string {
  return `<code>${asText(text)}</code>`;
}

export function asText(text: string): string {
  return text
    .replace(/\p{Cc}/gu, ' ')
    .replace(/[\\`*_[\]<>|&~#@!$:]|(?<=www)\./gi, (mark) => `&#${mark.charCodeAt(0)};`);
}

/** Makes a table of cells that are Markdown already. It is empty if there are no rows. */
export function markdownTable(head: readonly string[], rows: readonly (readonly string[])[]): string {
  const lines = [head, head.map(() => '---'), ...rows.slice(0, MOST_ROWS)].map((cells) => `| ${cells.join(' | ')} |\n`);
  return rows.length === 0
    ? ''
    : lines.join('') + (rows.length > MOST_ROWS ? `\nThere are ${rows.length - MOST_ROWS} more.\n` : '');
}

/**
 * Writes the blocks to a file. GitHub's job summary is appended to, since earlier commands of the step may have written
 * there.
 */
export async function writeMarkdown(path: string, blocks: readonly string[]): Promise<void> {
  const text = `${blocks.filter(Boolean).join('\n\n')}\n`;
  if (path === process.env.GITHUB_STEP_SUMMARY)
    return appendFile(path, text).catch((error: unknown) => Promise.reject(writeError(path, error)));
  await makeFolder(dirname(path));
  await writeWhole(path, text);
}
