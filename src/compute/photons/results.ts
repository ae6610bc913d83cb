/** A tally in a user's terms. */
import { summarize, wilsonInterval } from '../../core/statistics.js';
import { grouped } from '../../core/words.js';
import { CHARGE_UNITS, EVENTS, OUTCOMES, SCORE_UNITS, WAVELENGTH_BIN_NM } from './layout.js';
import { finishedIn, type Tally } from './tally.js';

/** Bin i runs from start + i·step. The first and last bins also hold whatever lies beyond them. */
export interface Histogram {
  readonly start: number;
  readonly step: number;
  readonly counts: readonly number[];
}

export interface ChannelReading {
  readonly channel: number;
  readonly hits: number;
  readonly earliest: number;
  readonly charge: number;
  readonly flags: number;
}

export interface PhotonResults {
  readonly emitted: number;
  readonly weighted: boolean;
  /** The fraction detected, and its 95% interval. */
  readonly efficiency: number;
  readonly interval: readonly [number, number];
  /** The outcomes add up to `emitted`. */
  readonly outcomes: Readonly<Record<keyof typeof OUTCOMES, number>>;
  /** The photons to which each thing happened at least once. */
  readonly events: Readonly<Record<keyof typeof EVENTS, number>>;
  /** The histograms count the detected photons, in ns and nm. */
  readonly arrivalTimes: Histogram;
  readonly wavelengths: Histogram;
  /** Only channels that have hits are listed. */
  readonly channels: readonly ChannelReading[];
}

/** @internal A tally with what is needed to read it, which is what shards keep. */
export interface Counted {
  readonly tally: Tally;
  readonly weighted: boolean;
  readonly timeRange: readonly [number, number];
  readonly largestCharge: number;
}

/** @internal */
export function resultsOf({ tally, weighted, timeRange, largestCharge }: Counted): PhotonResults {
  const emitted = finishedIn(tally.flagCounts);
  const countsOf = <K extends string>(bits: Record<K, number>) =>
    Object.fromEntries(Object.entries<number>(bits).map(([name, bit]) => [name, tally.flagCounts[bit]])) as Record<
      K,
      number
    >;
  const outcomes = countsOf(OUTCOMES);
  const [score, squares] = [tally.score, tally.scoreSquares].map((units) => Number(units) / SCORE_UNITS);
  const { mean, interval } = summarize(emitted, score, Math.max(0, squares - (score * score) / emitted), 0, 1);
  const { hits, earliest, charge, flags } = tally.channels;
  const reading = (channel: number) => ({
    channel,
    hits: hits[channel],
    earliest: earliest[channel] ?? NaN,
    charge: (charge[channel] * largestCharge) / CHARGE_UNITS,
    flags: flags[channel],
  });
  return {
    emitted,
    weighted,
    efficiency: mean,
    // With no score to go by, the weighted interval would have no width.
    interval:
      weighted && outcomes.detected > 0 && emitted > 1
        ? [Math.max(0, interval[0]), Math.min(1, interval[1])]
        : wilsonInterval(outcomes.detected, emitted),
    outcomes,
    events: countsOf(EVENTS),
    arrivalTimes: {
      start: timeRange[0],
      step: (timeRange[1] - timeRange[0]) / tally.timeCounts.length,
      counts: tally.timeCounts,
    },
    wavelengths: { start: 0, step: WAVELENGTH_BIN_NM, counts: tally.wavelengthCounts },
    channels: [...hits.keys()].filter((channel) => hits[channel] > 0).map(reading),
  };
}

/** @internal */
export const WEIGHTED_NOTE =
  'With weights, these count photons however little they weigh, so only the efficiency is a fraction of the light.';

/** @internal */
export function outcomeRows({ outcomes, emitted }: PhotonResults): string[][] {
  const inWords = (name: string) => name.replace(/[A-Z]/g, (letter) => ` ${letter.toLowerCase()}`);
  return Object.entries({ ...outcomes, emitted }).map(([name, count]) => [
    inWords(name),
    grouped(count),
    `${((100 * count) / emitted).toFixed(4)}%`,
  ]);
}
