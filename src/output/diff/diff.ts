/** Compares two pictures, or two folders of them. */
import { realpath, stat } from 'node:fs/promises';
import { extname, join, parse, posix } from 'node:path';
import { inputError } from '../../core/errors.js';
import { counted } from '../../core/words.js';
import { readError } from '../../formats/file-errors.js';
import { requireWritableFolder } from '../../formats/guards.js';
import type { Criterion } from '../evidence.js';
import { listPictures } from './listing.js';
import { mixedRunsIn } from './mixed-runs.js';
import { comparePair, type PairResult } from './pair.js';

export interface PictureDiff extends PairResult {
  readonly name: string;
  /** The file, from the folder that was named. */
  readonly file?: string;
}

export interface DiffReport {
  readonly version: 1;
  readonly passed: boolean;
  readonly criterion: Criterion;
  readonly maxError: number;
  readonly frames: PictureDiff[];
  /** What fails the comparison, whatever its pictures show. */
  readonly problems: readonly string[];
  readonly warnings: readonly string[];
}

type Findings = Pick<DiffReport, 'frames' | 'problems' | 'warnings'>;

async function diffFolders(folders: readonly string[], criterion: Criterion, out?: string): Promise<Findings> {
  // One side, or the pictures of differences, may lie inside the other.
  const skipped = await Promise.all([...folders, out ?? folders[0]].map((folder) => realpath(folder).catch(() => '')));
  const sides = await Promise.all(folders.map((folder) => listPictures(folder, skipped)));
  const names = [...new Set(sides.flatMap(({ pictures }) => [...pictures.keys()]))].sort();
  if (names.length === 0) throw inputError(`there is no picture in ${folders.join(' or ')}`);
  const frames: PictureDiff[] = [];
  for (const name of names) {
    const [expected, actual] = sides.map(({ pictures }) => pictures.get(name));
    const extension = extname(actual ?? expected ?? '');
    const result: PairResult =
      expected !== undefined && actual !== undefined
        ? await comparePair({ expected, actual, evidence: out && join(out, name) }, criterion)
        : { status: 'missing', problem: `missing from ${folders[expected === undefined ? 0 : 1]}` };
    frames.push({ name, ...result, file: /^\.(png|ppm)$/i.test(extension) ? name + extension : name });
  }
  const mixed = await Promise.all(sides[1].folders.map((inner) => mixedRunsIn(posix.join(folders[1], inner))));
  const others = [...new Set(sides.flatMap((side) => side.others))].sort();
  return {
    frames,
    problems: mixed.filter((problem) => problem !== undefined),
    warnings:
      others.length > 0
        ? [`only pictures are compared, which leaves out ${counted(others.length, 'file')} such as ${others[0]}`]
        : [],
  };
}

async function diffFiles(expected: string, actual: string, criterion: Criterion, out?: string): Promise<Findings> {
  const { name } = parse(actual);
  const result = await comparePair({ expected, actual, evidence: out && join(out, name) }, criterion);
  return { frames: [{ name, ...result }], problems: [], warnings: [] };
}

function isFolder(path: string): Promise<boolean> {
  return stat(path).then(
    (entry) => entry.isDirectory(),
    (error: unknown) => Promise.reject(readError(path, error)),
  );
}

/** With `out`, pictures of each difference are written there. */
export async function diff(expected: string, actual: string, criterion: Criterion, out?: string): Promise<DiffReport> {
  const paths = [expected, actual];
  const areFolders = await Promise.all(paths.map(isFolder));
  if (areFolders[0] !== areFolders[1])
    throw inputError(`compare two pictures or two folders; only ${paths[areFolders.indexOf(true)]} is a folder`);
  if (out !== undefined) requireWritableFolder(out);
  const realPaths = await Promise.all(paths.map((path) => realpath(path).catch(() => path)));
  const { frames, problems, warnings } = await (areFolders[0]
    ? diffFolders(paths, criterion, out)
    : diffFiles(expected, actual, criterion, out));
  return {
    version: 1,
    passed: problems.length === 0 && frames.every(({ status }) => status === 'same'),
    criterion,
    maxError: frames.reduce((worst, { maxError = 0 }) => Math.max(worst, maxError), 0),
    problems,
    warnings: [...(realPaths[0] === realPaths[1] ? [`${expected} was compared with itself`] : []), ...warnings],
    frames,
  };
}
