/** Compares two pictures, or two folders of them. */
import { readdir, readFile, realpath, stat } from 'node:fs/promises';
import { join, parse, posix } from 'node:path';
import { compareImages, describeComparison, type Comparison } from '../core/compare.js';
import { inputError } from '../core/errors.js';
import { formatSize } from '../core/image.js';
import { readError } from '../formats/file-errors.js';
import { requireWritableFolder } from '../formats/guards.js';
import { readImage } from '../formats/picture.js';
import { markDifferences, writeEvidence, type Criterion } from './evidence.js';

export interface PictureDiff extends Partial<Comparison> {
  readonly name: string;
  /** The file, from the folder that was named. */
  readonly file?: string;
  readonly status: 'same' | 'different' | 'missing' | 'size';
  readonly problem?: string;
  readonly pictures?: string[];
}

export interface DiffReport {
  readonly version: 1;
  readonly passed: boolean;
  readonly criterion: Criterion;
  readonly maxError: number;
  readonly frames: PictureDiff[];
  readonly warnings: readonly string[];
}

const OTHER_PICTURES = /\.(jpe?g|webp|avif|gif|apng|tiff?|bmp|exr|p[bg]m|svg|pdf|mp4|webm)$/i;

/** PNG and PPM go by their paths without extensions, so that one can be set against the other. Hidden files are left out. */
async function picturesIn(root: string, skipped: readonly string[]): Promise<Map<string, string>> {
  const pictures = new Map<string, string>();
  // `within` holds the real paths above, since a link may lead back up.
  async function search(inner: string, within: readonly string[]): Promise<void> {
    const folder = join(root, inner);
    const fail = (error: unknown) => Promise.reject(readError(folder, error));
    const real = await realpath(folder).catch(fail);
    if (inner && [...within, ...skipped].includes(real)) return;
    for (const file of (await readdir(folder).catch(fail)).filter((name) => !name.startsWith('.'))) {
      const [path, name] = [join(folder, file), posix.join(inner, parse(file).name)];
      if ((await stat(path).catch(() => undefined))?.isDirectory())
        await search(posix.join(inner, file), [...within, real]);
      else if (OTHER_PICTURES.test(file)) pictures.set(posix.join(inner, file), path);
      else if (/\.(png|ppm)$/i.test(file)) {
        if (pictures.has(name))
          throw inputError(`${pictures.get(name)} and ${file} name the same frame; keep one of them`);
        pictures.set(name, path);
      }
    }
  }
  await search('', []);
  return pictures;
}

async function diffPictures(name: string, paths: string[], criterion: Criterion, out?: string): Promise<PictureDiff> {
  const [expected, actual] = await Promise.all(paths.map(readImage));
  if (formatSize(expected) !== formatSize(actual)) {
    return { name, status: 'size', problem: `expected ${formatSize(expected)}, actual ${formatSize(actual)}` };
  }
  const comparison =
    'tolerance' in criterion
      ? compareImages(expected, actual, criterion)
      : {
          ...compareImages(expected, actual),
          differingPixels: (await markDifferences(expected, actual, criterion)).count,
        };
  if (comparison.differingPixels === 0) return { name, status: 'same', ...comparison };
  const pictures = out === undefined ? undefined : await writeEvidence(join(out, name), expected, actual, criterion);
  return { name, status: 'different', ...comparison, problem: describeComparison(comparison), pictures };
}

async function diffBytes(name: string, paths: string[]): Promise<PictureDiff> {
  const [expected, actual] = await Promise.all(
    paths.map((path) => readFile(path).catch((error: unknown) => Promise.reject(readError(path, error)))),
  );
  return expected.equals(actual)
    ? { name, file: name, status: 'same' }
    : { name, file: name, status: 'different', problem: 'its bytes differ; only PNG and PPM are compared by pixel' };
}

async function diffFolders(
  folders: string[],
  criterion: Criterion,
  warnings: string[],
  out?: string,
): Promise<PictureDiff[]> {
  // One side, or the pictures of differences, may lie inside the other.
  const skipped = await Promise.all([...folders, out ?? folders[0]].map((folder) => realpath(folder).catch(() => '')));
  const sides = await Promise.all(folders.map((folder) => picturesIn(folder, skipped)));
  const names = [...new Set(sides.flatMap((side) => [...side.keys()]))].sort();
  const frames: PictureDiff[] = [];
  for (const name of names) {
    const paths = sides.flatMap((side) => side.get(name) ?? []);
    if (OTHER_PICTURES.test(paths[0])) {
      const isExact = 'tolerance' in criterion && criterion.tolerance === 0;
      if (paths.length === 2 && isExact) frames.push(await diffBytes(name, paths));
      else warnings.push(`${paths[0]} is neither PNG nor PPM, and was not compared`);
      continue;
    }
    const lacking = folders[sides.findIndex((side) => !side.has(name))];
    const result: PictureDiff =
      paths.length === 2
        ? await diffPictures(name, paths, criterion, out)
        : { name, status: 'missing', problem: `missing from ${lacking}` };
    frames.push({ ...result, file: name + parse(paths[paths.length - 1]).ext });
  }
  if (frames.length === 0) throw inputError(`there is no PNG or PPM file in ${folders.join(' or ')}`);
  return frames;
}

/** With `out`, pictures of each difference are written there. */
export async function diff(expected: string, actual: string, criterion: Criterion, out?: string): Promise<DiffReport> {
  const paths = [expected, actual];
  const isFolder = (path: string) =>
    stat(path).then(
      (entry) => entry.isDirectory(),
      (error: unknown) => Promise.reject(readError(path, error)),
    );
  const [first, second] = await Promise.all(paths.map(isFolder));
  if (first !== second)
    throw inputError(`compare two pictures or two folders; only ${paths[Number(second)]} is a folder`);
  if (out !== undefined) requireWritableFolder(out);
  const [own, other] = await Promise.all(paths.map((path) => realpath(path).catch(() => path)));
  const warnings = own === other ? [`${expected} was compared with itself`] : [];
  const frames = first
    ? await diffFolders(paths, criterion, warnings, out)
    : [await diffPictures(parse(actual).name, paths, criterion, out)];
  return {
    version: 1,
    passed: frames.every(({ status }) => status === 'same'),
    criterion,
    maxError: frames.reduce((worst, { maxError = 0 }) => Math.max(worst, maxError), 0),
    warnings,
    frames,
  };
}
