/** How volumes are read, meshed and drawn. */
import type { Vector } from '../core/vector.js';
import type { Options, Values } from './option.js';
import { COLOR_SCALE_OPTIONS, PAINT_OPTIONS, PART_OPTIONS } from './particles.js';
import type { LayerOptions } from './scene.js';
import { either, numberIn, numbers, oneOf, SWITCH, TEXT, valueType, wholeNumber } from './types.js';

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
  /** The frame of an animated built-in volume. */
  frame: { type: wholeNumber(0, 2 ** 31), default: 0 },
} as const satisfies Options;

const LIST = valueType<readonly number[]>(
  'a list of numbers',
  (value) => Array.isArray(value) && value.length > 0 && value.every(ISOVALUE.accepts),
  (text) => text.split(',').map((part) => ISOVALUE.parse?.(part)),
  { type: ['array', 'string'], items: ISOVALUE.schema },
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
  ...PAINT_OPTIONS,
  palette: COLOR_SCALE_OPTIONS.palette,
  colorTitle: COLOR_SCALE_OPTIONS.colorTitle,
} as const satisfies Options;

export const PARTS_OPTIONS = { ...MESH_OPTIONS, ...PART_LOOK_OPTIONS } as const satisfies Options;

export const ISOSURFACE_OPTIONS = {
  iso: {
    type: either(ISOVALUE, LIST),
    value: '<v|a,b|a:b>',
    help: 'the isovalue, several, or a sweep across the frames (default: from the histogram)',
    canMove: true,
  },
  ...PART_LOOK_OPTIONS,
  ...CLEANING_OPTIONS,
  cap: MESH_OPTIONS.cap,
} as const satisfies Options;

/** The keys of any layer that is made from a volume. */
export const VOLUME_LAYER_OPTIONS = {
  ...VOLUME_OPTIONS,
  resolution: { type: wholeNumber(2, 1290), value: '<n>', help: "a built-in volume's samples a side (default: 256)" },
} as const satisfies Options;

export type IsosurfaceOptions = Values<typeof ISOSURFACE_OPTIONS & typeof VOLUME_LAYER_OPTIONS> & LayerOptions;
export type VolumeOptions = Values<typeof VOLUME_OPTIONS>;
export type MeshOptions = Values<typeof MESH_OPTIONS>;
export type CleaningOptions = Values<typeof CLEANING_OPTIONS>;
export type PartsOptions = Values<typeof PARTS_OPTIONS>;
