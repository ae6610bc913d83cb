/** From the names that a user gives to files that can be read more than once. */
import { createReadStream, createWriteStream } from 'node:fs';
import { readdir, stat } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { inputError } from '../core/errors.js';
import { CR, LF, MAX_LINE_BYTES } from './bytes.js';
import { readError, writeError } from './file-errors.js';
import { scratchFile } from './files.js';
import { inSeriesOrder } from './series.js';

export interface InputFile {
  readonly path: string;
  /** What messages call it. */
  readonly name: string;
}

/** The files that match a name with `*` or `%04d` in it, for shells that expand neither. */
async function matches(pattern: string): Promise<string[]> {
  const parts = basename(pattern).split(/(\*+|%\d*d)/);
  if (parts.length === 1) return [];
  const source = parts.map((part, i) =>
    i % 2 === 0 ? part.replace(/[^\w]/g, '\\$&') : part.startsWith('%') ? '\\d+' : '.*',
  );
  const test = new RegExp(`^${source.join('')}$`);
  const names = await readdir(dirname(pattern)).catch(() => []);
  return names.filter((name) => test.test(name) && !name.startsWith('.')).map((name) => join(dirname(pattern), name));
}

/** A line that never ends would otherwise fill the disk before any reader saw it. Binary data has a zero early on. */
async function* withLinesThatEnd(name: string, chunks: AsyncIterable<Buffer>): AsyncGenerator<Buffer> {
  let [unended, isText] = [0, true];
  for await (const chunk of chunks) {
    isText &&= !chunk.includes(0);
    const end = isText ? chunk.findLastIndex((byte) => byte === LF || byte === CR) : chunk.length;
    unended = end < 0 ? unended + chunk.length : 0;
    if (unended > MAX_LINE_BYTES) throw inputError(`cannot read ${name}: a line is longer than the limit of 1 MiB`);
    yield chunk;
  }
}

async function spool(name: string, stream: AsyncIterable<Buffer>): Promise<InputFile> {
  const path = scratchFile();
  await pipeline(withLinesThatEnd(name, stream), createWriteStream(path, { flags: 'wx', mode: 0o600 })).catch(
    (error: unknown) => {
      throw writeError(`a copy of ${name} to ${path}`, error);
    },
  );
  return { path, name };
}

async function resolve(name: string): Promise<InputFile[]> {
  if (name === '-') return [await spool('stdin', process.stdin)];
  let status;
  try {
    status = await stat(name);
  } catch (error) {
    const series = await matches(name);
    if (series.length === 0) throw readError(name, error);
    return series.map((path) => ({ path, name: path }));
  }
  if (status.isDirectory()) throw inputError(`${name} is a folder: name its files, such as ${join(name, '*.csv')}`);
  return [status.isFIFO() || status.isSocket() ? await spool(name, createReadStream(name)) : { path: name, name }];
}

/** In the order of their numbers. `-` is stdin. */
export async function resolveInputs(names: string | readonly string[]): Promise<InputFile[]> {
  const files: InputFile[][] = [];
  for (const name of [names].flat()) files.push(await resolve(name));
  if (files.length === 0) throw inputError('no input file was given');
  return inSeriesOrder(files.flat());
}
