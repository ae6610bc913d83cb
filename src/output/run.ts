/**
 * Draws a scene's frames into files, and reports on them. Every command that draws ends here, and so does `writeScene`.
 */
import { join } from 'node:path';
import { awaitedLater } from '../core/errors.js';
import type { Size } from '../core/image.js';
import { digestOf, type Fingerprint } from '../formats/file-version.js';
import { writeJson } from '../formats/files.js';
import type { Backend } from '../gpu/backend.js';
import { DRAW_OPTIONS, type FrameOptions } from '../options/frames.js';
import { pickOptions, type Keys } from '../options/option.js';
import { OUTPUT_OPTIONS } from '../options/output.js';
import {
  framesOf,
  resolveFrameOptions,
  type DrawOptions,
  type FrameRange,
  type RenderedFrame,
} from '../render/frames.js';
import { addTimes } from '../render/pass-views.js';
import { settleLayout } from '../render/settle.js';
import { choicesOf, warningsOf } from '../resolve/choices.js';
import { writeSceneFile } from '../resolve/file.js';
import { settledDescription } from '../resolve/settled.js';
import type { Layout } from '../scene/layout.js';
import { layersOf, type Scene } from '../scene/scene.js';
import { chooseDestination, type Destination, type DestinationOptions } from './destination.js';
import { otherFramesIn, retireResults, type Ranges } from './earlier-runs.js';
import { HIDDEN_REPORT, readFrame } from './folder.js';
import { canonicalDescription, runDigest } from './identity.js';
import type { Html } from './page/html.js';
import type { Page } from './page/page.js';
import { baseReport, StageLog, type Report } from './report.js';
import { requireResults, saveGrid, saveMeshes } from './results.js';
import { adoptFrames, withFramesToCheck } from './resume.js';
import { shareOf } from './shard.js';
import { writeFrames } from './write-frames.js';

const RANGE_KEYS = { frames: DRAW_OPTIONS.frames, start: DRAW_OPTIONS.start, stride: DRAW_OPTIONS.stride };

export type RunOptions = DestinationOptions & Omit<FrameOptions, 'format'>;

/** What a command says as a run goes on. */
export interface Listener {
  onChoices?(choices: Readonly<Record<string, string>>): void;
  /** A warning may be given more than once. */
  onWarning?(warning: string): void;
  /** `kept` is set where the run is resumed. */
  onStart?(frames: number, kept?: number): void;
  onFrame?(): void;
}

/** What a command adds to a run. */
export interface Extras extends Listener {
  /** The command's own parts of the report, and of the page. */
  readonly results?: Partial<Report>;
  readonly sections?: Html;
  /** The milliseconds that the command's own stages took. */
  readonly times?: Readonly<Record<string, number>>;
  /** What tells this run from another, beyond its scene. */
  readonly identity?: unknown;
  readonly input?: Fingerprint;
  /** Writes the command's own files, once it is known that the run will not be refused. It may add to the report. */
  readonly saveResults?: (frame: number) => Promise<Partial<Report> | undefined>;
}

export interface Outcome {
  readonly report: Report;
  readonly destination: Destination;
}

/** A run whose renderer is open and whose layout is settled. */
interface Job {
  readonly renderer: Backend;
  readonly scene: Scene;
  readonly given: RunOptions;
  readonly extras: Extras;
  readonly destination: Destination;
  readonly ranges: Ranges;
  readonly layout: Layout;
  /** The options that draw the whole run's frames. */
  readonly drawOptions: DrawOptions;
}

/** What tells one run from another, in the form that the report has it. */
interface Identity extends Pick<Report, 'shard'> {
  /** The digest that frames are stamped with. Only a run that writes a folder has one. */
  readonly run: string | undefined;
}

interface Selection {
  /** The frames to draw, or undefined for all of the run's. */
  readonly only?: readonly number[];
  /** The number of frames that are kept from an earlier run, if this one resumes it. */
  readonly resumed?: number;
}

/** Throws if the options cannot be met, before anything slow has begun. */
function planFrames(scene: Scene, options: RunOptions): { size: Size; range: FrameRange; destination: Destination } {
  const { size, range } = resolveFrameOptions(scene, options);
  const { printSize, dpi } = scene.options;
  return {
    size,
    range,
    destination: chooseDestination({ ...options, printSize, dpi }, size, range.frames, scene.background),
  };
}

async function openPage(
  { pagePath }: Destination,
  count: number,
  { fps = OUTPUT_OPTIONS.fps.default }: RunOptions,
): Promise<Page | undefined> {
  return pagePath === undefined
    ? undefined
    : new (await import('./page/page.js')).Page(pagePath, Math.max(1, count), fps);
}

