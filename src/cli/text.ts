/** Results go to stdout; progress and notices go to stderr. */

import { fstatSync, writeFileSync } from 'node:fs';
import { writeError } from '../formats/file-errors.js';

const streams: Record<'results' | 'notices', NodeJS.WritableStream | undefined> = {
  results: undefined,
  notices: undefined,
};

/** For a command whose stdout carries a picture. */
export function printToStderr(): void {
  streams.results = streams.notices ?? process.stderr;
}

export function sendNoticesTo(stream: NodeJS.WritableStream): void {
  streams.notices = stream;
}

/** Node's own stream for a file ignores a short write, which is how a full disk first shows. */
export function writeOut(data: string | Uint8Array): void {
  try {
    if (fstatSync(1).isFile()) writeFileSync(1, data);
    else process.stdout.write(data);
  } catch (error) {
    throw writeError('stdout', error);
  }
}

/** A name from a file must not steer the terminal. */
function printable(text: string): string {
  return text.replace(/[^\P{Cc}\n\t]/gu, '\ufffd');
}

export function print(text: string): void {
  if (streams.results) streams.results.write(`${printable(text)}\n`);
  else writeOut(`${printable(text)}\n`);
}

export function notice(text: string): void {
  (streams.notices ?? process.stderr).write(`${printable(text)}\n`);
}

export function printJson(value: unknown): void {
  print(JSON.stringify(value, undefined, 2));
}

/** `align` has an l or an r for each column. */
export function table(rows: readonly (readonly string[])[], align: string): string {
  const widths = rows[0].map((_, column) => Math.max(...rows.map((row) => row[column].length)));
  const pad = (cell: string, column: number) =>
    align[column] === 'r' ? cell.padStart(widths[column]) : cell.padEnd(widths[column]);
  return rows.map((row) => row.map(pad).join('  ').trimEnd()).join('\n');
}
