/** Compares two pictures, or two folders of them. */
import { existsSync } from 'node:fs';
import { readdir, realpath, rm, stat } from 'node:fs/promises';
import { extname, join, parse, posix, resolve } from 'node:path';
import { inputError } from '../../core/errors.js';
import { inOrder, onWorker, POOL } from '../../core/parallel.js';
import { counted } from '../../core/words.js';
import { readError } from '../../formats/file-errors.js';
import { digestOf } from '../../formats/file-version.js';
import { noteInput, requireWritableFile, requireWritableFolder } from '../../formats/guards.js';
import type { DiffOptions } from '../../options/gates.js';
import { evidencePaths } from '../evidence.js';
import { stampAt } from '../stamp.js';
import { listPictures, type Listing } from './listing.js';
import { mixedRunsIn } from './mixed-runs.js';
import { comparePair, type PairResult, type Rules } from './pair.js';
import type { DiffReport, PictureDiff, Sides } from './report.js';
import { rulesOf } from './rules.js';

type NamedPair = Pick<PictureDiff, 'name' | 'file' | 'paths'>;

interface Pairing {
  readonly pairs: readonly NamedPair[];
  /** The actual folder and its subfolders. There are none where two files are compared. */
  readonly folders: readonly string[];
  /** The files on either side that are not pictures. */
  readonly others: readonly string[];
}

/** The number of pairs that this thread can decode in the time that a worker takes to start. */
const FEW_PAIRS = 2;

function isFolder(path: string): Promise<boolean> {
  return stat(path).then(
    (entry) => entry.isDirectory(),
    (error: unknown) => Promise.reject(readError(path, error)),
  );
}

function filesOf({ paths: { expected, actual } }: NamedPair): string[] {
  return [expected, actual].filter((path) => path !== undefined);
}

async function pairFolders(roots: Sides<string>, { out = '', mask = '' }: DiffOptions): Promise<Pairing> {
  // One side, the mask, or the pictures of differences may lie inside the other.
  const skipped = await Promise.all(
    [roots.expected, roots.actual, out, mask].map((path) => realpath(path).catch(() => '')),
  );
  const list = async (root: string): Promise<Listing> =>
    existsSync(root) ? listPictures(root, skipped) : { pictures: new Map(), folders: [], others: [] };
  const [expected, actual] = await Promise.all([list(roots.expected), list(roots.actual)]);
  const names = [...new Set([...expected.pictures.keys(), ...actual.pictures.keys()])].sort();
  if (names.length === 0) throw inputError(`there is no picture in ${roots.expected} or ${roots.actual}`);
  const pairs = names.map((name): NamedPair => {
    const paths = { expected: expected.pictures.get(name), actual: actual.pictures.get(name) };
    const extension = extname(paths.actual ?? paths.expected ?? '');
    return { name, file: /^\.(png|ppm)$/i.test(extension) ? name + extension : name, paths };
  });
  return {
    pairs,
    folders: actual.folders.map((inner) => posix.join(roots.actual, inner)),
    others: [...new Set([...expected.others, ...actual.others])].sort(),
  };
}

function pairFiles(expected: string | undefined, actual: string): Pairing {
  return { pairs: [{ name: parse(actual).name, paths: { expected, actual } }], folders: [], others: [] };
}

/** Keeps the files that are compared from being written over, and throws if an output cannot be written. */
function guardFiles(pairs: readonly NamedPair[], { mask, update, html, junit, summary, out }: DiffOptions): void {
  // An update is meant to replace the expected pictures.
  const inputs = update ? pairs.map(({ paths }) => paths.actual) : pairs.flatMap(filesOf);
  for (const path of [mask, ...inputs]) if (path !== undefined) noteInput(path);
  for (const path of [html, junit, summary]) if (path !== undefined) requireWritableFile(path);
  if (out !== undefined) requireWritableFolder(out);
}

