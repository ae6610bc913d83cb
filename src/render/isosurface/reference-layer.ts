/** Checks an isosurface. The reference makes its own mesh, and draws that. */
import { meshResult } from '../../compute/isosurface/result.js';
import { onWorker } from '../../core/parallel.js';
import { compareResults } from '../../core/stages.js';
import type { Mesh } from '../../data/mesh.js';
import type { IsosurfaceLayer } from '../../scene/isosurface/layer.js';
import type { ReferenceContext, ReferenceLayer } from '../layer.js';
import { overruleByPlainPixels } from '../plain-pixels.js';
import { meshSource } from './cpu-layer.js';
import { drawMesh, sharedMesh } from './cpu-raster.js';
import { SAMPLE_OFFSETS } from './layout.js';
import { meshColors, meshView } from './projection.js';
import { rasterizePlainly } from './reference.js';

/** Gives the GPU's mesh, once its batch has completed. */
export type MeshState = () => Promise<Mesh>;

export function openReference(
  layer: IsosurfaceLayer,
  { background, checked, signal }: ReferenceContext,
): ReferenceLayer<MeshState> {
  const meshAt = meshSource(layer, signal);
  const colors = meshColors(layer, background);
  return {
    async draw(frame, view, image, gpuMesh) {
      const mesh = sharedMesh(await meshAt(frame));
      const seen = await meshView(layer, view, frame);
      image.pixels.set((await drawMesh(mesh, seen, colors, image)).pixels);
      const tests = SAMPLE_OFFSETS.length * (16 + mesh.indices.length / 3);
      const rasterizing = await overruleByPlainPixels(image, frame, checked, {
        stage: 'rasterising',
        tests: { empty: tests, covered: tests },
        draw: (pixels, isQuick) =>
          isQuick
            ? rasterizePlainly.run(pixels, mesh, seen, colors, image.width)
            : onWorker(rasterizePlainly, [pixels, mesh, seen, colors, image.width], signal),
      });
      return [...(gpuMesh ? [compareResults(meshResult([mesh]), meshResult([await gpuMesh()]))] : []), rasterizing];
    },
  };
}
