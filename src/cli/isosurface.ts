import { basename } from 'node:path';
import { inputError } from '../core/errors.js';
import { measureMesh, type MeshMeasures } from '../core/mesh.js';
import { valueRange } from '../core/volume.js';
import { counted, shortNumber } from '../core/words.js';
import { meshWriter, writeMesh } from '../formats/meshes/write.js';
import type { BuiltInVolume, SurfaceOptions, VolumeFile, VolumeOptions } from '../index.js';
import { findField } from '../mesh/fields.js';
import { extractMesh } from '../pipelines/surface/extract.js';
import { readVolume } from '../pipelines/surface/files.js';
import { isosurfaceScene, sweptValue } from '../pipelines/surface/scene.js';
import { outputType } from './destination.js';
import { drawScene, planFrames, withRenderer, type DrawFlags } from './draw.js';
import type { ExitStatus } from './exit.js';
import { notice, print } from './text.js';

export interface IsosurfaceFlags extends DrawFlags, VolumeOptions, Omit<SurfaceOptions, 'frames'> {
  input?: string;
  scene?: string;
  resolution?: number;
}

async function chooseVolume(flags: IsosurfaceFlags): Promise<VolumeFile | BuiltInVolume> {
  const { input, scene, resolution, seed } = flags;
  if (input !== undefined) return readVolume(input, flags);
  if (scene !== undefined) return { builtIn: findField(scene).name, resolution, seed };
  throw inputError('say what to mesh, such as --input head.nii.gz or --scene gyroid');
}

function nothingAt(iso: string, min: number, max: number): Error {
  const range =
    min > max
      ? 'every sample is missing'
      : `the values run from ${shortNumber(min, max - min)} to ${shortNumber(max, max - min)}`;
  return inputError(`the isovalue ${iso} gives no surface: ${range}`);
}

function describe({ vertices, triangles, area, volume, inverted }: MeshMeasures, iso: number): string {
  const inside =
    volume === undefined
      ? 'open at the border (--cap closes it)'
      : `enclosing ${shortNumber(volume)}${inverted ? ' of lower values, which its normals face' : ''}`;
  return `mesh at ${iso}: ${vertices.toLocaleString('en')} vertices, ${counted(triangles, 'triangle')}, area ${shortNumber(area)}, ${inside}`;
}

export async function isosurface(flags: IsosurfaceFlags): Promise<ExitStatus> {
  const { start = 0, frames = 1, iso, quiet } = flags;
  if (flags.mesh !== undefined) meshWriter(flags.mesh);
  outputType(flags.out);
  const sweep = typeof iso === 'object' ? iso : undefined;
  if (sweep && start + frames < 2) throw inputError('a sweep of the isovalue needs --frames');
  const volume = await chooseVolume(flags);
  const name = 'builtIn' in volume ? volume.builtIn : basename(flags.input ?? '');
  const { warnings = [], space } = 'builtIn' in volume ? {} : volume;
  // A scan is seen from its front.
  const camera = flags.camera ?? (space === 'RAS' || space === 'LAS' ? ([210, 20] as const) : undefined);
  const options = { ...flags, camera, frames: start + frames };
  planFrames(isosurfaceScene(volume, { ...options, iso: iso ?? 0 }), flags);

  return withRenderer(flags, async (renderer) => {
    const first = sweep ? sweptValue(sweep, start, options.frames) : (iso as number | undefined);
    const mesh = await extractMesh(renderer, volume, { iso: first, cap: flags.cap, frame: start });
    if (iso === undefined && !quiet)
      notice(
        `isovalue ${mesh.iso}, ${'builtIn' in volume ? "this volume's own" : "chosen from the histogram by Otsu's method"}`,
      );
    if (mesh.indices.length === 0) {
      const [min, max] = 'builtIn' in volume ? findField(volume.builtIn).range : valueRange(volume.samples);
      const passesThrough = sweep && Math.max(...sweep) > min && Math.min(...sweep) <= max;
      if (!passesThrough || flags.mesh !== undefined)
        throw nothingAt(sweep && !passesThrough ? sweep.join(':') : String(mesh.iso), min, max);
    }
    const measures = measureMesh(mesh);
    const saveResults = async () => {
      if (flags.mesh !== undefined && (flags.shard?.index ?? 1) === 1) await writeMesh(flags.mesh, mesh);
      if (!quiet) print(describe(measures, mesh.iso) + (flags.mesh === undefined ? '' : ` → ${flags.mesh}`));
    };

    const isChanging = sweep !== undefined || ('builtIn' in volume && findField(volume.builtIn).isAnimated);
    const scene = isosurfaceScene(volume, {
      ...options,
      iso: iso ?? mesh.iso,
      fit: isChanging && options.frames > 1 ? undefined : mesh,
    });
    return drawScene({ ...scene, name }, flags, {
      renderer,
      saveResults,
      results: { mesh: { iso: mesh.iso, ...measures }, warnings },
    });
  });
}
