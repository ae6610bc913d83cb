/** Draws a scene's frames into files, and reports on them. Every command that draws ends here, and so does `writeScene`. */
import { join } from 'node:path';
import { awaitedLater } from '../core/errors.js';
import type { Size } from '../core/image.js';
import { digestOf, type Fingerprint } from '../formats/file-version.js';
import { writeJson } from '../formats/files.js';
import type { Backend } from '../gpu/backend.js';
import { DRAW_OPTIONS, type FrameOptions } from '../options/frames.js';
import { pickOptions } from '../options/option.js';
import { OUTPUT_OPTIONS } from '../options/output.js';
import { framesOf, isInRange, resolveFrameOptions, type FrameRange, type RenderedFrame } from '../render/frames.js';
import { addTimes } from '../render/pass-views.js';
import { settleLayout } from '../render/settle.js';
import { choicesOf, warningsOf } from '../resolve/choices.js';
import { writeSceneFile } from '../resolve/file.js';
import { settledDescription } from '../resolve/settled.js';
import { layersOf, type Scene } from '../scene/scene.js';
import { chooseDestination, type Destination, type DestinationOptions } from './destination.js';
import { otherFramesIn, retireResults } from './earlier-runs.js';
import { failedFramesIn } from './evidence.js';
import { HIDDEN_REPORT, missingFrames, readFrame } from './folder.js';
import { canonicalDescription, runDigest } from './identity.js';
import type { Html } from './page/html.js';
import type { Page } from './page/page.js';
import { baseReport, StageLog, type Report } from './report.js';
import { requireResults, saveGrid, saveMeshes } from './results.js';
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
  /** Milliseconds of its own stages. */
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

/** Throws if the options cannot be met, before anything slow has begun. */
export function planFrames(
  scene: Scene,
  options: RunOptions,
): { size: Size; range: FrameRange; destination: Destination } {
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

/** A frame that failed its check is not kept for having been drawn, and a check has at least one frame to prove. */
async function withFramesToCheck(missing: number[], own: FrameRange, evidenceFolder: string): Promise<number[]> {
  const failed = (await failedFramesIn(evidenceFolder))
    .map(({ frame }) => frame)
    .filter((frame) => isInRange(own, frame));
  const wanted = [...new Set([...missing, ...failed])].sort((a, b) => a - b);
  return wanted.length > 0 ? wanted : framesOf(own).slice(-1);
}

/** Layers are read side by side, so the slowest counts. */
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

export async function runScene(
  open: () => Promise<Backend>,
  scene: Scene,
  given: RunOptions,
  extras: Extras = {},
): Promise<Outcome> {
  const { size, range, destination } = planFrames(scene, given);
  await requireResults(scene, given);
  const { shard, check, compression = 'fast' } = given;
  const { folder, evidenceFolder, isVector } = destination;
  const share = shareOf(range.frames, shard);
  const own = { ...range, start: range.start + share.first * range.stride, frames: share.count };
  const ranges = { own, whole: range };

  const renderer = await open();
  const layout = await settleLayout(renderer.gpu, scene, size, {
    ...pickOptions(DRAW_OPTIONS, given),
    start: range.start,
  });
  const options = {
    ...size,
    ...range,
    ...pickOptions({ check: DRAW_OPTIONS.check, signal: DRAW_OPTIONS.signal }, given),
    compression,
    layout,
    isVector,
  };
  const choices = choicesOf(scene, layout);
  const warnings = () => [...(extras.results?.warnings ?? []), ...warningsOf(scene, layout)];
  extras.onChoices?.(choices);
  for (const warning of warnings()) extras.onWarning?.(warning);

  const description = settledDescription(scene, layout);
  const look = [canonicalDescription(description), extras.identity];
  const input = folder === undefined ? undefined : ((await scene.fingerprint?.()) ?? extras.input);
  const run = folder === undefined ? undefined : runDigest(look, input, [renderer.kind, compression]);
  const isResuming = given.resume === true && folder !== undefined && own.frames > 0;
  const missing = isResuming && (await missingFrames(folder, run ?? '', renderer, scene, { ...options, ...own }));
  const only = !missing
    ? shard && framesOf(own)
    : check
      ? await withFramesToCheck(missing, own, evidenceFolder)
      : missing;
  const resumed = isResuming ? own.frames - (only?.length ?? own.frames) : undefined;
  const page = await openPage(destination, own.frames, given);
  const sink = await destination.open(run ?? '');

  const { mesh, grid, saveScene } = (shard?.index ?? 1) === 1 ? given : ({} as RunOptions);
  if (saveScene !== undefined) await writeSceneFile(saveScene, { ...description, ...pickOptions(RANGE_KEYS, given) });
  // The grid and the picture come from the same cells, so the grid is read first.
  if (grid !== undefined) await saveGrid(grid, renderer, scene, range.start, layout);
  const saving = awaitedLater(
    Promise.all([
      extras.saveResults?.(range.start),
      mesh !== undefined && saveMeshes(mesh, renderer, scene, range.start),
    ]),
  );
  extras.onStart?.(own.frames, resumed);
  const drawn = await writeFrames(renderer, scene, sink, {
    ...options,
    only,
    evidenceFolder,
    earlierTimes: addTimes(timesOf(scene), extras.times ?? {}),
    onFirstFrame: () => retireResults(destination, shard, ranges),
    onFrame(frame: RenderedFrame) {
      extras.onFrame?.();
      page?.add(frame, sink.format);
    },
  }).finally(() => saving);

  const others = folder === undefined ? [] : await otherFramesIn(folder, run ?? '', ranges);
  for (const warning of others) extras.onWarning?.(warning);
  if (folder !== undefined && others.length > 0 && given.report)
    await writeJson(join(folder, HIDDEN_REPORT), { ...drawn, run });
  if (isResuming) await page?.addStored(framesOf(own), (index) => readFrame(folder, index));
  const [saved] = await saving;
  const hasChoices = Object.keys(choices).length > 0;
  const all = [...warnings(), ...(saved?.warnings ?? []), ...(drawn.warnings ?? [])];
  const report = {
    ...drawn,
    ...own,
    run,
    resumed,
    seed: (scene.panels[0].layers[0].keys.seed as number | undefined) ?? 0,
    shard: shard && { ...shard, settings: digestOf([look, range, check, compression]), input },
    choices: hasChoices ? choices : undefined,
    analyses: analysesOf(scene),
    ...extras.results,
    ...saved,
    warnings: hasChoices || all.length > 0 ? all : undefined,
  };
  return conclude(report, destination, page, extras);
}

/** For a command that has results and nothing to draw. */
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
