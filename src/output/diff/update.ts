/** Makes the approved pictures match the new ones. A render that failed must never wipe them. */
import { createReadStream } from 'node:fs';
import { rm, rmdir } from 'node:fs/promises';
import { dirname, extname, join, relative } from 'node:path';
import { inputError, messageOf } from '../../core/errors.js';
import { inOrder, onWorker, task } from '../../core/parallel.js';
import { writeError } from '../../formats/file-errors.js';
import { makeFolder, writeWhole } from '../../formats/files.js';
import { requireWritableFile } from '../../formats/guards.js';
import { openPicture } from '../../formats/pictures/read.js';
import { unfinishedRunIn } from './mixed-runs.js';
import { digestOfFile, OTHER_PICTURES } from './pair.js';
import { failuresOf, type DiffReport, type Sides } from './report.js';

/** Reads all of a picture, and throws if it is damaged. */
export const readThrough = task(import.meta.url, 'readThrough', async (path: string) => {
  if (OTHER_PICTURES.test(path)) {
    await digestOfFile(path);
    return;
  }
  const frames = openPicture(path).frames()[Symbol.iterator]();
  while (!frames.next().done) {
    // Stepping to a frame decodes it.
  }
});

const extensionOf = (path: string) => extname(path).toLowerCase();

/** Says why the actual pictures are not fit to be approved, or returns undefined if they are. */
async function reasonToRefuse(
  report: DiffReport,
  roots: Sides<string>,
  folders: readonly string[],
): Promise<string | undefined> {
  if (report.frames.every(({ paths }) => paths.actual === undefined)) return `${roots.actual} has no picture`;
  const foldersWithFewer = new Set(
    report.frames.flatMap(({ paths: { expected, actual } }) =>
      expected && !actual ? [join(roots.actual, relative(roots.expected, dirname(expected)))] : [],
    ),
  );
  const hasFewer = (folder: string) => foldersWithFewer.has(join(folder)) || foldersWithFewer.has(join(folder, '.'));
  const unfinished = await Promise.all(folders.map((folder) => unfinishedRunIn(folder, hasFewer(folder))));
  const reading = failuresOf(report).flatMap(({ paths: { actual } }) =>
    actual === undefined ? [] : onWorker(readThrough, [actual]),
  );
  const damage = await inOrder(reading).then(() => undefined, messageOf);
  return [...report.problems, ...unfinished, damage].find(Boolean);
}

/** Returns where an actual picture is copied to once it is approved, or undefined if the folder has no such picture. */
function targetOf(
  { expected, actual }: Sides<string | undefined>,
  roots: Sides<string>,
  areFolders: boolean,
): string | undefined {
  if (expected !== undefined && extensionOf(expected) === extensionOf(actual ?? '')) return expected;
  if (!areFolders) return roots.expected;
  return actual && join(roots.expected, relative(roots.actual, actual));
}

/**
 * Updates the expected pictures. `folders` are the actual folder and its subfolders, or none where two files are
 * compared.
 */
export async function approve(
  report: DiffReport,
  roots: Sides<string>,
  folders: readonly string[],
): Promise<DiffReport['updated']> {
  const reason = await reasonToRefuse(report, roots, folders);
  if (reason) throw inputError(`nothing was updated, since ${reason}`);
  const areFolders = folders.length > 0;
  if (!areFolders && extensionOf(roots.expected) !== extensionOf(roots.actual))
    throw inputError(`nothing was updated, since ${roots.actual} and ${roots.expected} are of different formats`);
  const changes = failuresOf(report).map(({ paths }) => ({ ...paths, target: targetOf(paths, roots, areFolders) }));
  for (const { target } of changes) if (target !== undefined) requireWritableFile(target);

  const updated = { added: [] as string[], replaced: [] as string[], removed: [] as string[] };
  for (const { expected, actual, target } of changes) {
    if (actual === undefined || target === undefined) continue;
    await makeFolder(dirname(target));
    await writeWhole(target, createReadStream(actual));
    updated[expected === target ? 'replaced' : 'added'].push(target);
  }
  // Pictures are removed last, so that an update which is cut off has lost none.
  for (const { expected, target } of changes) {
    if (expected === undefined || expected === target) continue;
    await rm(expected).catch((error: unknown) => Promise.reject(writeError(expected, error)));
    if (relative(roots.expected, dirname(expected)) !== '') await rmdir(dirname(expected)).catch(() => undefined);
    updated.removed.push(expected);
  }
  return updated;
}
