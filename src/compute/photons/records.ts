/** Turns a batch's records into the arrays that a user is given. */
import type { PhotonRecords } from '../../options/photons.js';
import { findRecords } from './find-records.js';
import { MAX_KINDS, Photon } from './layout.js';
import { isDrawn } from './schema.js';
import { eventsBefore, type Sequence } from './sequence.js';
import type { BatchResult, Spawns } from './tally.js';
import type { World } from './world.js';

/** Returns the epoch for each value of a record's `source`, if the world has epochs. */
export function epochsOf({ epochs }: World, spawns: Spawns | undefined): Float64Array | undefined {
  if (!epochs) return undefined;
  const all = new Float64Array(MAX_KINDS + (spawns?.times.length ?? 0));
  all.set(epochs);
  all.set(spawns?.times ?? [], MAX_KINDS);
  return all;
}

export function photonRecordsOf(
  { first, count: photons, kept, epochs }: BatchResult,
  { scene }: World,
  sequence: Sequence,
  spawns?: Spawns,
): PhotonRecords {
  const words = new Uint32Array(kept.buffer, kept.byteOffset, kept.length);
  const count = kept.length / Photon.words;
  // A batch that keeps no records can be very large.
  const { starts } = findRecords(words, { first: 0, end: count > 0 ? photons : 0 });
  // Fields are copied as words, a whole record at a time, since the records are not read in sequence.
  const photon = new Float64Array(count);
  const scalars = new Uint32Array(6 * count);
  const vectors = new Uint32Array(9 * count);
  const preciseTime = new Float64Array(count);
  const event = new Float64Array(count);
  const source = new Uint8Array(count);
  const scalarOffsets = (['wavelength', 'time', 'weight', 'charge', 'flags', 'channel'] as const).map(
    (name) => Photon.offsets[name],
  );
  const vectorOffsets = (['position', 'direction', 'polarization'] as const).map((name) => Photon.offsets[name]);
  const drawn = [...scene.sources.keys()].filter((place) => isDrawn(scene.sources[place]));
  let next = Math.max(0, eventsBefore(sequence, first) - 1);
  let nextStart = 0;
  let current = 0;
  for (let number = 0, i = 0; number < starts.length; number++) {
    const at = starts[number];
    if (at < 0) continue;
    for (let field = 0; field < 6; field++) scalars[field * count + i] = words[at + scalarOffsets[field]];
    for (let field = 0; field < 3; field++) {
      for (let axis = 0; axis < 3; axis++)
        vectors[3 * (field * count + i) + axis] = words[at + vectorOffsets[field] + axis];
    }
    while (first + number >= nextStart) {
      current = sequence.numberOf(next);
      next++;
      nextStart = sequence.startOf(next);
    }
    const origin = words[at + Photon.offsets.source];
    preciseTime[i] = kept[at + Photon.offsets.time] + (epochs?.[origin] ?? 0);
    source[i] = origin < MAX_KINDS ? drawn[origin] : (spawns?.sources[origin - MAX_KINDS] ?? 0);
    event[i] = current;
    photon[i++] = first + number;
  }
  const [position, direction, polarization] = [0, 1, 2].map(
    (field) => new Float32Array(vectors.buffer, 12 * field * count, 3 * count),
  );
  const [wavelength, time, weight, charge] = [0, 1, 2, 3].map(
    (field) => new Float32Array(scalars.buffer, 4 * field * count, count),
  );
  const flags = scalars.subarray(4 * count, 5 * count);
  const channel = new Int32Array(scalars.buffer, 20 * count, count);
  time.set(preciseTime);
  return {
    photon,
    event,
    source,
    position,
    direction,
    polarization,
    wavelength,
    time,
    preciseTime,
    weight,
    charge,
    flags,
    channel,
  };
}
