/** Draws a scene's frames into files, and reports on them. Every command that draws ends here. */
import { join } from 'node:path';
import { awaitedLater, inputError } from '../core/errors.js';
import type { Size } from '../core/image.js';
import { counted } from '../core/words.js';
import { digestOf, fingerprint } from '../formats/file-version.js';
import { writeJson } from '../formats/files.js';
import { inputVersions } from '../formats/guards.js';
import { partitionsOf } from '../formats/partitions.js';
import type { FrameOptions, Renderer, Scene } from '../index.js';
import { OUTPUT_FLAGS, type DrawFlags, type IsosurfaceFlags } from '../options/commands.js';
import { FRAME_OPTIONS } from '../options/frames.js';
import { pickOptions } from '../options/option.js';
import type { TableOptions } from '../options/particles.js';
import { failedFramesIn } from '../output/evidence.js';
import { HIDDEN_REPORT, missingFrames, readFrame } from '../output/folder.js';
import type { Html } from '../output/page/html.js';
import type { Page } from '../output/page/page.js';
import { baseReport, StageLog, type Report } from '../output/report.js';
import { runDigest, settingsDigest, shareOf } from '../output/shard.js';
import { writeFrames } from '../output/write-frames.js';
import { framesOf, isInRange, resolveFrameOptions, type FrameRange, type RenderedFrame } from '../render/frames.js';
import { chooseDestination, withPrintSize, type Destination } from './destination.js';
import { noticeOtherFrames, retireResults } from './earlier-runs.js';
import { EXIT, type ExitStatus } from './exit.js';
import { Progress } from './progress.js';
import { checkSummary, courseTotal, timingSummary } from './summary.js';
import { notice, print, table } from './text.js';

/** The frames from 0 to the last that the flags ask for, which an orbit or a sweep then spans. */
export function framesSpanned({ start = 0, frames = 1, stride = 1 }: DrawFlags): number {
  if (start < 0) throw inputError('these frames have no last one to count back from: give --start from 0 up');
  return start + frames * stride;
}

/** Throws if the flags cannot be met, before anything slow has begun. */
export function planFrames(
  scene: Scene,
  flags: DrawFlags,
): { options: FrameOptions; size: Size; range: FrameRange; destination: Destination } {
  // The flag --format is the input's.
  const options = {
    ...pickOptions(FRAME_OPTIONS, { ...flags, format: undefined }),
    ...withPrintSize(flags).size,
    ...flags.bench,
  };
  const { size, range } = resolveFrameOptions(scene, options);
  return {
    options,
    size,
    range,
    destination: chooseDestination(flags, size, range.frames, scene.background),
  };
}

export interface Extras {
  readonly open: () => Promise<Renderer>;
  /** The command's own parts of the report, and of the page. */
  readonly results?: Partial<Report>;
  readonly sections?: Html;
  /** Milliseconds of its own stages. */
  readonly times?: Readonly<Record<string, number>>;
  /** What tells this run's input from another's, beyond the flags and the results. */
  readonly identity?: unknown;
  /** All the warnings, once the frames have been drawn. */
  readonly finalWarnings?: () => readonly string[];
  /** A user's animation. */
  readonly wgsl?: string;
  /** Writes the command's own files, once it is known that the run will not be refused. */
  readonly saveResults?: () => Promise<void>;
  /** For the course's scripts, stdout has only the line that they read. */
  readonly isCourseStyle?: boolean;
}

function announce({ quiet }: DrawFlags, { results }: Extras): void {
  if (results?.choices && !quiet) notice(table(Object.entries(results.choices), 'll'));
  for (const warning of results?.warnings ?? []) notice(`warning: ${warning}`);
}

async function openPage(
  { pagePath }: Destination,
  count: number,
  { fps = OUTPUT_FLAGS.fps.default }: DrawFlags,
): Promise<Page | undefined> {
  return pagePath === undefined ? undefined : new (await import('../output/page/page.js')).Page(pagePath, count, fps);
}

let inputs: ReturnType<typeof fingerprint> | undefined;

function inputDigest({ concat }: DrawFlags & TableOptions, { wgsl }: Extras): ReturnType<typeof fingerprint> {
  inputs ??= fingerprint(inputVersions());
  const partitions = concat ? inputVersions().flatMap(({ path }) => partitionsOf(path)) : [];
  return { ...inputs, content: digestOf([inputs.content, wgsl, ...partitions]) };
}

