/** Passes over many lines of a stream that only one thread can read, such as gzip. */
import { copyBytes } from '../../core/copy.js';
import { CR, LF, type ByteReader } from '../bytes.js';
import { rowKernel } from './row-parser.js';

const BLOCK_BYTES = 2 ** 17;
/** Fewer lines are walked in less time than the kernel takes to load. */
const LEAST_LINES = 2 ** 14;

/** Does what `reader.skipFilledLines(count)` does, but counts whole blocks of lines with vector instructions. */
export async function skipManyLines(reader: ByteReader, count: number): Promise<number> {
  let skipped = 0;
  for (let end; count - skipped >= LEAST_LINES && (end = await reader.wholeLines()) !== undefined;) {
    const { kernel, text, values } = rowKernel();
    const ahead = reader.buffer.subarray(reader.position, Math.min(end, reader.position + BLOCK_BYTES));
    const length = 1 + (ahead.includes(LF) ? ahead.lastIndexOf(LF) : ahead.subarray(0, -1).lastIndexOf(CR));
    text[0] = LF;
    copyBytes(ahead.subarray(0, length), text.subarray(1));
    kernel.countLines(1, 1 + length);
    const [lines, filled] = values;
    // The walk takes a line that is longer than a block, and the block that has the last of the lines.
    if (length === 0 || skipped + filled >= count) break;
    reader.position += length;
    reader.line += lines;
    skipped += filled;
  }
  return skipped + (await reader.skipFilledLines(count - skipped));
}
