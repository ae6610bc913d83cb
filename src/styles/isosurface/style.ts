/** The surfaces at which a volume has some values, or that bound its labels. */
import { ISOSURFACE_OPTIONS, VOLUME_LAYER_OPTIONS } from '../../options/isosurface.js';
import type { Keys } from '../../options/option.js';
import type { Sources } from '../../scene/sources.js';
import type { Style } from '../style.js';

async function holdsVolume(
  { input, scene, dims, format, concat, x, iso, levels, labels }: Keys,
  sources: Sources,
): Promise<boolean> {
  if (scene !== undefined || dims !== undefined) return true;
  if (concat) return false;
  const files = await sources.files(input, true);
  if (files.length === 0) return 'size' in Object(input) && 'samples' in Object(input);
  if (/\.(csv|parquet|xyz|pdb|lammpstrj)$/i.test(files[0].name) && format === undefined) return false;
  // An array of three axes may be frames of particles, so the keys decide where they can.
  if (/\.npy$/i.test(files[0].name) && (x ?? iso ?? levels ?? labels) !== undefined) return x === undefined;
  return (await import('../../formats/volumes/volume.js')).looksLikeVolume(files, format as string | undefined);
}

export const ISOSURFACE: Style = {
  names: ['isosurface'],
  heading: 'Isosurfaces',
  options: { ...ISOSURFACE_OPTIONS, ...VOLUME_LAYER_OPTIONS },
  takesBuiltIn: true,
  async claim(keys, sources) {
    const { style = 'solid' } = keys;
    return style === 'isosurface' || (style === 'solid' && (await holdsVolume(keys, sources))) ? [{}] : undefined;
  },
  load: () => import('./open.js'),
};
