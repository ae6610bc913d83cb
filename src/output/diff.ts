/** Compares two pictures, or two folders of them. */
import { readdir, stat } from 'node:fs/promises';
import { join, parse } from 'node:path';
import { compareImages, describeComparison, type Comparison } from '../core/compare.js';
import { inputError } from '../core/errors.js';
import { formatSize } from '../core/image.js';
import { readError } from '../formats/file-errors.js';
import { readImage } from '../formats/picture.js';
import { markDifferences, writeEvidence, type Criterion } from './evidence.js';

export interface PictureDiff extends Partial<Comparison> {
  readonly name: string;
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
}

/** By name without its extension, so that a folder of PNG can be set against a folder of PPM. */
async function picturesIn(folder: string): Promise<Map<string, string>> {
  const files = await readdir(folder).catch((error: unknown) => Promise.reject(readError(folder, error)));
  const pictures = new Map<string, string>();
  for (const file of files.filter((name) => /^[^.].*\.(png|ppm)$/i.test(name))) {
    const twin = pictures.get(parse(file).name);
    if (twin) throw inputError(`${twin} and ${file} name the same frame; keep one of them`);
    pictures.set(parse(file).name, join(folder, file));
  }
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

async function diffFolders(folders: string[], criterion: Criterion, out?: string): Promise<PictureDiff[]> {
  const sides = await Promise.all(folders.map(picturesIn));
  const names = [...new Set(sides.flatMap((side) => [...side.keys()]))].sort();
  if (names.length === 0) throw inputError(`there is no PNG or PPM file in ${folders.join(' or ')}`);
  const frames: PictureDiff[] = [];
  for (const name of names) {
    const paths = sides.flatMap((side) => side.get(name) ?? []);
    const lacking = folders[sides.findIndex((side) => !side.has(name))];
    frames.push(
      paths.length === 2
        ? await diffPictures(name, paths, criterion, out)
        : { name, status: 'missing', problem: `missing from ${lacking}` },
    );
  }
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
  const frames = first
    ? await diffFolders(paths, criterion, out)
    : [await diffPictures(parse(actual).name, paths, criterion, out)];
  return {
    version: 1,
    passed: frames.every(({ status }) => status === 'same'),
    criterion,
    maxError: frames.reduce((worst, { maxError = 0 }) => Math.max(worst, maxError), 0),
    frames,
  };
}
