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
import { failuresOf, type DiffReport } from './report.js';

/** Reads all of a picture, and throws if it is damaged. */
export const readThrough = task(import.meta.url, 'readThrough', async (path: string) => {
  if (OTHER_PICTURES.test(path)) await digestOfFile(path);
  else for (const frames = openPicture(path).frames()[Symbol.iterator](); !frames.next().done;);
});

async function reasonToRefuse(
  report: DiffReport,
  [expected, actual]: readonly string[],
  folders: readonly string[],
): Promise<string | undefined> {
  if (report.frames.every(({ paths }) => paths[1] === undefined)) return `${actual} has no picture`;
  const losing = new Set(
    report.frames.flatMap(({ paths: [old, own] }) =>
      old && !own ? [join(actual, relative(expected, dirname(old)))] : [],
    ),
  );
  const unfinished = await Promise.all(
    folders.map((folder) => unfinishedRunIn(folder, losing.has(join(folder)) || losing.has(join(folder, '.')))),
  );
  const reading = failuresOf(report).flatMap(({ paths: [, own] }) =>
    own === undefined ? [] : onWorker(readThrough, [own]),
  );
  return [...report.problems, ...unfinished, await inOrder(reading).then(() => undefined, messageOf)].find(Boolean);
}

/** `folders` are the new folder and its subfolders, or none where two files are compared. */
export async function approve(
  report: DiffReport,
  roots: readonly string[],
  folders: readonly string[],
): Promise<DiffReport['updated']> {
  const [expected, actual] = roots;
  const reason = await reasonToRefuse(report, roots, folders);
  if (reason) throw inputError(`nothing was updated, since ${reason}`);
  const changes = failuresOf(report).map(({ paths: [old, own] }) => {
    const keepsName = old !== undefined && extname(old).toLowerCase() === extname(own ?? '').toLowerCase();
    return {
      old,
      own,
      target: keepsName ? old : folders.length === 0 ? expected : own && join(expected, relative(actual, own)),
    };
  });
  if (folders.length === 0 && extname(expected).toLowerCase() !== extname(actual).toLowerCase())
    throw inputError(`nothing was updated, since ${actual} and ${expected} are of different formats`);
  for (const { target } of changes) if (target !== undefined) requireWritableFile(target);

  const updated = { added: [] as string[], replaced: [] as string[], removed: [] as string[] };
  for (const { old, own, target } of changes) {
    if (own === undefined || target === undefined) continue;
    await makeFolder(dirname(target));
    await writeWhole(target, createReadStream(own));
    updated[old === target ? 'replaced' : 'added'].push(target);
  }
  // Pictures go last, so that a run which is cut off has lost none.
  for (const { old, target } of changes) {
    if (old === undefined || old === target) continue;
    await rm(old).catch((error: unknown) => Promise.reject(writeError(old, error)));
    if (relative(expected, dirname(old)) !== '') await rmdir(dirname(old)).catch(() => undefined);
    updated.removed.push(old);
  }
  return updated;
}