/** Gives the report's warnings to the listener, and writes the report and the page. */
async function conclude(
  report: Report,
  destination: Destination,
  page: Page | undefined,
  extras: Extras,
): Promise<Outcome> {
  for (const warning of report.warnings ?? []) extras.onWarning?.(warning);
  if (destination.reportPath !== undefined) await writeJson(destination.reportPath, report);
  await page?.write(report, extras.sections);
  return { report, destination };
}

/** Returns the times of the layers' stages. Layers are read side by side, so the slowest counts. */
function timesOf(scene: Scene): Record<string, number> {
  const times: Record<string, number> = {};
  for (const layer of layersOf(scene))
    for (const [stage, ms] of Object.entries(layer.times ?? {})) times[stage] = Math.max(times[stage] ?? 0, ms);
  return times;
}

function analysesOf(scene: Scene): Report['analyses'] {
  const tallies = layersOf(scene).flatMap((layer) =>
    [...(layer.tallies ?? [])].filter(([, frames]) => frames.size > 0),
  );
  const listed = tallies.map(([name, frames]) => {
    const rows = [...frames].map(([frame, counts]) => ({ frame, counts }));
    return [name, rows.sort((a, b) => a.frame - b.frame)] as const;
  });
  return listed.length > 0 ? Object.fromEntries(listed) : undefined;
}

async function openJob(open: () => Promise<Backend>, scene: Scene, given: RunOptions, extras: Extras): Promise<Job> {
  const { size, range: whole, destination } = planFrames(scene, given);
  await requireResults(scene, given);
  const { first, count } = shareOf(whole.frames, given.shard);
  const share = { ...whole, start: whole.start + first * whole.stride, frames: count };

  const renderer = await open();
  const layout = await settleLayout(renderer.gpu, scene, size, {
    ...pickOptions(DRAW_OPTIONS, given),
    start: whole.start,
  });
  const drawOptions = {
    ...size,
    ...whole,
    ...pickOptions({ check: DRAW_OPTIONS.check, signal: DRAW_OPTIONS.signal }, given),
    compression: given.compression ?? 'fast',
    layout,
    isVector: destination.isVector,
  };
  return { renderer, scene, given, extras, destination, ranges: { share, whole }, layout, drawOptions };
}

/** Returns the warnings so far. Reading more frames may add to them. */
function currentWarnings({ scene, layout, extras }: Job): string[] {
  return [...(extras.results?.warnings ?? []), ...warningsOf(scene, layout)];
}

async function identify(job: Job, description: Keys): Promise<Identity> {
  const { renderer, scene, extras } = job;
  const { shard, check } = job.given;
  const { compression } = job.drawOptions;
  // Frames are stamped only in a folder, and shards need one.
  if (job.destination.folder === undefined) return { run: undefined, shard: undefined };
  const content = [canonicalDescription(description), extras.identity];
  const input = (await scene.fingerprint?.()) ?? extras.input;
  return {
    run: runDigest(content, input, [renderer.kind, compression]),
    shard: shard && { ...shard, settings: digestOf([content, job.ranges.whole, check, compression]), input },
  };
}

/** Chooses the frames to draw. With --resume, this first takes over those that the folder has. */
async function chooseFrames(job: Job, run: string): Promise<Selection> {
  const { resume, shard, check } = job.given;
  const { folder, evidenceFolder } = job.destination;
  const { share } = job.ranges;
  if (!resume || folder === undefined || share.frames === 0) return shard ? { only: framesOf(share) } : {};
  const missing = await adoptFrames(folder, run, job.renderer, job.scene, { ...job.drawOptions, ...share });
  const only = check ? await withFramesToCheck(missing, share, evidenceFolder) : missing;
  return { only, resumed: share.frames - only.length };
}

/** Tells whether this process writes the scene, the grid and the meshes. Only the first shard does. */
function writesSideFiles({ shard }: RunOptions): boolean {
  return shard === undefined || shard.index === 1;
}

/**
 * Writes the side files that come before the frames. The picture is made from the grid's cells, so those are read
 * first.
 */
async function saveSceneAndGrid({ renderer, scene, given, ranges, layout }: Job, description: Keys): Promise<void> {
  const { saveScene, grid } = given;
  if (!writesSideFiles(given)) return;
  if (saveScene !== undefined) await writeSceneFile(saveScene, { ...description, ...pickOptions(RANGE_KEYS, given) });
  if (grid !== undefined) await saveGrid(grid, renderer, scene, ranges.whole.start, layout);
}

