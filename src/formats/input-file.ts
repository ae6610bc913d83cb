/** An input's bytes by offset, unpacked if it is gzip. It holds nothing open, so it never needs closing. */

import { inputError } from '../core/errors.js';
import { readStored, versionOf, type FileVersion } from './file-version.js';
import { noteInput, noteVersion } from './guards.js';
import { Gzip } from './gzip.js';

export interface InputOptions {
  /** The file's name in messages. The default is its path. */
  readonly name?: string;
  /** The offset in the stored bytes at which the input begins. */
  readonly start?: number;
  /** Whether the input is gzip. By default, its first bytes decide. */
  readonly isGzip?: boolean;
  readonly onRead?: (bytes: number) => void;
  /** The name that the file has inside its wrapping, if it is a scratch copy. */
  readonly innerName?: string;
}

export class InputFile {
  readonly name: string;
  /** The name whose ending tells its format, without that of any wrapping. */
  readonly innerName: string;
  /** The number of stored bytes when the file was opened. What a running simulation adds later is not read. */
  readonly size: number;
  readonly gzip: Gzip | undefined;
  private readonly start: number;
  private readonly onRead: InputOptions['onRead'];
  private readonly content: FileVersion | Uint8Array;

  /** `source` is a path, or the whole file. */
  constructor(
    readonly source: string | Uint8Array,
    {
      name = typeof source === 'string' ? source : 'the buffer',
      start = 0,
      isGzip,
      onRead,
      innerName,
    }: InputOptions = {},
  ) {
    this.name = name;
    this.start = start;
    this.onRead = onRead;
    this.innerName = (innerName ?? name).replace(/\.gz$/i, '');
    if (typeof source !== 'string') this.content = source;
    else this.content = innerName === undefined ? noteVersion(versionOf(noteInput(source))) : versionOf(source);
    this.size = Math.max(0, ('path' in this.content ? this.content.size : this.content.length) - start);
    if (isGzip ?? this.stored(0, 2).toString('hex') === '1f8b')
      this.gzip = new Gzip((at, most) => this.stored(at, most));
  }

  /** Returns up to `most` bytes from `offset`, and none only at the end of the file. */
  async read(offset: number, most: number): Promise<Buffer> {
    return this.gzip ? (await this.gzip.read(offset)).subarray(0, most) : this.stored(offset, most);
  }

  /** Opens a scratch file that holds this file's unpacked content, and goes by this file's name in messages. */
  unpackedAs(path: string, innerName: string): InputFile {
    return new InputFile(path, { name: this.name, innerName });
  }

  /** Returns the path of a file that names others beside it. Throws if the input is a buffer. */
  requirePath(): string {
    if (typeof this.source === 'string') return this.source;
    throw inputError('a header whose data is in another file must be given by its path');
  }

  /** Returns whether the file has at least `length` unpacked bytes. */
  async reaches(length: number): Promise<boolean> {
    return this.gzip ? (await this.read(length - 1, 1)).length > 0 : length <= this.size;
  }

  /** The version by which a worker can read the file, or undefined if only this thread can. */
  get version(): FileVersion | undefined {
    return 'path' in this.content && !this.gzip && this.start === 0 ? this.content : undefined;
  }

  /** Reports to `onRead` that more bytes have been parsed. */
  countRead(bytes: number): void {
    this.onRead?.(bytes);
  }

  private stored(offset: number, most: number): Buffer {
    return readStored(this.content, this.start + offset, Math.min(most, this.size - offset));
  }
}
