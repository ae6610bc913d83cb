/** The options that only commands have, and which options each command takes, in groups. */
import { MAX_SIDE, type Size } from '../core/image.js';
import { AGGREGATE_OPTIONS, FIGURE_OPTIONS } from './figures.js';
import {
  FRAME_OPTIONS,
  PICK_OPTIONS,
  RANGE_OPTIONS,
  RENDERER_OPTIONS,
  SEED_OPTIONS,
  type PickOptions,
} from './frames.js';
import { CLEANING_OPTIONS, ISOSURFACE_OPTIONS, VOLUME_OPTIONS } from './isosurface.js';
import { BOX_SIDES, NEIGHBOR_OPTIONS } from './neighbors.js';
import type { Options, Values, ValueType } from './option.js';
import { COLUMN_OPTIONS, ROW_OPTIONS, STEP_OPTIONS, STYLE_OPTIONS } from './particles.js';
import { LIGHT_MAP_OPTIONS, PHOTON_OPTIONS } from './photons.js';
import { SOLID_OPTIONS } from './solids.js';
import { either, numberIn, oneOf, SWITCH, TEXT, TEXTS, valueType, wholeNumber } from './types.js';
import { VIEW_OPTIONS } from './view.js';

export interface Shard {
  /** From 1. */
  readonly index: number;
  readonly count: number;
}

/** For a value that only a flag can give. `parse` returns undefined for text that is wrong. */
function parsed<T>(expected: string, parse: (text: string) => T | undefined): ValueType<T> {
  return valueType(expected, (value) => value !== undefined, parse);
}

const SIZE = parsed<Size>(`N or WxH, such as 1920x1080, with each side from 1 to ${MAX_SIDE}`, (text) => {
  const match = /^(\d+)(?:[x×](\d+))?$/i.exec(text);
  const [width, height] = [Number(match?.[1]), Number(match?.[2] ?? match?.[1])];
  return Math.min(width, height) >= 1 && Math.max(width, height) <= MAX_SIDE ? { width, height } : undefined;
});

const SHARD = parsed<Shard>('I/N, such as 2/8, with I from 1 to N', (text) => {
  const [index, count] = /^(\d{1,6})\/(\d{1,6})$/.exec(text)?.slice(1).map(Number) ?? [0, 0];
  return index >= 1 && index <= count ? { index, count } : undefined;
});

const MILLIMETRES: Record<string, number> = { mm: 1, cm: 10, in: 25.4, pt: 25.4 / 72 };

/** In inches. */
const PRINT_SIZE = parsed<{ width: number; height?: number }>(
  'W or WxH with mm, cm, in or pt, such as 85x60mm',
  (text) => {
    const [, width, height = width, unit = ''] =
      /^([\d.]+)(?:[a-z]{0,2}[x×]([\d.]+))?\s*(mm|cm|in|pt)$/i.exec(text) ?? [];
    const [across, up] = [width, height].map((length) => (Number(length) * MILLIMETRES[unit.toLowerCase()]) / 25.4);
    return across > 0 && up > 0 ? { width: across, height: /[x×]/i.test(text) ? up : undefined } : undefined;
  },
);

const FRAME_RANGE = parsed('START:END, such as 0:4, with END after START', (text) => {
  const [start, end] = /^(\d+):(\d+)$/.exec(text)?.slice(1).map(Number) ?? [0, 0];
  return end > start ? { start, frames: end - start } : undefined;
});

const { frames, compression, check } = FRAME_OPTIONS;
const json = { type: SWITCH, help: 'print the result as JSON' } as const;
const quiet = { type: SWITCH, short: 'q', help: 'no progress, notices or timing table' } as const;

export const FRAME_FLAGS = {
  frames,
  ...RANGE_OPTIONS,
  size: { type: SIZE, short: 's', value: '<n|WxH>', help: `pixels (default: ${FRAME_OPTIONS.width.default})` },
  ...SEED_OPTIONS,
  ...RENDERER_OPTIONS,
  check,
} as const satisfies Options;

