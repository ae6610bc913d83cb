/** Common neighbour analysis of a warm crystal in its periodic cell, with the atoms on the GPU before and after. */
import { prepareStructures } from '../compute/analyses/gpu-structure.js';
import { STRUCTURES } from '../compute/analyses/structure-layout.js';
import { TreeBuilder } from '../compute/kdtree/builder.js';
import { cloudOfColumns } from '../compute/kdtree/cloud.js';
import { GpuTree } from '../compute/kdtree/gpu-tree.js';
import { withImages, wrapPoints } from '../compute/kdtree/images.js';
import { recordsOf, spaceAround } from '../compute/kdtree/space.js';
import { Random } from '../core/random.js';
import { cellOfLengths } from '../data/frame.js';
import { Buffers } from '../gpu/buffers.js';
import { CommandQueue } from '../gpu/commands.js';
import { timeDispatches, WrongResult, type Benchmark } from './benchmark.js';

/** The distance, in unit cells, out to which periodic images hold every atom's 14 nearest. */
const REACH = 1.5;

function warmCrystal(cells: number): Float64Array[] {
  const random = new Random(1);
  return [0, 1, 2].map((axis) =>
    new Float64Array(4 * cells ** 3).map((_, atom) => {
      const isOnFace = atom % 4 !== 0 && atom % 4 !== axis + 1;
      return (Math.floor(atom / 4 / cells ** axis) % cells) + Number(isOnFace) / 2 + 0.06 * random.unit();
    }),
  );
}

export const STRUCTURE: Benchmark = {
  name: 'structure1M',
  async measure({ gpu }) {
    const cells = gpu.info.software ? 16 : 63;
    const count = 4 * cells ** 3;
    const cell = cellOfLengths([cells, cells, cells], [90, 90, 90]);
    const cloud = cloudOfColumns(withImages(wrapPoints(warmCrystal(cells), cell), cell, REACH).axes);
    const space = await spaceAround(cloud);
    const records = await recordsOf(space, cloud, true);
    const tree = await GpuTree.build(gpu, cloud, space, records);
    const scratch = new Buffers(gpu, 'benchmark');
    const queue = new CommandQueue(gpu);
    try {
      const building = await (await TreeBuilder.create(gpu, space.isRounded)).prepare(scratch, scratch, records, 3);
      const points = await scratch.load('points', records.rough);
      const { dispatches, structures } = await prepareStructures(scratch, tree, points, { first: 0, count });
      const times = await timeDispatches(gpu, [...building.dispatches, ...dispatches]);
      const found = new Uint32Array((await queue.read(structures, 4 * count)).buffer);
      if (found.some((code) => code !== STRUCTURES.FCC)) throw new WrongResult('some atoms of the crystal are not FCC');
      return times;
    } finally {
      for (const owner of [tree, scratch, queue]) owner.dispose();
    }
  },
};
