/** What an output may not replace, and whether it can be written at all. */
import { accessSync, constants, lstatSync, realpathSync, statSync, type BigIntStats } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { inputError } from '../core/errors.js';
import { writeError } from './file-errors.js';

/** When each was last changed, by its identity on disk, so that a link or another spelling is the same file. */
let inputs: Map<string, number> | undefined;

function statusOf(path: string, look = statSync): BigIntStats | undefined {
  try {
    return look(path, { bigint: true, throwIfNoEntry: false });
  } catch {
    return undefined;
  }
}

const identityOf = ({ dev, ino }: BigIntStats) => `${dev}:${ino}`;

/** From now on, no file that this process has read can be written over. A command asks for this; a library must not. */
export function protectInputs(): void {
  inputs ??= new Map();
}

export function noteInput(path: string): string {
  const status = inputs && statusOf(path);
  if (status) inputs?.set(identityOf(status), Number(status.ctimeMs));
  return path;
}

/** When the newest of the protected inputs was changed or put in place, in ms since 1970. */
export function lastInputChange(): number {
  return [...(inputs?.values() ?? [])].reduce((latest, time) => Math.max(latest, time), 0);
}

/** The file that writing to `path` makes or replaces. A rename would destroy a link, a pipe or a device such as /dev/null. */
export function outputTarget(path: string): string {
  const entry = statusOf(path, lstatSync);
  const status = entry?.isSymbolicLink() ? statusOf(path) : entry;
  if (!entry) return path;
  if (!status?.isFile()) {
    const kind = !status ? 'a broken link' : status.isDirectory() ? 'a folder' : 'a device or a pipe';
    throw inputError(`${path} is ${kind}, and the output must be a file`);
  }
  if (inputs?.has(identityOf(status))) throw inputError(`${path} is an input, and will not be replaced`);
  return entry === status ? path : realpathSync(path);
}

/** Fails now if a folder can be neither written to nor made, and not after a long run. */
export function requireWritableFolder(path: string): void {
  for (let folder = path; ; folder = dirname(folder)) {
    try {
      accessSync(`${folder}/.`, constants.W_OK);
      return;
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== 'ENOENT' || folder === dirname(folder))
        throw writeError(path, error);
    }
  }
}

/** Likewise for a file. Returns one name for all the ways to spell it. */
export function requireWritableFile(path: string): string {
  if (path === '') throw inputError("an output's name is empty");
  const target = outputTarget(path);
  requireWritableFolder(dirname(target));
  return resolve(target);
}