/** Compares every pair. Equal files are settled on this thread, and once a few differ, the rest go to all cores. */
async function compareAll(
  pairs: readonly NamedPair[],
  roots: Sides<string>,
  rules: Rules,
  out?: string,
): Promise<PictureDiff[]> {
  const results: Promise<PairResult | undefined>[] = [];
  let decoded = 0;
  for (const { name, paths } of pairs) {
    const { expected, actual } = paths;
    if (expected === undefined || actual === undefined) {
      const problem = `missing from ${expected === undefined ? roots.expected : roots.actual}`;
      results.push(Promise.resolve({ status: 'missing', problem }));
      continue;
    }
    const pair = { expected, actual, evidence: out && join(out, name) };
    const isParallel = POOL.size > 1 && pairs.length > 2 * FEW_PAIRS;
    const known = isParallel && decoded >= FEW_PAIRS ? undefined : await comparePair.run(pair, rules, isParallel);
    if (!known) decoded++;
    results.push(known ? Promise.resolve(known) : onWorker(comparePair, [pair, rules, false]));
  }
  return (await inOrder(results)).map((result, i) => ({ ...pairs[i], ...(result as PairResult) }));
}

/** Removes the evidence for this comparison's own pictures, and any that an earlier one of the same folder stamped. */
async function removeOldEvidence(out: string, pairs: readonly NamedPair[], stamp?: string): Promise<void> {
  const names = new Set(pairs.map(({ name }) => join(out, name)));
  const found = await readdir(out, { recursive: true }).catch(() => []);
  const prefixes = found.flatMap((file) => /^(.*)\.difference\.png$/s.exec(join(out, file))?.[1] ?? []);
  const stale = prefixes.filter(
    (prefix) => names.has(prefix.normalize()) || (stamp && stampAt(`${prefix}.difference.png`) === stamp),
  );
  const compared = new Set(pairs.flatMap(filesOf).map((path) => resolve(path)));
  await Promise.all(
    stale
      .flatMap(evidencePaths)
      .filter((path) => !compared.has(resolve(path)))
      .map((path) => rm(path, { force: true })),
  );
}

async function warningsOf({ expected, actual }: Sides<string>, others: readonly string[]): Promise<string[]> {
  const warnings: string[] = [];
  const isItself = (await realpath(expected).catch(() => '')) === (await realpath(actual));
  if (isItself) warnings.push(`${expected} was compared with itself`);
  if (others.length > 0)
    warnings.push(
      `only pictures are compared, which leaves out ${counted(others.length, 'file')} such as ${others[0]}`,
    );
  return warnings;
}

/** Leaves out the fields that are internal or unset. */
function published(picture: PictureDiff): PictureDiff {
  const entries = Object.entries(picture).filter(
    ([key, value]) => value !== undefined && key !== 'paths' && key !== 'detail',
  );
  return Object.fromEntries(entries) as unknown as PictureDiff;
}

export async function diff(expected: string, actual: string, options: DiffOptions): Promise<DiffReport> {
  const { out, update, html, junit, summary } = options;
  const roots = { expected, actual };
  const areFolders = await isFolder(actual);
  const isFirstApproval = update === true && !existsSync(expected);
  if (!isFirstApproval && (await isFolder(expected)) !== areFolders)
    throw inputError(`compare two pictures or two folders; only ${areFolders ? actual : expected} is a folder`);
  const stamp = areFolders ? `difference ${digestOf(resolve(expected))}` : undefined;
  const rules = { ...(await rulesOf(options)), stamp, wantsDetail: html !== undefined };
  const { pairs, folders, others } = areFolders
    ? await pairFolders(roots, options)
    : pairFiles(isFirstApproval ? undefined : expected, actual);
  guardFiles(pairs, options);
  if (out !== undefined) await removeOldEvidence(out, pairs, stamp);

  const frames = await compareAll(pairs, roots, rules, out);
  const problems = (await Promise.all(folders.map(mixedRunsIn))).filter((problem) => problem !== undefined);
  const report: DiffReport = {
    version: 1,
    passed: problems.length === 0 && frames.every(({ status }) => status === 'same'),
    criterion: rules.criterion,
    maxError: frames.reduce((worst, { maxError = 0 }) => Math.max(worst, maxError), 0),
    problems,
    warnings: await warningsOf(roots, others),
    frames,
  };
  if (html !== undefined) await (await import('./review.js')).writeReview(html, report, roots, options.mask);
  if ((junit ?? summary) !== undefined) await (await import('./for-ci.js')).writeForCi(report, options);
  const updated = update ? await (await import('./update.js')).approve(report, roots, folders) : undefined;
  return { ...report, frames: frames.map(published), ...(updated && { updated }) };
}
