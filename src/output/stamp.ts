/** Each frame in a folder says what it was made from, in a text chunk after its PNG header. */
import { readSync } from 'node:fs';
import { withFile } from '../formats/file-version.js';
import { HEAD_BYTES, withChunk } from '../render/png/container.js';

const KEYWORD = 'Flurry\0';
const MOST_STAMP_BYTES = 64;

/** Returns a frame's stamp. `run` is a digest of everything but the frame's number that decides its bytes. */
export function stampOf(run: string, frame: number): string {
  return `${run} ${frame}`;
}

/** Returns a PNG file's stamp, or undefined if it has none, as with a frame that the first release wrote. */
export function stampIn(file: Buffer): string | undefined {
  if (file.toString('latin1', HEAD_BYTES + 4, HEAD_BYTES + 8 + KEYWORD.length) !== `tEXt${KEYWORD}`) return undefined;
  return file.toString('latin1', HEAD_BYTES + 8 + KEYWORD.length, HEAD_BYTES + 8 + file.readUInt32BE(HEAD_BYTES));
}

/** Returns the stamp of the file at `path`, reading only its start. A file that cannot be read has no stamp. */
export function stampAt(path: string): string | undefined {
  const head = Buffer.alloc(HEAD_BYTES + MOST_STAMP_BYTES);
  try {
    withFile(path, (descriptor) => readSync(descriptor, head));
  } catch {
    return undefined;
  }
  return stampIn(head);
}

export function withStamp(file: Uint8Array, stamp: string): Uint8Array[] {
  return withChunk(file, 'tEXt', [Buffer.from(KEYWORD + stamp)]);
}

export function withoutStamp(file: Buffer): Buffer {
  if (stampIn(file) === undefined) return file;
  return Buffer.concat([file.subarray(0, HEAD_BYTES), file.subarray(HEAD_BYTES + 12 + file.readUInt32BE(HEAD_BYTES))]);
}

export function runOfStamp(stamp: string | undefined): string | undefined {
  return stamp?.split(' ')[0];
}
