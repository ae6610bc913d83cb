/** An input's bytes by offset, unpacked if it is gzip. It holds nothing open, so it never needs closing. */

import { inputError } from '../core/errors.js';
import { readStored, versionOf, type FileVersion } from './file-version.js';
import { noteInput, noteVersion } from './guards.js';
import { Gzip } from './gzip.js';

export interface InputOptions {
  /** What messages call it. The default is its path. */
  readonly name?: string;
  /** Where in the stored bytes it begins. */
  readonly start?: number;
  /** By default, the first bytes decide. */
  readonly isGzip?: boolean;
  readonly onRead?: (bytes: number) => void;
  /** Set for a scratch copy of what another file holds: the name that it has there. */
  readonly innerName?: string;
}

export class InputFile {
  readonly name: string;
  /** The name whose ending tells its format, without that of any wrapping. */
  readonly innerName: string;
  /** As stored, when it was opened. What a running simulation adds later is not read. */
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

  /** Some of the bytes from `offset`, at most `most`. None means that the file ends there. */
  async read(offset: number, most: number): Promise<Buffer> {
    return this.gzip ? (await this.gzip.read(offset)).subarray(0, most) : this.stored(offset, most);
  }

  /** A scratch file that holds this one's content, and goes by its name in messages. */
  unpackedAs(path: string, innerName: string): InputFile {
    return new InputFile(path, { name: this.name, innerName });
  }

  /** For a file that names others beside it. */
  requirePath(): string {
    if (typeof this.source === 'string') return this.source;
    throw inputError('a header whose data is in another file must be given by its path');
  }

  /** Whether it is at least this long. */
  async reaches(length: number): Promise<boolean> {
    return this.gzip ? (await this.read(length - 1, 1)).length > 0 : length <= this.size;
  }

  /** What a worker needs in order to read it. Undefined where only this thread can. */
  get version(): FileVersion | undefined {
    return 'path' in this.content && !this.gzip && this.start === 0 ? this.content : undefined;
  }

  /** Says that so many more of its bytes have been parsed. */
  countRead(bytes: number): void {
    this.onRead?.(bytes);
  }

  private stored(offset: number, most: number): Buffer {
    return readStored(this.content, this.start + offset, Math.min(most, this.size - offset));
  }
}
