/** Turns the names that a user gives into files that can be read more than once. */
import { createReadStream, createWriteStream, statSync } from 'node:fs';
import { readdir, stat } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { fileURLToPath } from 'node:url';
import { inspect } from 'node:util';
import { inputError } from '../core/errors.js';
import { CR, LF, MAX_LINE_BYTES } from './bytes.js';
import { readError, writeError } from './file-errors.js';
import { scratchFile } from './files.js';
import { inSeriesOrder } from './series.js';

/** A path, a file URL, or a file's bytes. `-` is stdin. */
export type Input = string | URL | Uint8Array | ArrayBuffer;

/** A file that has not been opened yet. */
export interface Located {
  readonly source: string | Uint8Array;
  /** The file's name in messages. */
  readonly name: string;
}

export function isInput(value: unknown): value is Input {
  return (
    typeof value === 'string' || value instanceof URL || value instanceof Uint8Array || value instanceof ArrayBuffer
  );
}

export function namesFiles(source: unknown): source is Input | readonly Input[] {
  return Array.isArray(source) ? isInput(source[0]) : isInput(source);
}

/** Returns the files that match a name with `*` or `%04d` in it, for shells that expand neither. */
async function matches(pattern: string): Promise<string[]> {
  const parts = basename(pattern).split(/(\*+|%\d*d)/);
  if (parts.length === 1) return [];
  const source = parts.map((part, i) => {
    const isWildcard = i % 2 === 1;
    if (!isWildcard) return part.replace(/[^\w]/g, '\\$&');
    return part.startsWith('%') ? '\\d+' : '.*';
  });
  const test = new RegExp(`^${source.join('')}$`);
  const names = await readdir(dirname(pattern)).catch(() => []);
  return names.filter((name) => test.test(name) && !name.startsWith('.')).map((name) => join(dirname(pattern), name));
}

/**
 * Passes chunks on, and throws at an endless line of text, which would fill the disk before any reader saw it. Data
 * with a zero byte is binary, and is let through.
 */
async function* withLinesThatEnd(name: string, chunks: AsyncIterable<Buffer>): AsyncGenerator<Buffer> {
  let unended = 0;
  let isText = true;
  for await (const chunk of chunks) {
    isText &&= !chunk.includes(0);
    const end = isText ? chunk.findLastIndex((byte) => byte === LF || byte === CR) : chunk.length;
    unended = end < 0 ? unended + chunk.length : 0;
    if (unended > MAX_LINE_BYTES) throw inputError(`cannot read ${name}: a line is longer than the limit of 1 MiB`);
    yield chunk;
  }
}

async function spool(name: string, stream: AsyncIterable<Buffer>): Promise<Located> {
  const path = scratchFile();
  await pipeline(withLinesThatEnd(name, stream), createWriteStream(path, { flags: 'wx', mode: 0o600 })).catch(
    (error: unknown) => {
      throw writeError(`a copy of ${name} to ${path}`, error);
    },
  );
  return { source: path, name };
}

/** Lists a folder's files, except those that start with _ or a dot, which are the notes of Spark and Dask. */
async function partsIn(folder: string): Promise<string[]> {
  const names = await readdir(folder, { recursive: true });
  const paths = names.filter((name) => !/(^|[\\/])[._]/.test(name)).map((name) => join(folder, name));
  const parts = paths.filter((path) => statSync(path).isFile());
  if (parts.length === 0) throw inputError('it is a folder with no files');
  return parts;
}

export function pathOf(given: string | URL): string {
  if (typeof given === 'string' && !given.startsWith('file://')) return given;
  try {
    return fileURLToPath(given);
  } catch (error) {
    throw inputError(`${String(given)} is not the URL of a file on this machine`, error);
  }
}

async function resolve(input: unknown, takesFolder: boolean): Promise<Located[]> {
  if (!isInput(input))
    throw inputError(`an input is a path, a file URL or a Buffer, not ${inspect(input, { depth: 0 })}`);
  if (input instanceof ArrayBuffer) return resolve(new Uint8Array(input), false);
  if (input instanceof Uint8Array) return [{ source: input, name: 'the buffer' }];
  const name = pathOf(input);
  if (name === '-') return [await spool('stdin', process.stdin)];
  const located = (path: string) => ({ source: path, name: path });
  let status;
  try {
    status = await stat(name);
    if (status.isDirectory() && takesFolder) return (await partsIn(name)).map(located);
  } catch (error) {
    const series = await matches(name);
    if (series.length === 0) throw readError(name, error);
    return series.map(located);
  }
  if (status.isDirectory())
    throw inputError(`${name} is a folder: name its files, such as ${join(name, '*.csv')}, or join them with --concat`);
  return [status.isFIFO() || status.isSocket() ? await spool(name, createReadStream(name)) : located(name)];
}

/** Returns the files that the inputs name, in the order of their numbers. */
export async function resolveInputs(
  inputs: Input | readonly Input[],
  { takesFolder = false } = {},
): Promise<Located[]> {
  const files: Located[][] = [];
  for (const input of [inputs].flat()) files.push(await resolve(input, takesFolder));
  if (files.length === 0) throw inputError('no input file was given');
  return inSeriesOrder(files.flat());
}
