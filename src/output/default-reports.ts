/** Reports and pages under their default names, which a user's own file may have too. */
import { lstatSync, readFileSync, rmSync } from 'node:fs';
import { inputError } from '../core/errors.js';

/**
 * Tells whether Flurry wrote the report or page at `path`. Returns undefined if the file is missing, unreadable or
 * empty.
 */
function isByFlurry(path: string): boolean | undefined {
  try {
    const head = readFileSync(path).toString('latin1', 0, 256);
    return head === '' ? undefined : /"flurry": ?"|<meta name="generator" content="Flurry">/.test(head);
  } catch {
    return undefined;
  }
}

/** Throws if `path` is a file that Flurry did not write. The message suggests `flag` for giving another name. */
export function requireOwn(path: string, flag: string): void {
  if (isByFlurry(path) === false)
    throw inputError(`${path} is not Flurry's, and will not be replaced: give ${flag} another name`);
}

/** Removes an earlier run's report or page, which would describe frames that are being replaced. */
export function retireReport(path: string): void {
  if (isByFlurry(path) && lstatSync(path, { throwIfNoEntry: false })?.isFile()) rmSync(path, { force: true });
}

/**
 * Removes the page beside a single file only if it tells of a failed check, since it may belong to another file of that
 * stem.
 */
export function retireFailedPage(path: string): void {
  if (isByFlurry(path) && readFileSync(path).includes('<h2 class="failed">Check failed')) retireReport(path);
}
