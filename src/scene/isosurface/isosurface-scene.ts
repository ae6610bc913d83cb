import { needsCleaning } from '../../compute/isosurface/cleaning/clean.js';
import { extractMesh } from '../../compute/isosurface/extract.js';
import type { Grid } from '../../compute/isosurface/grid.js';
import { gridOf, isovalueFor, type BuiltInVolume } from '../../compute/isosurface/volume-grid.js';
import { parseColor } from '../../core/color.js';
import { inputError } from '../../core/errors.js';
import { combine, vector } from '../../core/vector.js';
import type { NamedMesh } from '../../data/mesh.js';
import type { Volume } from '../../data/volume.js';
import type { Backend } from '../../gpu/backend.js';
import { checkOptions } from '../../options/check.js';
import {
  ISOSURFACE_OPTIONS,
  PARTS_OPTIONS,
  type IsosurfaceOptions,
  type PartsOptions,
} from '../../options/isosurface.js';
import { pickOptions, withDefaults } from '../../options/option.js';
import { VIEW_OPTIONS } from '../../options/view.js';
import { parseBackground } from '../background.js';
import type { Scene } from '../scene.js';
import { isosurfaceSolids } from '../solids/of-isosurface.js';
import { fitTo } from './layer.js';
import { extractParts, IVORY, withSurfaces } from './parts.js';

function cornersOf({ size, axes, origin }: Grid): number[] {
  const offset = (corner: number) =>
    combine(
      axes,
      vector((axis) => ((corner >> axis) & 1) * (size[axis] - 1)),
    );
  return Array.from({ length: 24 }, (_, i) => origin[i % 3] + offset(Math.floor(i / 3))[i % 3]);
}

/** @internal Whether its meshes are made on the host, each with a look of its own. */
export function hasParts({ iso, labels, levels, palette, alpha, ...rest }: IsosurfaceOptions): boolean {
  return typeof iso === 'string' || (labels ?? levels ?? palette ?? alpha) !== undefined || needsCleaning(rest);
}

/** @internal For one frame, whose isovalue is `iso` if there is only one. */
export function partsOptions(options: IsosurfaceOptions, iso: number | undefined, frame: number): PartsOptions {
  const levels = typeof options.iso === 'string' ? options.iso.split(',').map(Number) : options.levels;
  return {
    ...pickOptions(PARTS_OPTIONS, { ...options, iso: undefined }),
    levels,
    iso: (levels ?? options.labels) ? undefined : iso,
    frame,
  };
}

/** Frames that orbit a volume's isosurface. It is meshed again whenever the isovalue or the volume changes. */
export function isosurfaceScene(volume: Volume | BuiltInVolume, given: IsosurfaceOptions = {}): Scene {
  return sceneOfVolume(volume, withSurfaces(volume, checkOptions(ISOSURFACE_OPTIONS, given)));
}

/** @internal `known` are the parts of every frame, as the renderer has already made them. A check makes its own. */
export function sceneOfVolume(
  volume: Volume | BuiltInVolume,
  options: IsosurfaceOptions,
  known?: readonly NamedMesh[],
): Scene {
  const { iso, frames, orbit, fit, cap, background, labels, levels } = withDefaults(ISOSURFACE_OPTIONS, options);
  const grid = gridOf(volume, cap);
  const [first, last = first] = [typeof iso === 'string' || (labels ?? levels) ? 0 : iso]
    .flat()
    .map((value) => isovalueFor(grid, value));
  const color = options.color === undefined || hasParts(options) ? IVORY : parseColor(options.color);
  if (!color) throw inputError(`the colour must be a CSS colour, not "${options.color}"`);
  const points = fit?.positions.length ? fit.positions : cornersOf(grid);
  const layer = { kind: 'isosurface', grid, iso: [first, last], frames, color, fit: fitTo(points) } as const;
  const meshesAt = async (backend: Backend, value: number, frame: number) =>
    (backend.isReference ? undefined : known) ??
    (hasParts(options)
      ? extractParts(backend, volume, partsOptions(options, value, frame))
      : [{ ...(await extractMesh(backend, volume, { iso: value, frame, cap })), color }]);
  const isSolid =
    hasParts(options) ||
    Boolean(options.style ?? (options.perspective || options.shadows)) ||
    (options.quality ?? 'normal') !== 'normal';
  return {
    name: 'builtIn' in volume ? volume.builtIn : 'isosurface',
    frameCount: frames,
    layers: [isSolid ? isosurfaceSolids(layer, meshesAt, options) : layer],
    background: parseBackground(background),
    defaults: pickOptions(VIEW_OPTIONS, options),
    orbit: orbit && frames > 1 ? frames : undefined,
  };
}
