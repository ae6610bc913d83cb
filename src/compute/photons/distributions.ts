/** What each channel reads over many events, and how likely one more event is under that. */
import { inputError } from '../../core/errors.js';
import { sum } from '../../core/math.js';
import type { Backend } from '../../gpu/backend.js';
import type { PhotonEvent, PhotonOptions } from '../../options/photons.js';
import { TIME_BINS } from './layout.js';
import type { OpticalScene } from './optical-scene.js';
import { firstWhere } from './sequence.js';
import { simulatePhotons } from './simulate.js';
import { inverseCdf, valueAt } from './tables.js';
import type { World } from './world.js';

const CHARGE_BINS = 256;
/** A Poisson count's root has a spread of a half, whatever its mean. */
const BINS_PER_ROOT = 4;
const MOST_CHANNELS = 2 ** 16;

export interface ChannelDistributions {
  readonly version: 1;
  readonly events: number;
  /** In ns. The first and the last bin also hold whatever lies beyond them. */
  readonly timeEdges: readonly number[];
  readonly chargeEdges: readonly number[];
  /** For every channel: the events in which it was hit, and those by their first time and by their summed charge. */
  readonly channels: readonly {
    readonly events: number;
    readonly times: readonly number[];
    readonly charges: readonly number[];
  }[];
}

function binOf(edges: readonly number[], value: number): number {
  return firstWhere((bin) => bin >= edges.length - 2 || value < edges[bin + 1]);
}

/** @internal Empty distributions, and the function that adds an event to them. */
export function emptyDistributions({
  channelCount,
  timeRange: [start, end],
  scene,
}: World): [ChannelDistributions, (event: PhotonEvent) => void] {
  if (channelCount < 1 || channelCount > MOST_CHANNELS)
    throw inputError(`distributions need from 1 to ${MOST_CHANNELS} channels, not ${channelCount}`);
  const typical = valueAt(inverseCdf(scene.readout.charge), 0.5) || 1;
  const zeros = (length: number) => new Array<number>(length).fill(0);
  const all = {
    version: 1 as const,
    events: 0,
    timeEdges: zeros(TIME_BINS + 1).map((_, i) => start + ((end - start) * i) / TIME_BINS),
    chargeEdges: zeros(CHARGE_BINS + 1).map((_, i) => typical * (i / BINS_PER_ROOT) ** 2),
    channels: zeros(channelCount).map(() => ({ events: 0, times: zeros(TIME_BINS), charges: zeros(CHARGE_BINS) })),
  };
  const add = ({ channels }: PhotonEvent) => {
    all.events++;
    for (const { channel, earliest, charge } of channels) {
      all.channels[channel].events++;
      all.channels[channel].times[binOf(all.timeEdges, earliest)]++;
      all.channels[channel].charges[binOf(all.chargeEdges, charge)]++;
    }
  };
  return [all, add];
}

/** Simulates the scene's events, of which `eventCount` says how many. */
export async function channelDistributions(
  renderer: Backend,
  scene: OpticalScene,
  options: PhotonOptions = {},
): Promise<ChannelDistributions> {
  const [distributions, onEvent] = emptyDistributions(scene.world);
  await simulatePhotons(renderer, scene, { ...options, onEvent });
  return distributions;
}

/** The bins are blurred by Silverman's rule, and one more event is spread over them all, so that no value is impossible. */
function densityAt(edges: readonly number[], counts: readonly number[], value: number): number {
  const [total, own] = [sum(counts), binOf(edges, value)];
  let running = 0;
  const cumulative = counts.map((count) => (running += count));
  const [low, high] = [0.25, 0.75].map((share) => cumulative.findIndex((count) => count >= share * total));
  const width = Math.max(0.7, (0.9 * (high - low)) / 1.34 / (total || 1) ** 0.2);
  const bell = (bins: number) => Math.exp(-0.5 * (bins / width) ** 2) / width / Math.sqrt(2 * Math.PI);
  // The ends reflect, so that nothing is lost beyond them.
  const blurred = sum(
    counts.map(
      (count, bin) =>
        count && count * (bell(own - bin) + bell(own + bin + 1) + bell(2 * counts.length - 1 - own - bin)),
    ),
  );
  return (blurred + 1 / counts.length) / (total + 1) / (edges[own + 1] - edges[own]);
}

/** The natural logarithm of an event's density. Channels, and a channel's time and charge, are taken to be independent. */
export function logLikelihood(
  { events, timeEdges, chargeEdges, channels }: ChannelDistributions,
  observed: readonly { channel: number; earliest?: number; charge?: number }[],
): number {
  const readings = new Map(observed.map((reading) => [reading.channel, reading]));
  const stray = observed.find(
    (reading) => !Object.hasOwn(channels, reading.channel) || readings.get(reading.channel) !== reading,
  );
  if (stray) throw inputError(`channel ${stray.channel} is not one of the scene's, or is in the event twice`);
  const logOf = (edges: readonly number[], counts: readonly number[], value = NaN) =>
    Number.isNaN(value) ? 0 : Math.log(densityAt(edges, counts, value));
  return sum(
    channels.map(({ events: hit, times, charges }, channel) => {
      const [chance, reading] = [(hit + 0.5) / (events + 1), readings.get(channel)];
      return reading
        ? Math.log(chance) + logOf(timeEdges, times, reading.earliest) + logOf(chargeEdges, charges, reading.charge)
        : Math.log(1 - chance);
    }),
  );
}
