/** Draws a scene into a sink and reports on it. */
import { join } from 'node:path';
import { awaitedLater } from '../core/errors.js';
import { CHECK_TOLERANCE, type FrameCheck } from './check.js';
import { writeEvidence } from './evidence.js';
import { resolveFrameOptions, type Frame, type FrameOptions } from './frames.js';
import { frameNumber } from './output/pictures.js';
import type { Sink } from './output/sink.js';
import type { Renderer } from './renderer.js';
import { baseReport, StageLog, type CheckFailure, type Report } from './report.js';
import type { Scene } from './scene.js';

const MAX_FAILURES_PICTURED = 8;

export interface RunOptions extends Omit<FrameOptions, 'format'> {
  /** Where the pictures of failed checks go. */
  readonly evidenceFolder?: string;
  /** Stages that came before the frames. */
  readonly earlierTimes?: Readonly<Record<string, number>>;
  readonly onFrame?: (frame: Frame) => void;
}

async function describeFailure(frame: number, check: FrameCheck, folder: string | undefined): Promise<CheckFailure> {
  const { maxError, differingPixels, worst, problem = '', expected, actual } = check;
  const prefix = folder && join(folder, `frame_${frameNumber(frame)}`);
  const pictures = prefix ? await writeEvidence(prefix, expected, actual, { tolerance: CHECK_TOLERANCE }) : [];
  return { frame, problem, maxError, differingPixels, worst, pictures };
}

export async function run(renderer: Renderer, scene: Scene, sink: Sink, options: RunOptions): Promise<Report> {
  const { size, start, count } = resolveFrameOptions(scene, options);
  const log = new StageLog();
  log.add(options.earlierTimes ?? {});
  const writes: Promise<void>[] = [];
  const failures: CheckFailure[] = [];
  let maxError = 0;
  let startup: number | undefined;

  async function write(frame: Frame): Promise<void> {
    const began = performance.now();
    await sink.write(frame);
    log.add({ write: performance.now() - began });
  }

  try {
    for await (const frame of renderer.frames(scene, { ...options, format: sink.format })) {
      startup ??= performance.now();
      log.add(frame.times);
      maxError = Math.max(maxError, frame.check?.maxError ?? 0);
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
    start,
    frames: count,
    ...(options.check && { check: { passed: failures.length === 0, maxError, tolerance: CHECK_TOLERANCE, failures } }),
  };
}
