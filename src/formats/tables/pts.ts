/** Leica's PTS: for each scan a count, then rows of a position, perhaps an intensity, and perhaps a colour. */
import { counted } from '../../core/words.js';
import { ByteReader } from '../bytes.js';
import type { ReadOptions, StoredFrame } from '../format.js';
import type { InputFile } from '../input-file.js';
import { peekWords } from '../text/frames.js';
import { SPACED } from '../text/row-parser.js';
import { readTable } from '../text/rows.js';

const NAMES: Partial<Record<number, string>> = {
  3: 'x y z',
  4: 'x y z intensity',
  6: 'x y z r g b',
  7: 'x y z intensity r g b',
};

/** Returns whether a file starts with a count and has the columns of PTS. Any other is a plain table. */
export function confirm(head: string): boolean {
  const row = /^\s*\d+[ \t]*[\r\n]\s*([-+.\de \t]+)[\r\n]/i.exec(head)?.[1];
  return row !== undefined && row.trim().split(/\s+/).length in NAMES;
}

export async function* findFrames(file: InputFile, options: ReadOptions): AsyncGenerator<StoredFrame> {
  const reader = await ByteReader.ofText(file);
  const declared = Number(await reader.nextDataLine());
  const names = NAMES[(await peekWords(reader)).length]?.split(' ') ?? [];
  const body = { start: reader.offset, line: reader.line };
  yield {
    schema: { format: 'PTS', fields: names.map((name) => ({ name, kind: 'number' })), notes: [] },
    async read(selection) {
      const { count, columns } = await readTable(
        file,
        body,
        { dialect: { ...SPACED, hasCounts: true }, names, selection },
        options,
      );
      if (count < declared) options.warn(`it declares ${counted(declared, 'point')}, and has ${count}`);
      return { count, columns };
    },
  };
}
