/** What an output may not replace, and whether it can be written at all. */
import { accessSync, constants, lstatSync, realpathSync, statSync, type BigIntStats } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { inputError } from '../core/errors.js';
import { writeError } from './file-errors.js';
import type { FileVersion } from './file-version.js';

/** By their identity on disk, so that a link or another spelling is the same file. */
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

/** From now on, no file that this process has read can be written over. A command asks for this; a library must not. */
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

/** The data files that a command has opened, in that order. */
export function inputVersions(): readonly FileVersion[] {
  return versions;
}

function requireName(path: string): void {
  if (path === '') throw inputError("an output's name is empty");
  if (path === '-')
    throw inputError('only a picture can go to stdout: give this output a name, or write ./- for a file called -');
}

/** The file that writing to `path` makes or replaces. A rename would destroy a link, a pipe or a device such as /dev/null. */
export function outputTarget(path: string): string {
  requireName(path);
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

/** Likewise for a file. Returns one name for all the ways to spell it. */
export function requireWritableFile(path: string): string {
  const target = outputTarget(path);
  requireWritableFolder(dirname(target));
  return resolve(target);
}
