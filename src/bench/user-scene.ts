/** A user's own scene file or WGSL, timed for each frame from its upload until its PNG is in memory. */
import { relative, sep } from 'node:path';
import { formatSize } from '../core/image.js';
import { StageLog, stageMedians } from '../output/report.js';
import { drawFrames, resolveFrameOptions } from '../render/frames.js';
import { rendererOn } from '../render/renderer.js';
import { settleLayout } from '../render/settle.js';
import { isSceneFile } from '../resolve/flags.js';
import { createScene } from '../resolve/library.js';
import { elapsed, WrongResult, type Benchmark } from './benchmark.js';
import { repeatBeside } from './yardstick.js';

/** The most frames in one repeat. An endless animation is drawn for this many, and a longer run is cut short. */
const FRAMES = { hardware: 60, software: 4 };

export function userSceneBenchmark(path: string): Benchmark {
  return {
    name: relative('.', path).replaceAll(sep, '/'),
    async measure(context) {
      const { gpu } = context;
      const renderer = rendererOn(gpu);
      const scene = await createScene(isSceneFile(path) ? path : { scene: path }, { renderer });
      const { size, range } = resolveFrameOptions(scene, { ...context.size });
      const most = FRAMES[gpu.info.software ? 'software' : 'hardware'];
      const frames = Math.min(most, scene.frameCount === undefined ? most : range.frames);
      const options = {
        ...size,
        ...range,
        frames,
        layout: await settleLayout(gpu, scene, size, { start: range.start }),
      };
      const { check } = await renderer.frame(scene, { ...size, start: range.start, check: true });
      if (check?.problem) throw new WrongResult(check.problem);
      const log = new StageLog();
      const drawAll = async () => {
        gpu.resident.keepOnly([]);
        for await (const { times } of drawFrames(gpu, scene, options)) log.add(times);
      };
      const times = await repeatBeside(context, 5, async () => (await elapsed(drawAll)) / frames);
      return { ...times, size: formatSize(size), maxError: check?.maxError, stages: stageMedians(log.summarize()) };
    },
  };
}
