/** A stretch of a file, read from front to back in bounded memory. */
import { inputError } from '../core/errors.js';
import { pause } from '../core/pace.js';
import type { InputFile } from './input-file.js';

export const TAB = 9;
export const LF = 10;
export const CR = 13;
export const SPACE = 32;
export const QUOTE = 34;
export const HASH = 35;
export const MAX_LINE_BYTES = 2 ** 20;

export const isDigit = (byte: number) => byte >= 0x30 && byte <= 0x39;

/** Reads start small, since a header is often all that is wanted. */
const READ_BYTES = { first: 2 ** 16, most: 2 ** 21 };
const MAX_WHOLE_FILE_BYTES = 2 ** 31 - 1;

/** Offsets in a file's unpacked bytes, and the number of lines before the first. */
export interface Stretch {
  readonly start?: number;
  readonly end?: number;
  readonly line?: number;
}

/** `peek` and `take` serve binary data; `nextLine` and `wholeLines` serve text. */
export class ByteReader {
  buffer: Buffer = Buffer.alloc(0);
  position = 0;
  /** The number of lines that have been consumed. */
  line: number;
  /** Whether the file's last line lacks a line end. This is known once that line has been reached. */
  hasUnendedLine = false;
  private isDrained = false;
  /** The offset of the byte after the buffer. */
  private next: number;
  private readonly end: number;
  private step = READ_BYTES.first;

  constructor(
    readonly file: InputFile,
    { start = 0, end = Infinity, line = 0 }: Stretch = {},
  ) {
    this.next = start;
    this.end = end;
    this.line = line;
  }

  /** Returns a reader at the start of the text, after any byte-order mark. */
  static async ofText(file: InputFile): Promise<ByteReader> {
    const reader = new ByteReader(file);
    if ((await reader.peek(3)).toString('hex') === 'efbbbf') await reader.take(3);
    return reader;
  }

  /** The offset of the next unread byte. */
  get offset(): number {
    return this.next - (this.buffer.length - this.position);
  }

  /** Whether the gzip stream stopped before its end. This is known once everything has been read. */
  get isCutShort(): boolean {
    return this.file.gzip?.isCutShort ?? false;
  }

  /** Moves to a later offset, which has `line` lines before it. */
  seek(offset: number, line = this.line): void {
    if (offset === this.offset) return;
    this.buffer = Buffer.alloc(0);
    this.position = 0;
    this.next = offset;
    this.line = line;
    this.step = READ_BYTES.first;
  }

  /** Returns the next `count` bytes and leaves them unread. There are fewer only at the end of the file. */
  async peek(count: number): Promise<Buffer> {
    const parts = [this.buffer.subarray(this.position)];
    for (let length = parts[0].length; length < count && !this.isDrained;) {
      await pause();
      const most = Math.min(Math.max(this.step, count - length), this.end - this.next);
      const chunk = most > 0 ? await this.file.read(this.next, most) : Buffer.alloc(0);
      this.step = Math.min(4 * this.step, READ_BYTES.most);
      this.next += chunk.length;
      length += chunk.length;
      if (chunk.length === 0) this.isDrained = true;
      else parts.push(chunk);
    }
    if (parts.length > 1) {
      this.buffer = parts.length === 2 && parts[0].length === 0 ? parts[1] : Buffer.concat(parts);
      this.position = 0;
    }
    return this.buffer.subarray(this.position, this.position + count);
  }

  async take(count: number): Promise<Buffer> {
    const bytes = await this.peek(count);
    this.position += bytes.length;
    return bytes;
  }

  /** Skips up to `count` bytes, and returns how many there were. */
  async skip(count: number): Promise<number> {
    let left = count;
    for (let step = 1; left > 0 && step > 0; left -= step)
      step = (await this.take(Math.min(left, READ_BYTES.most))).length;
    return count - left;
  }

