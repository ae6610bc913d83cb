/** How tables are read, which of their rows are kept, and how those are drawn. */
import type { Vector } from '../core/vector.js';
import { AGGREGATE_OPTIONS } from './aggregates.js';
import { RANGE_OPTIONS, SEED_OPTIONS } from './frames.js';
import type { Options, Values } from './option.js';
import { FIGURE_OPTIONS, type LayerOptions } from './scene.js';
import { SOLID_OPTIONS } from './solids.js';
import {
  either,
  NUMBER_OR_TEXT,
  numberIn,
  numbers,
  oneOf,
  recordOf,
  SIGNAL,
  SWITCH,
  TEXT,
  TEXTS,
  valueType,
  wholeNumber,
} from './types.js';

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
      TEXT.schema,
    ),
    value: '<file>',
    help: 'names, elements and bonds for a file that has only positions',
    isPath: true,
  },
  ...PART_OPTIONS,
} as const satisfies Options;

export const ROW_OPTIONS = {
  where: {
    type: either(TEXT, TEXTS),
    value: '<expr>',
    help: `keep the rows for which this is true, such as 'type == 2 && z < 10'; if repeated, all must be`,
    isRepeatable: true,
  },
  define: {
    type: valueType<string | readonly string[] | Readonly<Record<string, string>>>(
      'NAME=EXPRESSION, a list of those, or an object of expressions',
      (value) => (typeof value === 'object' ? Object.values(value ?? {}) : [value]).every(TEXT.accepts),
      String,
      { type: ['string', 'array', 'object'] },
    ),
    value: '<name=expr>',
    help: `add a column, such as 'speed=hypot(vx,vy,vz)'; may be repeated`,
    isRepeatable: true,
  },
  frameBy: { type: TEXT, value: '<column>', help: 'one frame for each value of a column, in rising order' },
  concat: { type: SWITCH, help: 'the inputs, or a folder of parts, are one table and not frames' },
  wrap: { type: SWITCH, help: 'move particles into the periodic cell' },
  whole: { type: SWITCH, help: 'mend the molecules that the periodic cell has cut' },
  center: { type: TEXT, value: '<test>', help: 'keep these rows in the middle of the cell, such as protein' },
  align: { type: TEXT, value: '<test>', help: 'fit these rows to the first frame, such as backbone' },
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
  antialias: { type: SWITCH, help: 'hard edges', default: true },
} as const satisfies Options;

