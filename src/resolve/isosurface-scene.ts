/** The library's scene of a volume in memory. */
import type { BuiltInVolume } from '../compute/isosurface/volume-grid.js';
import type { Volume } from '../data/volume.js';
import { checkOptions } from '../options/check.js';
import { FRAME_OPTIONS } from '../options/frames.js';
import { ISOSURFACE_OPTIONS } from '../options/isosurface.js';
import { pickOptions, type Options, type Values } from '../options/option.js';
import { FIGURE_OPTIONS, PANEL_OPTIONS } from '../options/scene.js';
import { either, numberIn, numbers, objectWith, oneOf, TEXT } from '../options/types.js';
import type { Scene } from '../scene/scene.js';
import { isosurfaceLayer } from '../styles/isosurface/layer.js';
import { composeOne } from './compose.js';

const SURFACE_OPTIONS = {
  ...ISOSURFACE_OPTIONS,
  ...PANEL_OPTIONS,
  ...FIGURE_OPTIONS,
  /** A pair is a sweep across the frames, and text such as '500,1150' is several levels. */
  iso: { type: either(either(numberIn(-3e38, 3e38), numbers<readonly [number, number]>('A,B')), TEXT) },
  style: { type: oneOf('isosurface', 'solid') },
  /** The frames that an orbit or a sweep takes. */
  frames: { type: FRAME_OPTIONS.frames.type },
  /** A mesh to fill the picture with. The default is to show the whole volume. */
  fit: { type: objectWith<{ readonly positions: Float32Array }>('a mesh', 'positions') },
} as const satisfies Options;

export type SurfaceOptions = Values<typeof SURFACE_OPTIONS>;

/** Frames that orbit a volume's isosurface. */
export function isosurfaceScene(volume: Volume | BuiltInVolume, given: SurfaceOptions = {}): Scene {
  const { iso, frames = 1, orbit = true, fit, ...options } = checkOptions(SURFACE_OPTIONS, given);
  const levels =
    typeof iso === 'string'
      ? checkOptions(ISOSURFACE_OPTIONS, { levels: iso.split(',').map(Number) }).levels
      : options.levels;
  const keys = { ...options, input: volume, levels, iso: typeof iso === 'string' ? undefined : [iso].flat()[0] };
  const tracks =
    typeof iso === 'object' ? { iso: iso.map((value, i) => ({ frame: i * (frames - 1), value })) } : undefined;
  const layer = isosurfaceLayer(volume, keys, tracks ?? {}, { fit: fit?.positions ?? 'volume' });
  const panel = { ...pickOptions(PANEL_OPTIONS, options), orbit: frames > 1 && orbit };
  const scene = composeOne(layer, { ...pickOptions(FIGURE_OPTIONS, options), frames }, panel, keys, tracks);
  return { ...scene, frameCount: frames };
}
