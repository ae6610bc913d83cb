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
import type { DiffReport, PictureDiff } from './report.js';
import { rulesOf } from './rules.js';

type Named = Pick<PictureDiff, 'name' | 'file' | 'paths'>;

/** Up to so many pairs are decoded before a thread would have started. */
const FEW_PAIRS = 2;

function isFolder(path: string): Promise<boolean> {
  return stat(path).then(
    (entry) => entry.isDirectory(),
    (error: unknown) => Promise.reject(readError(path, error)),
  );
}

async function pairsIn(
  roots: readonly string[],
  { out, mask }: DiffOptions,
): Promise<{ named: Named[]; sides: Listing[] }> {
  // One side, the mask, or the pictures of differences may lie inside the other.
  const skipped = await Promise.all([...roots, out ?? '', mask ?? ''].map((path) => realpath(path).catch(() => '')));
  const nothing = { pictures: new Map<string, string>(), folders: [], others: [] };
  const sides = await Promise.all(
    roots.map(async (root) => (existsSync(root) ? listPictures(root, skipped) : nothing)),
  );
  const names = [...new Set(sides.flatMap(({ pictures }) => [...pictures.keys()]))].sort();
  if (names.length === 0) throw inputError(`there is no picture in ${roots.join(' or ')}`);
  const named = names.map((name): Named => {
    const [expected, actual] = sides.map(({ pictures }) => pictures.get(name));
    const extension = extname(actual ?? expected ?? '');
    return { name, file: /^\.(png|ppm)$/i.test(extension) ? name + extension : name, paths: [expected, actual] };
  });
  return { named, sides };
}

/** Equal files are settled on this thread. Once a few differ, the rest go to all cores. */
async function compareAll(
  named: readonly Named[],
  roots: readonly string[],
  rules: Rules,
  out?: string,
): Promise<PictureDiff[]> {
  const results: Promise<PairResult | undefined>[] = [];
  let decoded = 0;
  for (const {
    name,
    paths: [expected, actual],
  } of named) {
    if (expected === undefined || actual === undefined) {
      results.push(
        Promise.resolve({ status: 'missing', problem: `missing from ${roots[expected === undefined ? 0 : 1]}` }),
      );
      continue;
    }
    const pair = { expected, actual, evidence: out && join(out, name) };
    const isParallel = POOL.size > 1 && named.length > 2 * FEW_PAIRS;
    const known = isParallel && decoded >= FEW_PAIRS ? undefined : await comparePair.run(pair, rules, isParallel);
    if (!known) decoded++;
    results.push(known ? Promise.resolve(known) : onWorker(comparePair, [pair, rules, false]));
  }
  return (await inOrder(results)).map((result, i) => ({ ...named[i], ...(result as PairResult) }));
}

/** Removes the evidence for this comparison's own pictures, and any that an earlier one of the same folder stamped. */
async function removeOldEvidence(out: string, named: readonly Named[], stamp?: string): Promise<void> {
  const names = new Set(named.map(({ name }) => join(out, name)));
  const found = await readdir(out, { recursive: true }).catch(() => []);
  const prefixes = found.flatMap((file) => /^(.*)\.difference\.png$/s.exec(join(out, file))?.[1] ?? []);
  const stale = prefixes.filter(
    (prefix) => names.has(prefix.normalize()) || (stamp && stampAt(`${prefix}.difference.png`) === stamp),
  );
  const compared = new Set(named.flatMap(({ paths }) => paths.map((path) => resolve(path ?? ''))));
  await Promise.all(
    stale
      .flatMap(evidencePaths)
      .filter((path) => !compared.has(resolve(path)))
      .map((path) => rm(path, { force: true })),
  );
}

export async function diff(expected: string, actual: string, options: DiffOptions): Promise<DiffReport> {
  const { out, update, html, junit, summary } = options;
  const roots = [expected, actual];
  const areFolders = await isFolder(actual);
  const isFirst = update === true && !existsSync(expected);
  if (!isFirst && (await isFolder(expected)) !== areFolders)
    throw inputError(`compare two pictures or two folders; only ${areFolders ? actual : expected} is a folder`);
  const stamp = areFolders ? `difference ${digestOf(resolve(expected))}` : undefined;
  const rules = { ...(await rulesOf(options)), stamp, wantsDetail: html !== undefined };
  const { named, sides } = areFolders
    ? await pairsIn(roots, options)
    : { named: [{ name: parse(actual).name, paths: [isFirst ? undefined : expected, actual] } as const], sides: [] };
  for (const path of [options.mask, ...named.flatMap(({ paths }) => paths.slice(Number(update ?? 0)))])
    if (path !== undefined) noteInput(path);
  for (const path of [html, junit, summary]) if (path !== undefined) requireWritableFile(path);
  if (out !== undefined) {
    requireWritableFolder(out);
    await removeOldEvidence(out, named, stamp);
  }

  const frames = await compareAll(named, roots, rules, out);
  const folders = sides.at(1)?.folders.map((inner) => posix.join(actual, inner)) ?? [];
  const problems = (await Promise.all(folders.map(mixedRunsIn))).filter((problem) => problem !== undefined);
  const others = [...new Set(sides.flatMap((side) => side.others))].sort();
  const isItself = (await realpath(expected).catch(() => '')) === (await realpath(actual));
  const report: DiffReport = {
    version: 1,
    passed: problems.length === 0 && frames.every(({ status }) => status === 'same'),
    criterion: rules.criterion,
    maxError: frames.reduce((worst, { maxError = 0 }) => Math.max(worst, maxError), 0),
    problems,
    warnings: [
      ...(isItself ? [`${expected} was compared with itself`] : []),
      ...(others.length > 0
        ? [`only pictures are compared, which leaves out ${counted(others.length, 'file')} such as ${others[0]}`]
        : []),
    ],
    frames,
  };
  if (html !== undefined) await (await import('./review.js')).writeReview(html, report, roots, options.mask);
  if ((junit ?? summary) !== undefined) await (await import('./for-ci.js')).writeForCi(report, options);
  const updated = update ? await (await import('./update.js')).approve(report, roots, folders) : undefined;
  const stated = frames.map((frame) =>
    Object.fromEntries(
      Object.entries(frame).filter(([key, value]) => value !== undefined && key !== 'paths' && key !== 'detail'),
    ),
  );
  return { ...report, frames: stated as unknown as PictureDiff[], ...(updated && { updated }) };
}