export const COLOR_SCALE_OPTIONS = {
  colormap: {
    type: TEXT,
    value: '<name>',
    help: 'viridis, magma, RdBu and so on, which NAME_r reverses; or a list of CSS colours',
  },
  palette: {
    type: either(TEXT, recordOf('an object of CSS colours', TEXT)),
    value: '<colors>',
    help: "categories' colours: a set such as Set1, a list of CSS colours, or NAME=CSS,... with *=CSS for the rest",
  },
  order: {
    type: either(TEXT, TEXTS),
    value: '<a,b,...>',
    help: 'the order of categories on an axis, in a legend or among panels',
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
  colorTitle: { type: TEXT, value: '<text>', help: "the legend's title; implies --legend" },
  names: { type: SWITCH, help: "write each category's name on its cluster" },
} as const satisfies Options;

export const PAINT_OPTIONS = {
  color: {
    type: TEXT,
    value: '<what>',
    help: 'a CSS colour, a column, three columns such as r,g,b, or an analysis such as density or structure',
  },
  alpha: { type: NUMBER_OR_TEXT, value: '<opacity>', help: 'from 0 to 1, or a column', canMove: true },
} as const satisfies Options;

export const SIZE_OPTIONS = {
  radius: {
    type: NUMBER_OR_TEXT,
    value: '<size>',
    help: 'pixels such as 2px, data units such as 0.1, or a column in data units',
    canMove: true,
  },
  radiusScale: {
    type: NUMBER_OR_TEXT,
    value: '<size>',
    help: 'what 1 in the radius column stands for, such as 0.5 or 0.5px',
    canMove: true,
  },
  minRadius: { type: NUMBER_OR_TEXT, value: '<size>', help: 'a floor on the radius, such as 1px' },
  radii: { type: TEXT, value: '<name=r,...>', help: 'radii by element or type, such as O=1.5,H=1' },
  contactRadius: {
    type: numberIn(0, 1e308),
    value: '<size>',
    help: 'the radius at which neighbours touch, from which sizes follow (default: measured)',
  },
  area: {
    type: TEXT,
    value: '<column>',
    help: 'bubbles whose area follows a column; --radius is then the largest, in pixels',
  },
} as const satisfies Options;

export const DISC_OPTIONS = {
  minAlpha: {
    type: numberIn(0, 1),
    value: '<opacity>',
    help: 'the opacity where flat points crowd; lone ones are more opaque (default: what shows the crowding)',
  },
  sort: {
    type: TEXT,
    value: '<column>',
    help: 'draw least first; COLUMN:desc for greatest first; none for file order',
  },
  shuffle: { type: SWITCH, help: 'draw in a random order, set by --seed', conflicts: ['sort'] },
} as const satisfies Options;

export const MAX_TRAILS = 256;

export const GLOW_OPTIONS = {
  blend: {
    type: oneOf('over', 'add'),
    value: '<kind>',
    help: 'whether flat particles cover each other, or add up as light does on a background that is then black',
  },
  trails: {
    type: wholeNumber(1, MAX_TRAILS),
    value: '<n>',
    help: 'show flat particles in their last N frames, fading',
  },
} as const satisfies Options;

type Parameters = string | Readonly<Record<string, number | boolean>>;

export const STEP_CONTROLS = {
  param: {
    type: valueType<Parameters | readonly Parameters[]>(
      'NAME=VALUE, an object of values, or a list of those',
      (value) => [value].flat().every((part) => part !== null && /string|object/.test(typeof part)),
      String,
      { type: ['string', 'array', 'object'] },
    ),
    value: '<name=value>',
    help: 'set an override in your WGSL; may be repeated',
    isRepeatable: true,
  },
  substeps: {
    type: wholeNumber(1, 4096),
    value: '<n>',
    help: "steps of your WGSL in a frame, which share the frame's 1/60 s",
  },
} as const satisfies Options;

export const STEP_OPTIONS = {
  /** WGSL that defines `fn advance(before: Particle, index: u32) -> Particle`, and perhaps `spawn` like it. */
  step: { type: TEXT, value: '<file.wgsl>', help: 'animate the particles with your own WGSL', isPath: true },
  /**
   * The name of that WGSL in error messages. In a scene, `step` is the code itself if this is given, and else its path.
   */
  stepName: { type: TEXT, default: 'step.wgsl' },
  ...STEP_CONTROLS,
  ...SEED_OPTIONS,
} as const satisfies Options;

/** The keys of any layer that is made from a table. */
export const TABLE_LAYER_OPTIONS = {
  ...COLUMN_OPTIONS,
  ...ROW_OPTIONS,
  ...COLOR_SCALE_OPTIONS,
} as const satisfies Options;

export const PARTICLE_OPTIONS = {
  ...TABLE_LAYER_OPTIONS,
  ...PAINT_OPTIONS,
  ...SIZE_OPTIONS,
  ...APPEARANCE_OPTIONS,
  ...DISC_OPTIONS,
  ...GLOW_OPTIONS,
  ...SOLID_OPTIONS,
  ...STEP_OPTIONS,
} as const satisfies Options;

/** The keys of a layer that gives a table's rows shapes of its own. */
export const SHAPE_OPTIONS = {
  ...TABLE_LAYER_OPTIONS,
  ...PAINT_OPTIONS,
  ...APPEARANCE_OPTIONS,
  cell: SOLID_OPTIONS.cell,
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
  /** The number of circles. The default is all that `circles` holds. */
  count: { type: wholeNumber(0), value: '<n>', help: 'particles in a WGSL scene (default: 10000)' },
  /** Four floats a circle, for the step. The default is zeros. */
  velocities: { type: valueType<Float32Array>('a Float32Array', (value) => value instanceof Float32Array) },
  ...APPEARANCE_OPTIONS,
  ...GLOW_OPTIONS,
  background: FIGURE_OPTIONS.background,
  ...STEP_OPTIONS,
} as const satisfies Options;

export const WGSL_SCENE_OPTIONS = {
  count: CUSTOM_SCENE_OPTIONS.count,
  ...STEP_CONTROLS,
  ...APPEARANCE_OPTIONS,
} as const satisfies Options;

export type TableOptions = Values<typeof TABLE_OPTIONS>;
export type AppearanceOptions = Values<typeof APPEARANCE_OPTIONS>;
export type StepOptions = Values<typeof STEP_OPTIONS>;
export type ParticleOptions = Values<typeof PARTICLE_OPTIONS & typeof AGGREGATE_OPTIONS> & LayerOptions & TableOptions;
export type CustomSceneOptions = Values<typeof CUSTOM_SCENE_OPTIONS>;
export type GlowOptions = Values<typeof GLOW_OPTIONS>;
