/** From the flags of `render isosurface` to its mesh and its scene. */
import { basename } from 'node:path';
import { meshOf } from '../compute/isosurface/extract.js';
import { findScalarField } from '../compute/isosurface/fields.js';
import type { BuiltInVolume } from '../compute/isosurface/volume-grid.js';
import { inputError } from '../core/errors.js';
import { joinMeshes, type Mesh, type NamedMesh } from '../data/mesh.js';
import type { VolumeFile } from '../formats/volumes/samples.js';
import { readVolume } from '../formats/volumes/volume.js';
import type { Backend } from '../gpu/backend.js';
import type { IsosurfaceFlags } from '../options/commands.js';
import { ISOSURFACE_OPTIONS, VOLUME_OPTIONS, type IsosurfaceOptions } from '../options/isosurface.js';
import { pickOptions } from '../options/option.js';
import { hasParts, partsOptions, sceneOfVolume } from '../scene/isosurface/isosurface-scene.js';
import { sweptValue } from '../scene/isosurface/layer.js';
import { extractParts } from '../scene/isosurface/parts.js';
import type { Scene } from '../scene/scene.js';
import { framesSpanned } from './draw.js';

export async function chooseVolume(flags: IsosurfaceFlags): Promise<VolumeFile | BuiltInVolume> {
  const { input, scene, resolution, seed } = flags;
  if (input !== undefined) return readVolume(input, pickOptions(VOLUME_OPTIONS, flags));
  if (flags.crop) throw inputError('--crop is for --input');
  if (scene !== undefined) return { builtIn: findScalarField(scene).name, resolution, seed };
  throw inputError('say what to mesh, such as --input head.nii.gz or --scene gyroid');
}

export function surfaceOptions(
  volume: VolumeFile | BuiltInVolume,
  flags: IsosurfaceFlags,
): IsosurfaceOptions & { frames: number } {
  // A scan is seen from its front.
  const isFacingAway = 'space' in volume && (volume.space === 'RAS' || volume.space === 'LAS');
  return {
    ...pickOptions(ISOSURFACE_OPTIONS, flags),
    camera: flags.camera ?? (isFacingAway ? [210, 20] : undefined),
    frames: framesSpanned(flags),
  };
}

/** With the parts, where it is all of several. */
export type LevelMesh = Mesh & { readonly iso: number; readonly parts?: readonly NamedMesh[] };

/** With the mesh of its first frame. One that is `known` from a like scene is only fitted to, and spares making that. */
export async function volumeScene(
  volume: VolumeFile | BuiltInVolume,
  flags: IsosurfaceFlags,
  renderer: Backend,
  known?: LevelMesh,
): Promise<{ scene: Scene; mesh: LevelMesh }> {
  const [{ start = 0, iso, cap, input = '' }, options] = [flags, surfaceOptions(volume, flags)];
  const sweep = typeof iso === 'object' ? iso : undefined;
  const first = sweep ? sweptValue(sweep, start, options.frames) : typeof iso === 'number' ? iso : undefined;
  const parts = hasParts(options)
    ? await extractParts(renderer, volume, partsOptions(options, first, start))
    : undefined;
  const mesh = parts
    ? { ...joinMeshes(parts), iso: parts[0].value, parts }
    : (known ?? (await meshOf(renderer, volume, { iso: first, cap, frame: start }, true)));
  const isChanging =
    (sweep !== undefined || ('builtIn' in volume && findScalarField(volume.builtIn).isAnimated)) && options.frames > 1;
  const scene = sceneOfVolume(
    volume,
    { ...options, iso: iso ?? mesh.iso, fit: isChanging ? undefined : mesh },
    isChanging ? undefined : parts,
  );
  if (flags.legend && (!parts || sweep)) throw inputError('a legend is for --labels, or for several levels');
  const swatches =
    parts?.map(({ value, color: [red, green, blue] }) => [String(value), [red, green, blue, 1]] as const) ?? [];
  const legend = flags.legend
    ? [{ kind: 'overlay', legend: { title: flags.labels ? 'label' : 'level', swatches } } as const]
    : [];
  return {
    scene: {
      ...scene,
      layers: [...scene.layers, ...legend],
      name: 'builtIn' in volume ? volume.builtIn : basename(input),
    },
    mesh,
  };
}
