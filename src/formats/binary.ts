/** Reads at offsets that a file's own header gives, each checked against its size before memory is spent. */
import { inputError } from '../core/errors.js';
import { requireColumnCount, requireRowCount, type Numbers } from '../data/column.js';
import { ByteReader } from './bytes.js';
import type { ReadOptions } from './format.js';
import type { InputFile } from './input-file.js';
import type { ScalarType } from './scalars.js';
import { readRecords } from './tables/records.js';

export const FLOAT32_BE: ScalarType = { kind: 'f', bytes: 4, isLittleEndian: false };

export async function requireSpan(file: InputFile, start: number, length: number, what: string): Promise<void> {
  if (!(Number.isSafeInteger(start) && Number.isSafeInteger(length) && start >= 0 && length >= 0))
    throw inputError(`the place or size of ${what} is damaged`);
  if (length > 0 && !(await file.reaches(start + length))) throw inputError(`it is cut short inside ${what}`);
}

export async function bytesAt(file: InputFile, start: number, length: number, what: string): Promise<Buffer> {
  await requireSpan(file, start, length, what);
  if (length > 2 ** 31 - 1) throw inputError(`the size of ${what} is over the limit of 2 GiB`);
  return new ByteReader(file, { start, end: start + length }).take(length);
}

/** Reads the columns of an array of `count` rows of `width` numbers, times `scale`. */
export async function arrayAt(
  file: InputFile,
  start: number,
  { count, width, type, scale }: { count: number; width: number; type: ScalarType; scale?: number },
  options: ReadOptions,
): Promise<Numbers[]> {
  const stride = requireColumnCount(width) * type.bytes;
  await requireSpan(file, start, requireRowCount(count) * stride, 'an array');
  const slots = Array.from({ length: width }, (_, i) => ({ name: 'an array', offset: i * type.bytes, type, scale }));
  return (await readRecords(
    new ByteReader(file, { start, end: start + count * stride }),
    { count, stride },
    slots,
    options,
  )) as Numbers[];
}

/** Warns that a trajectory's bytes end inside a frame. Throws if no whole frame comes before that. */
export function cutShort(wholeFrames: number, { warn }: Pick<ReadOptions, 'warn'>): void {
  if (wholeFrames === 0) throw inputError('it is cut short inside its first frame');
  warn(
    `the last frame is cut short, so only the ${wholeFrames === 1 ? 'whole frame' : `${wholeFrames} whole frames`} before the cut can be drawn`,
  );
}
