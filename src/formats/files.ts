/** Small files read whole, and files that are written complete or not at all. */
import { rmSync, writeFileSync } from 'node:fs';
import { mkdir, open, readFile, rename, rm, stat, writeFile, type FileHandle } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { basename, dirname, join } from 'node:path';
import { inputError } from '../core/errors.js';
import { readError, writeError } from './file-errors.js';
import { noteInput, outputTarget } from './guards.js';

const MAX_TEXT_BYTES = 2 ** 27;

/** Reads a small text file whole, such as a scene file, a report or WGSL. */
export async function readText(path: string): Promise<string> {
  try {
    const status = await stat(noteInput(path));
    if (status.isCharacterDevice() || status.isBlockDevice()) throw inputError('it is a device, not a file');
    if (status.size > MAX_TEXT_BYTES) throw inputError('it is over the limit of 128 MiB');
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
  for (const path of unfinished) rmSync(path, { force: true, recursive: true });
}

function removeAtExit(path: string): string {
  if (!process.listeners('exit').includes(removeUnfinishedFiles)) process.on('exit', removeUnfinishedFiles);
  unfinished.add(path);
  return path;
}

/** Returns a new path for a file or a folder, which is removed when the process exits. */
export function scratchFile(extension = ''): string {
  return removeAtExit(join(tmpdir(), `flurry-${crypto.randomUUID()}${extension}`));
}

/** A file that is written under a hidden name, and is renamed only when it is whole. */
export class PendingFile {
  readonly temporary: string;
  private readonly target: string;

  constructor(readonly path: string) {
    this.target = outputTarget(path);
    // The name is random, since machines that share a folder may have a process number in common.
    // The stem is cut so that the name stays within the 255 bytes that file systems allow.
    const stem = Array.from(basename(this.target)).slice(0, 48).join('');
    const name = `.${stem}.${Math.random().toString(16).slice(2, 10)}.flurry-part`;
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
    return this.attempt(this.create());
  }

  /** The file is made on this thread, since one made by a waiting task could appear after an interrupt's tidying. */
  private async create(): Promise<FileHandle> {
    writeFileSync(this.temporary, '');
    return open(this.temporary, 'r+');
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
  const handle = await file.open();
  await file.attempt(writeFile(handle, data).finally(() => handle.close()));
  await file.commit();
}

export async function writeJson(path: string, value: unknown): Promise<void> {
  await makeFolder(dirname(path));
  await writeWhole(path, `${JSON.stringify(value, undefined, 2)}\n`);
}
