/** Counts a large text file's lines on all cores, so that its rows can be skipped or cut into pieces. */
import { awaitedLater } from '../../core/errors.js';
import { ceilDiv, spans } from '../../core/math.js';
import { onWorker, POOL, task } from '../../core/parallel.js';
import { LF, MAX_LINE_BYTES, type ByteReader, type Stretch } from '../bytes.js';
import { readStored, type FileVersion } from '../file-version.js';
import type { ReadOptions } from '../format.js';
import type { InputFile } from '../input-file.js';
import { rowKernel } from './row-parser.js';

const BLOCK_BYTES = 2 ** 17;
/** One task counts the blocks of a group. */
const GROUP_BYTES = 2 ** 22;
/**
 * The number of groups that are counted ahead: few enough that the system still has their bytes in memory when they are
 * parsed.
 */
const GROUPS_AHEAD = 2 ** 8;
/** The bytes that are read beyond a group, to see past the blanks at the start of its last line. */
const OVERLAP_BYTES = 2 ** 12;
const PIECE_BYTES = 2 ** 22;
/** Only a line that is over the limit makes a piece longer than this. */
export const MOST_PIECE_BYTES = PIECE_BYTES + MAX_LINE_BYTES + BLOCK_BYTES;

/** The lines that start in one block, and those of them that are neither blank nor a comment. */
interface Block {
  readonly start: number;
  readonly lines: number;
  readonly filled: number;
}

export type TextPiece = Block & Required<Stretch>;

/**
 * Counts the lines in each block of a group. It leaves out a block in which no line starts, and the file's first, which
 * has the header.
 */
export const indexGroup = task(
  import.meta.url,
  'indexGroup',
  (version: FileVersion, group: number): Block[] => {
    const { kernel, text, values } = rowKernel();
    const origin = Math.max(BLOCK_BYTES, group * GROUP_BYTES) - 1;
    const end = Math.min(version.size, (group + 1) * GROUP_BYTES) - origin;
    text[readStored(version, origin, end + OVERLAP_BYTES, text).length] = LF;
    return spans(Math.max(0, end - 1), BLOCK_BYTES).flatMap(({ first, count }) => {
      kernel.countLines(1 + first, 1 + first + count);
      return values[0] > 0 ? [{ lines: values[0], filled: values[1], start: origin + values[2] }] : [];
    });
  },
  'scan',
);

export class LineIndex {
  private readonly groups: Promise<Block[]>[] = [];

  private constructor(
    private readonly version: FileVersion,
    private readonly signal?: AbortSignal,
  ) {}

  /** Returns an index of the file, or undefined if the file is better read in order. */
  static of({ version }: InputFile, { isLarge, signal }: ReadOptions): LineIndex | undefined {
    return version && isLarge && POOL.size > 1 ? new LineIndex(version, signal) : undefined;
  }

  /** Does what `reader.skipFilledLines(count)` does, and returns what it passed over. */
  async cut(reader: ByteReader, count: number, pieceBytes = PIECE_BYTES): Promise<TextPiece[]> {
    const pieces: TextPiece[] = [];
    let start = reader.offset;
    let line = reader.line;
    let left = count;
    const extend = (end: number, lines: number, filled: number) => {
      const last = pieces.at(-1);
      if (last && end - last.start <= pieceBytes)
        pieces[pieces.length - 1] = { ...last, end, lines: last.lines + lines, filled: last.filled + filled };
      else if (end > start) pieces.push({ start, end, line, lines, filled });
      start = end;
      line += lines;
      left -= filled;
    };
    const walk = async (until?: number) => {
      const filled = await reader.skipFilledLines(left, until);
      extend(reader.offset, reader.line - line, filled);
    };
    let previous: Block | undefined;
    for await (const block of this.blocksFrom(start)) {
      if (!previous) await walk(block.start);
      else if (previous.filled < left) extend(block.start, previous.lines, previous.filled);
      if (start !== block.start) break;
      previous = block;
    }
    reader.seek(start, line);
    await walk();
    return pieces;
  }

  private async *blocksFrom(offset: number): AsyncGenerator<Block> {
    const { groups, version, signal } = this;
    const total = ceilDiv(version.size, GROUP_BYTES);
    for (let group = Math.floor(offset / GROUP_BYTES); group < total; group++) {
      while (groups.length < Math.min(total, group + GROUPS_AHEAD))
        groups.push(awaitedLater(onWorker(indexGroup, [version, groups.length], signal)));
      for (const block of await groups[group]) if (block.start >= offset) yield block;
    }
  }
}
