/** Finds the pictures in a folder and its subfolders. Hidden files are left out. */
import { readdir, realpath, stat } from 'node:fs/promises';
import { join, parse, posix } from 'node:path';
import { inputError } from '../../core/errors.js';
import { readError } from '../../formats/file-errors.js';
import { OTHER_PICTURES } from './pair.js';

/**
 * The names of a run's reports and pages. They hold times, so no two runs have the same, and no warning counts them.
 */
const REPORTS = /^(report|index)(\.\d+-of-\d+)?\.(json|html)$/;

export interface Listing {
  /**
   * Each picture's path by its name, in Unicode's NFC. A PNG or PPM is named without its extension, so one can match
   * the other.
   */
  readonly pictures: Map<string, string>;
  /** The root and its subfolders, as paths relative to the root. */
  readonly folders: string[];
  /** The files that are neither pictures nor a run's reports, as paths relative to the root. */
  readonly others: string[];
}

/** Lists what lies under `root`. `skipped` are the real paths of subfolders and files to leave out. */
export async function listPictures(root: string, skipped: readonly string[]): Promise<Listing> {
  const listing: Listing = { pictures: new Map(), folders: [], others: [] };

  function addFile(inner: string, file: string): void {
    const isStill = /\.(png|ppm)$/i.test(file);
    const name = posix.join(inner, isStill ? parse(file).name : file).normalize();
    if (!isStill && !/\.apng$/i.test(file) && !OTHER_PICTURES.test(file)) {
      if (!REPORTS.test(file)) listing.others.push(name);
      return;
    }
    const rival = listing.pictures.get(name);
    if (rival !== undefined) throw inputError(`${rival} and ${file} name the same frame; keep one of them`);
    listing.pictures.set(name, join(root, inner, file));
  }

  // `within` holds the real paths above, since a link may lead back up.
  async function search(inner: string, within: readonly string[]): Promise<void> {
    const folder = join(root, inner);
    const fail = (error: unknown) => Promise.reject(readError(folder, error));
    const real = await realpath(folder).catch(fail);
    if (inner && [...within, ...skipped].includes(real)) return;
    listing.folders.push(inner);
    for (const found of await readdir(folder, { withFileTypes: true }).catch(fail)) {
      const file = found.name;
      if (file.startsWith('.')) continue;
      const entry = found.isSymbolicLink() ? await stat(join(folder, file)).catch(() => undefined) : found;
      if (entry?.isDirectory()) await search(posix.join(inner, file), [...within, real]);
      else if (!skipped.includes(join(real, file))) addFile(inner, file);
    }
  }

  await search('', []);
  return listing;
}
