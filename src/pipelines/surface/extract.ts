import { requireInteger } from '../../core/errors.js';
import type { Mesh } from '../../core/mesh.js';
import type { Volume } from '../../core/volume.js';
import { CommandQueue } from '../../gpu/commands.js';
import type { Gpu } from '../../gpu/device.js';
import { downloadMesh, Extractor } from '../../mesh/extractor.js';
import type { Grid } from '../../mesh/grid.js';
import { marchCubes } from '../../mesh/reference.js';
import type { Renderer } from '../renderer.js';
import { gridOf, isovalueFor, type BuiltInVolume } from './grid.js';

export interface MeshOptions {
  /** Samples at or above this are inside. The default is chosen from the histogram. */
  readonly iso?: number;
  /** Close the surface where it meets the volume's border. */
  readonly cap?: boolean;
  /** Of an animated built-in volume. */
  readonly frame?: number;
}

/** Positions are relative to the grid's origin. */
async function extractOnGpu(gpu: Gpu, grid: Grid, iso: number, frame = 0): Promise<Mesh> {
  const queue = new CommandQueue(gpu);
  let extractor: Extractor | undefined;
  try {
    extractor = await Extractor.create(queue, grid);
    const batch = queue.batch();
    const collect = downloadMesh(batch, (await extractor.extract(iso, frame, batch)).parts);
    await batch.submit();
    return collect();
  } finally {
    extractor?.dispose();
    queue.dispose();
  }
}

/** A volume's isosurface in world coordinates, with the isovalue that was used. It may be empty. */
export async function extractMesh(
  renderer: Renderer,
  volume: Volume | BuiltInVolume,
  options: MeshOptions = {},
): Promise<Mesh & { readonly iso: number }> {
  const grid = gridOf(volume, options.cap);
  const iso = isovalueFor(grid, options.iso);
  const frame = requireInteger('the frame', options.frame ?? 0, 0, 2 ** 31);
  const mesh = renderer.gpu ? await extractOnGpu(renderer.gpu, grid, iso, frame) : await marchCubes(grid, iso, frame);
  for (let i = 0; i < mesh.positions.length; i++) mesh.positions[i] += grid.origin[i % 3];
  return { ...mesh, iso };
}