export const OUTPUT_FLAGS = {
  out: {
    type: TEXT,
    short: 'o',
    value: '<path>',
    help: 'a folder; NAME.png, .svg, .pdf, .apng, .mp4, .webm or .gif; or - for stdout',
    default: 'out',
  },
  printSize: { type: PRINT_SIZE, value: '<WxH>', help: 'the size on paper, such as 85x60mm or 3.5in' },
  dpi: { type: numberIn(10, 4800), value: '<n>', help: 'pixels to the inch on paper', default: 300 },
  fps: { type: numberIn(0.01, 240), value: '<n>', help: "a movie's frames per second", default: 30 },
  html: {
    type: either(TEXT, SWITCH),
    value: '[file]',
    help: 'also write one page with the frames, timing and any failed checks',
  },
  compression,
  report: { type: TEXT, value: '<file>', help: 'where the JSON report goes (default: report.json in the folder)' },
  resume: { type: SWITCH, help: "keep the folder's frames from an interrupted run, and draw the rest" },
  shard: {
    type: SHARD,
    value: '<i/n>',
    help: 'do only the Ith of N equal parts, from 1; `render merge` joins their reports',
  },
  quiet,
} as const satisfies Options;

export const SOURCE_FLAGS = {
  scene: { type: TEXT, value: '<name>', help: 'a built-in scene, which `render scenes` lists, or your own FILE.wgsl' },
  count: { type: wholeNumber(1), value: '<n>', help: 'particles in a WGSL scene', default: 10_000 },
  input: {
    type: TEXTS,
    short: 'i',
    value: '<files...>',
    help: 'a table, a trajectory, a structure or a cloud, in any of 30 formats; - is stdin',
  },
} as const satisfies Options;

export const TABLE_FLAGS = { ...COLUMN_OPTIONS, ...ROW_OPTIONS } as const satisfies Options;

const DISC_FLAGS = { ...STYLE_OPTIONS, ...VIEW_OPTIONS, step: STEP_OPTIONS.step } as const satisfies Options;

const SOLID_FLAGS = {
  ...SOLID_OPTIONS,
  mesh: { type: TEXT, value: '<file>', help: "write the first frame's surface as .ply, .stl, .obj or .glb" },
} as const satisfies Options;

const AGGREGATE_FLAGS = {
  ...AGGREGATE_OPTIONS,
  grid: { type: TEXT, value: '<file.npy>', help: "write the first frame's values, as float64 with the top row first" },
} as const satisfies Options;

export const PARTICLE_FLAGS = {
  ...DISC_FLAGS,
  ...SOLID_FLAGS,
  ...AGGREGATE_FLAGS,
  ...FIGURE_OPTIONS,
} as const satisfies Options;

export const COURSE_FLAGS = {
  bench: {
    type: FRAME_RANGE,
    short: 'b',
    value: '<start:end>',
    help: 'frames from START up to END',
    conflicts: ['start', 'frames', 'stride'],
  },
  file: { type: TEXT, short: 'f', value: '<prefix>', help: 'write PREFIX_0000.ppm and so on', conflicts: ['out'] },
} as const satisfies Options;

export const ISOSURFACE_FLAGS = {
  input: {
    type: TEXT,
    short: 'i',
    value: '<file>',
    help: 'a folder of DICOM or TIFF; NRRD, NIfTI, MetaImage, MRC, cube, .npy or raw',
  },
  scene: { type: TEXT, value: '<name>', help: 'a built-in volume: sphere, gyroid or metaballs', conflicts: ['input'] },
  resolution: {
    type: wholeNumber(2, 1290),
    value: '<n>',
    help: "a built-in volume's samples a side (default: 256)",
    conflicts: ['input'],
  },
  mesh: { type: TEXT, value: '<file>', help: "write the first frame's mesh as .ply, .stl, .obj or .glb" },
  ...ISOSURFACE_OPTIONS,
  legend: { type: SWITCH, help: 'name the labels or the levels beside the picture' },
  ...VOLUME_OPTIONS,
} as const satisfies Options;

const channels = {
  type: TEXT,
  value: '<file>',
  help: "write each channel's hits, earliest time and charge as .csv or .npy",
} as const;

