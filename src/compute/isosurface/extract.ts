import type { Mesh } from '../../data/mesh.js';
import type { Volume } from '../../data/volume.js';
import type { Backend } from '../../gpu/backend.js';
import { CommandQueue } from '../../gpu/commands.js';
import type { Gpu } from '../../gpu/device.js';
import { checkOptions } from '../../options/check.js';
import { MESH_OPTIONS, type MeshOptions } from '../../options/isosurface.js';
import { withDefaults } from '../../options/option.js';
import { downloadMesh, Extractor } from './extractor.js';
import type { Grid } from './grid.js';
import { marchCubes } from './reference.js';
import { gridOf, isovalueFor, type BuiltInVolume } from './volume-grid.js';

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
  renderer: Backend,
  volume: Volume | BuiltInVolume,
  options: MeshOptions = {},
): Promise<Mesh & { readonly iso: number }> {
  const { cap, frame, iso: given } = withDefaults(MESH_OPTIONS, checkOptions(MESH_OPTIONS, options));
  const grid = gridOf(volume, cap);
  const iso = isovalueFor(grid, given);
  const mesh = renderer.gpu ? await extractOnGpu(renderer.gpu, grid, iso, frame) : await marchCubes(grid, iso, frame);
  for (let i = 0; i < mesh.positions.length; i++) mesh.positions[i] += grid.origin[i % 3];
  const { space, metres } = 'builtIn' in volume ? {} : volume;
  return { ...mesh, iso, ...(space && { space }), ...(metres && { metres }) };
}
