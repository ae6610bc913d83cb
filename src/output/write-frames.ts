/** Draws a scene into a sink and reports on it. */
import { join } from 'node:path';
import { CHECK_TOLERANCE } from '../core/compare.js';
import { awaitedLater } from '../core/errors.js';
import { timed } from '../core/timeline.js';
import { counted } from '../core/words.js';
import type { Backend } from '../gpu/backend.js';
import type { FrameCheck } from '../render/check.js';
import { drawFrames, resolveFrameOptions, type DrawOptions, type RenderedFrame } from '../render/frames.js';
import type { Scene } from '../scene/scene.js';
import { writeEvidence } from './evidence.js';
import { frameNumber } from './pictures.js';
import { baseReport, StageLog, type CheckFailure, type Report } from './report.js';
import type { Sink } from './sink.js';

const MAX_FAILURES_PICTURED = 8;

export interface WriteOptions extends Omit<DrawOptions, 'format'> {
  /** The folder for the pictures of failed checks. */
  readonly evidenceFolder?: string;
  /** The milliseconds of the stages that came before the frames. */
  readonly earlierTimes?: Readonly<Record<string, number>>;
  /** Runs once the first frame has been drawn, before anything is written. */
  readonly onFirstFrame?: () => Promise<void>;
  readonly onFrame?: (frame: RenderedFrame) => void;
}

async function describeFailure(frame: number, check: FrameCheck, folder: string | undefined): Promise<CheckFailure> {
  const { maxError, differingPixels, worst, problem = '', expected, actual, particles } = check;
  const prefix = folder && join(folder, `frame_${frameNumber(frame)}`);
  const pictures = prefix ? await writeEvidence(prefix, expected, actual, { tolerance: CHECK_TOLERANCE }) : [];
  return { frame, problem, maxError, differingPixels, worst, pictures, particles };
}

function describeBlanks([first, ...more]: readonly Pick<RenderedFrame, 'index' | 'whyBlank'>[]): string {
  const others = more.length > 0 ? `, and in ${counted(more.length, 'later frame')}` : '';
  return `the WGSL leaves nothing to see in frame ${first.index}${others}: it has ${first.whyBlank}`;
}

export async function writeFrames(renderer: Backend, scene: Scene, sink: Sink, options: WriteOptions): Promise<Report> {
  const { size, range } = resolveFrameOptions(scene, options);
  const log = new StageLog();
  log.add(options.earlierTimes ?? {});
  const writes: Promise<void>[] = [];
  const failures: CheckFailure[] = [];
  const methods: Record<string, string> = {};
  const blanks: Pick<RenderedFrame, 'index' | 'whyBlank'>[] = [];
  let maxError = 0;
  let startup: number | undefined;

  async function write(frame: RenderedFrame): Promise<void> {
    const began = performance.now();
    await timed('write', `write frame ${frame.index}`, () => sink.write(frame));
    log.add({ write: performance.now() - began });
  }

  try {
    for await (const frame of drawFrames(renderer.gpu, scene, { ...options, format: sink.format, isLent: true })) {
      if (startup === undefined) {
        startup = performance.now();
        await options.onFirstFrame?.();
      }
      log.add(frame.times);
      maxError = Math.max(maxError, frame.check?.maxError ?? 0);
      for (const { stage, method } of frame.check?.stages ?? []) methods[stage] ??= method;
      if (frame.whyBlank) blanks.push({ index: frame.index, whyBlank: frame.whyBlank });
      if (frame.check?.passed === false) {
        const folder = failures.length < MAX_FAILURES_PICTURED ? options.evidenceFolder : undefined;
        failures.push(await describeFailure(frame.index, frame.check, folder));
      }
      // Waiting here is the back-pressure: no new frame starts until the disk has caught up.
      if (writes.length >= sink.concurrency) await writes.shift();
      writes.push(awaitedLater(write(frame)));
      options.onFrame?.(frame);
    }
    await Promise.all(writes);
    await sink.finish?.();
  } catch (error) {
    await Promise.allSettled(writes);
    await sink.abandon?.();
    throw error;
  }

  return {
    ...baseReport(renderer, scene.name, log, startup),
    ...size,
    ...range,
    ...(options.check && {
      check: { passed: failures.length === 0, maxError, tolerance: CHECK_TOLERANCE, stages: methods, failures },
    }),
    ...(blanks.length > 0 && { warnings: [describeBlanks(blanks)] }),
  };
}
