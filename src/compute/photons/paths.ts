/** Follows a run's first photons again, and records each step. A photon's number and the seed settle its path. */
import { inputError } from '../../core/errors.js';
import { spans } from '../../core/math.js';
import { add, scaled, subtract, vectorAt } from '../../core/vector.js';
import { grouped } from '../../core/words.js';
import type { Backend } from '../../gpu/backend.js';
import { checkOptions } from '../../options/check.js';
import { withDefaults } from '../../options/option.js';
import { PATH_OPTIONS, type PathOptions } from '../../options/photons.js';
import { OUTCOMES, Photon, TALLY } from './layout.js';
import type { OpticalScene } from './optical-scene.js';
import { epochsOf } from './records.js';
import { sequenceOf } from './sequence.js';
import { transportOn } from './simulate.js';
import type { BatchRequest, BatchResult, Transport } from './tally.js';

/** The records of this many steps fit the smallest binding. */
const MOST_STEPS = 2 ** 21;
const PHOTONS_AT_ONCE = 2 ** 12;
const GUESSED_STEPS = 8;
/** An escaped photon's path goes on for this share of the scene's diagonal. */
const ESCAPE = 0.2;

/** A row for each photon's start and for the end of each of its steps. `flags` are those with which the photon ended. */
export type PhotonPaths = Record<
  'photon' | 'step' | 'x' | 'y' | 'z' | 'time' | 'wavelength' | 'weight' | 'flags',
  number[]
>;

async function recordSteps(
  transport: Transport,
  request: BatchRequest,
  left: number,
  signal?: AbortSignal,
): Promise<BatchResult> {
  const room = GUESSED_STEPS * request.count;
  const [found] = await transport.run({ ...request, room }, signal);
  const needed = found.words[TALLY.KEPT];
  if (needed > left)
    throw inputError(`those photons take over the limit of ${grouped(MOST_STEPS)} steps: ask for fewer paths`);
  return needed <= room ? found : (await transport.run({ ...request, room: needed }, signal))[0];
}

/** Returns the paths of the first `paths` photons that `simulatePhotons` follows with this seed on this renderer. */
export async function photonPaths(renderer: Backend, scene: OpticalScene, options: PathOptions): Promise<PhotonPaths> {
  const {
    paths: wanted = 100,
    first,
    seed,
    weights = false,
    signal,
  } = withDefaults(PATH_OPTIONS, checkOptions(PATH_OPTIONS, options));
  const { world } = scene;
  const { offsets, words: width } = Photon;
  const escape = ESCAPE * Math.hypot(...subtract(world.max, world.min));
  const paths: PhotonPaths = {
    photon: [],
    step: [],
    x: [],
    y: [],
    z: [],
    time: [],
    wavelength: [],
    weight: [],
    flags: [],
  };
  const sequence = await sequenceOf(scene, { seed, signal });
  const transport = await transportOn(renderer, scene);
  try {
    for (const batch of spans(wanted, PHOTONS_AT_ONCE)) {
      const span = { first: first + batch.first, count: batch.count };
      const spawns = await sequence.spawnsFor?.(span.first, span.count);
      const request = { ...span, seed, spawns, isWeighted: weights, keep: 'steps' } as const;
      const { kept } = await recordSteps(transport, request, MOST_STEPS - paths.step.length, signal);
      const words = new Uint32Array(kept.buffer, kept.byteOffset, kept.length);
      const epochs = epochsOf(world, spawns);
      const records = Array.from({ length: span.count }, (): number[] => []);
      for (let at = 0; at < kept.length; at += width) records[words[at + offsets.number]].push(at);
      records.forEach((steps, number) => {
        const flags = words[steps[steps.length - 1] + offsets.flags];
        const vectorOf = (at: number, part: 'position' | 'direction') => vectorAt(kept.subarray(at + offsets[part]), 0);
        steps.forEach((recordAt, step) => {
          const isEscape = step === steps.length - 1 && (flags & (1 << OUTCOMES.escaped)) !== 0;
          const at = isEscape ? steps[step - 1] : recordAt;
          const [x, y, z] = add(vectorOf(at, 'position'), scaled(vectorOf(at, 'direction'), isEscape ? escape : 0));
          const time = kept[at + offsets.time] + (epochs?.[words[at + offsets.source]] ?? 0);
          const row = { photon: request.first + number, step, x, y, z, time, flags };
          const values = { ...row, wavelength: kept[at + offsets.wavelength], weight: kept[at + offsets.weight] };
          for (const name of Object.keys(paths) as (keyof PhotonPaths)[]) paths[name].push(values[name]);
        });
      });
    }
    return paths;
  } finally {
    transport.dispose();
  }
}
