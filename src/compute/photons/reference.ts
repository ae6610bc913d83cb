/** Follows a batch of photons on the CPU, and counts them into the same words as the kernel does. */
import { clamp } from '../../core/math.js';
import {
  Channel,
  CHARGE_UNITS,
  MAX_KINDS,
  NO_CHANNEL,
  OUTCOMES,
  Photon,
  SCORE_UNITS,
  TALLY,
  TIME_BINS,
  WAVELENGTH_BIN_NM,
  WAVELENGTH_BINS,
} from './layout.js';
import { emit, type Chance } from './reference-emit.js';
import { ReferencePhoton } from './reference-photon.js';
import type { RayGrid } from './reference-rays.js';
import { earliestKey, tallyWords, type BatchRequest, type BatchResult } from './tally.js';
import type { World } from './world.js';

export function followPhotons(
  world: World,
  grid: RayGrid,
  { first, count, seed, isWeighted, keep, spawns, room = count }: BatchRequest,
  /** The photons of the batch that come before these. */
  skipped = 0,
): BatchResult {
  const { readout } = world.scene;
  const [start, end] = world.timeRange;
  const words = new Uint32Array(tallyWords(world.channelCount));
  const kept = new Uint32Array(keep === 'none' ? 0 : room * Photon.words);
  const addWide = (at: number, units: number) => {
    words[at + 1] += Math.floor((words[at] + Math.round(units)) / 2 ** 32);
    words[at] += Math.round(units);
  };

  for (let number = 0; number < count; number++) {
    const record = (
      photon: ReferencePhoton,
      readout = { time: photon.time, channel: NO_CHANNEL, charge: 0, lead: 0 },
    ) => {
      const { position, direction, polarization, wavelength, weight, flags, source } = photon;
      const values = { position, direction, polarization, wavelength, weight, flags, source, number, ...readout };
      const place = words[TALLY.KEPT]++;
      if (place < room) kept.set(Photon.pack(values), Photon.words * place);
    };
    const emitted = (chance: Chance) => emit(world, chance, spawns, skipped + number);
    const photon = new ReferencePhoton(
      world,
      grid,
      isWeighted,
      seed,
      first + number,
      emitted,
      keep === 'steps' ? record : undefined,
    );
    const { wavelength, weight, flags, source } = photon;
    const lead = (world.epochs?.[source] ?? (world.epochs && spawns?.times[source - MAX_KINDS]) ?? 0) - start;
    const has = (bit: number) => (flags & (1 << bit)) !== 0;
    for (let bit = 0; bit < 32; bit++) if (has(bit)) words[TALLY.FLAG_COUNTS + bit]++;
    let time = photon.time;
    let channel = NO_CHANNEL;
    let charge = 0;
    if (has(OUTCOMES.detected)) {
      addWide(TALLY.SCORE, weight * SCORE_UNITS);
      addWide(TALLY.SCORE_SQUARES, weight * weight * SCORE_UNITS);
    }
    if (has(OUTCOMES.detected) && photon.uniform() < weight) {
      if (world.channels[photon.triangle] >= 0) {
        time += photon.draw(readout.jitter);
        channel = world.channels[photon.triangle];
        charge = photon.draw(readout.charge);
        const at = TALLY.CHANNELS + channel * Channel.words;
        addWide(at + Channel.offsets.charge, (charge / world.largestCharge) * CHARGE_UNITS);
        words[at + Channel.offsets.hits]++;
        words[at + Channel.offsets.earliest] = Math.max(words[at + Channel.offsets.earliest], earliestKey(time));
        words[at + Channel.offsets.flags] |= flags;
      }
      words[TALLY.TIME_COUNTS + clamp(Math.floor((TIME_BINS * (time + lead)) / (end - start)), 0, TIME_BINS - 1)]++;
      words[TALLY.WAVELENGTH_COUNTS + Math.min(Math.floor(wavelength / WAVELENGTH_BIN_NM), WAVELENGTH_BINS - 1)]++;
    }
    const isKept = {
      none: false,
      steps: false,
      all: true,
      hits: channel !== NO_CHANNEL,
      detected: has(OUTCOMES.detected),
      landings: has(OUTCOMES.detected) || has(OUTCOMES.absorbedAtSurface),
    }[keep];
    if (isKept) record(photon, { time, channel, charge, lead });
  }
  return {
    first,
    count,
    words,
    kept: new Float32Array(kept.buffer, 0, Photon.words * Math.min(room, words[TALLY.KEPT])),
  };
}
