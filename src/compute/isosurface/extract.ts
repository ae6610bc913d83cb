import type { Span } from '../../core/math.js';
import { onWorker, overRows, task, touchPages } from '../../core/parallel.js';
import type { Vector } from '../../core/vector.js';
import type { Mesh } from '../../data/mesh.js';
import type { Volume } from '../../data/volume.js';
import type { Backend } from '../../gpu/backend.js';
import { CommandQueue } from '../../gpu/commands.js';
import type { Gpu } from '../../gpu/device.js';
import { checkOptions } from '../../options/check.js';
import { MESH_OPTIONS, type MeshOptions } from '../../options/isosurface.js';
import { withDefaults } from '../../options/option.js';
import { cleanMesh, needsCleaning } from './cleaning/clean.js';
import { downloadMesh, Extractor } from './extractor.js';
import type { Grid } from './grid.js';
import { marchCubes } from './reference.js';
import { gridOf, isovalueFor, type BuiltInVolume } from './volume-grid.js';

/** Positions are relative to the grid's origin. */
async function extractOnGpu(gpu: Gpu, grid: Grid, iso: number, frame: number, isShared: boolean): Promise<Mesh> {
  const queue = new CommandQueue(gpu);
  let extractor: Extractor | undefined;
  try {
    extractor = await Extractor.create(queue, grid);
    const batch = queue.batch();
    const { parts } = await extractor.extract(iso, frame, batch);
    await batch.submit();
    const wanted: [GPUBuffer, Uint8Array][] = [];
    const collect = downloadMesh(
      { download: (source, target) => (wanted.push([source, target]), target) },
      parts,
      isShared,
    );
    touchPages(wanted.map(([, target]) => target));
    for (const [source, target] of wanted) await queue.readInto(source, target);
    return await collect();
  } finally {
    extractor?.dispose();
    queue.dispose();
  }
}

export const movePoints = task(
  import.meta.url,
  'movePoints',
  ({ first, end }: Span, positions: Float32Array, [x, y, z]: Vector) => {
    for (let at = 3 * first; at < 3 * end; at += 3) {
      positions[at] += x;
      positions[at + 1] += y;
      positions[at + 2] += z;
    }
  },
);

/** A volume's isosurface in world coordinates, with the isovalue that was used. It may be empty. */
export async function extractMesh(
  renderer: Backend,
  volume: Volume | BuiltInVolume,
  options: MeshOptions = {},
): Promise<Mesh & { readonly iso: number }> {
  return meshOf(renderer, volume, options, false);
}

/** @internal With `isShared`, workers can go on to measure and write it. */
export async function meshOf(
  renderer: Backend,
  volume: Volume | BuiltInVolume,
  options: MeshOptions,
  isShared: boolean,
): Promise<Mesh & { readonly iso: number }> {
  const { cap, frame, iso: given, ...cleaning } = withDefaults(MESH_OPTIONS, checkOptions(MESH_OPTIONS, options));
  const grid = gridOf(volume, cap);
  const iso = isovalueFor(grid, given);
  const whole = renderer.gpu
    ? await extractOnGpu(renderer.gpu, grid, iso, frame, isShared)
    : await marchCubes(grid, iso, frame);
  const mesh = needsCleaning(cleaning) ? await onWorker(cleanMesh, [whole, cleaning]) : whole;
  await overRows(movePoints, mesh.positions.length / 3, mesh.positions, grid.origin);
  const { space, metres } = 'builtIn' in volume ? {} : volume;
  return { ...mesh, iso, ...(space && { space }), ...(metres && { metres }) };
}
