/** Each atom's crystal structure, from the pattern of bonds among its nearest neighbours. */
import { allocate, overRows } from '../../core/parallel.js';
import type { Numbers } from '../../data/column.js';
import { cloudOfColumns } from '../kdtree/cloud.js';
import { withEnoughImages, wrapPoints } from '../kdtree/images.js';
import { treeOfCloud } from '../kdtree/kdtree.js';
import { inCategories, type Analyse } from './analysis.js';
import { classifyOnGpu } from './gpu-structure.js';
import { STRUCTURE_COLORS } from './names.js';
import { classifyAtoms } from './reference-structure.js';
import { NEIGHBORS, STRUCTURES } from './structure-layout.js';

export const structure: Analyse = async ({ backend, axes, cell, count, signal }) => {
  const codes = allocate(Int32Array, count).fill(STRUCTURES.OTHER);

  async function classifyOnCpu(points: readonly Numbers[]): Promise<number> {
    const tree = await treeOfCloud(backend, cloudOfColumns(points));
    const { indices } = await tree.search({ k: NEIGHBORS, hasDistances: false, signal }).finally(() => tree.dispose());
    return Math.max(...(await overRows(classifyAtoms, count, points, indices, codes)));
  }

  /** The atoms come first among the points, and their images after them. */
  async function classify({ axes: points }: { axes: readonly Numbers[] }) {
    if (points[0].length < NEIGHBORS + 1) return undefined;
    const farthest = await (backend.gpu ? classifyOnGpu(backend.gpu, points, codes) : classifyOnCpu(points));
    return { result: codes, farthest };
  }

  await (cell ? withEnoughImages(wrapPoints(axes, cell), cell, NEIGHBORS, Infinity, classify) : classify({ axes }));
  return inCategories(codes, Object.keys(STRUCTURE_COLORS));
};
