/** Lines that animate, bin and shade, and leave the picture on the GPU. */
import { CIRCLE_BYTES } from '../../circles/layout.js';
import { downloadSlices } from '../../circles/slices.js';
import type { Size } from '../../core/image.js';
import { sum } from '../../core/math.js';
import { Canvas } from '../../gpu/canvas.js';
import { CommandQueue } from '../../gpu/commands.js';
import { GpuPngEncoder } from '../../png/gpu-encoder.js';
import { CirclesOnGpu } from '../circles/gpu-playback.js';
import type { CircleScene } from '../circles/script.js';
import { StageLog, stageMedians } from '../report.js';
import { elapsed, repeat, SHORTEST_REPEAT_MS, verify, type BenchContext, type Line, type Measurement } from './line.js';
import { timePngjs, timeSkia } from './peers.js';

const MAX_SKIA_CIRCLES = 2_000_000;
const ON_HARDWARE = { repeats: 5, leastFrames: 200, framesEach: 25 };
const ON_SOFTWARE = { repeats: 3, leastFrames: 2, framesEach: 2 };

async function encodedBytes(queue: CommandQueue, canvas: Canvas): Promise<number> {
  const encoder = await GpuPngEncoder.create(queue, canvas, false);
  const batch = queue.batch();
  const collect = encoder.record(batch);
  await batch.submit();
  const { length } = await collect();
  encoder.dispose();
  return length;
}

async function measureDrawing(scene: CircleScene, size: Size, { gpu, peers }: BenchContext): Promise<Measurement> {
  const { repeats, leastFrames, framesEach } = gpu.info.software ? ON_SOFTWARE : ON_HARDWARE;
  const queue = new CommandQueue(gpu);
  const canvas = new Canvas(gpu, size);
  const playback = new CirclesOnGpu(queue, canvas, scene.script);
  let frame = 0;
  try {
    const first = queue.batch();
    await playback.record(frame++, first);
    const image = canvas.download(first);
    const count = sum(playback.slices.map((slice) => slice.count));
    const circles = peers && count <= MAX_SKIA_CIRCLES ? downloadSlices(first, playback.slices) : undefined;
    await first.submit();
    const { maxError, referenceMs } = await verify(scene, 0, image);
    const pngjs = peers ? await timePngjs(image) : undefined;
    const skia = circles && (await timeSkia(circles, size));
    const fileBytes = pngjs && { ours: await encodedBytes(queue, canvas), pngjs: pngjs.bytes };

    let frames = leastFrames;
    const drawMany = async () => {
      for (let drawn = 0; drawn < frames; drawn += framesEach) {
        const batch = queue.batch();
        for (let i = 0; i < framesEach; i++) await playback.record(frame++, batch);
        void batch.submit();
      }
      await gpu.idle();
    };
    const samples = await repeat(repeats, async () => {
      const ms = await elapsed(drawMany);
      const msPerFrame = ms / frames;
      if (ms < SHORTEST_REPEAT_MS) frames *= 2;
      return msPerFrame;
    });

    // Timestamps split the passes and slow the frame, so stages are timed apart.
    const log = new StageLog();
    for (let i = 0; i < repeats; i++) {
      const batch = queue.batch({ timed: true });
      await playback.record(frame++, batch);
      log.add(await batch.submit());
    }
    return {
      samples,
      maxError,
      stages: stageMedians(log.summarize()),
      leastBytes: count * CIRCLE_BYTES + 4 * size.width * size.height,
      peers: pngjs && { 'CPU reference': referenceMs, pngjs: pngjs.ms, ...(skia !== undefined && { Skia: skia }) },
      fileBytes,
    };
  } finally {
    await playback.dispose();
    canvas.dispose();
    queue.dispose();
  }
}

export function drawingLine(scene: CircleScene, size: Size = { width: 1024, height: 1024 }, name = scene.name): Line {
  return { name, measure: (context) => measureDrawing(scene, size, context) };
}
