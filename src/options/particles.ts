/** How tables are read, which of their rows are kept, and how those are drawn. */
import type { Vector } from '../core/vector.js';
import type { Backend } from '../gpu/backend.js';
import { AGGREGATE_OPTIONS, FIGURE_OPTIONS } from './figures.js';
import { RANGE_OPTIONS, SEED_OPTIONS } from './frames.js';
import type { Options, Values } from './option.js';
import { SOLID_OPTIONS } from './solids.js';
import {
  either,
  NUMBER_OR_TEXT,
  numbers,
  objectWith,
  oneOf,
  SIGNAL,
  SWITCH,
  TEXT,
  valueType,
  wholeNumber,
} from './types.js';
import { VIEW_OPTIONS } from './view.js';

export const PART_OPTIONS = {
  format: { type: TEXT, value: '<name>', help: "the input's format, where it is not told right from its content" },
  group: {
    type: TEXT,
    value: '<name>',
    help: 'a part of an HDF5 file or an archive, a sheet, or one volume of several in a file or a series',
  },
} as const satisfies Options;

export const COLUMN_OPTIONS = {
  x: { type: TEXT, value: '<column>', help: 'the column for x (default: x, else a likely pair of columns)' },
  y: { type: TEXT, value: '<column>', help: 'the column for y' },
  z: { type: TEXT, value: '<column>', help: 'the column for z, or none to keep the data flat' },
  decimal: {
    type: oneOf('point', 'comma'),
    value: '<mark>',
    help: 'the decimal mark, where a table leaves it in doubt',
  },
  dateOrder: {
    type: oneOf('dmy', 'mdy'),
    value: '<order>',
    help: 'whether the day or the month comes first, where dates leave it in doubt',
  },
  encoding: { type: TEXT, value: '<name>', help: 'for text that is not UTF-8, such as windows-1252 or utf-16' },
  missing: {
    type: TEXT,
    value: '<word,...>',
    help: 'the texts and numbers that mean no value, in place of NA and the like',
  },
  matrix: { type: TEXT, value: '<name>', help: "where AnnData's genes come from: X, raw or one of its layers" },
  topology: {
    type: valueType<string | URL | Uint8Array>(
      'a path, a file URL or a Buffer',
      (value) => TEXT.accepts(value) || value instanceof URL || value instanceof Uint8Array,
      String,
    ),
    value: '<file>',
    help: 'names, elements and bonds for a file that has only positions',
  },
  ...PART_OPTIONS,
} as const satisfies Options;

export const ROW_OPTIONS = {
  where: { type: TEXT, value: '<expr>', help: `keep the rows for which this is true, such as 'type == 2 && z < 10'` },
  define: {
    type: valueType<string | readonly string[] | Readonly<Record<string, string>>>(
      'NAME=EXPRESSION, a list of those, or an object of expressions',
      (value) => (typeof value === 'object' ? Object.values(value ?? {}) : [value]).every(TEXT.accepts),
      String,
    ),
    value: '<name=expr>',
    help: `add a column, such as 'speed=hypot(vx,vy,vz)'; may be repeated`,
    isRepeatable: true,
  },
  frameBy: { type: TEXT, value: '<column>', help: 'one frame for each value of a column, in rising order' },
  concat: { type: SWITCH, help: 'the inputs, or a folder of parts, are one table and not frames' },
  wrap: { type: SWITCH, help: 'move particles into the periodic cell' },
  replicate: {
    type: numbers<Vector>('NX,NY,NZ', {
      says: 'each a whole number from 1',
      holds: (counts) => counts.every((count) => Number.isInteger(count) && count >= 1),
    }),
    value: '<nx,ny,nz>',
    help: 'copies of the periodic cell along each of its edges',
  },
} as const satisfies Options;

export const TABLE_OPTIONS = {
  ...COLUMN_OPTIONS,
  ...ROW_OPTIONS,
  ...RANGE_OPTIONS,
  signal: { type: SIGNAL },
} as const satisfies Options;

export const APPEARANCE_OPTIONS = {
  shading: { type: oneOf('flat', 'sphere', 'snow'), value: '<kind>', help: 'how a particle is shaded' },
  background: { type: TEXT, value: '<color>', help: 'a CSS colour, or transparent (default: white)' },
  antialias: { type: SWITCH, help: 'hard edges', default: true },
} as const satisfies Options;

