/** How volumes are read, meshed and drawn. */
import type { Vector } from '../core/vector.js';
import { FRAME_OPTIONS } from './frames.js';
import type { Options, Values } from './option.js';
import { APPEARANCE_OPTIONS, PART_OPTIONS } from './particles.js';
import { LIGHT_OPTIONS } from './solids.js';
import { either, numberIn, numbers, objectWith, oneOf, SWITCH, TEXT, wholeNumber } from './types.js';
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
  ...PART_OPTIONS,
} as const satisfies Options;

export const MESH_OPTIONS = {
  /** Samples at or above this are inside. The default is chosen from the histogram. */
  iso: { type: ISOVALUE },
  cap: { type: SWITCH, help: "close the surface at the volume's border" },
  /** Of an animated built-in volume. */
  frame: { type: wholeNumber(0, 2 ** 31), default: 0 },
} as const satisfies Options;

const SWEEP = numbers<readonly [number, number]>('A,B');

export const ISOSURFACE_OPTIONS = {
  iso: {
    type: {
      ...either(ISOVALUE, SWEEP),
      expected: 'a number, or a sweep from A to B',
      parse: (text) => (text.includes(':') ? SWEEP : ISOVALUE).parse?.(text),
    },
    value: '<v|a:b>',
    help: 'the isovalue, or a sweep across the frames (default: from the histogram)',
  },
  cap: MESH_OPTIONS.cap,
  ...CAMERA_OPTIONS,
  view: VIEW_OPTIONS.view,
  orbit: { type: SWITCH, help: 'keep the camera still', default: true },
  color: { type: TEXT, value: '<color>', help: "the surface's CSS colour" },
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
