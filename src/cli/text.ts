/** Results go to stdout; progress and notices go to stderr. */

import { writeOut } from '../formats/stdout.js';

const streams: Record<'results' | 'notices', NodeJS.WritableStream | undefined> = {
  results: undefined,
  notices: undefined,
};

/** Sends results to stderr too, for a command whose stdout carries a picture. */
export function printToStderr(): void {
  streams.results = streams.notices ?? process.stderr;
}

export function sendNoticesTo(stream: NodeJS.WritableStream): void {
  streams.notices = stream;
}

/** Replaces control characters, so that a name from a file cannot steer the terminal. */
function printable(text: string): string {
  return text.replace(/[^\P{Cc}\n\t]/gu, '\ufffd');
}

export function print(text: string): void {
  if (streams.results) streams.results.write(`${printable(text)}\n`);
  else writeOut(`${printable(text)}\n`);
}

export function noticeStream(): NodeJS.WriteStream {
  return (streams.notices ?? process.stderr) as NodeJS.WriteStream;
}

export function notice(text: string): void {
  noticeStream().write(`${printable(text)}\n`);
}

export function printJson(value: unknown): void {
  print(JSON.stringify(value, undefined, 2));
}

/** Lays rows out in columns. `align` has an l or an r for each column. */
export function textTable(rows: readonly (readonly string[])[], align: string): string {
  const widths = rows[0].map((_, column) => Math.max(...rows.map((row) => row[column].length)));
  const pad = (cell: string, column: number) =>
    align[column] === 'r' ? cell.padStart(widths[column]) : cell.padEnd(widths[column]);
  return rows.map((row) => row.map(pad).join('  ').trimEnd()).join('\n');
}
