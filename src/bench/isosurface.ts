/** Marching cubes on a gyroid that is already on the GPU, with the mesh left there. */

import { downloadMesh, Extractor } from '../compute/isosurface/extractor.js';
import { marchCubes } from '../compute/isosurface/reference.js';
import { meshResult } from '../compute/isosurface/result.js';
import { sampleGridOf } from '../compute/isosurface/volume-grid.js';
import { compareResults } from '../core/stages.js';
import { CommandQueue } from '../gpu/commands.js';
import type { Gpu } from '../gpu/device.js';
import { elapsed, repeat, WrongResult, type Benchmark } from './benchmark.js';
import { timePython } from './peers.js';

const ISO = 0.39;

export const gyroidResolution = ({ info }: Gpu) => (info.software ? 64 : 512);

export const ISOSURFACE: Benchmark = {
  name: 'isosurface',
  async measure(context) {
    const { gpu } = context;
    const resolution = gyroidResolution(gpu);
    const grid = sampleGridOf({ builtIn: 'gyroid', resolution });
    const queue = new CommandQueue(gpu);
    const extractor = await Extractor.create(queue, grid);
    try {
      const first = queue.batch();
      const collect = downloadMesh(first, (await extractor.extract(ISO, 0, first)).parts);
      await first.submit();
      const mesh = await collect();
      const { problem } = compareResults(meshResult([await marchCubes(grid, ISO)]), meshResult([mesh]));
      if (problem) throw new WrongResult(problem);

      const extract = async (timed: boolean) => {
        const batch = queue.batch({ timed });
        const { times } = await extractor.extract(ISO, 0, batch, { timed });
        const later = await batch.submit();
        await gpu.idle();
        return { ...times, ...later };
      };

      return {
        samples: await repeat(9, () => elapsed(() => extract(false))),
        stages: await extract(true),
        leastBytes: 4 * resolution ** 3 + 2 * mesh.positions.byteLength + mesh.indices.byteLength,
        peers: await timePython('isosurface', context),
      };
    } finally {
      extractor.dispose();
      queue.dispose();
    }
  },
};
