/** A volume's isosurface as a solid. */
import { meshResult } from '../../compute/isosurface/result.js';
import type { Color } from '../../core/color.js';
import { evenSample } from '../../core/math.js';
import { add, combine, vector } from '../../core/vector.js';
import { joinMeshes, type Mesh } from '../../data/mesh.js';
import type { Backend } from '../../gpu/backend.js';
import type { IsosurfaceOptions } from '../../options/isosurface.js';
import { isosurfaceExtent, surfaceAt, type IsosurfaceLayer } from '../isosurface/layer.js';
import { solidExtent } from './extent.js';
import { chooseSampling, OCCLUSION_REACH, spaceAround, type SolidLayer } from './layer.js';
import { ShapeList } from './shapes.js';

export function isosurfaceSolids(
  layer: IsosurfaceLayer,
  meshesAt: (backend: Backend, iso: number, frame: number) => Promise<readonly (Mesh & { color: Color })[]>,
  options: IsosurfaceOptions,
): SolidLayer {
  const { size, axes, origin } = layer.grid;
  const sides = axes.map((step, axis) => (size[axis] - 1) * Math.hypot(...step));
  const space = spaceAround(
    add(
      origin,
      combine(
        axes,
        vector((axis) => (size[axis] - 1) / 2),
      ),
    ),
    Math.max(...sides),
  );
  const sampleOf = (points: ArrayLike<number>) =>
    [0, 1, 2].map((axis) => Float64Array.from(evenSample(points.length / 3, 2 ** 14), (i) => points[3 * i + axis]));
  return {
    kind: 'solids',
    space,
    sampling: chooseSampling(options),
    reach: space.scale * OCCLUSION_REACH * Math.max(...sides),
    keyOf: (frame) => surfaceAt(layer, frame).join(),
    placement: () => [],
    open: (backend) => async (index) => {
      const [[iso, frame], list] = [surfaceAt(layer, index), new ShapeList(space)];
      const meshes = await meshesAt(backend, iso, frame);
      for (const mesh of meshes) if (mesh.color[3] > 0) list.addMesh(mesh, () => mesh.color);
      return {
        shapes: list.finish(),
        results: [meshResult(meshes)],
        sample: { axes: sampleOf(joinMeshes(meshes).positions), size: Math.hypot(...axes.flat()) },
      };
    },
    async extent(picture, view, orbit) {
      const sample = { axes: sampleOf((await layer.fit()).points), margin: 0.02 * Math.max(...sides) };
      return solidExtent(await isosurfaceExtent(layer, picture, view, orbit), [], sample, picture, view, orbit);
    },
  };
}
