/** Draws a scene into a sink and reports on it. */
import { join } from 'node:path';
import { awaitedLater } from '../core/errors.js';
import type { Backend } from '../gpu/backend.js';
import type { FrameOptions } from '../options/frames.js';
import { CHECK_TOLERANCE, type FrameCheck } from '../render/check.js';
import { drawFrames, resolveFrameOptions, type RenderedFrame } from '../render/frames.js';
import type { Scene } from '../scene/scene.js';
import { writeEvidence } from './evidence.js';
import { frameNumber } from './pictures.js';
import { baseReport, StageLog, type CheckFailure, type Report } from './report.js';
import type { Sink } from './sink.js';

const MAX_FAILURES_PICTURED = 8;

export interface WriteOptions extends Omit<FrameOptions, 'format'> {
  /** Of the frames, the ones to draw, in rising order. */
  readonly only?: readonly number[];
  /** Where the pictures of failed checks go. */
  readonly evidenceFolder?: string;
  /** Stages that came before the frames. */
  readonly earlierTimes?: Readonly<Record<string, number>>;
  readonly onFrame?: (frame: RenderedFrame) => void;
}

async function describeFailure(frame: number, check: FrameCheck, folder: string | undefined): Promise<CheckFailure> {
  const { maxError, differingPixels, worst, problem = '', expected, actual, particles } = check;
  const prefix = folder && join(folder, `frame_${frameNumber(frame)}`);
  const pictures = prefix ? await writeEvidence(prefix, expected, actual, { tolerance: CHECK_TOLERANCE }) : [];
  return { frame, problem, maxError, differingPixels, worst, pictures, particles };
}

export async function writeFrames(renderer: Backend, scene: Scene, sink: Sink, options: WriteOptions): Promise<Report> {
  const { size, range } = resolveFrameOptions(scene, options);
  const log = new StageLog();
  log.add(options.earlierTimes ?? {});
  const writes: Promise<void>[] = [];
  const failures: CheckFailure[] = [];
  let maxError = 0;
  let startup: number | undefined;

  async function write(frame: RenderedFrame): Promise<void> {
    const began = performance.now();
    await sink.write(frame);
    log.add({ write: performance.now() - began });
  }

  try {
    for await (const frame of drawFrames(renderer.gpu, scene, { ...options, format: sink.format }, options.only)) {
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
    ...range,
    ...(options.check && { check: { passed: failures.length === 0, maxError, tolerance: CHECK_TOLERANCE, failures } }),
  };
}
