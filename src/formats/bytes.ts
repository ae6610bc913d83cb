/** A file read from front to back in bounded memory, unpacked on the way if it is gzip. */
import { open, type FileHandle } from 'node:fs/promises';
import { finished } from 'node:stream/promises';
import { createGunzip } from 'node:zlib';
import { inputError, messageOf } from '../core/errors.js';
import { noteInput } from './guards.js';

export const [LF, CR] = [10, 13];
export const MAX_LINE_BYTES = 2 ** 20;

const READ_BYTES = 2 ** 21;
/** Deflate expands at most about a thousand times, so this bounds what one step can unpack. */
const PACKED_STEP_BYTES = 2 ** 15;
/** Real tables shrink to a third or a tenth. Past this much text, a far higher ratio is a bomb. */
const BOMB = { bytes: 2 ** 25, ratio: 200 };

export interface ReadOptions {
  readonly start?: number;
  /** By default, the first bytes decide. */
  readonly isGzip?: boolean;
}

/** `peek` and `take` serve binary data; `nextLine` and `wholeLines` serve text. */
export class ByteReader {
  buffer: Buffer = Buffer.alloc(0);
  position = 0;
  /** The lines that have been consumed. */
  line = 0;
  isGzip = false;
  /** The gzip stream stopped before its own end. Known once everything has been read. */
  isCutShort = false;
  /** The file's last line has no line end. Known once that line has been reached. */
  hasUnendedLine = false;
  private isDrained = false;
  private readonly totals = { stored: 0, unpacked: 0 };
  private readonly chunks: AsyncGenerator<Buffer>;

  private constructor(
    private readonly file: FileHandle,
    private readonly options: ReadOptions,
  ) {
    this.chunks = this.unpacked();
  }

  static async open(path: string, options: ReadOptions = {}): Promise<ByteReader> {
    return new ByteReader(await open(noteInput(path)), options);
  }

  static async use<T>(path: string, options: ReadOptions, work: (reader: ByteReader) => Promise<T>): Promise<T> {
    const reader = await ByteReader.open(path, options);
    return work(reader).finally(() => reader.close());
  }

  /** In a file that is not gzip, where the next unread byte is. */
  get offset(): number {
    return (this.options.start ?? 0) + this.totals.stored - (this.buffer.length - this.position);
  }

  async close(): Promise<void> {
    await this.chunks.return(undefined);
    await this.file.close();
  }

  /** Fewer than `count` bytes only at the end of the file. */
  async peek(count: number): Promise<Buffer> {
    const parts = [this.buffer.subarray(this.position)];
    for (let length = parts[0].length; length < count && !this.isDrained;) {
      const next = await this.chunks.next();
      if (next.done) this.isDrained = true;
      else length += parts[parts.push(next.value) - 1].length;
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

  /** Returns how many bytes there were to skip. */
  async skip(count: number): Promise<number> {
    let left = count;
    for (let step = 1; left > 0 && step > 0; left -= step) step = (await this.take(Math.min(left, READ_BYTES))).length;
    return count - left;
  }

  /**
   * Where the buffer's last whole line ends, having read until that is more than `beyond` bytes past `position`.
   * Undefined if the file has no more. Lines end with LF, CRLF or CR, and the last line is given an end.
   */
  async wholeLines(beyond = 0): Promise<number | undefined> {
    while (true) {
      const unread = this.buffer.subarray(this.position);
      // A CR in the last place may be half of a CRLF.
      const settled = unread.at(-1) === CR && !this.isDrained ? unread.subarray(0, -1) : unread;
      const length = settled.findLastIndex((byte) => byte === LF || byte === CR) + 1;
      if (length > beyond) return this.position + length;
      if (unread.length > MAX_LINE_BYTES) throw inputError(`line ${this.line + 1} is longer than the limit of 1 MiB`);
      if (!this.isDrained) await this.peek(unread.length + 1);
      else if (length === unread.length) return undefined;
      else [this.buffer, this.position, this.hasUnendedLine] = [Buffer.concat([unread, Uint8Array.of(LF)]), 0, true];
      const { stored, unpacked } = this.totals;
      if (unpacked > BOMB.bytes && unpacked > BOMB.ratio * stored) {
        throw inputError(`its text unpacks to over ${BOMB.ratio} times its size; if that is intended, gunzip it first`);
      }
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

  /** The next line that holds anything, trimmed. */
  async nextFilledLine(): Promise<string | undefined> {
    while (true) {
      const line = (await this.nextLine())?.trim();
      if (line !== '') return line;
    }
  }

  private async *stored(): AsyncGenerator<Buffer> {
    for (let at = this.options.start ?? 0; ;) {
      const { buffer, bytesRead } = await this.file.read(Buffer.allocUnsafe(READ_BYTES), 0, READ_BYTES, at);
      if (bytesRead === 0) return;
      at += bytesRead;
      yield buffer.subarray(0, bytesRead);
    }
  }

  /** A piped gunzip drops what it holds when it fails, and here everything before a cut is wanted. */
  private async *unpacked(): AsyncGenerator<Buffer> {
    const ready: Buffer[] = [];
    const gunzip = createGunzip({ chunkSize: 2 ** 18 }).on('data', (chunk: Buffer) => {
      this.totals.unpacked += chunk.length;
      ready.push(chunk);
    });
    const outcome = finished(gunzip).catch((error: unknown) => error);
    try {
      for await (const chunk of this.stored()) {
        if (this.totals.stored === 0) this.isGzip = this.options.isGzip ?? (chunk[0] === 0x1f && chunk[1] === 0x8b);
        if (!this.isGzip) {
          this.totals.stored += chunk.length;
          yield chunk;
        }
        for (let at = 0; this.isGzip && at < chunk.length && !gunzip.destroyed; at += PACKED_STEP_BYTES) {
          const step = chunk.subarray(at, at + PACKED_STEP_BYTES);
          this.totals.stored += step.length;
          await new Promise<void>((resolve) => {
            const done = () => {
              gunzip.off('close', done);
              resolve();
            };
            gunzip.on('close', done).write(step, done);
          });
          yield* ready.splice(0);
        }
      }
      if (!this.isGzip) return;
      gunzip.end();
      const error = (await outcome) as NodeJS.ErrnoException | undefined;
      this.isCutShort = error?.code === 'Z_BUF_ERROR';
      if (error && !this.isCutShort) throw inputError(`its gzip data is damaged (${messageOf(error)})`);
      yield* ready.splice(0);
    } finally {
      gunzip.destroy();
    }
  }
}

/** The start of the next line, given where this one's LF, CRLF or CR begins. */
export function afterLineEnd(bytes: Uint8Array, at: number): number {
  return at + (bytes[at] === CR && bytes[at + 1] === LF ? 2 : 1);
}
