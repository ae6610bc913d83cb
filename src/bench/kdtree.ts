/** Benchmarks of the k-d tree, with its data on the GPU before and after. */
import { TreeBuilder } from '../compute/kdtree/builder.js';
import { cloudOfPacked } from '../compute/kdtree/cloud.js';
import { GpuTree } from '../compute/kdtree/gpu-tree.js';
import { nearestMismatch } from '../compute/kdtree/reference.js';
import { recordsOf, spaceAround, type PointRecords } from '../compute/kdtree/space.js';
import { Random } from '../core/random.js';
import { Buffers } from '../gpu/buffers.js';
import { cloud } from './inputs.js';
import { timeDispatches, WrongResult, type BenchContext, type Benchmark, type Measurement } from './benchmark.js';
import { timePython } from './peers.js';

const K = 8;

type Built = { points: PointRecords; queries: PointRecords; queryCount: number; tree: GpuTree; scratch: Buffers };

/** Builds the tree and checks some of its answers before `measure` times anything. */
async function withCloud(context: BenchContext, measure: (built: Built) => Promise<Measurement>): Promise<Measurement> {
  const { gpu } = context;
  const random = new Random(2);
  const coordinates = await cloud(context);
  const points = cloudOfPacked(coordinates, 3);
  const queries = cloudOfPacked(
    new Float32Array(coordinates.length / 10).map(() => random.unit()),
    3,
  );
  const space = await spaceAround(points);
  const tree = await GpuTree.build(gpu, points, space);
  const scratch = new Buffers(gpu, 'benchmark');
  try {
    const request = { queries, k: K };
    const problem = await nearestMismatch(points, request, (await tree.nearest(request)).indices);
    if (problem) throw new WrongResult(problem);
    return await measure({
      points: await recordsOf(space, points, true),
      queries: await recordsOf(space, queries, false),
      queryCount: queries.count,
      tree,
      scratch,
    });
  } finally {
    tree.dispose();
    scratch.dispose();
  }
}

export const KD_BUILD: Benchmark = {
  name: 'kd-build',
  measure: (context) =>
    withCloud(context, async ({ points, scratch }) => {
      const builder = await TreeBuilder.create(context.gpu, false);
      const { dispatches } = await builder.prepare(scratch, scratch, points, 3);
      return { ...(await timeDispatches(context.gpu, dispatches)), peers: await timePython('kd-build', context) };
    }),
};

export const KD_QUERY: Benchmark = {
  name: 'kd-query',
  measure: (context) =>
    withCloud(context, async ({ queries, queryCount, tree, scratch }) => {
      const { dispatches } = await tree.prepareNearest(scratch, { k: K }, queries, { first: 0, count: queryCount });
      return {
        ...(await timeDispatches(context.gpu, dispatches)),
        peers: await timePython('kd-query', context),
      };
    }),
};
