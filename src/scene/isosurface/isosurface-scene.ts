import type { Grid } from '../../compute/isosurface/grid.js';
import { gridOf, isovalueFor, type BuiltInVolume } from '../../compute/isosurface/volume-grid.js';
import { fromHex, parseColor } from '../../core/color.js';
import { inputError } from '../../core/errors.js';
import { combine, vector } from '../../core/vector.js';
import type { Volume } from '../../data/volume.js';
import { checkOptions } from '../../options/check.js';
import { ISOSURFACE_OPTIONS, type IsosurfaceOptions } from '../../options/isosurface.js';
import { pickOptions, withDefaults } from '../../options/option.js';
import { VIEW_OPTIONS } from '../../options/view.js';
import { parseBackground } from '../background.js';
import type { Scene } from '../scene.js';
import { isosurfaceSolids } from '../solids/of-isosurface.js';
import { fitTo } from './layer.js';

const IVORY = fromHex(0xf2dcb8);

function cornersOf({ size, axes, origin }: Grid): number[] {
  const offset = (corner: number) =>
    combine(
      axes,
      vector((axis) => ((corner >> axis) & 1) * (size[axis] - 1)),
    );
  return Array.from({ length: 24 }, (_, i) => origin[i % 3] + offset(Math.floor(i / 3))[i % 3]);
}

/** Frames that orbit a volume's isosurface. It is meshed again whenever the isovalue or the volume changes. */
export function isosurfaceScene(volume: Volume | BuiltInVolume, given: IsosurfaceOptions = {}): Scene {
  const options = checkOptions(ISOSURFACE_OPTIONS, given);
  const { iso, frames, orbit, fit, cap, background } = withDefaults(ISOSURFACE_OPTIONS, options);
  const grid = gridOf(volume, cap);
  const [first, last = first] = [iso].flat().map((value) => isovalueFor(grid, value));
  const color = options.color === undefined ? IVORY : parseColor(options.color);
  if (!color) throw inputError(`the colour must be a CSS colour, not "${options.color}"`);
  const points = fit?.positions.length ? fit.positions : cornersOf(grid);
  const layer = { kind: 'isosurface', grid, iso: [first, last], frames, color, fit: fitTo(points) } as const;
  const isSolid =
    Boolean(options.style ?? (options.perspective || options.shadows)) || (options.quality ?? 'normal') !== 'normal';
  return {
    name: 'builtIn' in volume ? volume.builtIn : 'isosurface',
    frameCount: frames,
    layers: [isSolid ? isosurfaceSolids(layer, volume, options) : layer],
    background: parseBackground(background),
    defaults: pickOptions(VIEW_OPTIONS, options),
    orbit: orbit && frames > 1 ? frames : undefined,
  };
}