export const STYLE_OPTIONS = {
  radius: {
    type: NUMBER_OR_TEXT,
    value: '<size>',
    help: 'pixels such as 2px, data units such as 0.1, or a column in data units',
  },
  radiusScale: {
    type: NUMBER_OR_TEXT,
    value: '<size>',
    help: 'what 1 in the radius column stands for, such as 0.5 or 0.5px',
  },
  minRadius: { type: NUMBER_OR_TEXT, value: '<size>', help: 'a floor on the radius, such as 1px' },
  radii: { type: TEXT, value: '<name=r,...>', help: 'radii by element or type, such as O=1.5,H=1' },
  color: { type: TEXT, value: '<what>', help: 'a CSS colour, a column, three columns such as r,g,b, or density' },
  colormap: {
    type: TEXT,
    value: '<name>',
    help: 'viridis, magma, RdBu and so on, which NAME_r reverses; or a list of CSS colours',
  },
  palette: {
    type: TEXT,
    value: '<colors>',
    help: "categories' colours: a set such as Set1, a list of CSS colours, or NAME=CSS,...",
  },
  colorScale: {
    type: oneOf('linear', 'log', 'equalize', 'category'),
    value: '<kind>',
    help: 'how values become colours',
  },
  colorRange: {
    type: numbers<readonly [number, number]>('LOW,HIGH', {
      says: 'from low to high',
      holds: ([low, high]) => low < high,
    }),
    value: '<low,high>',
    help: "the values at the colour map's ends",
  },
  alpha: { type: NUMBER_OR_TEXT, value: '<opacity>', help: 'from 0 to 1, or a column' },
  sort: {
    type: TEXT,
    value: '<column>',
    help: 'draw least first; COLUMN:desc for greatest first; none for file order',
  },
  shuffle: { type: SWITCH, help: 'draw in a random order, set by --seed', conflicts: ['sort'] },
  ...APPEARANCE_OPTIONS,
  orbit: {
    type: either(wholeNumber(1), SWITCH),
    value: '[frames]',
    help: 'turn the camera once over the run, or once in so many frames',
  },
  legend: { type: SWITCH, help: 'add a legend or a colour bar' },
  axes: { type: SWITCH, help: 'add axes with ticks' },
  label: {
    type: either(TEXT, SWITCH),
    value: '[text]',
    help: 'add a label, in which {frame}, {step} and {time} are filled in',
  },
} as const satisfies Options;

export const STEP_OPTIONS = {
  /** WGSL that defines `fn advance(before: Particle, index: u32) -> Particle`, and perhaps `spawn` like it. */
  step: { type: TEXT, value: '<file.wgsl>', help: 'animate the particles with your own WGSL' },
  /** What error messages call that WGSL. */
  stepName: { type: TEXT, default: 'step.wgsl' },
  ...SEED_OPTIONS,
} as const satisfies Options;

export const PARTICLE_OPTIONS = {
  ...TABLE_OPTIONS,
  ...STYLE_OPTIONS,
  ...SOLID_OPTIONS,
  ...AGGREGATE_OPTIONS,
  ...FIGURE_OPTIONS,
  ...VIEW_OPTIONS,
  ...STEP_OPTIONS,
  /** Finds the neighbours for `color: 'density'`, and must last as long as the scene. The default is the CPU. */
  renderer: { type: objectWith<Backend>('a renderer', 'frames') },
} as const satisfies Options;

export const CUSTOM_SCENE_OPTIONS = {
  /**
   * Eight floats a circle, farthest first: x, y, z, radius, red, green, blue and opacity. A GPUBuffer, from the
   * renderer's device, is used where it lies, and a step changes it. Without this, `count` dots are scattered.
   */
  circles: {
    type: valueType<Float32Array | GPUBuffer>(
      'a Float32Array or a GPUBuffer',
      (value) => value instanceof Float32Array || 'usage' in Object(value),
    ),
  },
  /** The default is all that `circles` holds. */
  count: { type: wholeNumber(0) },
  /** Four floats a circle, for the step. The default is zeros. */
  velocities: { type: valueType<Float32Array>('a Float32Array', (value) => value instanceof Float32Array) },
  ...APPEARANCE_OPTIONS,
  ...STEP_OPTIONS,
} as const satisfies Options;

export type TableOptions = Values<typeof TABLE_OPTIONS>;
export type AppearanceOptions = Values<typeof APPEARANCE_OPTIONS>;
export type StepOptions = Values<typeof STEP_OPTIONS>;
export type ParticleOptions = Values<typeof PARTICLE_OPTIONS>;
export type CustomSceneOptions = Values<typeof CUSTOM_SCENE_OPTIONS>;
