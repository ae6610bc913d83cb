/** An isosurface by the reference: meshed on the CPU, and compared with the GPU's mesh. */
import type { Grid } from '../../compute/isosurface/grid.js';
import { marchCubes } from '../../compute/isosurface/reference.js';
import { sum } from '../../core/math.js';
import type { Mesh } from '../../data/mesh.js';
import { surfaceAt, type IsosurfaceLayer } from '../../scene/isosurface/layer.js';
import type { ReferenceContext, ReferenceLayer } from '../layer.js';
import { meshColors, meshView } from './projection.js';
import { drawMesh } from './reference-raster.js';

/** Gives the GPU's mesh, once its batch has completed. */
export type MeshState = () => Promise<Mesh>;

/** As fractions of the volume's extent, and of a unit normal. */
const POSITION_TOLERANCE = 1e-6;
const NORMAL_TOLERANCE = 1e-2;

export function meshMismatch({ axes, size }: Grid, expected: Mesh, actual: Mesh): string | undefined {
  const extent = sum(axes.map((axis, i) => Math.hypot(...axis) * size[i]));
  const tolerances = { indices: 0, positions: POSITION_TOLERANCE * extent, normals: NORMAL_TOLERANCE };
  for (const [part, tolerance] of Object.entries(tolerances) as [keyof typeof tolerances, number][]) {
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

export function openReference(
  layer: IsosurfaceLayer,
  { background, signal }: ReferenceContext,
): ReferenceLayer<MeshState> {
  let current: { key: string; mesh: Mesh; problem?: string } | undefined;
  return {
    async draw(frame, view, image, gpuState) {
      const surface = surfaceAt(layer, frame);
      const began = performance.now();
      const isNew = current?.key !== surface.join();
      if (!current || isNew) {
        const mesh = await marchCubes(layer.grid, ...surface, signal);
        // The two meshes differ by rounding, which would move a silhouette across a sample here and there.
        current = {
          key: surface.join(),
          mesh: (await gpuState?.()) ?? mesh,
          problem: gpuState && meshMismatch(layer.grid, mesh, await gpuState()),
        };
      }
      const meshed = performance.now();
      image.pixels.set(
        (await drawMesh(current.mesh, await meshView(layer, view, frame), meshColors(layer, background), image)).pixels,
      );
      return {
        times: { ...(isNew && { mesh: meshed - began }), raster: performance.now() - meshed },
        problem: current.problem,
      };
    },
  };
}
