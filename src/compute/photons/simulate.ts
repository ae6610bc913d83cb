import { inputError } from '../../core/errors.js';
import type { Backend } from '../../gpu/backend.js';
import { checkOptions } from '../../options/check.js';
import { withDefaults } from '../../options/option.js';
import { PHOTON_OPTIONS, type PhotonOptions, type PhotonRecords } from '../../options/photons.js';
import { EventBuilder } from './events.js';
import { GpuTransport } from './gpu-transport.js';
import type { OpticalScene } from './optical-scene.js';
import { epochsOf, photonRecordsOf } from './records.js';
import { CpuTransport } from './reference-pool.js';
import { resultsOf, type Counted, type PhotonResults } from './results.js';
import { sequenceOf, type Sequence } from './sequence.js';
import {
  addTallies,
  tallyOf,
  tallyWords,
  type BatchRequest,
  type BatchResult,
  type Tally,
  type Transport,
} from './tally.js';

const PRECISION = { firstRound: 1e5, mostGrowth: 100, most: 1e10 };

/**
 * Takes each channel's earliest time from the records. With epochs, the kernels compare times that count from different
 * starts.
 */
function withEarliest(tally: Tally, { channel, preciseTime }: PhotonRecords): Tally {
  const earliest = tally.channels.earliest.map((): number | null => null);
  channel.forEach((number, i) => {
    if (number >= 0) earliest[number] = Math.min(earliest[number] ?? Infinity, preciseTime[i]);
  });
  return { ...tally, channels: { ...tally.channels, earliest } };
}

/** @internal */
export function plannedPhotons(sequence: Sequence, { photons, precision, eventCount }: PhotonOptions): number {
  if (eventCount === undefined) return photons ?? (precision === undefined ? sequence.usualPhotons : PRECISION.most);
  if (!sequence.hasEvents)
    throw inputError(
      'the scene has no events to count: give it photonsPerEvent, steps, or a file with a column called event',
    );
  if (sequence.startOf(eventCount) === 0) throw inputError('those events make no light');
  return sequence.startOf(eventCount);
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
  options: Omit<PhotonOptions, 'keep'> & Partial<Pick<BatchRequest, 'keep'>> & { sequence?: Sequence },
  sink?: BatchSink,
): Promise<Counted> {
  const {
    precision,
    onRecords,
    onEvent,
    signal,
    first,
    seed,
    weights = false,
  } = withDefaults(PHOTON_OPTIONS, { ...options, keep: undefined });
  const { world } = scene;
  const { keep: kept = PHOTON_OPTIONS.keep.default, sequence = await sequenceOf(scene, options) } = options;
  const { timeRange, largestCharge, channelCount, epochs } = world;
  const most = plannedPhotons(sequence, { ...options, keep: undefined });
  const weighted = weights || scene.tables.some((table) => table.has('weight'));
  const events = onEvent && new EventBuilder(sequence, first);
  const keptAnyway = (epochs ?? events) && channelCount > 0 ? 'hits' : 'none';

  if (
    precision !== undefined &&
    !Object.values(scene.world.scene.surfaces).some((surface) => 'detect' in surface && surface.detect !== 0)
  ) {
    throw inputError('no surface detects anything, so no precision can be reached');
  }
  const request = { seed, isWeighted: weights };
  let done = 0;

  let tally = tallyOf(new Uint32Array(tallyWords(channelCount)));
  let expected = precision === undefined ? most : Math.min(most, PRECISION.firstRound);
  // Each round's size follows from the tallies alone, so the batches still change nothing.
  for (let goal = expected; done < goal;) {
    const isRecorded = onRecords !== undefined || first + done < (sink?.upTo ?? 0);
    const keep = isRecorded ? kept : keptAnyway;
    const count = Math.min(goal - done, transport.batchSize(keep, sequence.spawnsFor !== undefined));
    signal?.throwIfAborted();
    const spawns = await sequence.spawnsFor?.(first + done, count);
    const batchEpochs = epochsOf(world, spawns);
    for (const found of await transport.run({ ...request, keep, spawns, first: first + done, count }, signal)) {
      const result = { ...found, epochs: batchEpochs };
      const records = (onRecords ?? epochs ?? events) && photonRecordsOf(result, world, sequence, spawns);
      for (const event of records && events ? events.add(records) : []) await onEvent?.(event);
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
  const listed = options.eventCount ?? (first + done === sequence.usualPhotons ? sequence.listedEvents : 0);
  for (const event of events?.finish(first + done, listed) ?? []) await onEvent?.(event);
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
