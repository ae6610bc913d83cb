/** How much of the light from each of a grid of places is detected. */
import { inputError } from '../../core/errors.js';
import { evenSample, quantile } from '../../core/math.js';
import { vector, type Vector } from '../../core/vector.js';
import { counted } from '../../core/words.js';
import type { Backend } from '../../gpu/backend.js';
import { checkOptions } from '../../options/check.js';
import { LIGHT_MAP_OPTIONS, type LightMapOptions, type PhotonRecords } from '../../options/photons.js';
import { SPAWN_KINDS } from './layout.js';
import type { OpticalScene } from './optical-scene.js';
import { parseScene } from './parse.js';
import type { Distribution } from './schema.js';
import { TableSequence } from './sequence.js';
import { countPhotons, transportOn } from './simulate.js';
import { runsAt, spawnRunsOf, type SpawnFields } from './spawners.js';
import { materialOf } from './tables.js';
import { cherenkovBand } from './yields.js';

const USUAL_PHOTONS = 1000;
const MOST_VALUES = 2 ** 27;

/** A light map. Its arrays run along x fastest, then y, then z. Errors are standard errors. */
export interface LightMap {
  readonly size: Vector;
  /** The first place, and the steps to the next along each axis, in mm. */
  readonly origin: Vector;
  readonly spacing: Vector;
  /** The photons that leave each place. */
  readonly photons: number;
  /** The source of the photons' spectrum, in words. */
  readonly light: string;
  readonly efficiency: Float32Array;
  readonly error: Float32Array;
  readonly channels: number;
  /** The efficiency and its error for each channel in turn. */
  readonly channelEfficiency: Float32Array;
  readonly channelError: Float32Array;
}

const SAMPLED_RUNS = 64;

/**
 * Returns the first source's spectrum. For steps, that is of the kind of light and the material that most sampled
 * photons have.
 */
async function firstLight({ world, tables }: OpticalScene): Promise<{ wavelength: Distribution; light: string }> {
  const [source] = world.scene.sources;
  if (
    'wavelength' in source &&
    source.wavelength !== undefined &&
    !(source.type === 'file' && tables[0].has('wavelength'))
  )
    return { wavelength: source.wavelength, light: "the first source's light" };
  const runs = await spawnRunsOf(world, tables[0], 0, 0);
  const kinds = new Map<string, { photons: number; fields: SpawnFields }>();
  const wavelengths: number[] = [];
  for (const i of evenSample(runs.length, SAMPLED_RUNS))
    await runs[i].each((photons, fieldsOf) => {
      const fields = fieldsOf();
      const key = [fields.kind, fields.material].join();
      const known = kinds.get(key) ?? { photons: 0, fields };
      if (photons > 0) kinds.set(key, { ...known, photons: known.photons + photons });
      if (fields.wavelength !== undefined) wavelengths.push(fields.wavelength);
    });
  const steps = Array.from({ length: 65 }, (_, i) => i / 64);
  if (source.type !== 'steps')
    return {
      wavelength: { cdf: steps.map((share) => [quantile(wavelengths, share), share]) },
      light: "the first source's light",
    };
  const fields = [...kinds.values()].sort((a, b) => b.photons - a.photons).at(0)?.fields;
  if (!fields) throw inputError('the steps make no light, so a light map has no spectrum');
  const name = Object.keys(world.scene.materials)[Number(fields.material) - 1];
  const material = materialOf(world.scene, name);
  if (fields.kind === SPAWN_KINDS.scintillation && material.scintillation)
    return { wavelength: material.scintillation.spectrum, light: `the scintillation of ${name}` };
  // Cherenkov light is nearly even in 1/λ.
  const [low, high] = source.cherenkov || cherenkovBand(material);
  return {
    wavelength: { cdf: steps.map((share) => [1 / (1 / low + share * (1 / high - 1 / low)), share]) },
    light: `Cherenkov light from ${low} to ${high} nm`,
  };
}

/**
 * Maps the detection of light that leaves each cell's middle in all directions, with the spectrum of the scene's first
 * source. `photons` is the total for all cells.
 */
export async function lightMap(renderer: Backend, scene: OpticalScene, given: LightMapOptions = {}): Promise<LightMap> {
  const {
    mapSize: size = [16, 16, 16],
    mapBox: box = [...scene.world.min, ...scene.world.max],
    ...options
  } = checkOptions(LIGHT_MAP_OPTIONS, given);
  const cells = size[0] * size[1] * size[2];
  const channels = scene.world.channelCount;
  const photons = options.photons === undefined ? USUAL_PHOTONS : Math.floor(options.photons / cells);
  if (photons < 2)
    throw inputError(`${counted(options.photons ?? 0, 'photon')} are too few for ${counted(cells, 'cell')}`);
  if (cells * channels > MOST_VALUES)
    throw inputError(`${counted(cells, 'cell')} of ${counted(channels, 'channel')} are over the limit of 2²⁷ values`);
  const spacing = vector((axis) => (box[axis + 3] - box[axis]) / size[axis]);
  const origin = vector((axis) => box[axis] + spacing[axis] / 2);
  const places = Array.from({ length: cells }, (_, cell) =>
    vector(
      (axis) => origin[axis] + spacing[axis] * (Math.floor(cell / [1, size[0], size[0] * size[1]][axis]) % size[axis]),
    ),
  );
  const { wavelength, light } = await firstLight(scene);
  const { sources } = parseScene({
    version: 1,
    solids: [{ shape: { type: 'disc', radius: 1 } }],
    sources: [{ type: 'point', wavelength }],
  });
  const moved = {
    ...scene,
    tables: [],
    world: { ...scene.world, scene: { ...scene.world.scene, sources }, epochs: undefined, isMoved: true },
  };

  const scores = new Float64Array(cells);
  const squares = new Float64Array(cells);
  const hits = new Uint32Array(cells * channels);
  const onRecords = ({ event, weight, channel }: PhotonRecords) => {
    for (let i = 0; i < event.length; i++) {
      scores[event[i]] += weight[i];
      squares[event[i]] += weight[i] ** 2;
      if (channel[i] >= 0) hits[channel[i] * cells + event[i]]++;
    }
  };
  const sequence = new TableSequence(moved.world, runsAt(places, photons), true);
  const transport = await transportOn(renderer, moved);
  await countPhotons(transport, moved, {
    ...options,
    sequence,
    photons: cells * photons,
    keep: 'detected',
    onRecords,
  }).finally(() => transport.dispose());
  // A cell that saw none or all still has an error of about one photon.
  const errorOf = (total: number, square: number) =>
    Math.sqrt(Math.max(0, square - (total * total) / photons) / (photons - 1) / photons) || 1 / photons;
  return {
    ...{ size, origin, spacing, photons, light, channels },
    efficiency: Float32Array.from(scores, (total) => total / photons),
    error: Float32Array.from(scores, (total, cell) => errorOf(total, squares[cell])),
    channelEfficiency: new Float32Array(hits).map((count) => count / photons),
    channelError: new Float32Array(hits).map((count) => errorOf(count, count)),
  };
}
