/** Where a scene's frames go, and what is written beside them. */
import { FRAME_OPTIONS } from './frames.js';
import type { Options, Values } from './option.js';
import { either, numberIn, SWITCH, TEXT, valueType, wholeNumber } from './types.js';

export interface Shard {
  /** The shard's number, counted from 1. */
  readonly index: number;
  readonly count: number;
}

const SHARD = valueType<Shard>(
  'I/N, such as 2/8, with I from 1 to N',
  (value) => {
    const { index, count } = Object(value) as Shard;
    return wholeNumber(1).accepts(count) && wholeNumber(1, count).accepts(index);
  },
  (text) => {
    const [index, count] = /^(\d{1,6})\/(\d{1,6})$/.exec(text)?.slice(1).map(Number) ?? [];
    return { index, count };
  },
);

export const OUTPUT_OPTIONS = {
  out: {
    type: TEXT,
    short: 'o',
    value: '<path>',
    help: 'a folder; NAME.png, .svg, .pdf, .apng, .mp4, .webm or .gif; or - for stdout',
    default: 'out',
  },
  fps: { type: numberIn(0.01, 240), value: '<n>', help: "a movie's frames per second", default: 30 },
  html: {
    type: either(TEXT, SWITCH),
    value: '[file]',
    help: 'also write one page with the frames, timing and any failed checks',
  },
  compression: FRAME_OPTIONS.compression,
  report: { type: TEXT, value: '<file>', help: 'where the JSON report goes (default: report.json in the folder)' },
  resume: { type: SWITCH, help: "keep the folder's frames from an interrupted run, and draw the rest" },
  shard: {
    type: SHARD,
    value: '<i/n>',
    help: 'do only the Ith of N equal parts, from 1; `render merge` joins their reports',
  },
} as const satisfies Options;

export const RESULT_OPTIONS = {
  saveScene: { type: TEXT, value: '<file.json>', help: 'write the scene, with every guess in it' },
  mesh: { type: TEXT, value: '<file>', help: "write the first frame's surfaces as .ply, .stl, .obj or .glb" },
  grid: {
    type: TEXT,
    value: '<file.npy>',
    help: "write the first frame's aggregate, as float64 with the top row first",
  },
} as const satisfies Options;

export type OutputOptions = Values<typeof OUTPUT_OPTIONS & typeof RESULT_OPTIONS>;
