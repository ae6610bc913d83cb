/** Keeps a mesh's largest pieces and smooths them, with the same bits on the CPU and on the GPU. */
import { task } from '../../../core/parallel.js';
import type { Mesh } from '../../../data/mesh.js';
import type { CommandQueue } from '../../../gpu/commands.js';
import type { CleaningOptions } from '../../../options/isosurface.js';
import type { GpuMesh } from '../gpu-mesh.js';
import { GpuCleaner } from './gpu-cleaner.js';
import { largestPieces, smoothMesh } from './reference.js';

export const cleanOnCpu = task(
  import.meta.url,
  'cleanOnCpu',
  (whole: Mesh, { largest, smooth }: CleaningOptions, scale: number): Mesh => {
    const mesh = largest ? largestPieces(whole, Number(largest), scale) : whole;
    if (smooth) smoothMesh(mesh, smooth, scale);
    return mesh;
  },
);

/** Cleans a mesh on the GPU. The result replaces `whole`, which is either changed in place or disposed of. */
export async function cleanOnGpu(
  queue: CommandQueue,
  whole: GpuMesh,
  { largest, smooth }: CleaningOptions,
  scale: number,
): Promise<GpuMesh> {
  const mesh = largest
    ? await GpuCleaner.use(queue, whole, scale, (cleaner) => cleaner.largest(Number(largest))).finally(() =>
        whole.dispose(),
      )
    : whole;
  if (smooth) await GpuCleaner.use(queue, mesh, scale, (cleaner) => cleaner.smooth(smooth));
  return mesh;
}
