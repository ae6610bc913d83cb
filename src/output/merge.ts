/** Joins the reports of a run's shards into the report that one process would have written. */
import { readdir, stat } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { z } from 'zod';
import { resultsOf } from '../compute/photons/results.js';
import { addTallies } from '../compute/photons/tally.js';
import { inputError } from '../core/errors.js';
import { quantile, sum } from '../core/math.js';
import { readError } from '../formats/file-errors.js';
import { readText } from '../formats/files.js';
import { sizeIfIntact } from '../render/png/container.js';
import { frameNumbersIn, readFrame } from './folder.js';
import { framePath } from './pictures.js';
import type { Report, StageSummary } from './report.js';
import { stampIn, stampOf } from './stamp.js';

type ShardReport = Report & Required<Pick<Report, 'shard'>>;

const counts = z.array(z.number());
const digits = z.string().regex(/^\d+$/);

/** The fields of a shard's report that merging reads. Others pass unchecked. */
const ShardSchema = z.looseObject({
  version: z.literal(1),
  shard: z
    .object({
      index: z.int().min(1),
      count: z.int().min(1).max(1e6),
      settings: z.string(),
      input: z.object({ content: z.string(), times: z.string() }).optional(),
    })
    .refine(({ index, count }) => index <= count),
  adapter: z.looseObject({ name: z.string() }),
  run: z.string().optional(),
  start: z.int(),
  frames: z.int(),
  stride: z.int().min(1).optional(),
  timing: z.object({
    startup: z.number(),
    total: z.number(),
    stages: z.record(z.string(), z.object({ median: z.number(), p95: z.number(), total: z.number() })),
  }),
  memory: z.object({ hostPeakBytes: z.number() }),
  warnings: z.array(z.string()).optional(),
  analyses: z
    .record(z.string(), z.array(z.looseObject({ frame: z.int(), counts: z.record(z.string(), z.number()) })))
    .optional(),
  check: z.looseObject({ passed: z.boolean(), maxError: z.number(), failures: z.array(z.unknown()) }).optional(),
  counts: z
    .looseObject({
      tally: z.object({
        flagCounts: counts.length(32),
        timeCounts: counts,
        wavelengthCounts: counts,
        score: digits,
        scoreSquares: digits,
        channels: z.object({ hits: counts, charge: counts, flags: counts, earliest: z.array(z.number().nullable()) }),
      }),
    })
    .optional(),
});

async function reportsAt(path: string): Promise<string[]> {
  const status = await stat(path).catch((error: unknown) => Promise.reject(readError(path, error)));
  if (!status.isDirectory()) return [path];
  const names = (await readdir(path)).filter((name) => /^report\.\d+-of-\d+\.json$/.test(name));
  if (names.length === 0) throw inputError(`${path} has no report.I-of-N.json`);
  return names.map((name) => join(path, name));
}

async function readShard(path: string): Promise<ShardReport> {
  const text = await readText(path);
  try {
    const report: unknown = JSON.parse(text);
    ShardSchema.parse(report);
    return report as ShardReport;
  } catch {
    throw inputError(`${path} is not the report of a shard, in version 1`);
  }
}

/**
 * Joins the shards' times. A stage's median is that of the shards' medians, and its 95th percentile is their largest.
 */
function mergeStages(shards: readonly Report[]): Record<string, StageSummary> {
  const names = new Set(shards.flatMap(({ timing }) => Object.keys(timing.stages)));
  const merged = (name: string) => {
    const stages = shards.flatMap(({ timing }) => (name in timing.stages ? [timing.stages[name]] : []));
    const all = (field: keyof StageSummary) => stages.map((stage) => stage[field]);
    return { median: quantile(all('median'), 0.5), p95: Math.max(...all('p95')), total: sum(all('total')) };
  };
  return Object.fromEntries([...names].map((name) => [name, merged(name)]));
}

/** Joins each analysis's counts in the order of their frames. A frame that several shards read is listed once. */
function mergeAnalyses(shards: readonly Report[]): Report['analyses'] {
  const names = new Set(shards.flatMap(({ analyses = {} }) => Object.keys(analyses)));
  if (names.size === 0) return undefined;
  const merged = (name: string) => {
    const rows = shards.flatMap(({ analyses }) => analyses?.[name] ?? []);
    const byFrame = new Map(rows.map((row) => [row.frame, row]));
    return [...byFrame.values()].sort((a, b) => a.frame - b.frame);
  };
  return Object.fromEntries([...names].map((name) => [name, merged(name)]));
}

function mergeChecks(shards: readonly Report[]): Report['check'] {
  const checks = shards.flatMap(({ check }) => check ?? []);
  const statistical = checks.flatMap((check) => check.statistical ?? []);
  if (checks.length === 0) return undefined;
  return {
    ...checks[0],
    passed: checks.every(({ passed }) => passed),
    maxError: Math.max(...checks.map(({ maxError }) => maxError)),
    failures: checks.flatMap(({ failures }) => failures),
    ...(statistical.length > 0 && {
      statistical: { photons: statistical[0].photons, problems: statistical.flatMap(({ problems }) => problems) },
    }),
  };
}

