/** A scan marched in half steps and lit, with its levels on the GPU before and the picture after. */
import type { Span } from '../core/math.js';
import { allocate, overRows, task } from '../core/parallel.js';
import { Buffers } from '../gpu/buffers.js';
import { CommandQueue } from '../gpu/commands.js';
import { RenderTarget } from '../gpu/target.js';
import { groundOf, listPasses } from '../render/pass-views.js';
import { settleLayout } from '../render/settle.js';
import { compileMarching, GpuLevels, prepareMarching } from '../render/volumes/gpu-pass.js';
import { marchingOf } from '../render/volumes/rays.js';
import { createScene } from '../resolve/library.js';
import type { VolumeSource } from '../scene/volumes/source.js';
import { dataOf, timeDispatches, verify, type Benchmark } from './benchmark.js';

/** Fills samples, in Hounsfield units, with a ball of soft tissue in air that has a lattice of bone in it. */
export const fillPhantom = task(
  import.meta.url,
  'fillPhantom',
  ({ first, end }: Span, side: number, samples: Int16Array) => {
    const waves = Float64Array.from({ length: side }, (_, i) => Math.sin((40 * i) / side));
    for (let at = first; at < end; at++) {
      const [i, j, k] = [at % side, Math.floor(at / side) % side, Math.floor(at / side / side)];
      const isInside = (i - side / 2) ** 2 + (j - side / 2) ** 2 + (k - side / 2) ** 2 < (0.48 * side) ** 2;
      samples[at] = isInside
        ? 40 + Math.max(0, 900 * (waves[i] * waves[j] + waves[j] * waves[k] + waves[k] * waves[i] - 0.9))
        : -1000;
    }
  },
);

export const VOLUME: Benchmark = {
  name: 'volume512',
  async measure({ gpu }) {
    const side = gpu.info.software ? 64 : 512;
    const samples = allocate(Int16Array, side ** 3, true);
    await overRows(fillPhantom, samples.length, side, samples);
    const scene = await createScene({ input: { size: [side, side, side], samples }, style: 'volume', preset: 'bone' });
    const view = listPasses(scene)[0].viewAt(await settleLayout(gpu, scene, { width: 2 * side, height: 2 * side }), 0);
    const marching = await marchingOf(dataOf(scene) as VolumeSource, { frame: 0, view }, groundOf(scene));
    const levels = await GpuLevels.upload(gpu, marching.levels);
    const scratch = new Buffers(gpu, 'benchmark');
    const target = new RenderTarget(gpu, view.size);
    const queue = new CommandQueue(gpu);
    try {
      const times = await timeDispatches(
        gpu,
        prepareMarching(scratch, await compileMarching(gpu, marching), levels, marching, target),
      );
      const batch = queue.batch();
      const image = target.download(batch);
      await batch.submit();
      return { ...times, maxError: (await verify(scene, 0, image)).maxError };
    } finally {
      for (const owner of [levels, scratch, target, queue]) owner.dispose();
    }
  },
};