export const PHOTON_FLAGS = {
  input: { type: TEXT, short: 'i', value: '<file.json>', help: 'a scene file' },
  scene: { type: TEXT, value: '<name>', help: 'prism, caustic, integrating-sphere or detector', conflicts: ['input'] },
  photons: PHOTON_OPTIONS.photons,
  precision: PHOTON_OPTIONS.precision,
  eventCount: PHOTON_OPTIONS.eventCount,
  weights: PHOTON_OPTIONS.weights,
  hits: { type: TEXT, value: '<file>', help: 'write every hit as .csv or .npy' },
  channels,
  events: {
    type: TEXT,
    value: '<file>',
    help: "write each event's channels, with hits, earliest time and charge, as .csv or .npy",
  },
  distributions: {
    type: TEXT,
    value: '<file.json>',
    help: "write each channel's histograms of time and charge over the events",
    conflicts: ['shard'],
  },
  observed: {
    type: TEXT,
    value: '<file>',
    help: 'print the log-likelihood of each event in a table like that of --events',
    conflicts: ['shard'],
  },
  lightMap: {
    type: TEXT,
    value: '<file.npy>',
    help: 'in place of a run, write the efficiency for a grid of source positions',
    conflicts: [
      'shard',
      'precision',
      'eventCount',
      'hits',
      'channels',
      'events',
      'distributions',
      'observed',
      'check',
      'picture',
      'out',
      'html',
      'report',
      'frames',
    ],
  },
  mapSize: LIGHT_MAP_OPTIONS.mapSize,
  mapBox: LIGHT_MAP_OPTIONS.mapBox,
  picture: {
    type: oneOf('map', 'hits', 'none'),
    value: '<kind>',
    help: "what to draw, in place of the scene's choice",
  },
} as const satisfies Options;

export const NEIGHBOR_FLAGS = {
  input: { ...SOURCE_FLAGS.input, help: 'points, in any format that --input takes', isRequired: true },
  k: NEIGHBOR_OPTIONS.k,
  within: NEIGHBOR_OPTIONS.within,
  queries: { type: TEXT, value: '<file>', help: "find these points' neighbours among the input's" },
  distances: { type: TEXT, value: '<file>', help: 'also write their distances, as NAME.csv or NAME.npy' },
  out: { type: TEXT, short: 'o', value: '<file>', help: 'NAME.csv or NAME.npy', isRequired: true },
  periodic: {
    type: SWITCH,
    help: "measure across the faces of the file's cell, as is usual unless that is a protein crystal's",
    opposite: "take the file's cell to be open",
  },
  box: {
    type: BOX_SIDES,
    value: '<x,y,z>',
    help: 'the sides of a periodic box, for a file that has no cell; 0 for an open axis',
  },
  ...RANGE_OPTIONS,
  ...RENDERER_OPTIONS,
  check,
  quiet,
} as const satisfies Options;

export const INSPECT_FLAGS = {
  input: { ...SOURCE_FLAGS.input, help: 'the files, as the other commands take them' },
  ...RANGE_OPTIONS,
  volume: { type: SWITCH, help: 'take a small .npy array of three axes for a volume' },
  ...{
    dims: VOLUME_OPTIONS.dims,
    type: VOLUME_OPTIONS.type,
    endian: VOLUME_OPTIONS.endian,
    spacing: VOLUME_OPTIONS.spacing,
    origin: VOLUME_OPTIONS.origin,
  },
  json,
} as const satisfies Options;

export const DIFF_FLAGS = {
  tolerance: {
    type: wholeNumber(0, 255),
    value: '<levels>',
    help: 'the largest channel difference that passes',
    default: 0,
  },
  perceptual: { type: SWITCH, help: 'pass differences that are hard to see', conflicts: ['tolerance'] },
  threshold: {
    type: numberIn(0, 1),
    value: '<t>',
    help: 'for --perceptual, from 0 (strict) to 1',
    default: 0.1,
    conflicts: ['tolerance'],
  },
  out: { type: TEXT, short: 'o', value: '<dir>', help: 'write expected, actual and difference pictures here' },
  json,
} as const satisfies Options;

export const MERGE_FLAGS = {
  out: {
    type: TEXT,
    short: 'o',
    value: '<path>',
    help: 'a folder or NAME.json (default: report.json beside the first)',
  },
  channels,
} as const satisfies Options;

export const BENCH_FLAGS = {
  peers: { type: SWITCH, help: 'also time the CPU reference and, if installed, pngjs, Skia and Python packages' },
  adapter: RENDERER_OPTIONS.adapter,
  json: { type: TEXT, value: '<file>', help: 'write the results as JSON' },
  baseline: {
    type: TEXT,
    value: '<file>',
    help: 'exit 1 if a line is slower than in this earlier JSON, beyond the noise',
  },
} as const satisfies Options;

