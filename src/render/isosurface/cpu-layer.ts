/** An isosurface on the CPU renderer. */
import { marchCubes } from '../../compute/isosurface/reference.js';
import type { Mesh } from '../../data/mesh.js';
import { surfaceAt, type IsosurfaceLayer } from '../../scene/isosurface/layer.js';
import type { CpuContext, CpuLayer } from '../layer.js';
import { drawMesh } from './cpu-raster.js';
import { meshColors, meshView } from './projection.js';

/** Gives the same mesh for as long as frames have the same surface. */
export function meshSource(layer: IsosurfaceLayer, signal?: AbortSignal): (frame: number) => Promise<Mesh> {
  let last: { key: string; mesh: Mesh } | undefined;
  return async (frame) => {
    const surface = surfaceAt(layer, frame);
    if (last?.key !== surface.join())
      last = { key: surface.join(), mesh: await marchCubes(layer.grid, ...surface, signal) };
    return last.mesh;
  };
}

export function openOnCpu(layer: IsosurfaceLayer, { background, signal }: CpuContext): CpuLayer {
  const meshAt = meshSource(layer, signal);
  let drawnLast: Mesh | undefined;
  return {
    async draw(frame, view, image) {
      const began = performance.now();
      const mesh = await meshAt(frame);
      const meshed = performance.now();
      const isNew = mesh !== drawnLast;
      drawnLast = mesh;
      image.pixels.set(
        (await drawMesh(mesh, await meshView(layer, view, frame), meshColors(layer, background), image)).pixels,
      );
      return { times: { ...(isNew && { mesh: meshed - began }), raster: performance.now() - meshed } };
    },
  };
}
