/** How the reference starts a photon, from a source that draws it or from a row of a table. */
import { add, combine, scaled, unit, vector, vectorAt, type Vector } from '../../core/vector.js';
import { MAX_KINDS, Spawn, SPAWN_KINDS } from './layout.js';
import { isDrawn, type Distribution, type DrawnSource } from './schema.js';
import { firstWhere } from './sequence.js';
import { basisAlong } from './shapes.js';
import { breakpoints, decaysOf, curveAt } from './tables.js';
import type { Spawns } from './tally.js';
import type { World } from './world.js';

/** A photon's own random numbers. */
export interface Chance {
  uniform(): number;
  draw(distribution: Distribution): number;
  pick(weights: readonly number[]): number;
  around(axis: Vector, cosine: number): Vector;
}

export interface Emission extends Readonly<Record<'wavelength' | 'time' | 'weight' | 'flags' | 'source', number>> {
  readonly position: Vector;
  readonly direction: Vector;
  readonly polarization?: Vector;
}

function anyWithin(shape: Extract<DrawnSource, { type: 'volume' }>['shape'], chance: Chance): Vector {
  const halves =
    shape.type === 'box'
      ? scaled(shape.size, 0.5)
      : [shape.radius, shape.radius, shape.type === 'sphere' ? shape.radius : shape.height / 2];
  for (;;) {
    const point = vector(() => 2 * chance.uniform() - 1);
    if (Math.hypot(...point.slice(0, { box: 1, cylinder: 2, sphere: 3 }[shape.type])) <= 1)
      return vector((axis) => point[axis] * halves[axis]);
  }
}

function drawn({ scene, epochs }: World, chance: Chance): Emission {
  const sources = scene.sources.filter(isDrawn);
  const place = chance.pick(sources.map(({ share }) => share));
  const source = sources[place];
  let offset: Vector = [0, 0, 0];
  let cosine = 1;
  if (source.type === 'point') {
    const [near, far] = source.angles.map((angle) => Math.cos((angle * Math.PI) / 180));
    cosine = near + (far - near) * chance.uniform();
  } else if (source.type === 'volume') {
    offset = combine(basisAlong(source.direction), anyWithin(source.shape, chance));
    cosine = 2 * chance.uniform() - 1;
  } else if (source.type === 'beam' && source.size) {
    offset = combine(basisAlong(source.direction), [
      source.size[0] * (chance.uniform() - 0.5),
      source.size[1] * (chance.uniform() - 0.5),
      0,
    ]);
  } else {
    offset = scaled(chance.around(source.direction, 0), source.radius * Math.sqrt(chance.uniform()));
    if (source.type === 'disc') cosine = Math.sqrt(chance.uniform());
  }
  return {
    ...{ source: place, weight: 1, flags: 0, position: add(source.position, offset) },
    wavelength: chance.draw(source.wavelength),
    time: chance.draw(source.time) - (epochs?.[place] ?? 0),
    direction: chance.around(source.direction, cosine),
    polarization: source.polarization && unit(source.polarization),
  };
}

/** Returns the spawn that makes a photon, or undefined if it is drawn. `number` counts from the start of the batch. */
export function spawnOf(
  { records, sources, share, phase, offset, period }: Spawns,
  number: number,
): number | undefined {
  const [spawned, next] = [number, number + 1].map((n) => Number((BigInt(phase) + BigInt(n) * BigInt(share)) >> 32n));
  const words = new Uint32Array(records.buffer, records.byteOffset);
  const isPast = (place: number) =>
    place + 1 >= sources.length || words[(place + 1) * Spawn.words + Spawn.offsets.first] > (spawned + offset) % period;
  return next > spawned ? firstWhere(isPast) : undefined;
}

export function emit(world: World, chance: Chance, spawns: Spawns | undefined, number: number): Emission {
  const place = spawns && spawnOf(spawns, number);
  if (!spawns || place === undefined) return drawn(world, chance);
  const record = spawns.records.subarray(place * Spawn.words);
  const { offsets } = Spawn;
  const words = new Uint32Array(record.buffer, record.byteOffset);
  const [position, direction, polarization] = [offsets.position, offsets.direction, offsets.polarization].map((at) =>
    vectorAt(record.subarray(at), 0),
  );
  const kind = words[offsets.kind];
  if (kind === SPAWN_KINDS.moved) {
    const unmoved = drawn(world, chance);
    return { ...unmoved, position: add(unmoved.position, position) };
  }
  const listed = {
    position,
    direction,
    polarization,
    source: MAX_KINDS + place,
    flags: words[offsets.flags],
    wavelength: record[offsets.wavelength],
    time: record[offsets.time],
    weight: record[offsets.weight],
  };
  if (kind === SPAWN_KINDS.photon) return listed;

  const along = chance.uniform();
  const started = {
    ...listed,
    position: add(position, scaled(direction, along)),
    time: listed.time + along * record[offsets.duration],
  };
  const { index, scintillation } = Object.values(world.scene.materials)[words[offsets.material] - 1];
  if (kind === SPAWN_KINDS.scintillation && scintillation) {
    const decays = decaysOf(scintillation);
    const delay = -decays[chance.pick(decays.map(([, share]) => share))][0] * Math.log(chance.uniform());
    return {
      ...started,
      time: started.time + delay,
      wavelength: chance.draw(scintillation.spectrum),
      direction: chance.around([0, 0, 1], 2 * chance.uniform() - 1),
    };
  }
  const [shortest, longest, greatest] = polarization;
  for (let turn = 0; ; turn++) {
    const wavelength = shortest + (longest - shortest) * chance.uniform();
    const cosine = Math.min(1, 1 / (record[offsets.beta] * curveAt(breakpoints(index), wavelength)));
    if (chance.uniform() * greatest < (1 - cosine * cosine) * (shortest / wavelength) ** 2 || turn > 1e5)
      return { ...started, wavelength, direction: chance.around(direction, cosine), polarization: unit(direction) };
  }
}
