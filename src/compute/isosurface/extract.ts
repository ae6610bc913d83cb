import { awaitedLater } from '../../core/errors.js';
import type { Span } from '../../core/math.js';
import { onWorker, overRows, task, unshared } from '../../core/parallel.js';
import type { Vector } from '../../core/vector.js';
import type { Mesh } from '../../data/mesh.js';
import type { Volume } from '../../data/volume.js';
import type { Backend } from '../../gpu/backend.js';
import { CommandQueue } from '../../gpu/commands.js';
import type { Gpu } from '../../gpu/device.js';
import { checkOptions } from '../../options/check.js';
import { MESH_OPTIONS, type CleaningOptions, type MeshOptions } from '../../options/isosurface.js';
import { withDefaults } from '../../options/option.js';
import { cleanOnCpu } from './cleaning/reference.js';
import { compileCleaning, GpuCleaner } from './cleaning/gpu-cleaner.js';
import { downloadMesh, Extractor } from './extractor.js';
import { compileJoining, GpuMesh, keepMesh } from './gpu-mesh.js';
import type { SampleGrid } from './grid.js';
import { marchCubes } from './reference.js';
import { sampleGridOf, isovalueFor, type BuiltInVolume } from './volume-grid.js';

/** A power of two that makes the grid's longest step about 1. */
function scaleOf({ axes }: SampleGrid): number {
  return 2 ** -Math.ceil(Math.log2(Math.max(...axes.map((axis) => Math.hypot(...axis)))));
}

/**
 * Extracts a mesh relative to the grid's origin. It stays on the GPU, unless it is empty or too large for one binding.
 */
async function extractOnGpu(queue: CommandQueue, { grid, iso, frame }: MeshJob): Promise<GpuMesh | Mesh> {
  const [extractor, joining] = await Promise.all([Extractor.create(queue, grid), compileJoining(queue.gpu)]);
  try {
    const batch = queue.batch();
    const { parts } = await extractor.extract(iso, frame, batch);
    const whole = GpuMesh.join(queue.gpu, joining, parts, batch) ?? downloadMesh(batch, parts);
    await batch.submit();
    return whole instanceof GpuMesh ? whole : await whole();
  } finally {
    extractor.dispose();
  }
}

interface MeshJob {
  readonly grid: SampleGrid;
  readonly iso: number;
  readonly frame: number;
  readonly cleaning: CleaningOptions;
  readonly scale: number;
}

const needsCleaning = ({ cleaning }: MeshJob) => Boolean(cleaning.largest) || Boolean(cleaning.smooth);

async function cleanedOnCpu(mesh: Mesh, job: MeshJob): Promise<Mesh> {
  return needsCleaning(job) ? onWorker(cleanOnCpu, [mesh, job.cleaning, job.scale]) : mesh;
}

async function meshOnCpu(job: MeshJob): Promise<Mesh> {
  return cleanedOnCpu(await marchCubes(job.grid, job.iso, job.frame), job);
}

/** With `isKept`, the mesh also stays on the GPU, to be drawn from there. */
async function meshOnGpu(
  gpu: Gpu,
  job: MeshJob,
  { isShared, isKept }: Record<'isShared' | 'isKept', boolean>,
): Promise<Mesh> {
  const { grid, cleaning, scale } = job;
  const queue = new CommandQueue(gpu);
  let held: GpuMesh | undefined;
  try {
    if (needsCleaning(job)) void awaitedLater(compileCleaning(gpu));
    const whole = await extractOnGpu(queue, job);
    if (!(whole instanceof GpuMesh)) return await cleanedOnCpu(whole, job);
    held = whole;
    if (cleaning.largest) {
      held = await GpuCleaner.use(queue, whole, scale, (cleaner) => cleaner.largest(Number(cleaning.largest)));
      whole.dispose();
    }
    if (cleaning.smooth) await GpuCleaner.use(queue, held, scale, (cleaner) => cleaner.smooth(Number(cleaning.smooth)));
    const mesh = await held.download(queue, isShared);
    if (isKept) {
      keepMesh(gpu, mesh.positions, { mesh: held, origin: grid.origin });
      held = undefined;
    }
    return mesh;
  } finally {
    held?.dispose();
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

/**
 * @internal Extracts a mesh. With `isForScene`, its arrays stay in shared memory for workers, and a GPU keeps a copy to
 * draw.
 */
export async function meshOf(
  { gpu }: Backend,
  volume: Volume | BuiltInVolume,
  options: MeshOptions,
  isForScene: boolean,
): Promise<Mesh & { readonly iso: number }> {
  const {
    cap,
    frame,
    iso: given,
    simplify = 1,
    ...cleaning
  } = withDefaults(MESH_OPTIONS, checkOptions(MESH_OPTIONS, options));
  const grid = sampleGridOf(volume, cap);
  const iso = isovalueFor(grid, given);
  const scale = scaleOf(grid);
  const job = { grid, iso, frame, cleaning, scale };
  let mesh = await (gpu
    ? meshOnGpu(gpu, job, { isShared: isForScene, isKept: isForScene && simplify === 1 })
    : meshOnCpu(job));
  if (simplify < 1) mesh = await (await import('./cleaning/simplify.js')).simplifyMesh(mesh, simplify, scale);
  if (grid.origin.some(Boolean)) await overRows(movePoints, mesh.positions.length / 3, mesh.positions, grid.origin);
  const { positions, normals, indices } = mesh;
  const arrays = isForScene
    ? mesh
    : { positions: unshared(positions), normals: unshared(normals), indices: unshared(indices) };
  const { space, metres } = 'builtIn' in volume ? {} : volume;
  return { ...arrays, iso, ...(space && { space }), ...(metres && { metres }) };
}