/**
 * Tells whether any frames lie beside a report. If some do, it throws unless all of the report's are there, whole and
 * of its run.
 */
async function checkFramesBeside({
  path,
  run,
  start,
  frames,
  stride = 1,
  width,
  height,
}: Report & { path: string }): Promise<boolean> {
  const folder = dirname(path);
  const present = new Set(await frameNumbersIn(folder));
  for (let index = start; index < start + frames * stride && present.size > 0; index += stride) {
    const refuse = (problem: string) => inputError(`${framePath(folder, index)} ${problem}, though ${path} counts it`);
    if (!present.has(index)) throw refuse('is missing');
    const file = await readFrame(folder, index);
    const size = sizeIfIntact(file);
    if (!size) throw refuse('is empty or damaged');
    if (size.width !== width || size.height !== height || stampIn(file) !== (run && stampOf(run, index)))
      throw refuse('was made by another run');
  }
  return present.size > 0;
}

/** Throws unless the shards have the same settings and input, and each takes up where the one before it ended. */
function requireOneRun(shards: readonly (ShardReport & { path: string })[]): void {
  const [first] = shards;
  for (const [i, { shard, start, path }] of shards.entries()) {
    const content = shard.input?.content;
    const firstContent = first.shard.input?.content;
    if (content && firstContent && content !== firstContent)
      throw inputError(`${path} and ${first.path} are of different runs: the input changed`);
    if (shard.count !== first.shard.count || shard.settings !== first.shard.settings)
      throw inputError(`${path} and ${first.path} are of different runs`);
    const before = shards[Math.max(0, i - 1)];
    const end = before.start + before.frames * (before.stride ?? 1);
    if (before.shard.index === shard.index - 1 && start !== end)
      throw inputError(
        `${path} starts at frame ${start}, where ${before.path} leaves off at ${end}: the input changed`,
      );
  }
}

/** Merges the shards' reports. `paths` are reports, or folders that hold them. */
export async function mergeReports(paths: readonly string[]): Promise<Report> {
  const files = (await Promise.all(paths.map(reportsAt))).flat();
  const shards: (ShardReport & { path: string })[] = [];
  for (const path of files) shards.push({ ...(await readShard(path)), path });
  shards.sort((a, b) => a.shard.index - b.shard.index);
  requireOneRun(shards);
  const [{ shard, path: firstPath, ...first }] = shards;
  for (let index = 1; index <= shard.count; index++) {
    const found = shards.filter((other) => other.shard.index === index).length;
    if (found !== 1)
      throw inputError(`the report of shard ${index}/${shard.count} is ${found === 0 ? 'missing' : 'given twice'}`);
  }

  const unseen: string[] = [];
  for (const report of shards) if (!(await checkFramesBeside(report)) && report.frames > 0) unseen.push(report.path);
  const isGathered = unseen.length === shards.filter(({ frames }) => frames > 0).length;
  if (!isGathered && unseen.length > 0) throw inputError(`the frames that ${unseen[0]} counts are missing`);

  const most = (value: (report: Report) => number) => Math.max(...shards.map(value));
  const adapters = [...new Set(shards.map(({ adapter }) => adapter.name))];
  const counts = first.counts && {
    ...first.counts,
    tally: shards.flatMap((report) => report.counts?.tally ?? []).reduce(addTallies),
  };
  const warnings = shards.flatMap((report) => report.warnings ?? []);
  const later = shards.find(
    (other) => shard.input && other.shard.input && other.shard.input.times !== shard.input.times,
  );
  if (later)
    warnings.push(
      `a large input was written at one time for ${firstPath} and at another for ${later.path}, and only its size and samples were compared`,
    );
  if (unseen.length > 0) warnings.push('no frames lie beside the reports, so none was checked');
  if (adapters.length > 1) warnings.push(`the shards ran on different adapters: ${adapters.join(', ')}`);
  return {
    ...first,
    shards: shard.count,
    resumed: first.resumed === undefined ? undefined : sum(shards.map(({ resumed }) => resumed ?? 0)),
    frames: sum(shards.map(({ frames }) => frames)),
    timing: {
      startup: most(({ timing }) => timing.startup),
      total: most(({ timing }) => timing.total),
      stages: mergeStages(shards),
      overlapping: first.timing.overlapping,
    },
    memory: { hostPeakBytes: most(({ memory }) => memory.hostPeakBytes) },
    analyses: mergeAnalyses(shards),
    check: mergeChecks(shards),
    warnings: [...new Set(warnings)],
    ...(counts && { counts, photons: resultsOf(counts) }),
  };
}