const { out, fps, printSize, dpi } = OUTPUT_FLAGS;
const { iso, cap, labels, resolution, dims, type, endian, spacing, crop } = ISOSURFACE_FLAGS;

export const VIEWER_FLAGS = {
  port: { type: wholeNumber(0, 65535), value: '<n>', help: 'the port on this machine (default: any that is free)' },
  open: { type: SWITCH, help: 'do not open a browser', default: true },
  fps,
} as const satisfies Options;

export const VIEWED_VOLUME_FLAGS = {
  iso,
  cap,
  labels,
  ...CLEANING_OPTIONS,
  resolution,
  dims,
  type,
  endian,
  spacing,
  crop,
} as const satisfies Options;

const PICTURE = {
  'What to draw': SOURCE_FLAGS,
  Frames: {
    ...FRAME_FLAGS,
    out: { ...out, help: 'ignored, so that any picture’s flags can be given', default: undefined },
    printSize,
    dpi,
    quiet,
  },
  'Rows and columns': TABLE_FLAGS,
  Look: { ...DISC_FLAGS, ...SOLID_OPTIONS, ...AGGREGATE_OPTIONS, ...FIGURE_OPTIONS },
};
const DRAWING = { Frames: FRAME_FLAGS, Output: OUTPUT_FLAGS };
const TABLES = { 'Rows and columns': TABLE_FLAGS };

export const COMMAND_FLAGS = {
  render: {
    'What to draw': SOURCE_FLAGS,
    ...DRAWING,
    ...TABLES,
    'Particles, with --input': DISC_FLAGS,
    'Solids, with --input': SOLID_FLAGS,
    'Aggregates, with --input': AGGREGATE_FLAGS,
    'Figures, with --input': FIGURE_OPTIONS,
    "For the CS149 course's scripts, which name the scene as an argument": COURSE_FLAGS,
  },
  view: { Options: VIEWER_FLAGS, ...PICTURE, Volumes: VIEWED_VOLUME_FLAGS },
  pick: { Options: { ...PICK_OPTIONS, json }, ...PICTURE },
  isosurface: { Options: ISOSURFACE_FLAGS, ...DRAWING },
  photons: { Options: PHOTON_FLAGS, ...DRAWING },
  neighbors: { Options: NEIGHBOR_FLAGS, ...TABLES },
  inspect: { Options: INSPECT_FLAGS, ...TABLES },
  diff: { Options: DIFF_FLAGS },
  merge: { Options: MERGE_FLAGS },
  bench: { Options: BENCH_FLAGS },
  scenes: { Options: { json } },
  doctor: { Options: { json } },
} as const satisfies Record<string, Record<string, Options>>;

export type DrawFlags = Values<typeof FRAME_FLAGS & typeof OUTPUT_FLAGS & typeof COURSE_FLAGS> &
  /** The commands' own output files. */
  Readonly<Partial<Record<'mesh' | 'hits' | 'channels' | 'grid' | 'events' | 'distributions', string>>>;
export type RenderFlags = DrawFlags & Values<typeof SOURCE_FLAGS & typeof TABLE_FLAGS & typeof PARTICLE_FLAGS>;
export type IsosurfaceFlags = DrawFlags & Values<typeof ISOSURFACE_FLAGS>;
export type PhotonFlags = DrawFlags & Values<typeof PHOTON_FLAGS>;
export type NeighborFlags = Values<typeof NEIGHBOR_FLAGS & typeof TABLE_FLAGS> &
  Required<Pick<Values<typeof NEIGHBOR_FLAGS>, 'input' | 'out'>>;
export type InspectFlags = Values<typeof INSPECT_FLAGS & typeof TABLE_FLAGS>;
export type DiffFlags = Values<typeof DIFF_FLAGS>;
export type MergeFlags = Values<typeof MERGE_FLAGS>;
export type BenchFlags = Values<typeof BENCH_FLAGS>;
export type ViewerFlags = RenderFlags & Values<typeof VIEWER_FLAGS & typeof VIEWED_VOLUME_FLAGS>;
export type PickFlags = RenderFlags & Pick<PickOptions, 'at' | 'limit'> & { readonly json?: boolean };
