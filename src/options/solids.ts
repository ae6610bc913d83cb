/** How solids are lit, and what is in a solid picture of particles. */
import type { Options, Values } from './option.js';
import { either, numberIn, oneOf, SWITCH, TEXT, valueType } from './types.js';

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

export const SOLID_OPTIONS = {
  style: {
    type: oneOf('discs', 'solid', 'spacefill', 'ball-and-stick', 'licorice', 'surface'),
    value: '<name>',
    help: 'how 3-D particles are drawn',
  },
  bonds: {
    type: either(oneOf('auto', 'none'), numberIn(1e-300, 1e300)),
    value: '<how>',
    help: "auto, from the file or the elements' sizes; none; or the greatest distance",
  },
  cell: { type: SWITCH, help: 'leave out the edges of the cell', default: true },
  tripod: { type: SWITCH, help: 'show which way x, y and z point' },
  with: {
    type: valueType<string | readonly string[]>(
      'a path, or a list of paths',
      (value) => [value].flat().every(TEXT.accepts),
      String,
    ),
    value: '<mesh>',
    help: 'add an STL, OBJ or PLY mesh, as FILE or FILE=COLOUR; may be repeated',
    isRepeatable: true,
  },
  ...LIGHT_OPTIONS,
} as const satisfies Options;

export type LightOptions = Values<typeof LIGHT_OPTIONS>;
export type SolidStyle = Exclude<Values<typeof SOLID_OPTIONS>['style'], 'discs' | undefined>;
