import { struct, wgslConstants } from '../../core/struct.js';

/** Pixels that one thread encodes. Their bytes must fit deflate's longest match, 258. */
export const SEGMENT_PIXELS = 64;

/** The symbols of deflate: 256 literals, the end of a block, and 29 lengths. */
export const SYMBOLS = 286;
export const MAX_CODE_BITS = 15;
export const ADLER_MODULUS = 65521;

/** The block's type and counts, the code-length code, and a length for each symbol and for two distances. */
export const HEADER_BITS = 17 + 3 * 19 + 4 * (SYMBOLS + 2);

/** Words of a strip's output: its length in bits, its two Adler sums, and where its deflate block starts. */
export const OUTPUT = { OUTPUT_BITS: 0, OUTPUT_ADLER: 1, OUTPUT_STREAM: 3 } as const;

export const PngJob = struct('PngJob', {
  width: 'u32',
  rows: 'u32',
  channels: 'u32',
  segments_per_row: 'u32',
  segments: 'u32',
});

const CONSTANTS = { SEGMENT_PIXELS, SYMBOLS, END_OF_BLOCK: 256, MAX_CODE_BITS, ADLER_MODULUS, HEADER_BITS, ...OUTPUT };

export const PNG_LAYOUT = { name: 'render/png/layout.ts', code: `${PngJob.wgsl}\n${wgslConstants(CONSTANTS)}` };
