/** How solids are lit, and what is in a solid picture of particles. */
import type { Options, Values } from './option.js';
import { either, numberIn, oneOf, SWITCH } from './types.js';

export const LIGHT_OPTIONS = {
  occlusion: { type: SWITCH, help: 'light solids without ambient occlusion', default: true },
  shadows: { type: SWITCH, help: 'let solids cast shadows' },
  quality: {
    type: oneOf('draft', 'normal', 'high'),
    value: '<level>',
    help: 'how many rays a pixel of solids gets',
    default: 'normal',
  },
} as const satisfies Options;

export const SOLID_STYLES = ['solid', 'spacefill', 'ball-and-stick', 'licorice', 'surface'] as const;
export type SolidStyle = (typeof SOLID_STYLES)[number];

export const SOLID_OPTIONS = {
  bonds: {
    type: either(oneOf('auto', 'none'), numberIn(1e-300, 1e300)),
    value: '<how>',
    help: "auto, from the file or the elements' sizes; none; or the greatest distance",
  },
  cell: { type: SWITCH, help: 'leave out the edges of the cell', default: true },
} as const satisfies Options;

export type LightOptions = Values<typeof LIGHT_OPTIONS>;