/** Writes the side files that can go on while frames are drawn, and returns what the command adds to the report. */
async function saveResultsAndMeshes({
  renderer,
  scene,
  given,
  extras,
  ranges,
}: Job): Promise<Partial<Report> | undefined> {
  const { start } = ranges.whole;
  const meshPath = writesSideFiles(given) ? given.mesh : undefined;
  const [saved] = await Promise.all([
    extras.saveResults?.(start),
    meshPath === undefined ? undefined : saveMeshes(meshPath, renderer, scene, start),
  ]);
  return saved;
}

/** Warns of other runs' frames in the folder, and leaves a hidden report there if the usual one may be elsewhere. */
async function noteOtherFrames({ destination, ranges, given, extras }: Job, drawn: Report, run: string): Promise<void> {
  const { folder } = destination;
  if (folder === undefined) return;
  const warnings = await otherFramesIn(folder, run, ranges);
  for (const warning of warnings) extras.onWarning?.(warning);
  if (warnings.length > 0 && given.report) await writeJson(join(folder, HIDDEN_REPORT), { ...drawn, run });
}

interface ReportParts extends Identity, Pick<Selection, 'resumed'> {
  readonly choices: Readonly<Record<string, string>>;
  /** The report of the frames alone. */
  readonly drawn: Report;
  /** What writing the command's files added. */
  readonly saved: Partial<Report> | undefined;
}

function reportOf(job: Job, { run, shard, resumed, choices, drawn, saved }: ReportParts): Report {
  const { scene, extras } = job;
  const hasChoices = Object.keys(choices).length > 0;
  const warnings = [...currentWarnings(job), ...(saved?.warnings ?? []), ...(drawn.warnings ?? [])];
  return {
    ...drawn,
    ...job.ranges.share,
    run,
    resumed,
    seed: (scene.panels[0].layers[0].keys.seed as number | undefined) ?? 0,
    shard,
    choices: hasChoices ? choices : undefined,
    analyses: analysesOf(scene),
    ...extras.results,
    ...saved,
    warnings: hasChoices || warnings.length > 0 ? warnings : undefined,
  };
}

export async function runScene(
  open: () => Promise<Backend>,
  scene: Scene,
  given: RunOptions,
  extras: Extras = {},
): Promise<Outcome> {
  const job = await openJob(open, scene, given, extras);
  const { renderer, destination, ranges, layout } = job;
  const choices = choicesOf(scene, layout);
  extras.onChoices?.(choices);
  for (const warning of currentWarnings(job)) extras.onWarning?.(warning);

  const description = settledDescription(scene, layout);
  const identity = await identify(job, description);
  const { run = '' } = identity;
  const { only, resumed } = await chooseFrames(job, run);
  const page = await openPage(destination, ranges.share.frames, given);
  const sink = await destination.open(run);

  await saveSceneAndGrid(job, description);
  const saving = awaitedLater(saveResultsAndMeshes(job));
  extras.onStart?.(ranges.share.frames, resumed);
  const drawn = await writeFrames(renderer, scene, sink, {
    ...job.drawOptions,
    only,
    evidenceFolder: destination.evidenceFolder,
    earlierTimes: addTimes(timesOf(scene), extras.times ?? {}),
    onFirstFrame: () => retireResults(destination, given.shard, ranges),
    onFrame(frame: RenderedFrame) {
      extras.onFrame?.();
      page?.add(frame, sink.format);
    },
  }).finally(() => saving);

  await noteOtherFrames(job, drawn, run);
  const { folder } = destination;
  if (resumed !== undefined && folder !== undefined)
    await page?.addStored(framesOf(ranges.share), (index) => readFrame(folder, index));
  const report = reportOf(job, { ...identity, resumed, choices, drawn, saved: await saving });
  return conclude(report, destination, page, extras);
}

/** Writes the files and the report of a command that has results and nothing to draw. */
export async function runWithoutFrames(
  renderer: Backend,
  name: string,
  options: RunOptions,
  extras: Extras,
): Promise<Outcome> {
  const destination = chooseDestination(options, { width: 1, height: 1 }, 0);
  await extras.saveResults?.(0);
  const log = new StageLog();
  log.add(extras.times ?? {});
  const shard = options.shard && { ...options.shard, settings: digestOf(extras.identity), input: extras.input };
  const report = { ...baseReport(renderer, name, log), shard, ...extras.results };
  return conclude(report, destination, await openPage(destination, 1, options), extras);
}
