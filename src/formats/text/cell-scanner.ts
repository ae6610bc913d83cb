/** Splits single rows into strings, for a reader that is still working out what a table is. */
import { afterLineEnd, CR, LF, QUOTE, SPACE, TAB } from '../bytes.js';

function isLineEnd(byte: number): boolean {
  return byte === LF || byte === CR;
}

export function cellText(bytes: Buffer, start: number, end: number): string {
  const text = bytes.toString('utf8', start, end).trim();
  return text.length > 1 && text.startsWith('"') && text.endsWith('"')
    ? text.slice(1, -1).replaceAll('""', '"').trim()
    : text;
}

/** Finds the bounds of cells, as RFC 4180 quotes them, in bytes that end with a line end. */
export class CellScanner {
  private readonly separator: number;
  private readonly isSpaced: boolean;

  constructor(separator: string) {
    this.separator = separator.charCodeAt(0);
    this.isSpaced = this.separator === SPACE;
  }

  /** Returns the cells of the row at `start` and where the next row begins, or undefined if its quotes do not close by `end`. */
  split(bytes: Buffer, start: number, end: number): { cells: string[]; next: number } | undefined {
    const cells: string[] = [];
    let at = this.skipBlanks(bytes, start);
    while (!(this.isSpaced && isLineEnd(bytes[at]))) {
      const first = at;
      // A doubled quote closes the quotes and opens them again.
      while (bytes[at] === QUOTE) {
        const closing = bytes.indexOf(QUOTE, at + 1);
        if (closing < 0 || closing >= end) return undefined;
        at = closing + 1;
      }
      while (!(bytes[at] === this.separator || isLineEnd(bytes[at]) || (bytes[at] === TAB && this.isSpaced))) at++;
      cells.push(cellText(bytes, first, at));
      if (isLineEnd(bytes[at])) break;
      at = this.skipBlanks(bytes, at + 1);
    }
    return { cells, next: afterLineEnd(bytes, at) };
  }

  private skipBlanks(bytes: Uint8Array, start: number): number {
    let at = start;
    while (bytes[at] === SPACE || (bytes[at] === TAB && this.separator !== TAB)) at++;
    return at;
  }
}
