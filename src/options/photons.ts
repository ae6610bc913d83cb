/** How photons are run and pictured. */
import type { Vector } from '../core/vector.js';
import { FRAME_OPTIONS, SEED_OPTIONS } from './frames.js';
import type { Options, Values } from './option.js';
import { callback, numbers, oneOf, SIGNAL, SWITCH, valueType, wholeNumber } from './types.js';

/** Finished photons, in the order of their numbers. Vectors have three values each. */
export interface PhotonRecords extends Readonly<
  Record<'position' | 'direction' | 'polarization' | 'wavelength' | 'time' | 'weight' | 'charge', Float32Array>
> {
  readonly photon: Float64Array;
  readonly event: Float64Array;
  /** The source's place in the scene's list of sources. */
  readonly source: Uint8Array;
  /** `time` with all its digits, which matters for a photon that starts late. */
  readonly preciseTime: Float64Array;
  readonly flags: Uint32Array;
  /** The channel that detected the photon, or −1 if the photon is no hit. */
  readonly channel: Int32Array;
}

export interface PhotonEvent {
  readonly event: number;
  /** The channels that have hits, in rising order. */
  readonly channels: readonly Readonly<Record<'channel' | 'hits' | 'earliest' | 'charge', number>>[];
}

const MAX_PHOTONS = 1e12;

export const PHOTON_OPTIONS = {
  photons: {
    type: wholeNumber(1, MAX_PHOTONS),
    short: 'n',
    value: '<n>',
    help: "how many, such as 1e8 (default: 1e6, or all of the scene's tables); with --precision, the most",
  },
  precision: {
    type: valueType<number>(
      'a percentage such as 0.1%, or a fraction between 0 and 1',
      (value) => typeof value === 'number' && value > 0 && value < 1,
      (text) => (text.endsWith('%') ? Number(text.slice(0, -1)) / 100 : Number(text)),
    ),
    value: '<p>',
    help: 'go on until the efficiency is known to this part of itself, such as 0.1%',
  },
  eventCount: {
    type: wholeNumber(1, MAX_PHOTONS),
    value: '<n>',
    help: 'so many whole events, going round a table again if it has fewer',
    conflicts: ['photons', 'precision'],
  },
  weights: { type: SWITCH, help: 'turn absorption into weight' },
  ...SEED_OPTIONS,
  /** The number of the first photon. Runs over neighbouring numbers add up to one run over them all. */
  first: { type: wholeNumber(0, MAX_PHOTONS), default: 0 },
  /** Which photons `onRecords` gets: hits, all that end on a surface, or all. */
  keep: { type: oneOf('hits', 'landings', 'all'), default: 'hits' },
  /** Called for each batch. The run waits for it. */
  onRecords: { type: callback<(records: PhotonRecords) => void | Promise<void>>() },
  /** Called for each event in turn, with or without hits. The run waits for it. */
  onEvent: { type: callback<(event: PhotonEvent) => void | Promise<void>>() },
  /** Called after each batch with the photons done so far and expected in all. With `precision`, that is an estimate. */
  onProgress: { type: callback<(photons: number, expected: number) => void>() },
  signal: { type: SIGNAL },
} as const satisfies Options;

export const PHOTON_PICTURE_OPTIONS = {
  /** The kind of picture. The default is the scene's choice, or else hits if it has channels and a map if not. */
  kind: { type: oneOf('map', 'hits') },
  /** The number of frames in one orbit. */
  frames: { type: FRAME_OPTIONS.frames.type, default: 1 },
  photons: PHOTON_OPTIONS.photons,
  ...SEED_OPTIONS,
  signal: { type: SIGNAL },
} as const satisfies Options;

export const PATH_OPTIONS = {
  paths: { type: wholeNumber(1, 100_000), value: '<n>', help: 'draw the scene with the paths of its first N photons' },
  first: PHOTON_OPTIONS.first,
  weights: PHOTON_OPTIONS.weights,
  ...SEED_OPTIONS,
  signal: { type: SIGNAL },
} as const satisfies Options;

export const PATH_COLOR = {
  type: oneOf('wavelength', 'time', 'fate'),
  value: '<what>',
  help: "what the paths' colours show (default: wavelength)",
} as const;

export const LIGHT_MAP_OPTIONS = {
  mapSize: {
    type: numbers<Vector>('NX,NY,NZ', {
      says: 'whole, and up to 2²² in all',
      holds: (sides) =>
        sides.every((side) => Number.isInteger(side) && side >= 1) && sides[0] * sides[1] * sides[2] <= 2 ** 22,
    }),
    value: '<nx,ny,nz>',
    help: "a light map's cells along each axis (default: 16,16,16)",
  },
  mapBox: {
    type: numbers<readonly [...Vector, ...Vector]>('X0,Y0,Z0,X1,Y1,Z1', {
      says: 'from low to high',
      holds: (box) => [0, 1, 2].every((axis) => box[axis] <= box[axis + 3]),
    }),
    value: '<box>',
    help: 'the box that those cells fill, as X0,Y0,Z0,X1,Y1,Z1 (default: that of all solids)',
  },
  ...{
    photons: PHOTON_OPTIONS.photons,
    weights: PHOTON_OPTIONS.weights,
    onProgress: PHOTON_OPTIONS.onProgress,
    signal: PHOTON_OPTIONS.signal,
  },
  ...SEED_OPTIONS,
} as const satisfies Options;

export type LightMapOptions = Values<typeof LIGHT_MAP_OPTIONS>;
export type PhotonOptions = Values<typeof PHOTON_OPTIONS>;
export type PhotonPictureOptions = Values<typeof PHOTON_PICTURE_OPTIONS>;
export type PathOptions = Values<typeof PATH_OPTIONS>;
