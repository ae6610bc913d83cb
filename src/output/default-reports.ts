/** Reports and pages under their default names, which a user's own file may have too. */
import { lstatSync, readFileSync, rmSync } from 'node:fs';
import { inputError } from '../core/errors.js';

/** Undefined where there is nothing to lose. */
function isOwn(path: string): boolean | undefined {
  try {
    const head = readFileSync(path).toString('latin1', 0, 256);
    return head === '' ? undefined : /"flurry": ?"|<meta name="generator" content="Flurry">/.test(head);
  } catch {
    return undefined;
  }
}

/** `flag` is the one that gives another name. */
export function requireOwn(path: string, flag: string): void {
  if (isOwn(path) === false)
    throw inputError(`${path} is not Flurry's, and will not be replaced: give ${flag} another name`);
}

/** Once frames are being replaced, an earlier run's report or page would speak of frames that are gone. */
export function retireReport(path: string): void {
  if (isOwn(path) && lstatSync(path, { throwIfNoEntry: false })?.isFile()) rmSync(path, { force: true });
}

/** The page beside a single file may be of another file with the same stem, so it goes only if it tells of a failure. */
export function retireFailedPage(path: string): void {
  if (isOwn(path) && readFileSync(path).includes('<h2 class="failed">Check failed')) retireReport(path);
}
