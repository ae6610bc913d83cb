/** The options that only commands have, gathered with those that each command shares with the library. */
import { FRAME_OPTIONS, PICK_OPTIONS, RANGE_OPTIONS, RENDERER_OPTIONS } from './frames.js';
import { DIFF_OPTIONS } from './gates.js';
import { VOLUME_OPTIONS } from './isosurface.js';
import { BOX_SIDES, NEIGHBOR_OPTIONS } from './neighbors.js';
import type { Option, Options } from './option.js';
import { OUTPUT_OPTIONS } from './output.js';
import { COLUMN_OPTIONS, ROW_OPTIONS } from './particles.js';
import { LIGHT_MAP_OPTIONS, PATH_COLOR, PATH_OPTIONS, PHOTON_OPTIONS } from './photons.js';
import { PICTURE_OPTIONS } from './scene.js';
import { oneOf, SWITCH, TEXT, TEXTS, valueType, wholeNumber } from './types.js';

const FRAME_RANGE = valueType<{ start: number; frames: number }>(
  'START:END, such as 0:4, with END after START',
  (value) => value !== undefined,
  (text) => {
    const [start, end] = /^(\d+):(\d+)$/.exec(text)?.slice(1).map(Number) ?? [0, 0];
    return end > start ? { start, frames: end - start } : undefined;
  },
);

const { check } = FRAME_OPTIONS;
const json = { type: SWITCH, help: 'print the result as JSON' } as const;
const quiet = { type: SWITCH, short: 'q', help: 'no progress, notices or timing table' } as const;

const trace = {
  type: TEXT,
  value: '<file.json>',
  help: "write the CPU's stages and the GPU's passes as a timeline for Perfetto",
} as const;

/** A flag that takes several files. Each name is parsed by itself, and the names are gathered in a list. */
const FILES = {
  type: valueType<readonly string[]>(TEXTS.expected, TEXT.accepts, String),
  short: 'i',
  value: '<files...>',
  isRepeatable: true,
} as const satisfies Option;

export const FRAME_FLAGS = { ...PICTURE_OPTIONS, ...RENDERER_OPTIONS, check } as const satisfies Options;

export const OUTPUT_FLAGS = { ...OUTPUT_OPTIONS, trace, quiet } as const satisfies Options;

export const START_LAYER = { type: SWITCH, help: 'start a layer; the flags before the first are for all' } as const;

export const TABLE_FLAGS = { ...COLUMN_OPTIONS, ...ROW_OPTIONS } as const satisfies Options;

/** The flags of frames for `view` and `pick`, which write none. */
export const UNWRITTEN_FRAME_FLAGS = {
  ...FRAME_FLAGS,
  out: { ...OUTPUT_OPTIONS.out, help: 'ignored, so that any picture’s flags can be given', default: undefined },
  quiet,
} as const satisfies Options;

export const PICK_FLAGS = { ...PICK_OPTIONS, json } as const satisfies Options;

export const SCENE_LIST_FLAGS = { json } as const satisfies Options;

export const DOCTOR_FLAGS = { json } as const satisfies Options;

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
  paths: { ...PATH_OPTIONS.paths, conflicts: ['shard', 'lightMap'] },
  pathColor: PATH_COLOR,
  pathTable: { type: TEXT, value: '<file>', help: 'write those paths as .csv or .npy, with a row for each step' },
  mapSize: LIGHT_MAP_OPTIONS.mapSize,
  mapBox: LIGHT_MAP_OPTIONS.mapBox,
  picture: {
    type: oneOf('map', 'hits', 'scene', 'none'),
    value: '<kind>',
    help: "what to draw, in place of the scene's choice",
  },
} as const satisfies Options;

export const NEIGHBOR_FLAGS = {
  input: { ...FILES, help: 'points, in any format that --input takes', isRequired: true },
  k: NEIGHBOR_OPTIONS.k,
  within: NEIGHBOR_OPTIONS.within,
  queries: { type: TEXT, value: '<file>', help: "find these points' neighbours among the input's" },
  distances: { type: TEXT, value: '<file>', help: 'also write their distances, as NAME.csv or NAME.npy' },
  out: { type: TEXT, short: 'o', value: '<file>', help: 'NAME.csv or NAME.npy' },
  rdf: {
    type: TEXT,
    value: '<file>',
    help: 'in place of the neighbours, write g(r) over the frames, out to --within',
    conflicts: ['out', 'k', 'queries', 'distances'],
  },
  frames: { ...FRAME_OPTIONS.frames, help: 'how many frames --rdf takes (default: all)', default: undefined },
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
  input: { ...FILES, help: 'the files, as the other commands take them' },
  ...RANGE_OPTIONS,
  volume: { type: SWITCH, help: 'take a small .npy array of three axes for a volume' },
  dims: VOLUME_OPTIONS.dims,
  type: VOLUME_OPTIONS.type,
  endian: VOLUME_OPTIONS.endian,
  spacing: VOLUME_OPTIONS.spacing,
  origin: VOLUME_OPTIONS.origin,
  json,
} as const satisfies Options;

export const DIFF_FLAGS = { ...DIFF_OPTIONS, json } as const satisfies Options;

export const MERGE_FLAGS = {
  out: {
    type: TEXT,
    short: 'o',
    value: '<path>',
    help: 'a folder or NAME.json (default: report.json beside the first)',
  },
  channels,
} as const satisfies Options;

export const VIEWER_FLAGS = {
  port: { type: wholeNumber(0, 65535), value: '<n>', help: 'the port on this machine (default: any that is free)' },
  open: { type: SWITCH, help: 'do not open a browser', default: true },
  fps: OUTPUT_OPTIONS.fps,
} as const satisfies Options;