  /**
   * Reads until the buffer's last whole line ends more than `beyond` bytes past `position`, and returns that end, or
   * undefined if the file has no more. Lines end with LF, CRLF or CR, and the last line is given an end.
   */
  async wholeLines(beyond = 0): Promise<number | undefined> {
    while (true) {
      const unread = this.buffer.subarray(this.position);
      // A CR in the last place may be half of a CRLF.
      const settled = unread.at(-1) === CR && !this.isDrained ? unread.subarray(0, -1) : unread;
      let { length } = settled;
      while (length > 0 && settled[length - 1] !== LF && settled[length - 1] !== CR) length--;
      if (length > beyond) return this.position + length;
      if (unread.length - length > MAX_LINE_BYTES) {
        const whole = unread.toString('latin1', 0, length).match(/\r\n?|\n/g)?.length ?? 0;
        throw inputError(`line ${this.line + whole + 1} is longer than the limit of 1 MiB`);
      }
      if (beyond > MAX_LINE_BYTES) throw inputError(`line ${this.line + 1} is longer than the limit of 1 MiB`);
      if (!this.isDrained) await this.peek(unread.length + 1);
      else if (length === unread.length) return undefined;
      else {
        this.buffer = Buffer.concat([unread, Uint8Array.of(LF)]);
        this.position = 0;
        this.hasUnendedLine = true;
        this.next++;
      }
      this.file.gzip?.requireModestRatio();
    }
  }

  async nextLine(): Promise<string | undefined> {
    if ((await this.wholeLines()) === undefined) return undefined;
    const { buffer, position } = this;
    let end = position;
    while (buffer[end] !== LF && buffer[end] !== CR) end++;
    this.position = afterLineEnd(buffer, end);
    this.line++;
    return buffer.toString('utf8', position, end);
  }

  /** Gives each line to `take`, as Latin-1, until that returns true. That line is left unread. Returns whether there was one. */
  eachLine(take: (line: string) => unknown): Promise<boolean> {
    return this.eachLineOfBytes((bytes, start, end) => take(bytes.toString('latin1', start, end)));
  }

  /** Does what `eachLine` does without making strings, for files of millions of lines. */
  async eachLineOfBytes(take: (bytes: Buffer, start: number, end: number) => unknown): Promise<boolean> {
    for (let end; (end = await this.wholeLines()) !== undefined;) {
      for (const { buffer } = this; this.position < end; this.line++) {
        let stop = this.position;
        while (buffer[stop] > CR || (buffer[stop] !== LF && buffer[stop] !== CR)) stop++;
        if (take(buffer, this.position, stop) === true) return true;
        this.position = afterLineEnd(buffer, stop);
      }
    }
    return false;
  }

  /** Returns the next line that is not blank, trimmed. */
  async nextFilledLine(): Promise<string | undefined> {
    while (true) {
      const line = (await this.nextLine())?.trim();
      if (line !== '') return line;
    }
  }

  /** Returns the next line that is neither blank nor a # comment, trimmed. */
  async nextDataLine(): Promise<string | undefined> {
    while (true) {
      const line = await this.nextFilledLine();
      if (!line?.startsWith('#')) return line;
    }
  }

  /** Passes over `count` lines of data, stopping early at the offset `until`, and returns how many there were. */
  async skipFilledLines(count: number, until = Infinity): Promise<number> {
    let skipped = 0;
    for (let end; skipped < count && this.offset < until && (end = await this.wholeLines()) !== undefined;) {
      const { buffer } = this;
      end = Math.min(end, this.position + until - this.offset);
      let { position: at, line } = this;
      for (; at < end && skipped < count; at = afterLineEnd(buffer, at), line++) {
        while (buffer[at] === SPACE || buffer[at] === TAB) at++;
        if (buffer[at] !== LF && buffer[at] !== CR && buffer[at] !== HASH) skipped++;
        while (buffer[at] > CR || (buffer[at] !== LF && buffer[at] !== CR)) at++;
      }
      this.position = at;
      this.line = line;
    }
    return skipped;
  }
}

/** Reads all of a file into memory, for formats that cannot be read from front to back. */
export async function wholeFile(file: InputFile): Promise<ArrayBuffer> {
  if (await file.reaches(MAX_WHOLE_FILE_BYTES)) throw inputError('it is over the limit of 2 GiB for this format');
  const bytes = await new ByteReader(file).take(MAX_WHOLE_FILE_BYTES);
  const isAlone = bytes.byteLength === bytes.buffer.byteLength;
  return (isAlone ? bytes.buffer : new Uint8Array(bytes).buffer) as ArrayBuffer;
}

/** Returns the start of the next line, given where this one's LF, CRLF or CR begins. */
export function afterLineEnd(bytes: Uint8Array, at: number): number {
  return at + (bytes[at] === CR && bytes[at + 1] === LF ? 2 : 1);
}
