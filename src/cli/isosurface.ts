import { movePoints } from '../compute/isosurface/extract.js';
import { findScalarField } from '../compute/isosurface/fields.js';
import { inputError } from '../core/errors.js';
import { POOL } from '../core/parallel.js';
import { counted, shortNumber } from '../core/words.js';
import { measureLargeMesh, measureMesh, type MeshMeasures } from '../data/mesh.js';
import { valueRange } from '../data/volume.js';
import { meshWriter, writeMesh, writeRecords } from '../formats/meshes/write.js';
import type { BuiltInVolume, VolumeFile } from '../index.js';
import type { IsosurfaceFlags } from '../options/commands.js';
import { isosurfaceScene } from '../scene/isosurface/isosurface-scene.js';
import { reachOfSpan } from '../scene/isosurface/layer.js';
import { withSurfaces } from '../scene/isosurface/parts.js';
import { outputType } from './destination.js';
import { drawScene, framesSpanned, planFrames } from './draw.js';
import type { ExitStatus } from './exit.js';
import { withRenderer } from './renderer.js';
import { notice, print } from './text.js';
import { chooseVolume, surfaceOptions, volumeScene } from './volume-scene.js';

/** Its mesh will probably be worth starting threads for, while the device opens. */
const LARGE_VOLUME = 2 ** 25;

function samplesIn(volume: VolumeFile | BuiltInVolume): number {
  return 'builtIn' in volume ? (volume.resolution ?? 0) ** 3 : volume.samples.length;
}

function nothingAt(iso: string, min: number, max: number): Error {
  const range =
    min > max
      ? 'every sample is missing'
      : `the values run from ${shortNumber(min, max - min)} to ${shortNumber(max, max - min)}`;
  return inputError(`the isovalue ${iso} gives no surface: ${range}`);
}

function describe({ vertices, triangles, area, volume, inverted }: MeshMeasures, name: string): string {
  const inside =
    volume === undefined
      ? 'open at the border (--cap closes it)'
      : `enclosing ${shortNumber(volume)}${inverted ? ' of lower values, which its normals face' : ''}`;
  return `${name}: ${counted(vertices, 'vertex', 'vertices')}, ${counted(triangles, 'triangle')}, area ${shortNumber(area)}, ${inside}`;
}

const mayTouch = (a: MeshMeasures, b: MeshMeasures) =>
  a.min.every((low, axis) => low <= b.max[axis] && b.min[axis] <= a.max[axis]);

export async function isosurface(given: IsosurfaceFlags): Promise<ExitStatus> {
  const frames = framesSpanned(given);
  if (given.mesh !== undefined) meshWriter(given.mesh);
  outputType(given.out);
  const sweep = typeof given.iso === 'object' ? given.iso : undefined;
  if (sweep && frames < 2) throw inputError('a sweep of the isovalue needs --frames');
  const volume = await chooseVolume(given);
  const flags = withSurfaces(volume, given);
  const { iso, levels, quiet, reason } = flags;
  const warnings = 'builtIn' in volume ? [] : [...volume.warnings];
  planFrames(
    isosurfaceScene(volume, { ...surfaceOptions(volume, flags), iso: iso ?? (levels ? undefined : 0) }),
    flags,
  );

  return withRenderer(flags, async (open) => {
    if (samplesIn(volume) >= LARGE_VOLUME)
      POOL.start(...[movePoints, writeRecords, reachOfSpan].map(({ module }) => module));
    const { scene, mesh } = await volumeScene(volume, flags, await open());
    if (reason && !quiet)
      notice(
        `${flags.labels ? 'a mesh for each label' : levels ? `isovalues ${levels.join(' and ')}` : `isovalue ${mesh.iso}`}, ${reason}`,
      );
    const empty = mesh.parts
      ? mesh.parts.find(({ indices }) => indices.length === 0)?.value
      : mesh.indices.length === 0
        ? mesh.iso
        : undefined;
    if (empty !== undefined) {
      const [min, max] = 'builtIn' in volume ? findScalarField(volume.builtIn).range : valueRange(volume.samples);
      const passesThrough = sweep && Math.max(...sweep) > min && Math.min(...sweep) <= max;
      if (!passesThrough || flags.mesh !== undefined)
        throw nothingAt(sweep && !passesThrough ? sweep.join(':') : String(empty), min, max);
    }
    const measures = await measureLargeMesh(mesh);
    const parts =
      (flags.labels ?? levels ?? typeof iso === 'string')
        ? mesh.parts?.map((part) => ({ name: part.name, value: part.value, ...measureMesh(part) }))
        : undefined;
    if (
      flags.labels &&
      /\.stl$/i.test(flags.mesh ?? '') &&
      parts?.some((part, i) => parts.slice(0, i).some((other) => mayTouch(part, other)))
    )
      warnings.push(
        'STL has no parts, so labels that touch are not manifold in it: write GLB or OBJ, or one label at a time',
      );
    const saveResults = async () => {
      if (flags.mesh !== undefined && (flags.shard?.index ?? 1) === 1) await writeMesh(flags.mesh, mesh.parts ?? mesh);
      const lines = parts?.map((part) => describe(part, part.name)) ?? [describe(measures, `mesh at ${mesh.iso}`)];
      if (!quiet) print(lines.join('\n') + (flags.mesh === undefined ? '' : ` → ${flags.mesh}`));
    };

    return drawScene(scene, flags, {
      open,
      saveResults,
      results: { mesh: { iso: mesh.iso, ...measures, parts }, warnings },
    });
  });
}
