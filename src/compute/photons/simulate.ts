import { inputError } from '../../core/errors.js';
import type { Backend } from '../../gpu/backend.js';
import { checkOptions } from '../../options/check.js';
import { withDefaults } from '../../options/option.js';
import { PHOTON_OPTIONS, type PhotonOptions, type PhotonRecords } from '../../options/photons.js';
import { GpuTransport } from './gpu-transport.js';
import { Photon } from './layout.js';
import type { OpticalScene } from './optical-scene.js';
import { CpuTransport } from './reference-pool.js';
import { resultsOf, type Counted, type PhotonResults } from './results.js';
import { addTallies, tallyOf, tallyWords, type BatchResult, type Tally, type Transport } from './tally.js';
import type { World } from './world.js';

const DEFAULT_PHOTONS = 1e6;
const PRECISION = { firstRound: 1e5, mostGrowth: 100, most: 1e10 };

/** @internal For each photon of a batch in turn, the place of its record, or −1. */
export function placesByNumber(kept: Float32Array): Int32Array {
  const words = new Uint32Array(kept.buffer, kept.byteOffset, kept.length);
  const [stride, offset] = [Photon.words, Photon.offsets.number];
  let span = 0;
  for (let at = offset; at < words.length; at += stride) span = Math.max(span, words[at] + 1);
  const places = new Int32Array(span).fill(-1);
  for (let at = offset, place = 0; at < words.length; at += stride) places[words[at]] = place++;
  return places;
}

function recordsOf({ first, kept }: BatchResult, epochs: World['epochs']): PhotonRecords {
  const words = new Uint32Array(kept.buffer, kept.byteOffset, kept.length);
  const [count, stride, byNumber] = [kept.length / Photon.words, Photon.words, placesByNumber(kept)];
  // Copied as words, and each record in one go, since the records are not read in sequence.
  const [photon, scalars, vectors] = [new Float64Array(count), new Uint32Array(6 * count), new Uint32Array(9 * count)];
  const preciseTime = new Float64Array(count);
  const scalarOffsets = (['wavelength', 'time', 'weight', 'charge', 'flags', 'channel'] as const).map(
    (name) => Photon.offsets[name],
  );
  const vectorOffsets = (['position', 'direction', 'polarization'] as const).map((name) => Photon.offsets[name]);
  for (let number = 0, i = 0; number < byNumber.length; number++) {
    const at = byNumber[number] * stride;
    if (at < 0) continue;
    for (let field = 0; field < 6; field++) scalars[field * count + i] = words[at + scalarOffsets[field]];
    for (let field = 0; field < 3; field++) {
      for (let axis = 0; axis < 3; axis++)
        vectors[3 * (field * count + i) + axis] = words[at + vectorOffsets[field] + axis];
    }
    preciseTime[i] = kept[at + Photon.offsets.time] + (epochs?.[words[at + Photon.offsets.source]] ?? 0);
    photon[i++] = first + number;
  }
  const [position, direction, polarization] = [0, 1, 2].map(
    (field) => new Float32Array(vectors.buffer, 12 * field * count, 3 * count),
  );
  const [wavelength, time, weight, charge] = [0, 1, 2, 3].map(
    (field) => new Float32Array(scalars.buffer, 4 * field * count, count),
  );
  const [flags, channel] = [scalars.subarray(4 * count, 5 * count), new Int32Array(scalars.buffer, 20 * count, count)];
  time.set(preciseTime);
  return { photon, position, direction, polarization, wavelength, time, preciseTime, weight, charge, flags, channel };
}

/** The kernels compare times that count from different epochs, so then the first hits are found from the records. */
function withEarliest(tally: Tally, { channel, preciseTime }: PhotonRecords): Tally {
  const earliest = tally.channels.earliest.map((): number | null => null);
  channel.forEach(
    (number, i) => number >= 0 && (earliest[number] = Math.min(earliest[number] ?? Infinity, preciseTime[i])),
  );
  return { ...tally, channels: { ...tally.channels, earliest } };
}

/** @internal */
export function plannedPhotons({ world }: OpticalScene, { photons, precision }: PhotonOptions): number {
  const usual =
    precision !== undefined ? PRECISION.most : world.given ? world.given.length / Photon.words : DEFAULT_PHOTONS;
  return photons ?? usual;
}

/** @internal Half the interval, as a fraction of the efficiency. */
export function precisionOf({ interval, efficiency }: PhotonResults): number {
  return (interval[1] - interval[0]) / 2 / efficiency;
}

/** @internal */
export async function transportOn({ gpu }: Backend, { world }: OpticalScene): Promise<Transport> {
  return gpu ? GpuTransport.create(gpu, world) : new CpuTransport(world);
}

/** @internal Takes the batches that start before the number `upTo`, as they were recorded. */
export interface BatchSink {
  readonly upTo: number;
  add(batch: BatchResult): void;
}

/** @internal */
export async function countPhotons(
  transport: Transport,
  scene: OpticalScene,
  options: PhotonOptions,
  sink?: BatchSink,
): Promise<Counted> {
  const {
    precision,
    onRecords,
    signal,
    first,
    seed,
    keep: kept,
    weights: weighted = false,
  } = withDefaults(PHOTON_OPTIONS, options);
  const { timeRange, largestCharge, channelCount, epochs } = scene.world;
  const most = plannedPhotons(scene, options);

  if (
    precision !== undefined &&
    !Object.values(scene.world.scene.surfaces).some((surface) => 'detect' in surface && surface.detect !== 0)
  ) {
    throw inputError('no surface detects anything, so no precision can be reached');
  }
  const request = { seed, isWeighted: weighted };

  let tally = tallyOf(new Uint32Array(tallyWords(channelCount)));
  let expected = precision === undefined ? most : Math.min(most, PRECISION.firstRound);
  // Each round's size follows from the tallies alone, so the batches still change nothing.
  for (let done = 0, goal = expected; done < goal;) {
    const isRecorded = onRecords !== undefined || first + done < (sink?.upTo ?? 0);
    const keep = isRecorded ? kept : epochs && channelCount > 0 ? 'hits' : 'none';
    const count = Math.min(goal - done, transport.batchSize(keep));
    signal?.throwIfAborted();
    for (const result of await transport.run({ ...request, keep, first: first + done, count }, signal)) {
      const records = (onRecords ?? epochs) && recordsOf(result, epochs);
      tally = addTallies(
        tally,
        epochs && records ? withEarliest(tallyOf(result.words), records) : tallyOf(result.words),
      );
      if (sink && result.first < sink.upTo) sink.add(result);
      if (records) await onRecords?.(records);
    }
    done += count;
    if (done === goal && precision !== undefined) {
      const shortfall = precisionOf(resultsOf({ tally, weighted, timeRange, largestCharge })) / precision;
      expected = shortfall > 1 ? Math.min(most, Math.ceil(done * Math.max(1.02 * shortfall ** 2, 1.05))) : done;
      goal = Math.min(expected, PRECISION.mostGrowth * done);
    }
    options.onProgress?.(done, expected);
  }
  return { tally, weighted, timeRange, largestCharge };
}

/** Follows photons through a scene. The same seed gives the same results on one model of adapter. */
export async function simulatePhotons(
  renderer: Backend,
  scene: OpticalScene,
  options: PhotonOptions = {},
): Promise<PhotonResults> {
  const checked = checkOptions(PHOTON_OPTIONS, options);
  const transport = await transportOn(renderer, scene);
  return resultsOf(await countPhotons(transport, scene, checked).finally(() => transport.dispose()));
}
