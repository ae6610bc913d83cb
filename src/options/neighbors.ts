/** Which neighbours are wanted, and in what cell. */
import type { Vector } from '../core/vector.js';
import type { Options, Values } from './option.js';
import { either, numberIn, numbers, objectWith, valueType, wholeNumber } from './types.js';

const LENGTHS = { says: 'each from 0 up', holds: (sides: readonly number[]) => sides.every((side) => side >= 0) };

export const BOX_SIDES = either(
  either(numbers<Vector>('X,Y,Z', LENGTHS), numbers<readonly [number, number]>('X,Y', LENGTHS)),
  numberIn(1e-300, 1e300),
);

const EDGE = either(numbers<Vector>('X,Y,Z'), numbers<readonly [number, number]>('X,Y'));

export const TREE_OPTIONS = {
  /** The number of coordinates that each point has. */
  dimensions: { type: valueType<2 | 3>('2 or 3', (value) => value === 2 || value === 3), default: 3 },
} as const satisfies Options;

export const NEIGHBOR_OPTIONS = {
  ...TREE_OPTIONS,
  k: { type: wholeNumber(1, 64), short: 'k', value: '<k>', help: 'how many neighbours, up to 64' },
  within: { type: numberIn(0, 1e300), value: '<distance>', help: 'only those this near; without --k, all of them' },
  /** The points whose neighbours are wanted, if they are not the searched points themselves. */
  queries: { type: objectWith<ArrayLike<number>>('packed coordinates', 'length') },
  /** The side of a periodic cube; or a box's sides, with 0 for an open axis; or the periodic edges of any cell. */
  box: {
    type: either(
      BOX_SIDES,
      valueType<readonly (readonly number[])[]>(
        'a list of edges',
        (value) => Array.isArray(value) && value.length <= 3 && value.every(EDGE.accepts),
      ),
    ),
  },
} as const satisfies Options;

export type NeighborOptions = Values<typeof NEIGHBOR_OPTIONS>;