async function conclude(
  drawn: Report,
  destination: Destination,
  page: Page | undefined,
  flags: DrawFlags,
  extras: Extras,
): Promise<ExitStatus> {
  const { quiet, seed = 0 } = flags;
  const identity = [drawn.scene, extras.results?.choices, extras.results?.mesh, extras.identity];
  const shard = flags.shard && {
    ...flags.shard,
    settings: settingsDigest(flags, identity),
    input: inputDigest(flags, extras),
  };
  const ofInput = extras.finalWarnings?.() ?? extras.results?.warnings;
  const warnings = drawn.warnings ? [...(ofInput ?? []), ...drawn.warnings] : ofInput;
  for (const warning of warnings ?? []) if (!extras.results?.warnings?.includes(warning)) notice(`warning: ${warning}`);
  const report = { ...drawn, seed, shard, ...extras.results, warnings };
  if (destination.reportPath !== undefined) await writeJson(destination.reportPath, report);
  await page?.write(report, extras.sections);
  const say = extras.isCourseStyle ? notice : print;
  if (!quiet && report.frames > 0)
    say(timingSummary(report, [destination.name, destination.pagePath].filter(Boolean).join(' and ')));
  if (report.check && !(quiet && report.check.passed)) say(checkSummary(report.check, report));
  if (extras.isCourseStyle) print(courseTotal(report));
  return report.check?.passed === false ? EXIT.different : EXIT.done;
}

/** A frame that failed its check is not kept for having been drawn, and a check has at least one frame to prove. */
async function withFramesToCheck(missing: number[], own: FrameRange, evidenceFolder: string): Promise<number[]> {
  const failed = (await failedFramesIn(evidenceFolder))
    .map(({ frame }) => frame)
    .filter((frame) => isInRange(own, frame));
  const wanted = [...new Set([...missing, ...failed])].sort((a, b) => a - b);
  return wanted.length > 0 ? wanted : framesOf(own).slice(-1);
}

export async function drawScene(scene: Scene, flags: DrawFlags, extras: Extras): Promise<ExitStatus> {
  const { options, size, range, destination } = planFrames(scene, flags);
  const share = shareOf(range.frames, flags.shard);
  const own = { ...range, start: range.start + share.first * range.stride, frames: share.count };
  const ranges = { own, whole: range };
  announce(flags, extras);
  const page = await openPage(destination, Math.max(1, own.frames), flags);

  async function draw(renderer: Renderer): Promise<Report> {
    const { folder, evidenceFolder } = destination;
    const isResuming = flags.resume === true && folder !== undefined && own.frames > 0;
    // An orbit or a sweep spans the frames asked for, so then their number is part of each one.
    const span = [scene.orbit, Array.isArray((flags as IsosurfaceFlags).iso) && scene.frameCount];
    const identity = () => [
      scene.name,
      span,
      renderer.kind,
      extras.results?.choices,
      extras.identity,
      inputDigest(flags, extras),
    ];
    const run = folder === undefined ? undefined : runDigest({ ...flags, size }, identity());
    const missing = isResuming && (await missingFrames(folder, run ?? '', renderer, scene, { ...options, ...own }));
    const only = !missing
      ? flags.shard && framesOf(own)
      : flags.check
        ? await withFramesToCheck(missing, own, evidenceFolder)
        : missing;
    const resumed = own.frames - (only?.length ?? own.frames);
    if (isResuming && !flags.quiet) notice(`${resumed} of ${counted(own.frames, 'frame')} are there already`);
    const sink = await destination.open(run ?? '');
    const saving = awaitedLater(Promise.resolve(extras.saveResults?.()));
    // Its grid and its picture come from the same cells.
    if (flags.grid !== undefined) await saving;
    const progress = flags.quiet ? undefined : new Progress(own.frames - resumed);
    const onFrame = (frame: RenderedFrame) => {
      progress?.advance();
      page?.add(frame, sink.format);
    };
    const layers = scene.layers.map((layer) =>
      layer.kind === 'overlay' && destination.isVector ? { ...layer, isVector: true } : layer,
    );
    const report = await writeFrames(renderer, destination.isVector ? { ...scene, layers } : scene, sink, {
      ...options,
      only,
      evidenceFolder,
      onFirstFrame: () => retireResults(destination, flags.shard, ranges),
      onFrame,
      earlierTimes: extras.times,
    }).finally(() => {
      progress?.end();
      return saving;
    });
    if (folder !== undefined && run !== undefined && (await noticeOtherFrames(folder, run, ranges)) && flags.report)
      await writeJson(join(folder, HIDDEN_REPORT), { ...report, run });
    if (page && isResuming) await page.addStored(framesOf(own), (index) => readFrame(folder, index));
    return { ...report, ...own, run, ...(isResuming && { resumed }) };
  }

  return conclude(await draw(await extras.open()), destination, page, flags, extras);
}

/** For a command that has results and nothing to draw. */
export async function reportWithoutFrames(name: string, flags: DrawFlags, extras: Extras): Promise<ExitStatus> {
  const destination = chooseDestination(flags, { width: 1, height: 1 }, 0);
  announce(flags, extras);
  await extras.saveResults?.();
  const log = new StageLog();
  log.add(extras.times ?? {});
  return conclude(
    baseReport(await extras.open(), name, log),
    destination,
    await openPage(destination, 1, flags),
    flags,
    extras,
  );
}
