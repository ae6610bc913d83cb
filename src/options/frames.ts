/** Which frames are drawn, how, and by what. */
import { MAX_SIDE } from '../core/image.js';
import type { Options, Values } from './option.js';
import { numbers, objectWith, oneOf, SIGNAL, SWITCH, TEXT, wholeNumber } from './types.js';
import { VIEW_OPTIONS } from './view.js';

const MAX_FRAME = 2 ** 31 - 2;

export const SEED_OPTIONS = {
  seed: { type: wholeNumber(0), short: 'S', value: '<s>', help: 'the seed of any random numbers', default: 0 },
} as const satisfies Options;

/** The range of frames may be given when a scene is made, and again with each draw. */
export const RANGE_OPTIONS = {
  start: {
    type: wholeNumber(-MAX_FRAME, MAX_FRAME),
    value: '<k>',
    help: 'the first frame; -1 is the last of an input',
    default: 0,
  },
  stride: { type: wholeNumber(1), value: '<n>', help: 'take every Nth frame from the first', default: 1 },
} as const satisfies Options;

export const FRAME_OPTIONS = {
  frames: {
    type: wholeNumber(1, MAX_FRAME + 1),
    value: '<n>',
    help: 'how many frames (default: 1 of a scene, or all of an input)',
  },
  ...RANGE_OPTIONS,
  width: { type: wholeNumber(1, MAX_SIDE), default: 1024 },
  /** The default is the width. */
  height: { type: wholeNumber(1, MAX_SIDE) },
  /** What `data` holds: a PNG file, or 8-bit RGBA with the top row first. */
  format: { type: oneOf('png', 'rgba'), default: 'png' },
  compression: {
    type: oneOf('fast', 'best'),
    value: '<level>',
    help: 'quick or small PNG files',
    default: 'fast',
  },
  check: {
    type: SWITCH,
    short: 'c',
    help: 'prove the result against the CPU reference; implies gpu unless the renderer is cpu',
  },
  signal: { type: SIGNAL },
} as const satisfies Options;

export const DRAW_OPTIONS = { ...FRAME_OPTIONS, ...VIEW_OPTIONS } as const satisfies Options;

export const PICK_OPTIONS = {
  at: {
    type: numbers<readonly [number, number]>('X,Y', {
      says: 'whole and from 0',
      holds: (both) => both.every((value) => Number.isInteger(value) && value >= 0),
    }),
    value: '<x,y>',
    help: 'the pixel, from the top left',
    isRequired: true,
  },
  limit: {
    type: wholeNumber(0),
    value: '<n>',
    help: 'list at most so many rows (default: all, or 1000 of an aggregate)',
  },
} as const satisfies Options;

export const RENDERER_OPTIONS = {
  renderer: {
    type: {
      ...oneOf('auto', 'gpu', 'cpu'),
      // The CS149 course calls the renderers cuda and cpuref.
      parse: (text) =>
        text
          .toLowerCase()
          .replace(/^cuda$/, 'gpu')
          .replace(/^(cpu)?ref$/, 'cpu'),
    },
    short: 'r',
    value: '<name>',
    help: 'what draws, where gpu also takes a software driver',
    default: 'auto',
  },
  adapter: {
    type: TEXT,
    value: '<name|n>',
    help: 'one of several GPUs, by its number or part of its name in `render doctor`',
  },
  /** The device to draw on. It stays the caller's, and is not destroyed. */
  device: { type: objectWith<GPUDevice>('a GPUDevice', 'queue') },
} as const satisfies Options;

export type RangeOptions = Values<typeof RANGE_OPTIONS>;
export type FrameOptions = Values<typeof DRAW_OPTIONS>;
export type RendererOptions = Values<typeof RENDERER_OPTIONS>;
export type PickOptions = Omit<FrameOptions, 'frames'> &
  Values<typeof PICK_OPTIONS> & { readonly at: readonly [number, number] };
