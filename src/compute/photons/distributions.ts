/** What each channel reads over many events, and how likely one more event is under that. */
import { inputError } from '../../core/errors.js';
import { clamp, sortedQuantile, sum } from '../../core/math.js';
import type { Backend } from '../../gpu/backend.js';
import type { PhotonEvent, PhotonOptions } from '../../options/photons.js';
import { TIME_BINS } from './layout.js';
import type { OpticalScene } from './optical-scene.js';
import { firstWhere } from './sequence.js';
import { simulatePhotons } from './simulate.js';
import { inverseCdf, curveAt } from './tables.js';
import type { World } from './world.js';

const CHARGE_BINS = 256;
/**
 * The bins for each unit of a charge's square root. A Poisson count's root has a spread of a half, whatever its mean.
 */
const BINS_PER_ROOT = 4;
const MOST_CHANNELS = 2 ** 16;
const MOST_HELD = 2 ** 16;
/** The bins of time are even within a piece. This many times fix a piece's width to 7%. */
const TIMES_PER_PIECE = 200;
const MOST_PIECES = 32;
/** This is added to the span of the bins, so that no bin has zero width when all times are equal. */
const LEAST_SPAN_NS = 1;

type Counts = { events: number; times: number[]; charges: number[] };

/** Returns `count` + 1 even steps from 0 to 1. */
const steps = (count: number) => Array.from({ length: count + 1 }, (_, i) => i / count);

export interface ChannelDistributions {
  readonly version: 1;
  readonly events: number;
  /** The edges of the bins of time, in ns. The first and the last bin also hold whatever lies beyond them. */
  readonly timeEdges: readonly number[];
  readonly chargeEdges: readonly number[];
  /** Each channel's number of events with a hit, and histograms of those by first time and by summed charge. */
  readonly channels: readonly {
    readonly events: number;
    readonly times: readonly number[];
    readonly charges: readonly number[];
  }[];
}

function binOf(edges: readonly number[], value: number): number {
  return firstWhere((bin) => bin >= edges.length - 2 || value < edges[bin + 1]);
}

/** Returns edges that are evenly spaced between quantiles of the times, and reach the scene's range at both ends. */
function fittedEdges(times: readonly number[], [start, end]: readonly [number, number]): number[] {
  const sorted = Float64Array.from(times).sort();
  const pieces = clamp(Math.floor(sorted.length / TIMES_PER_PIECE), 1, MOST_PIECES);
  const knots = steps(pieces).map((share) => [share, sortedQuantile(sorted, share)] as const);
  const inner = steps(TIME_BINS - 2).map((share) => curveAt(knots, share) + (share - 0.5) * LEAST_SPAN_NS);
  return [Math.min(start, inner[0] - LEAST_SPAN_NS), ...inner, Math.max(end, inner[TIME_BINS - 2] + LEAST_SPAN_NS)];
}

/** @internal Gathers events. The first of them are held until they have set the bins. */
export class DistributionBuilder {
  private readonly held: PhotonEvent['channels'][number][] = [];
  private events = 0;
  private bins: (Omit<ChannelDistributions, 'version' | 'events'> & { channels: Counts[] }) | undefined;

  constructor(private readonly world: World) {
    if (world.channelCount < 1 || world.channelCount > MOST_CHANNELS)
      throw inputError(`distributions need from 1 to ${MOST_CHANNELS} channels, not ${world.channelCount}`);
  }

  add({ channels }: PhotonEvent): void {
    this.events++;
    for (const reading of channels) this.held.push(reading);
    if (this.bins ?? this.held.length >= MOST_HELD) this.finish();
  }

  finish(): ChannelDistributions {
    const { timeEdges, chargeEdges, channels } = (this.bins ??= this.emptyBins());
    for (const { channel, earliest, charge } of this.held.splice(0)) {
      channels[channel].events++;
      channels[channel].times[binOf(timeEdges, earliest)]++;
      channels[channel].charges[binOf(chargeEdges, charge)]++;
    }
    return { version: 1, events: this.events, ...this.bins };
  }

  private emptyBins() {
    const { held } = this;
    const { channelCount, timeRange, scene } = this.world;
    const typical = curveAt(inverseCdf(scene.readout.charge), 0.5) || 1;
    const most = held.reduce(
      (top, { charge }) => Math.max(top, 4 * charge),
      typical * (CHARGE_BINS / BINS_PER_ROOT) ** 2,
    );
    const zeros = (length: number) => new Array<number>(length).fill(0);
    return {
      timeEdges:
        (scene.timeRange ?? held.length === 0)
          ? steps(TIME_BINS).map((share) => timeRange[0] + share * (timeRange[1] - timeRange[0]))
          : fittedEdges(
              held.map(({ earliest }) => earliest),
              timeRange,
            ),
      chargeEdges: steps(CHARGE_BINS).map((share) => most * share ** 2),
      channels: zeros(channelCount).map(() => ({ events: 0, times: zeros(TIME_BINS), charges: zeros(CHARGE_BINS) })),
    };
  }
}

/** Simulates the scene's events, of which `eventCount` says how many. */
export async function channelDistributions(
  renderer: Backend,
  scene: OpticalScene,
  options: PhotonOptions = {},
): Promise<ChannelDistributions> {
  const builder = new DistributionBuilder(scene.world);
  await simulatePhotons(renderer, scene, { ...options, onEvent: (event) => builder.add(event) });
  return builder.finish();
}

/**
 * Returns a histogram's density. Bins are blurred by Silverman's rule, and one more event is spread over all, so that
 * no value is impossible.
 */
function densityAt(edges: readonly number[], counts: readonly number[], value: number): number {
  const total = sum(counts);
  const valueBin = binOf(edges, value);
  let running = 0;
  const cumulative = counts.map((count) => {
    running += count;
    return running;
  });
  const [low, high] = [0.25, 0.75].map((share) => cumulative.findIndex((count) => count >= share * total));
  const width = Math.max(0.7, (0.9 * (high - low)) / 1.34 / (total || 1) ** 0.2);
  const bell = (bins: number) => Math.exp(-0.5 * (bins / width) ** 2) / width / Math.sqrt(2 * Math.PI);
  // The ends reflect, so that nothing is lost beyond them.
  const blurred = sum(
    counts.map(
      (count, bin) =>
        count &&
        count * (bell(valueBin - bin) + bell(valueBin + bin + 1) + bell(2 * counts.length - 1 - valueBin - bin)),
    ),
  );
  const span = edges[valueBin + 1] - edges[valueBin];
  const beyond = Math.max(0, edges[valueBin] - value, value - edges[valueBin + 1]);
  return (blurred + 1 / counts.length) / (total + 1) / span / (1 + beyond / span) ** 2;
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
      const chance = (hit + 0.5) / (events + 1);
      const reading = readings.get(channel);
      return reading
        ? Math.log(chance) + logOf(timeEdges, times, reading.earliest) + logOf(chargeEdges, charges, reading.charge)
        : Math.log(1 - chance);
    }),
  );
}
