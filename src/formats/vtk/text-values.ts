/** Parses an array that is written as words. A large one is cut into pieces for all cores. */
import { inputError } from '../../core/errors.js';
import { inOrder, onWorker, POOL, task } from '../../core/parallel.js';
import { quoted } from '../../core/words.js';
import { joinNumbers, type Numbers } from '../../data/column.js';
import { parseNumber } from '../../data/spellings.js';
import { SPACE } from '../bytes.js';
import { fitsFloat32, type ScalarType } from '../scalars.js';
import { scientificDecimal } from '../text/decimal.js';

const PIECE_BYTES = 2 ** 21;
/** Fewer bytes are parsed before threads would have started. */
const LEAST_PARALLEL_BYTES = 2 ** 23;

function countWords(bytes: Uint8Array): number {
  let count = 0;
  for (let at = 0; at < bytes.length; at++) if (bytes[at] > SPACE && (at === 0 || bytes[at - 1] <= SPACE)) count++;
  return count;
}

function parseWord(word: string): number {
  const value = Number(word);
  if (Number.isNaN(value) && parseNumber(word) === undefined) throw inputError(`${quoted(word)} is not a number`);
  return value;
}

export const parseWords = task(
  import.meta.url,
  'parseWords',
  (bytes: Uint8Array, isFloat32: boolean, isChar: boolean): Numbers => {
    const text = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);
    const values = new (isFloat32 ? Float32Array : Float64Array)(countWords(text));
    for (let i = 0, end = 0; i < values.length; i++) {
      while (text[end] <= SPACE) end++;
      const start = end;
      while (end < text.length && text[end] > SPACE) end++;
      const plain = scientificDecimal(text, start, end);
      const value = Number.isNaN(plain) ? parseWord(text.toString('latin1', start, end)) : plain;
      // Where C's char is unsigned, VTK writes -9 as 247.
      values[i] = isChar && value > 127 ? value - 256 : value;
    }
    return values;
  },
  'read',
);

export async function parseValues(bytes: Buffer, type: ScalarType): Promise<Numbers> {
  const kind = [fitsFloat32(type), type.kind === 'i' && type.bytes === 1] as const;
  if (bytes.length < LEAST_PARALLEL_BYTES || POOL.size < 2) return parseWords.run(bytes, ...kind);
  const pieces: Promise<Numbers>[] = [];
  for (let start = 0, end = 0; start < bytes.length; start = end) {
    end = start + PIECE_BYTES;
    while (bytes[end] > SPACE) end++;
    // A piece is copied, or its message would take the whole file along.
    pieces.push(onWorker(parseWords, [new Uint8Array(bytes.subarray(start, end)), ...kind]));
  }
  return joinNumbers(await inOrder(pieces));
}
