/** Lines for the k-d tree and for photons, with their data on the GPU before and after. */
import { join } from 'node:path';
import { TreeBuilder } from '../compute/kdtree/builder.js';
import { GpuTree } from '../compute/kdtree/gpu-tree.js';
import { bruteNearest } from '../compute/kdtree/reference.js';
import type { Points } from '../compute/kdtree/searcher.js';
import { cloudOfPacked, Space } from '../compute/kdtree/space.js';
import { disagreements } from '../compute/photons/agreement.js';
import { builtInOpticalScene } from '../compute/photons/optical-scene.js';
import { resultsOf } from '../compute/photons/results.js';
import { countPhotons, simulatePhotons, transportOn } from '../compute/photons/simulate.js';
import { Random } from '../core/random.js';
import { writeWhole } from '../formats/files.js';
import { npyHeader } from '../formats/npy.js';
import { Buffers } from '../gpu/buffers.js';
import { rendererOn } from '../render/renderer.js';
import { timeCommand } from './files.js';
import {
  elapsed,
  repeat,
  timeDispatches,
  WrongResult,
  type BenchContext,
  type Line,
  type Measurement,
} from './line.js';
import { timePython } from './peers.js';

const K = 8;
const QUERIES_CHECKED = 12;

type Cloud = { coordinates: Float32Array; points: Points; queries: Points; tree: GpuTree; scratch: Buffers };

/** Builds the tree and checks some of its answers before `measure` times anything. */
async function withCloud({ gpu }: BenchContext, measure: (cloud: Cloud) => Promise<Measurement>): Promise<Measurement> {
  const random = new Random(1);
  const [coordinates, asked] = (gpu.info.software ? [1e5, 1e4] : [1e7, 1e6]).map((count) =>
    new Float32Array(3 * count).map(() => random.unit()),
  );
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
    return await measure({ coordinates, points, queries, tree, scratch });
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
    withCloud(context, async ({ coordinates, queries, tree, scratch }) => {
      const { dispatches } = await tree.prepareNearest(scratch, { queries, k: K }, { first: 0, count: queries.count });
      const [input, out] = ['points.npy', 'neighbors.npy'].map((name) => join(context.scratch, name));
      await writeWhole(input, [npyHeader("'<f4'", [coordinates.length / 3, 3]), coordinates]);
      return {
        ...(await timeDispatches(context.gpu, dispatches)),
        commandMs: await timeCommand(['neighbors', '--input', input, '--k', String(K), '--out', out]),
        peers: await timePython('kd-query', context),
      };
    }),
};

export const PHOTONS: Line = {
  name: 'photons',
  async measure({ gpu, scratch }) {
    const photons = gpu.info.software ? 5e4 : 1e7;
    const scene = await builtInOpticalScene('detector');
    const transport = transportOn(rendererOn(gpu), scene);
    try {
      const run = () => countPhotons(transport, scene, { photons });
      const problems = disagreements(
        resultsOf(await run()),
        await simulatePhotons(rendererOn(undefined), scene, { photons: photons / 100 }),
      );
      if (problems.length > 0) throw new WrongResult(problems.join('; '));
      return {
        samples: await repeat(5, () => elapsed(run)),
        commandMs: await timeCommand([
          'photons',
          '--scene',
          'detector',
          '--photons',
          String(photons),
          '--out',
          scratch,
        ]),
      };
    } finally {
      transport.dispose();
    }
  },
};
