/** How photons are run and pictured. */
import { FRAME_OPTIONS, SEED_OPTIONS } from './frames.js';
import type { Options, Values } from './option.js';
import { callback, oneOf, SIGNAL, SWITCH, valueType, wholeNumber } from './types.js';

/** Finished photons, in the order of their numbers. Vectors have three values each. */
export interface PhotonRecords extends Readonly<
  Record<'position' | 'direction' | 'polarization' | 'wavelength' | 'time' | 'weight' | 'charge', Float32Array>
> {
  readonly photon: Float64Array;
  /** `time` with all its digits, which matters for a photon that starts late. */
  readonly preciseTime: Float64Array;
  readonly flags: Uint32Array;
  /** −1 unless the photon is a hit. */
  readonly channel: Int32Array;
}

const MAX_PHOTONS = 1e12;

export const PHOTON_OPTIONS = {
  photons: {
    type: wholeNumber(1, MAX_PHOTONS),
    short: 'n',
    value: '<n>',
    help: "how many, such as 1e8 (default: 1e6, or a file's rows); with --precision, the most",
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
  weights: { type: SWITCH, help: 'turn absorption into weight' },
  ...SEED_OPTIONS,
  /** The number of the first photon. Runs over neighbouring numbers add up to one run over them all. */
  first: { type: wholeNumber(0, MAX_PHOTONS), default: 0 },
  /** Which photons `onRecords` gets: hits, all that end on a surface, or all. */
  keep: { type: oneOf('hits', 'landings', 'all'), default: 'hits' },
  /** Called for each batch. The run waits for it. */
  onRecords: { type: callback<(records: PhotonRecords) => void | Promise<void>>() },
  /** Called after each batch with the photons done so far and expected in all. With `precision`, that is an estimate. */
  onProgress: { type: callback<(photons: number, expected: number) => void>() },
  signal: { type: SIGNAL },
} as const satisfies Options;

export const PHOTON_PICTURE_OPTIONS = {
  /** The default is the scene's own choice; or else hits if it has channels, and a map if not. */
  kind: { type: oneOf('map', 'hits') },
  /** The frames of one orbit. */
  frames: { type: FRAME_OPTIONS.frames.type, default: 1 },
  photons: PHOTON_OPTIONS.photons,
  ...SEED_OPTIONS,
  signal: { type: SIGNAL },
} as const satisfies Options;

export type PhotonOptions = Values<typeof PHOTON_OPTIONS>;
export type PhotonPictureOptions = Values<typeof PHOTON_PICTURE_OPTIONS>;
