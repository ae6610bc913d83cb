/** Classifies atoms on the GPU, where their lists of neighbours stay. */
import { ceilDiv, spans } from '../../core/math.js';
import type { Numbers } from '../../data/column.js';
import { Buffers } from '../../gpu/buffers.js';
import { CommandQueue } from '../../gpu/commands.js';
import type { Gpu } from '../../gpu/device.js';
import { Kernel, THREADS } from '../../gpu/kernel.js';
import { cloudOfColumns, cloudOfRows } from '../kdtree/cloud.js';
import { GpuTree } from '../kdtree/gpu-tree.js';
import { recordsOf, spaceAround } from '../kdtree/space.js';
import { structureOf } from './reference-structure.js';
import { NEIGHBORS, StructureJob, structureLayout, STRUCTURES } from './structure-layout.js';

const MOST_ROWS_AT_ONCE = 2 ** 22;

/**
 * Prepares the dispatches that search and classify some rows. `points` has the records of the tree's points, in their
 * given order.
 */
export async function prepareStructures(
  scratch: Buffers,
  tree: GpuTree,
  points: GPUBuffer,
  rows: { first: number; count: number },
) {
  const [kernel, { indices, dispatches }] = await Promise.all([
    Kernel.compile(scratch.gpu, { source: 'compute/analyses/structure.wgsl', includes: { layout: structureLayout() } }),
    tree.prepareNearest(scratch, { k: NEIGHBORS, hasDistances: false }, undefined, rows),
  ]);
  const results = { structures: scratch.create('structures', 4 * rows.count), farthest: scratch.create('farthest', 4) };
  const job = scratch.uniform('job', StructureJob.pack({ first_row: rows.first, rows: rows.count }));
  const classify = kernel.dispatch('classify', ceilDiv(rows.count, THREADS), { ...results, job, points, indices });
  return { ...results, dispatches: [...dispatches, classify] };
}

/** Classifies again, in float64, the atoms that have a pair of neighbours within rounding of the cutoff. */
async function settleDoubts(tree: GpuTree, axes: readonly Numbers[], codes: Int32Array): Promise<void> {
  const atoms: number[] = [];
  for (let atom = 0; atom < codes.length; atom++) if (codes[atom] === STRUCTURES.IN_DOUBT) atoms.push(atom);
  if (atoms.length === 0) return;
  const k = NEIGHBORS + 1;
  const { indices } = await tree.nearest({ k, queries: cloudOfRows(cloudOfColumns(axes), atoms), hasDistances: false });
  atoms.forEach((atom, place) => {
    const others = indices.subarray(k * place, k * (place + 1)).filter((other) => other !== atom);
    [codes[atom]] = structureOf(axes, atom, others.subarray(0, NEIGHBORS));
  });
}

/** Fills `codes` for the first points, and returns a bound on the distance to any neighbour. */
export async function classifyOnGpu(gpu: Gpu, axes: readonly Numbers[], codes: Int32Array): Promise<number> {
  const cloud = cloudOfColumns(axes);
  const space = await spaceAround(cloud);
  const records = await recordsOf(space, cloud, true);
  const tree = await GpuTree.build(gpu, cloud, space, records);
  const buffers = new Buffers(gpu, 'structure');
  const queue = new CommandQueue(gpu);
  try {
    const points = await buffers.load('points', records.rough);
    let reach = 0;
    for (const rows of spans(
      codes.length,
      Math.min(MOST_ROWS_AT_ONCE, Math.floor(gpu.limits.bindingBytes / 4 / NEIGHBORS)),
    )) {
      const { dispatches, structures, farthest } = await prepareStructures(buffers, tree, points, rows);
      const batch = queue.batch();
      batch.run(dispatches);
      const bits = batch.download(farthest, new Uint8Array(4));
      await batch.submit();
      await queue.readInto(structures, codes.subarray(rows.first, rows.first + rows.count));
      reach = Math.max(reach, new Float32Array(bits.buffer)[0] / space.scale);
    }
    await settleDoubts(tree, axes, codes);
    return reach;
  } finally {
    for (const owner of [tree, buffers, queue]) owner.dispose();
  }
}
