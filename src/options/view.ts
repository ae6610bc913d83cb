/** How a scene is seen. These may be given when it is made, and again with each draw. */
import type { Vector } from '../core/vector.js';
import type { Options, Values } from './option.js';
import { either, numberIn, numbers, oneOf, SWITCH } from './types.js';

export const CAMERA_OPTIONS = {
  camera: {
    type: either(oneOf('xy', 'xz', 'yz'), numbers<readonly [number, number]>('AZIMUTH,ELEVATION')),
    value: '<view>',
    help: 'xy, xz, yz, or AZIMUTH,ELEVATION in degrees (default: 30,20)',
  },
  up: { type: oneOf('x', 'y', 'z'), value: '<axis>', help: 'the axis that points up', default: 'z' },
  zoom: { type: numberIn(1e-6, 1e12), value: '<factor>', help: 'how much closer than the fitted view', default: 1 },
  focus: {
    type: either(numbers<Vector>('X,Y,Z'), numbers<readonly [number, number]>('X,Y')),
    value: '<x,y,z>',
    help: 'the point to centre on and turn about',
  },
  perspective: {
    type: either(numberIn(1, 150), SWITCH),
    value: '[degrees]',
    help: 'see solids in perspective, with this angle across the shorter side (default: 30)',
  },
} as const satisfies Options;

export const VIEW_OPTIONS = {
  view: {
    type: numbers<readonly [number, number, number, number]>('X0,Y0,X1,Y1', {
      says: 'with some width and height',
      holds: ([left, bottom, right, top]) => left !== right && bottom !== top,
    }),
    value: '<x0,y0,x1,y1>',
    help: 'what to show, in data units (default: everything)',
  },
  aspect: { type: oneOf('equal', 'stretch'), value: '<kind>', help: 'one scale for both axes, or each its own' },
  ...CAMERA_OPTIONS,
} as const satisfies Options;

export type CameraOptions = Values<typeof CAMERA_OPTIONS>;
export type ViewOptions = Values<typeof VIEW_OPTIONS>;
