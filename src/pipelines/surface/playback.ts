/** An isosurface's frames, on the GPU and by the reference. */
import { awaitedLater } from '../../core/errors.js';
import type { Size } from '../../core/image.js';
import { sum } from '../../core/math.js';
import type { Mesh } from '../../core/mesh.js';
import type { Canvas } from '../../gpu/canvas.js';
import type { CommandQueue } from '../../gpu/commands.js';
import { downloadMesh, Extractor } from '../../mesh/extractor.js';
import type { Grid } from '../../mesh/grid.js';
import { Rasterizer } from '../../mesh/rasterizer.js';
import { drawMesh } from '../../mesh/reference-raster.js';
import { marchCubes } from '../../mesh/reference.js';
import type { MeshPart } from '../../mesh/slab.js';
import type { MeshColors, MeshView } from '../../mesh/view.js';
import type { CpuPlayback, GpuPlayback } from '../scene.js';

export interface SurfacePlan {
  readonly grid: Grid;
  readonly colors: MeshColors;
  /** The isovalue, and the frame of the volume itself. A frame like the one before keeps its mesh. */
  surfaceAt(frame: number): readonly [number, number];
  viewAt(frame: number, size: Size): MeshView;
}

/** Gives the GPU's mesh, once its batch has completed. */
export type MeshState = () => Mesh;

/** As fractions of the volume's extent, and of a unit normal. */
const POSITION_TOLERANCE = 1e-6;
const NORMAL_TOLERANCE = 1e-2;

export function meshMismatch({ axes, size }: Grid, expected: Mesh, actual: Mesh): string | undefined {
  const extent = sum(axes.map((axis, i) => Math.hypot(...axis) * size[i]));
  const tolerances = { indices: 0, positions: POSITION_TOLERANCE * extent, normals: NORMAL_TOLERANCE };
  for (const [part, tolerance] of Object.entries(tolerances) as [keyof Mesh, number][]) {
    const [cpu, gpu] = [expected[part], actual[part]];
    const item = part === 'indices' ? 'triangle' : 'vertex';
    if (cpu.length !== gpu.length)
      return `the mesh differs: its ${item} count is ${cpu.length / 3} on the CPU and ${gpu.length / 3} on the GPU`;
    const wrong = cpu.findIndex((value, i) => !(Math.abs(value - gpu[i]) <= tolerance));
    if (wrong >= 0)
      return `the mesh's ${part} differ at ${item} ${Math.floor(wrong / 3)}: ${cpu[wrong]} on the CPU and ${gpu[wrong]} on the GPU`;
  }
  return undefined;
}

export function surfaceOnGpu(plan: SurfacePlan, queue: CommandQueue, canvas: Canvas): GpuPlayback<MeshState> {
  const extractor = awaitedLater(Extractor.create(queue, plan.grid));
  const rasterizer = awaitedLater(Rasterizer.create(queue.gpu, canvas));
  const cellDiagonal = Math.hypot(...plan.grid.axes.flat());
  let current: { key: string; parts: MeshPart[]; state?: MeshState } | undefined;
  return {
    async record(frame, batch) {
      const surface = plan.surfaceAt(frame);
      let times;
      if (current?.key !== surface.join()) {
        const made = await (await extractor).extract(...surface, batch, { timed: true });
        [current, times] = [{ key: surface.join(), parts: made.parts }, made.times];
      }
      batch.run((await rasterizer).prepare(current.parts, cellDiagonal, plan.viewAt(frame, canvas), plan.colors));
      return times;
    },
    downloadState(batch) {
      if (!current || current.state) return current?.state;
      const collect = downloadMesh(batch, current.parts);
      let mesh: Mesh | undefined;
      return (current.state = () => (mesh ??= collect()));
    },
    async dispose() {
      for (const owner of [extractor, rasterizer]) (await owner.catch(() => undefined))?.dispose();
    },
  };
}

export function surfaceOnCpu(plan: SurfacePlan, size: Size, signal?: AbortSignal): CpuPlayback<MeshState> {
  let current: { key: string; mesh: Mesh; problem?: string } | undefined;
  return {
    async paint(frame, gpuState) {
      const surface = plan.surfaceAt(frame);
      const began = performance.now();
      const isNew = current?.key !== surface.join();
      if (!current || isNew) {
        const mesh = await marchCubes(plan.grid, ...surface, signal);
        // The two meshes differ by rounding, which would move a silhouette across a sample here and there.
        current = {
          key: surface.join(),
          mesh: gpuState?.() ?? mesh,
          problem: gpuState && meshMismatch(plan.grid, mesh, gpuState()),
        };
      }
      const meshed = performance.now();
      const image = drawMesh(current.mesh, plan.viewAt(frame, size), plan.colors, size);
      const times = { ...(isNew && { mesh: meshed - began }), raster: performance.now() - meshed };
      return { image, times, problem: current.problem };
    },
    dispose: () => Promise.resolve(),
  };
}
