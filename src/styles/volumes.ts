/** What the styles that draw a volume have in common. */
import { basename } from 'node:path';
import { findScalarField } from '../compute/isosurface/fields.js';
import type { SampleGrid } from '../compute/isosurface/grid.js';
import type { BuiltInVolume } from '../compute/isosurface/volume-grid.js';
import { inputError } from '../core/errors.js';
import { add, combine, vector, type Vector } from '../core/vector.js';
import type { Volume } from '../data/volume.js';
import { namesFiles } from '../formats/inputs.js';
import type { VolumeFile } from '../formats/volumes/samples.js';
import { readVolumeFiles } from '../formats/volumes/volume.js';
import { VOLUME_OPTIONS, type IsosurfaceOptions, type VOLUME_LAYER_OPTIONS } from '../options/isosurface.js';
import { pickOptions } from '../options/option.js';
import type { PanelOptions } from '../options/scene.js';
import type { Sources } from '../scene/sources.js';
import { unitOfLength } from '../scene/units.js';

export type AnyVolume = Volume | VolumeFile | BuiltInVolume;

export async function openVolume(
  options: Pick<IsosurfaceOptions, keyof typeof VOLUME_LAYER_OPTIONS | 'input' | 'scene' | 'seed'>,
  sources: Sources,
): Promise<{ name: string; volume: AnyVolume }> {
  const { input, scene, resolution, seed } = options;
  if (scene !== undefined) {
    for (const key of ['crop', 'spacing', 'origin'] as const)
      if (options[key]) throw inputError(`--${key} is for --input`);
    const { name } = findScalarField(scene);
    return { name, volume: { builtIn: name, resolution, seed } };
  }
  if (resolution !== undefined) throw inputError('--resolution is for a built-in volume');
  if (!namesFiles(input)) return { name: 'volume', volume: input as Volume };
  const files = await sources.files(input, true);
  const reading = pickOptions(VOLUME_OPTIONS, options);
  const [first] = [input].flat();
  const name = basename(typeof first === 'string' ? first : files[0].name);
  return { name, volume: await sources.once(['volume', { input }, reading], () => readVolumeFiles(files, reading)) };
}

export function cornersOfGrid({ size, axes, origin }: SampleGrid): Vector[] {
  return Array.from({ length: 8 }, (_, corner) => {
    const sample = vector((axis) => ((corner >> axis) & 1) * (size[axis] - 1));
    return add(origin, combine(axes, sample));
  });
}

/** A scan is seen from its front. */
export function usualView(volume: AnyVolume): PanelOptions {
  const { space, metres } = 'builtIn' in volume ? {} : volume;
  return { camera: space === 'RAS' || space === 'LAS' ? [210, 20] : [30, 20], unit: unitOfLength(metres) };
}
