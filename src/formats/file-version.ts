/** Records a file's state when it is first read, so that a later change is noticed. */
import { createHash } from 'node:crypto';
import { closeSync, fstatSync, openSync, readSync, type Stats } from 'node:fs';
import { crc32 } from 'node:zlib';
import { inputError } from '../core/errors.js';
import { spans } from '../core/math.js';
import { readError } from './file-errors.js';

/** A file up to this size is summed whole, in a few hundredths of a second. A larger one is summed in samples. */
const WHOLE_BYTES = 2 ** 26;
const SAMPLES = { count: 256, bytes: 2 ** 14 };
const EDGE_BYTES = 4096;

export function withFile<T>(path: string, work: (descriptor: number) => T): T {
  const descriptor = openSync(path, 'r');
  try {
    return work(descriptor);
  } finally {
    closeSync(descriptor);
  }
}

/** A file's state when it was opened. It is plain data, so that a worker can be given it. */
export interface FileVersion extends Pick<Stats, 'size' | 'mtimeMs' | 'ino'> {
  readonly path: string;
  /** A checksum of the file's first and last bytes. */
  readonly edges: number;
}

function checksumOf(descriptor: number, starts: readonly number[], length: number): number {
  // A small buffer that is used again stays in the cache, and needs no new pages.
  const bytes = Buffer.allocUnsafe(Math.min(length, 2 ** 20));
  let crc = 0;
  for (const start of starts)
    for (const { first, count } of spans(length, bytes.length))
      crc = crc32(bytes.subarray(0, readSync(descriptor, bytes, 0, count, start + first)), crc);
  return crc;
}

function edgesOf(descriptor: number, size: number): number {
  const length = Math.min(size, EDGE_BYTES);
  return size === 0 ? 0 : checksumOf(descriptor, [0, size - length], length);
}

export function versionOf(path: string): FileVersion {
  return withFile(path, (descriptor) => {
    const stats = fstatSync(descriptor);
    if (stats.isDirectory()) throw inputError(`${path} is a folder`);
    const { size, mtimeMs, ino } = stats;
    return { path, size, mtimeMs, ino, edges: edgesOf(descriptor, size) };
  });
}

/**
 * Runs `work` on the open file, and then throws if the file has changed. It may have grown, as it does while a
 * simulation runs.
 */
export function withUnchanged<T>(version: FileVersion, work: (descriptor: number) => T): T {
  return withFile(version.path, (descriptor) => {
    const result = work(descriptor);
    const { size, mtimeMs, ino } = fstatSync(descriptor);
    const isSame =
      size === version.size
        ? mtimeMs === version.mtimeMs
        : size > version.size && edgesOf(descriptor, version.size) === version.edges;
    if (isSame && ino === version.ino) return result;
    throw inputError('it has changed since it was first read');
  });
}

/** Reads `most` bytes from `offset`, or fewer at the end. A file's bytes go into `into`, if that is given. */
export function readStored(source: FileVersion | Uint8Array, offset: number, most: number, into?: Buffer): Buffer {
  const length = Math.max(0, Math.min(most, ('path' in source ? source.size : source.length) - offset));
  if (length === 0) return Buffer.alloc(0);
  if (!('path' in source)) return Buffer.from(source.buffer, source.byteOffset + offset, length);
  const bytes = into ?? Buffer.allocUnsafeSlow(length);
  return bytes.subarray(
    0,
    withUnchanged(source, (descriptor) => readSync(descriptor, bytes, 0, length, offset)),
  );
}

/** `content` is the same for a copy on another machine. `times` covers the files that `content` only samples. */
export type Fingerprint = Readonly<Record<'content' | 'times', string>>;

export function fingerprint(versions: readonly FileVersion[]): Fingerprint {
  const sums = versions.map((version) => {
    const { size, path } = version;
    const [count, length] = size > WHOLE_BYTES ? [SAMPLES.count, SAMPLES.bytes] : [1, size];
    const starts = Array.from({ length: count }, (_, i) => Math.floor((i * (size - length)) / Math.max(1, count - 1)));
    try {
      return [size, withUnchanged(version, (descriptor) => checksumOf(descriptor, starts, length))];
    } catch (error) {
      throw readError(path, error);
    }
  });
  const times = versions.filter(({ size }) => size > WHOLE_BYTES).map(({ mtimeMs }) => Math.floor(mtimeMs / 1000));
  return { content: digestOf(sums), times: digestOf(times) };
}

export function digestOf(value: unknown): string {
  return createHash('sha256').update(JSON.stringify(value)).digest('hex').slice(0, 16);
}
