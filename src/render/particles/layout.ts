/** The records that the kernel which places particles shares with its host. */
import { struct, wgslConstants } from '../../core/struct.js';
import { Circle } from '../../scene/circles/layout.js';
import { CELLS } from '../../scene/particles/crowding.js';
import { PLACED_LIMIT } from '../../scene/particles/placement.js';

/** Rows whose columns share a buffer. At 68 bytes a row, they fit the smallest binding. */
export const CHUNK_ROWS = 2 ** 20;

/** How one float of a circle is made. The float64 values are low word first. */
export const Part = struct('Part', {
  origin: 'vec2u',
  scale: 'vec2u',
  /** The words of a row that come before this column, and those of the column itself: 1 or 2, or 0 for a constant. */
  words_before: 'u32',
  words: 'u32',
  constant: 'f32',
  least: 'f32',
});

/** Some places in one slice of circles, and one chunk of rows that may fill them. */
export const PlaceJob = struct('PlaceJob', {
  /** The origin and the scale of x and of y along the grid of loneliness, whose cells follow the palette. */
  grid_x: 'vec4u',
  grid_y: 'vec4u',
  /** The grid's first cell, or 0 if there is no such grid. */
  first_cell: 'u32',
  slice_first: 'u32',
  first: 'u32',
  count: 'u32',
  chunk_first: 'u32',
  chunk_rows: 'u32',
  /** The picks' `words_before` and `words`. `pick_words` is 0 if all rows have the palette's first colour. */
  words_before_picks: 'u32',
  pick_words: 'u32',
  is_ordered: 'u32',
  zero: 'u32',
});

const bitsOf = (value: number) => new Uint32Array(Float32Array.of(value).buffer)[0];

export const PLACE_LAYOUT = {
  name: 'render/particles/layout.ts',
  code: [
    ...[Circle, Part, PlaceJob].map(({ wgsl }) => wgsl),
    wgslConstants({ LONELINESS_CELLS: CELLS, LEAST_BITS: bitsOf(1 / PLACED_LIMIT), MOST_BITS: bitsOf(PLACED_LIMIT) }),
  ].join('\n'),
};
