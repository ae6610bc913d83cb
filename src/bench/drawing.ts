/** Benchmarks that animate, bin and shade, and leave the picture on the GPU. */
import { formatSize, type Size } from '../core/image.js';
import type { CommandQueue } from '../gpu/commands.js';
import type { RenderTarget } from '../gpu/target.js';
import { StageLog, stageMedians } from '../output/report.js';
import { CpuAnimation } from '../render/circles/cpu-animation.js';
import { GpuScene } from '../render/gpu-scene.js';
import { GpuPngEncoder } from '../render/png/gpu-encoder.js';
import { layOut } from '../render/settle.js';
import type { CircleLayer } from '../scene/circles/layer.js';
import { CIRCLE_BYTES } from '../scene/circles/layout.js';
import type { Scene } from '../scene/scene.js';
import {
  dataOf,
  elapsed,
  SHORTEST_REPEAT_MS,
  verify,
  type BenchContext,
  type Benchmark,
  type Measurement,
} from './benchmark.js';
import { timePngjs, timeSkia } from './peers.js';
import { repeatBeside } from './yardstick.js';

const MAX_SKIA_CIRCLES = 2_000_000;
const ON_HARDWARE = { repeats: 5, leastFrames: 200, framesEach: 25 };
const ON_SOFTWARE = { repeats: 3, leastFrames: 2, framesEach: 2 };

async function encodedBytes(queue: CommandQueue, target: RenderTarget): Promise<number> {
  const encoder = await GpuPngEncoder.create(queue, target, false);
  const batch = queue.batch();
  const collect = encoder.record(batch);
  await batch.submit();
  const { length } = await collect();
  encoder.dispose();
  return length;
}

async function measureDrawing(scene: Scene, size: Size, context: BenchContext): Promise<Measurement> {
  const { gpu, peers } = context;
  const { repeats, leastFrames, framesEach } = gpu.info.software ? ON_SOFTWARE : ON_HARDWARE;
  const layout = await layOut(gpu, scene, size);
  const onGpu = await GpuScene.open(gpu, scene, layout);
  const { queue, target } = onGpu;
  const layer = dataOf(scene) as CircleLayer;
  const { count } = layer;
  let frame = 0;
  try {
    const first = queue.batch();
    await onGpu.record(frame++, layout, first);
    const image = target.download(first);
    const circles =
      peers && count <= MAX_SKIA_CIRCLES ? (await new CpuAnimation(layer).advanceTo(0)).circles : undefined;
    await first.submit();
    const { maxError, referenceMs } = await verify(scene, 0, image);
    const pngjs = peers ? await timePngjs(image) : undefined;
    const skia = circles && (await timeSkia(circles, size));
    const fileBytes = pngjs && { ours: await encodedBytes(queue, target), pngjs: pngjs.bytes };

    let frames = leastFrames;
    const drawMany = async () => {
      for (let drawn = 0; drawn < frames; drawn += framesEach) {
        const batch = queue.batch();
        for (let i = 0; i < framesEach; i++) await onGpu.record(frame++, layout, batch);
        void batch.submit();
      }
      await gpu.idle();
    };
    const times = await repeatBeside(context, repeats, async () => {
      const ms = await elapsed(drawMany);
      const msPerFrame = ms / frames;
      if (ms < SHORTEST_REPEAT_MS && !gpu.info.software) frames *= 2;
      return msPerFrame;
    });

    // Timestamps split the passes and slow the frame, so stages are timed apart.
    const log = new StageLog();
    for (let i = 0; i < repeats; i++) {
      const batch = queue.batch({ timed: true });
      await onGpu.record(frame++, layout, batch);
      log.add(await batch.submit());
    }
    return {
      ...times,
      size: formatSize(size),
      maxError,
      stages: stageMedians(log.summarize()),
      leastBytes: count * CIRCLE_BYTES + 4 * size.width * size.height,
      peers: peers
        ? { 'CPU reference': referenceMs, ...(pngjs && { pngjs: pngjs.ms }), ...(skia !== undefined && { Skia: skia }) }
        : undefined,
      fileBytes,
    };
  } finally {
    await onGpu.dispose();
  }
}

export function drawingBenchmark(scene: Scene, size?: Size, name = scene.name): Benchmark {
  return {
    name,
    measure: (context) => measureDrawing(scene, size ?? context.size ?? { width: 1024, height: 1024 }, context),
  };
}
