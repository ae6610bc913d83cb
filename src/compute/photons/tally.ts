/** What a run has counted. All of it is whole numbers or extremes, so parts add up to the same whole in any order. */
import { sum } from '../../core/math.js';
import { Channel, OUTCOMES, TALLY, TIME_BINS, WAVELENGTH_BINS, type KEEP } from './layout.js';

export interface Tally {
  /** The number of photons with each of the 32 flags. */
  readonly flagCounts: readonly number[];
  /** The sums of the scores and of their squares, in SCORE_UNITS, as decimal digits. */
  readonly score: string;
  readonly scoreSquares: string;
  readonly timeCounts: readonly number[];
  readonly wavelengthCounts: readonly number[];
  /** Charge is in CHARGE_UNITS. A channel with no hits has no earliest time. */
  readonly channels: Readonly<
    Record<'hits' | 'charge' | 'flags', readonly number[]> & { earliest: readonly (number | null)[] }
  >;
}

/**
 * The part of a scene's tables that a batch needs. Its photon n is a spawned one if floor((phase + n·share) / 2³²) is
 * less than it is for n + 1. With `offset` added, and modulo `period`, that is also its number among the spawned ones.
 */
export interface Spawns {
  /** Each record is a `Spawn`. */
  readonly records: Float32Array;
  /** Each spawn's place in the scene's list of sources, and its starting time. */
  readonly sources: Uint8Array;
  readonly times: Float64Array;
  readonly share: number;
  readonly phase: number;
  readonly offset: number;
  readonly period: number;
}

export interface BatchRequest {
  readonly spawns?: Spawns;
  readonly first: number;
  readonly count: number;
  readonly seed: number;
  readonly isWeighted: boolean;
  readonly keep: keyof typeof KEEP;
  /** The records that there is room for, where that is not one for each photon. The tally counts all. */
  readonly room?: number;
}

/** The words of a tally, and records of `Photon` in any order. */
export interface BatchResult {
  /** The photon from which the records' numbers are counted. */
  readonly first: number;
  readonly count: number;
  readonly words: Uint32Array;
  readonly kept: Float32Array;
  /** The epoch for each value of a record's `source`, if photons start late. */
  readonly epochs?: Float64Array;
}

export interface Transport {
  /** The most photons that one batch should have. */
  batchSize(keep: BatchRequest['keep'], hasSpawns: boolean): number;
  run(request: BatchRequest, signal?: AbortSignal): Promise<BatchResult[]>;
  dispose(): void;
}

export function tallyWords(channels: number): number {
  return TALLY.CHANNELS + channels * Channel.words;
}

export function finishedIn(flagCounts: ArrayLike<number>): number {
  return sum(Object.values(OUTCOMES).map((bit) => flagCounts[bit]));
}

/** The word for a time in `Channel.earliest`. */
export function earliestKey(time: number): number {
  const [bits] = new Uint32Array(Float32Array.of(time).buffer);
  return bits > 0x80000000 ? bits : ~(bits | 0x80000000) >>> 0;
}

function timeOfKey(key: number): number | null {
  return key === 0 ? null : new Float32Array(Uint32Array.of(key > 0x80000000 ? key : ~key & 0x7fffffff).buffer)[0];
}

export function tallyOf(words: Uint32Array): Tally {
  const run = (first: number, count: number) => Array.from(words.subarray(first, first + count));
  const wide = (at: number) => (BigInt(words[at + 1]) << 32n) + BigInt(words[at]);
  const each = <T>(field: keyof typeof Channel.offsets, value: (at: number) => T) =>
    Array.from({ length: (words.length - TALLY.CHANNELS) / Channel.words }, (_, i) =>
      value(TALLY.CHANNELS + i * Channel.words + Channel.offsets[field]),
    );
  return {
    flagCounts: run(TALLY.FLAG_COUNTS, 32),
    score: String(wide(TALLY.SCORE)),
    scoreSquares: String(wide(TALLY.SCORE_SQUARES)),
    timeCounts: run(TALLY.TIME_COUNTS, TIME_BINS),
    wavelengthCounts: run(TALLY.WAVELENGTH_COUNTS, WAVELENGTH_BINS),
    channels: {
      hits: each('hits', (at) => words[at]),
      charge: each('charge', (at) => words[at] + 2 ** 32 * words[at + 1]),
      flags: each('flags', (at) => words[at]),
      earliest: each('earliest', (at) => timeOfKey(words[at])),
    },
  };
}

export function addTallies(a: Tally, b: Tally): Tally {
  const added = (left: readonly number[], right: readonly number[]) => left.map((count, i) => count + right[i]);
  const earlier = (time: number | null, other: number | null) =>
    time === null || other === null ? (time ?? other) : Math.min(time, other);
  return {
    flagCounts: added(a.flagCounts, b.flagCounts),
    score: String(BigInt(a.score) + BigInt(b.score)),
    scoreSquares: String(BigInt(a.scoreSquares) + BigInt(b.scoreSquares)),
    timeCounts: added(a.timeCounts, b.timeCounts),
    wavelengthCounts: added(a.wavelengthCounts, b.wavelengthCounts),
    channels: {
      hits: added(a.channels.hits, b.channels.hits),
      charge: added(a.channels.charge, b.channels.charge),
      flags: a.channels.flags.map((flags, i) => flags | b.channels.flags[i]),
      earliest: a.channels.earliest.map((time, i) => earlier(time, b.channels.earliest[i])),
    },
  };
}
