/** Checks that an output can be written, and that it would not replace an input. */
import { accessSync, constants, lstatSync, realpathSync, statSync, type BigIntStats } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { inputError } from '../core/errors.js';
import { writeError } from './file-errors.js';
import type { FileVersion } from './file-version.js';

/** The files that have been read, by device and inode, so that a link or another spelling is the same file. */
let inputs: Set<string> | undefined;
const versions: FileVersion[] = [];

function statusOf(path: string, look = statSync): BigIntStats | undefined {
  try {
    return look(path, { bigint: true, throwIfNoEntry: false });
  } catch {
    return undefined;
  }
}

const identityOf = ({ dev, ino }: BigIntStats) => `${dev}:${ino}`;

/** Forbids writing over any file that this process goes on to read. A command calls this; a library must not. */
export function protectInputs(): void {
  inputs ??= new Set();
}

export function noteInput(path: string): string {
  const status = inputs && statusOf(path);
  if (status) inputs?.add(identityOf(status));
  return path;
}

export function noteVersion(version: FileVersion): FileVersion {
  if (inputs) versions.push(version);
  return version;
}

/** Returns the data files that a command has opened, in that order. */
export function inputVersions(): readonly FileVersion[] {
  return versions;
}

function requireName(path: string): void {
  if (path === '') throw inputError("an output's name is empty");
  if (path === '-')
    throw inputError('only a picture can go to stdout: give this output a name, or write ./- for a file called -');
}

/**
 * Returns the file that writing to `path` makes or replaces. A link is followed, and a pipe or a device such as
 * /dev/null is refused, since a rename would destroy it.
 */
export function outputTarget(path: string): string {
  requireName(path);
  const entry = statusOf(path, lstatSync);
  const status = entry?.isSymbolicLink() ? statusOf(path) : entry;
  if (!entry) return path;
  if (!status) throw inputError(`${path} is a broken link, and the output must be a file`);
  if (!status.isFile()) {
    const kind = status.isDirectory() ? 'a folder' : 'a device or a pipe';
    throw inputError(`${path} is ${kind}, and the output must be a file`);
  }
  if (inputs?.has(identityOf(status))) throw inputError(`${path} is an input, and will not be replaced`);
  return entry === status ? path : realpathSync(path);
}

/** Throws if a folder can be neither written to nor made, so that a long run does not fail at its end. */
export function requireWritableFolder(path: string): void {
  requireName(path);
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

/** Throws if a file cannot be written. Returns its absolute path, by which two outputs can be compared. */
export function requireWritableFile(path: string): string {
  const target = outputTarget(path);
  requireWritableFolder(dirname(target));
  return resolve(target);
}
