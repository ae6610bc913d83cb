/** What `render photons` does with events: write them, gather their distributions, and weigh observed ones. */

import { dirname } from 'node:path';
import { DistributionBuilder, logLikelihood, type ChannelDistributions } from '../compute/photons/distributions.js';
import type { OpticalScene } from '../compute/photons/optical-scene.js';
import { eventsBefore, type Sequence } from '../compute/photons/sequence.js';
import { inputError } from '../core/errors.js';
import { counted } from '../core/words.js';
import type { Numbers } from '../data/column.js';
import { findField, requireField } from '../data/field.js';
import type { Frame } from '../data/frame.js';
import { makeFolder, writeWhole } from '../formats/files.js';
import { openTrajectory } from '../scene/rows/open.js';
import type { Shard } from '../options/output.js';
import type { PhotonEvent } from '../options/photons.js';
import { openEvents } from '../output/photons.js';
import type { Report } from '../output/report.js';
import { shardPath, shareOf } from '../output/shard.js';
import type { PhotonFlags } from './commands.js';
import { notice, print, textTable } from './text.js';

type Observed = Map<number, Parameters<typeof logLikelihood>[1][number][]>;

async function readObserved(path: string): Promise<Observed> {
  const table = await openTrajectory(path, {});
  const { fields } = table.schema;
  const wanted = [
    requireField(fields, 'channel', 'the observed event'),
    ...[
      ['earliest', 'time', 't'],
      ['charge', 'q'],
      ['event', 'event_id', 'eventid'],
    ].map((names) => names.map((name) => findField(fields, name)).find(Boolean)),
  ];
  const unused = fields.filter((field) => !wanted.includes(field) && field.name !== 'hits').map(({ name }) => name);
  if (unused.length > 0) notice(`warning: ${path}: these columns are not used: ${unused.join(', ')}`);
  const { count, columns } = (await table.frame(
    0,
    new Map(wanted.flatMap((field) => (field ? [[field, 'number']] : []))),
  )) as Frame;
  const [channels, times, charges, events] = wanted.map((field) => field && (columns.get(field) as Numbers));
  const observed: Observed = new Map();
  for (let row = 0; row < count; row++) {
    const event = events?.[row] ?? 0;
    const reading = { channel: channels?.[row] ?? NaN, earliest: times?.[row], charge: charges?.[row] };
    const readings = observed.get(event);
    if (readings) readings.push(reading);
    else observed.set(event, [reading]);
  }
  return observed;
}

export interface EventOutputs {
  onEvent(event: PhotonEvent): Promise<void>;
  /** The likelihoods of the observed events, under the distributions so far. */
  likelihoods(): Report['likelihoods'];
  finish(): Promise<void>;
}

/** Opens the outputs that take events, or returns undefined if no flag asks for one. */
export async function eventOutputs(
  { world }: OpticalScene,
  sequence: Sequence,
  flags: PhotonFlags,
): Promise<EventOutputs | undefined> {
  const isGathered = (flags.distributions ?? flags.observed) !== undefined;
  if (!isGathered && flags.events === undefined) return undefined;
  if (!sequence.hasEvents && (isGathered || flags.shard))
    throw inputError(
      'the whole run is one event: give the scene photonsPerEvent, steps, or a file with a column called event',
    );
  if (sequence.hasEvents && flags.precision !== undefined)
    throw inputError('--precision would stop within an event: give --event-count');
  const builder = isGathered ? new DistributionBuilder(world) : undefined;
  const observed = flags.observed === undefined ? [] : [...(await readObserved(flags.observed))];
  const weigh = (distributions: ChannelDistributions) =>
    observed.map(([event, readings]) => ({ event, logLikelihood: logLikelihood(distributions, readings) }));
  // Weighing against empty distributions makes a bad table of observed events fail before the run.
  if (observed.length > 0) weigh(new DistributionBuilder(world).finish());
  const file =
    flags.events === undefined
      ? undefined
      : await openEvents(shardPath(flags.events, flags.shard), world.epochs ? 'f8' : 'f4');
  return {
    async onEvent(event) {
      builder?.add(event);
      await file?.append(event);
    },
    likelihoods: () => (builder && flags.observed !== undefined ? weigh(builder.finish()) : undefined),
    async finish() {
      await file?.finish();
      const distributions = builder?.finish();
      if (flags.distributions !== undefined) {
        await makeFolder(dirname(flags.distributions));
        await writeWhole(flags.distributions, `${JSON.stringify(distributions)}\n`);
      }
      if (distributions && flags.observed !== undefined)
        print(
          textTable(
            [
              ['event', `log-likelihood under ${counted(distributions.events, 'event')}`],
              ...weigh(distributions).map((row) => [String(row.event), row.logLikelihood.toFixed(3)]),
            ],
            'rr',
          ),
        );
    },
  };
}

/** Rounds a number of photons up to the end of an event. */
export function inWholeEvents(sequence: Sequence, photons: number): number {
  return sequence.hasEvents ? sequence.startOf(eventsBefore(sequence, photons)) : photons;
}

/** Returns a shard's photons, which are whole events where there are any. */
export function photonShare(
  sequence: Sequence,
  photons: number,
  shard: Shard | undefined,
): { first: number; count: number } {
  if (!shard || !sequence.hasEvents) {
    if (photons < (shard?.count ?? 1)) throw inputError('there are more shards than photons');
    return shareOf(photons, shard);
  }
  const { first, count } = shareOf(eventsBefore(sequence, photons), shard);
  const [start, end] = [first, first + count].map((events) => Math.min(photons, sequence.startOf(events)));
  if (start === end) throw inputError('there are more shards than events that make light');
  return { first: start, count: end - start };
}
