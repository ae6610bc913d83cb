/** Files that are complete or absent, and file errors in plain words. */
import { accessSync, constants, lstatSync, realpathSync, rmSync, statSync, type BigIntStats } from 'node:fs';
import { mkdir, open, readFile, rename, rm, stat, writeFile, type FileHandle } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { basename, dirname, join, resolve } from 'node:path';
import { getSystemErrorMap } from 'node:util';
import { FlurryError, inputError, messageOf, systemError } from '../core/errors.js';

const MAX_TEXT_BYTES = 2 ** 27;

function reason(error: unknown): string {
  const { errno } = error as NodeJS.ErrnoException;
  return (errno !== undefined && getSystemErrorMap().get(errno)?.[1]) || messageOf(error);
}

export function readError(path: string, error: unknown): FlurryError {
  return inputError(`cannot read ${path}: ${reason(error)}`, error);
}

/** Like `readError`, for code that passes through libraries, which throw whatever a damaged file leads them into. */
export function explained(path: string, error: unknown): FlurryError {
  const isClear = error instanceof FlurryError || 'syscall' in Object(error);
  if (error instanceof RangeError && /allocat/i.test(error.message))
    return systemError(`there is not enough memory to read ${path}`, error);
  return readError(
    path,
    isClear ? error : inputError(`it is damaged, or of a kind that is not supported (${messageOf(error)})`, error),
  );
}

export function writeError(path: string, error: unknown): FlurryError {
  return error instanceof FlurryError ? error : systemError(`cannot write ${path}: ${reason(error)}`, error);
}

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
function outputTarget(path: string): string {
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

/** For scene files, reports and WGSL. */
export async function readText(path: string): Promise<string> {
  try {
    const status = await stat(noteInput(path));
    if (status.size > MAX_TEXT_BYTES || status.isCharacterDevice()) throw inputError('it is over the limit of 128 MiB');
    return new TextDecoder().decode(await readFile(path));
  } catch (error) {
    throw readError(path, error);
  }
}

export async function makeFolder(path: string): Promise<void> {
  await mkdir(path, { recursive: true }).catch((error: unknown) => {
    throw writeError(path, error);
  });
}

const unfinished = new Set<string>();

function removeUnfinishedFiles(): void {
  for (const path of unfinished) rmSync(path, { force: true });
}

function removeAtExit(path: string): string {
  if (!process.listeners('exit').includes(removeUnfinishedFiles)) process.on('exit', removeUnfinishedFiles);
  unfinished.add(path);
  return path;
}

/** A name for a file that lasts as long as the process. */
export function scratchFile(): string {
  return removeAtExit(join(tmpdir(), `flurry-${crypto.randomUUID()}`));
}

/** A file that is written under a hidden name and takes its own only when it is whole. */
export class PendingFile {
  readonly temporary: string;
  private readonly target: string;

  constructor(readonly path: string) {
    this.target = outputTarget(path);
    // Not by process number, which machines that share a folder may have in common.
    const name = `.${basename(this.target)}.${Math.random().toString(16).slice(2, 10)}.flurry-part`;
    this.temporary = removeAtExit(join(dirname(this.target), name));
  }

  /** Discards the file if `work` fails. */
  async attempt<T>(work: Promise<T>): Promise<T> {
    try {
      return await work;
    } catch (error) {
      await this.discard();
      throw writeError(this.path, error);
    }
  }

  open(): Promise<FileHandle> {
    return this.attempt(open(this.temporary, 'w'));
  }

  async commit(): Promise<void> {
    await this.attempt(rename(this.temporary, this.target));
    unfinished.delete(this.temporary);
  }

  async discard(): Promise<void> {
    await rm(this.temporary, { force: true }).catch(() => undefined);
    unfinished.delete(this.temporary);
  }
}

export async function writeWhole(path: string, data: Parameters<typeof writeFile>[1]): Promise<void> {
  const file = new PendingFile(path);
  await file.attempt(writeFile(file.temporary, data));
  await file.commit();
}

export async function writeJson(path: string, value: unknown): Promise<void> {
  await makeFolder(dirname(path));
  await writeWhole(path, `${JSON.stringify(value, undefined, 2)}\n`);
}
