/** The options of lines, which join rows, and of arrows, which start at them. */
import type { Options, Values } from './option.js';
import type { ParticleOptions } from './particles.js';
import { numberIn, TEXT } from './types.js';

export const LINE_OPTIONS = {
  series: {
    type: TEXT,
    value: '<column>',
    help: 'the rows with one value of this column are one line; none for a single line',
  },
} as const satisfies Options;

export const ARROW_OPTIONS = {
  vectors: {
    type: TEXT,
    value: '<vx,vy,vz>',
    help: "the columns of each arrow's direction (default: a velocity or a force)",
  },
  vectorScale: {
    type: numberIn(1e-300, 1e300),
    value: '<factor>',
    help: "the length of an arrow whose vector is 1 long (default: what suits the rows' spacing)",
    canMove: true,
  },
} as const satisfies Options;

export type LineOptions = ParticleOptions & Values<typeof LINE_OPTIONS>;
export type ArrowOptions = ParticleOptions & Values<typeof ARROW_OPTIONS>;
