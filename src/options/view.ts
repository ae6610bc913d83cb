/** How a scene is seen. These options may be given when it is made, and again with each draw. */
import type { Vector } from '../core/vector.js';
import type { Options, Values } from './option.js';
import { either, numberIn, numbers, oneOf, SWITCH } from './types.js';

export const CAMERA_OPTIONS = {
  camera: {
    type: either(oneOf('xy', 'xz', 'yz'), numbers<readonly [number, number]>('AZIMUTH,ELEVATION')),
    value: '<view>',
    help: 'xy, xz, yz, or AZIMUTH,ELEVATION in degrees (default: 30,20)',
    canMove: true,
  },
  up: { type: oneOf('x', 'y', 'z'), value: '<axis>', help: 'the axis that points up', default: 'z' },
  zoom: {
    type: numberIn(1e-6, 1e12),
    value: '<factor>',
    help: 'how much closer than the fitted view',
    default: 1,
    canMove: true,
  },
  focus: {
    type: either(numbers<Vector>('X,Y,Z'), numbers<readonly [number, number]>('X,Y')),
    value: '<x,y,z>',
    help: 'the point to centre on and turn about',
    canMove: true,
  },
  perspective: {
    type: either(numberIn(1, 150), SWITCH),
    value: '[degrees]',
    help: 'see solids in perspective, with this angle across the shorter side (default: 30)',
    canMove: true,
  },
  clip: {
    type: numbers<readonly [number, number]>('NEAR,FAR', {
      says: 'from near to far',
      holds: ([near, far]) => near < far,
    }),
    value: '<near,far>',
    help: 'keep a slab of depths about the focus, where those in front of it are negative',
    canMove: true,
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
    canMove: true,
  },
  aspect: {
    type: either(oneOf('equal', 'stretch'), numberIn(1e-300, 1e300)),
    value: '<kind>',
    help: 'equal for one scale on both axes, stretch for each its own, or the length of a unit of y over that of x',
  },
  ...CAMERA_OPTIONS,
} as const satisfies Options;

export type CameraOptions = Values<typeof CAMERA_OPTIONS>;
export type ViewOptions = Values<typeof VIEW_OPTIONS>;
