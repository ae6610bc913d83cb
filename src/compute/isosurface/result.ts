import type { StageResult } from '../../core/stages.js';
import type { Mesh } from '../../data/mesh.js';

/** Some GPUs take the tiniest numbers for 0, which a normal's parts can be beside a fill value. */
const NORMAL_SLACK = 1e-30;

/** Meshes as a check compares them. */
export function meshResult(meshes: readonly Mesh[]): StageResult {
  return {
    stage: 'marching cubes',
    method: 'every triangle, position and normal, bit for bit',
    isReferenceOnCpu: true,
    lists: meshes.flatMap(({ indices, positions, normals }) => [
      { noun: 'triangle', width: 3, values: indices },
      { noun: 'position', width: 3, values: positions },
      { noun: 'normal', width: 3, values: normals, slack: NORMAL_SLACK },
    ]),
  };
}
