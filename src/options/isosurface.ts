/** How volumes are read, meshed and drawn. */
import type { Vector } from '../core/vector.js';
import { FRAME_OPTIONS } from './frames.js';
import type { Options, Values } from './option.js';
import { APPEARANCE_OPTIONS, PART_OPTIONS } from './particles.js';
import { LIGHT_OPTIONS } from './solids.js';
import {
  either,
  NUMBER_OR_TEXT,
  numberIn,
  numbers,
  objectWith,
  oneOf,
  SWITCH,
  TEXT,
  valueType,
  wholeNumber,
} from './types.js';
import { CAMERA_OPTIONS, VIEW_OPTIONS } from './view.js';

const ISOVALUE = numberIn(-3e38, 3e38);

export const VOLUME_OPTIONS = {
  dims: {
    type: numbers<Vector>('X,Y,Z'),
    value: '<XxYxZ>',
    help: "a raw file's samples along each axis, x running fastest",
  },
  type: { type: TEXT, value: '<name>', help: "a raw file's type, such as uint8, int16 or float32" },
  endian: { type: oneOf('little', 'big'), value: '<order>', help: "a raw file's byte order", default: 'little' },
  spacing: {
    type: numbers<Vector>('X,Y,Z'),
    value: '<x,y,z>',
    help: "the distances between samples, in place of the file's own",
  },
  origin: {
    type: numbers<Vector>('X,Y,Z'),
    value: '<x,y,z>',
    help: "where the first sample is, in place of the file's own",
  },
  crop: {
    type: numbers<readonly [...Vector, ...Vector]>('I0,J0,K0,I1,J1,K1', {
      says: 'whole and from 0',
      holds: (bounds) => bounds.every((bound) => Number.isInteger(bound) && bound >= 0),
    }),
    value: '<box>',
    help: 'keep the samples from I0,J0,K0 up to but not including I1,J1,K1',
  },
  ...PART_OPTIONS,
} as const satisfies Options;

export const CLEANING_OPTIONS = {
  largest: {
    type: either(wholeNumber(1), SWITCH),
    value: '[n]',
    help: 'keep only the N connected pieces of most area (default: 1)',
  },
  smooth: {
    type: wholeNumber(0, 1000),
    value: '<steps>',
    help: 'smooth the mesh without shrinking it; 10 to 30 steps suit labels',
  },
  simplify: { type: numberIn(1e-6, 1), value: '<fraction>', help: 'keep about this fraction of the triangles' },
} as const satisfies Options;

export const MESH_OPTIONS = {
  ...CLEANING_OPTIONS,
  /** Samples at or above this are inside. The default is chosen from the histogram. */
  iso: { type: ISOVALUE },
  cap: { type: SWITCH, help: "close the surface at the volume's border" },
  /** Of an animated built-in volume. */
  frame: { type: wholeNumber(0, 2 ** 31), default: 0 },
} as const satisfies Options;

const SWEEP = numbers<readonly [number, number]>('A,B');

const LIST = valueType<readonly number[]>(
  'a list of numbers',
  (value) => Array.isArray(value) && value.length > 0 && value.every(ISOVALUE.accepts),
  (text) => text.split(',').map((part) => ISOVALUE.parse?.(part)),
);

/** A list in an array would be a sweep. */
const LEVELS = valueType<string>(
  'levels',
  (value) => TEXT.accepts(value) && value.includes(',') && LIST.accepts(LIST.parse?.(value)),
);

export const PART_LOOK_OPTIONS = {
  labels: {
    type: either(oneOf('all'), LIST),
    value: '<all|a,b>',
    help: 'mesh each label of a segmentation by itself',
    conflicts: ['iso'],
  },
  /** Several isovalues, each with a mesh of its own. */
  levels: { type: LIST },
  color: {
    type: TEXT,
    value: '<colors>',
    help: "the surface's CSS colour; or one for each label or level, in turn or as VALUE=CSS,...",
  },
  palette: {
    type: TEXT,
    value: '<colors>',
    help: 'a named set of colours for them, such as tab20',
    conflicts: ['color'],
  },
  alpha: { type: NUMBER_OR_TEXT, value: '<opacity>', help: 'one opacity, one for each in turn, or VALUE=OPACITY,...' },
} as const satisfies Options;

export const PARTS_OPTIONS = { ...MESH_OPTIONS, ...PART_LOOK_OPTIONS } as const satisfies Options;

export const ISOSURFACE_OPTIONS = {
  iso: {
    type: {
      ...either(either(ISOVALUE, SWEEP), LEVELS),
      expected: 'a number, or a sweep from A to B, or levels such as 500,1150',
      parse: (text) => (text.includes(',') ? text : (text.includes(':') ? SWEEP : ISOVALUE).parse?.(text)),
    },
    value: '<v|a,b|a:b>',
    help: 'the isovalue, several, or a sweep across the frames (default: from the histogram)',
  },
  ...PART_LOOK_OPTIONS,
  ...CLEANING_OPTIONS,
  cap: MESH_OPTIONS.cap,
  ...CAMERA_OPTIONS,
  view: VIEW_OPTIONS.view,
  orbit: { type: SWITCH, help: 'keep the camera still', default: true },

  background: APPEARANCE_OPTIONS.background,
  style: {
    type: oneOf('solid'),
    value: '<name>',
    help: 'solid traces rays, with ambient occlusion and any opacity of --color',
  },
  ...LIGHT_OPTIONS,
  /** The frames that an orbit or a sweep takes. */
  frames: { type: FRAME_OPTIONS.frames.type, default: 1 },
  /** A mesh to fill the picture with. The default is to show the whole volume. */
  fit: { type: objectWith<{ readonly positions: Float32Array }>('a mesh', 'positions') },
} as const satisfies Options;

export type VolumeOptions = Values<typeof VOLUME_OPTIONS>;
export type MeshOptions = Values<typeof MESH_OPTIONS>;
export type IsosurfaceOptions = Values<typeof ISOSURFACE_OPTIONS>;
export type CleaningOptions = Values<typeof CLEANING_OPTIONS>;
export type PartsOptions = Values<typeof PARTS_OPTIONS>;
