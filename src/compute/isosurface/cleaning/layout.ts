/** What the kernels that clean a mesh share with their host and with the CPU's version. */
import { struct, wgslConstants } from '../../../core/struct.js';

/** A step towards the neighbours' mean, and a slightly longer one away from it. */
export const TAUBIN_FACTORS = [0.6307, -0.6732];
/** The turns after the last step of smoothing, which only restore the pieces' volumes. */
export const SETTLING_TURNS = 3;
/** A piece's sums are whole numbers, so that no order changes them. This many make a term of 1. */
export const TERM_UNIT = 2 ** 23;
export const MOST_TERM = 2 ** 30;
/** Below this square, a vector has no direction. */
export const LEAST_SQUARE = 2 ** -100;

/** `scale` makes the grid's longest step about 1. */
export const CleanJob = struct('CleanJob', {
  vertices: 'u32',
  corners: 'u32',
  scale: 'f32',
  factor: 'f32',
  zero: 'u32',
});

/** A piece's words: the sort keys of its low corner negated and of its high corner, and whether it is open. */
export const PIECE_WORDS = 7;
/** A piece's sums are its volume, how fast that grows as it swells, and its area, each in 64 bits. */
export const SUM_WORDS = 6;

export const CLEAN_LAYOUT = {
  name: 'compute/isosurface/cleaning/layout.ts',
  code: [
    CleanJob.wgsl,
    wgslConstants({ PIECE_WORDS, SUM_WORDS, TERM_UNIT, MOST_TERM }),
    `const LEAST_SQUARE = ${LEAST_SQUARE};`,
  ].join('\n'),
};
