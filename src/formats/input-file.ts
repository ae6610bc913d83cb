/** An input's bytes by offset, unpacked if it is gzip. It holds nothing open, so it never needs closing. */
import { closeSync, fstatSync, openSync, readSync } from 'node:fs';
import { inputError } from '../core/errors.js';
import { noteInput } from './guards.js';
import { Gzip } from './gzip.js';

export interface InputOptions {
  /** What messages call it. The default is its path. */
  readonly name?: string;
  /** Where in the stored bytes it begins. */
  readonly start?: number;
  /** By default, the first bytes decide. */
  readonly isGzip?: boolean;
}

function withFile<T>(path: string, work: (descriptor: number) => T): T {
  const descriptor = openSync(path, 'r');
  try {
    return work(descriptor);
  } finally {
    closeSync(descriptor);
  }
}

export class InputFile {
  readonly name: string;
  /** As stored, when it was opened. What a running simulation adds later is not read. */
  readonly size: number;
  readonly gzip: Gzip | undefined;
  private readonly start: number;

  /** `source` is a path, or the whole file. */
  constructor(
    readonly source: string | Uint8Array,
    { name = typeof source === 'string' ? source : 'the buffer', start = 0, isGzip }: InputOptions = {},
  ) {
    this.name = name;
    this.start = start;
    const length =
      typeof source === 'string'
        ? withFile(noteInput(source), (descriptor) => fstatSync(descriptor)).size
        : source.length;
    this.size = Math.max(0, length - start);
    if (isGzip ?? this.stored(0, 2).toString('hex') === '1f8b')
      this.gzip = new Gzip((at, most) => this.stored(at, most));
  }

  /** Some of the bytes from `offset`, at most `most`. None means that the file ends there. */
  async read(offset: number, most: number): Promise<Buffer> {
    return this.gzip ? (await this.gzip.read(offset)).subarray(0, most) : this.stored(offset, most);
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

  private stored(offset: number, most: number): Buffer {
    const { source, start } = this;
    const length = Math.max(0, Math.min(most, this.size - offset));
    if (length === 0) return Buffer.alloc(0);
    if (typeof source !== 'string') return Buffer.from(source.buffer, source.byteOffset + start + offset, length);
    const bytes = Buffer.allocUnsafeSlow(length);
    return bytes.subarray(
      0,
      withFile(source, (descriptor) => readSync(descriptor, bytes, 0, length, start + offset)),
    );
  }
}
