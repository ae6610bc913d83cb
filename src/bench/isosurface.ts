/** Marching cubes on a gyroid that is already on the GPU, with the mesh left there. */
import { join } from 'node:path';
import { downloadMesh, Extractor } from '../compute/isosurface/extractor.js';
import { marchCubes } from '../compute/isosurface/reference.js';
import { gridOf } from '../compute/isosurface/volume-grid.js';
import { CommandQueue } from '../gpu/commands.js';
import { meshMismatch } from '../render/isosurface/reference-layer.js';
import { timeCommand } from './files.js';
import { elapsed, repeat, WrongResult, type Line } from './line.js';
import { timePython } from './peers.js';

const ISO = 0.39;

export const ISOSURFACE: Line = {
  name: 'isosurface',
  async measure(context) {
    const { gpu, scratch } = context;
    const resolution = gpu.info.software ? 64 : 512;
    const grid = gridOf({ builtIn: 'gyroid', resolution });
    const queue = new CommandQueue(gpu);
    const extractor = await Extractor.create(queue, grid);
    try {
      const first = queue.batch();
      const collect = downloadMesh(first, (await extractor.extract(ISO, 0, first)).parts);
      await first.submit();
      const mesh = collect();
      const problem = meshMismatch(grid, await marchCubes(grid, ISO), mesh);
      if (problem) throw new WrongResult(problem);

      const extract = async (timed: boolean) => {
        const batch = queue.batch({ timed });
        const { times } = await extractor.extract(ISO, 0, batch, { timed });
        const later = await batch.submit();
        await gpu.idle();
        return { ...times, ...later };
      };
      const command = ['isosurface', '--scene', 'gyroid', '--resolution', String(resolution), '--out', scratch];
      return {
        samples: await repeat(9, () => elapsed(() => extract(false))),
        stages: await extract(true),
        leastBytes: 4 * resolution ** 3 + 2 * mesh.positions.byteLength + mesh.indices.byteLength,
        commandMs: await timeCommand([...command, '--mesh', join(scratch, 'gyroid.ply')]),
        peers: await timePython('isosurface', context),
      };
    } finally {
      extractor.dispose();
      queue.dispose();
    }
  },
};
