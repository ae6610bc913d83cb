import type { StageResult } from '../../core/stages.js';
import type { Mesh } from '../../data/mesh.js';
import type { CleaningOptions } from '../../options/isosurface.js';

/** Some GPUs take the tiniest numbers for 0, which a normal's parts can be beside a fill value. */
const NORMAL_SLACK = 1e-30;

/** Puts meshes into the form that a check compares. */
export function meshResult(meshes: readonly Mesh[], { largest, smooth }: CleaningOptions = {}): StageResult {
  return {
    stage: ['marching cubes', ...(largest ? ['largest pieces'] : []), ...(smooth ? ['smoothing'] : [])].join(', '),
    method: 'every triangle, position and normal, bit for bit',
    isReferenceOnCpu: true,
    lists: meshes.flatMap(({ indices, positions, normals }) => [
      { noun: 'triangle', width: 3, values: indices },
      { noun: 'position', width: 3, values: positions },
      { noun: 'normal', width: 3, values: normals, slack: NORMAL_SLACK },
    ]),
  };
}
