/** Lines for the k-d tree, with its data on the GPU before and after. */
import { TreeBuilder } from '../compute/kdtree/builder.js';
import { GpuTree } from '../compute/kdtree/gpu-tree.js';
import { bruteNearest } from '../compute/kdtree/reference.js';
import type { Points } from '../compute/kdtree/searcher.js';
import { cloudOfPacked, Space } from '../compute/kdtree/space.js';
import { Random } from '../core/random.js';
import { Buffers } from '../gpu/buffers.js';
import { cloud } from './inputs.js';
import { timeDispatches, WrongResult, type BenchContext, type Line, type Measurement } from './line.js';
import { timePython } from './peers.js';

const K = 8;
const QUERIES_CHECKED = 12;

type Built = { points: Points; queries: Points; tree: GpuTree; scratch: Buffers };

/** Builds the tree and checks some of its answers before `measure` times anything. */
async function withCloud(context: BenchContext, measure: (built: Built) => Promise<Measurement>): Promise<Measurement> {
  const [{ gpu }, random, coordinates] = [context, new Random(2), await cloud(context)];
  const asked = new Float32Array(coordinates.length / 10).map(() => random.unit());
  const space = await Space.around(cloudOfPacked(coordinates, 3));
  const [points, queries] = [
    await space.points(cloudOfPacked(coordinates, 3), 'point'),
    await space.points(cloudOfPacked(asked, 3), 'query'),
  ];
  const tree = await GpuTree.build(gpu, points, 3);
  const scratch = new Buffers(gpu, 'benchmark');
  try {
    const { indices } = await tree.nearest({ queries, k: K });
    for (let query = 0; query < queries.count; query += Math.ceil(queries.count / QUERIES_CHECKED)) {
      if (bruteNearest(points, queries, query, K).some((index, i) => index !== indices[query * K + i]))
        throw new WrongResult(`query ${query} has the wrong neighbours`);
    }
    return await measure({ points, queries, tree, scratch });
  } finally {
    tree.dispose();
    scratch.dispose();
  }
}

export const KD_BUILD: Line = {
  name: 'kd-build',
  measure: (context) =>
    withCloud(context, async ({ points, scratch }) => {
      const builder = await TreeBuilder.create(context.gpu);
      const { dispatches } = builder.prepare(
        scratch,
        scratch,
        scratch.upload('points', points.floats),
        points.count,
        3,
      );
      return { ...(await timeDispatches(context.gpu, dispatches)), peers: await timePython('kd-build', context) };
    }),
};

export const KD_QUERY: Line = {
  name: 'kd-query',
  measure: (context) =>
    withCloud(context, async ({ queries, tree, scratch }) => {
      const { dispatches } = await tree.prepareNearest(scratch, { queries, k: K }, { first: 0, count: queries.count });
      return {
        ...(await timeDispatches(context.gpu, dispatches)),

        peers: await timePython('kd-query', context),
      };
    }),
};
