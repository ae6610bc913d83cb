/** The records and sizes that the rasterizing kernels and their host share. */
import { struct, wgslConstants } from '../../core/struct.js';

/** Where a pixel is sampled: a rotated grid, which gives near-level edges four steps and not two. */
export const SAMPLE_OFFSETS = [[0.375, 0.125], [0.875, 0.375], [0.125, 0.625], [0.625, 0.875]] as const; // prettier-ignore

/** A sample is one word, so that the greatest is the nearest: nearness, then a bit for the front, then brightness. */
const SHADE_BITS = 10;
export const NEARNESS_STEPS = 2 ** 21;
const SHADE_STEPS = 700;
/** Brightness at the back of the scene, and what it gains by the front. */
export const FAR_BRIGHTNESS = 0.75;
export const DEPTH_CUE = 0.42;

/** One part of a mesh, drawn into one band of the picture. */
export const RasterJob = struct('RasterJob', {
  /** Rows that give the column, row and nearness of a position. */
  column: 'vec4f',
  row: 'vec4f',
  nearness: 'vec4f',
  right: 'vec4f',
  up: 'vec4f',
  toward: 'vec4f',
  /** Rows that give a position's place along each axis of a capped volume, from −1 to 1 within it. Zero if it has no cap. */
  cap_x: 'vec4f',
  cap_y: 'vec4f',
  cap_z: 'vec4f',
  front_color: 'vec4f',
  back_color: 'vec4f',
  /** Premultiplied. */
  background: 'vec4f',
  band: 'vec2u',
  band_top: 'u32',
  triangles: 'u32',
  /** A triangle's pixels are shared among this many threads each way. */
  lanes: 'u32',
  zero: 'u32',
});

export const RASTER_LAYOUT = {
  name: 'render/isosurface/layout.ts',
  code: [
    RasterJob.wgsl,
    ...Object.entries({ FAR_BRIGHTNESS, DEPTH_CUE }).map(([name, value]) => `const ${name} = ${value};`),
    `const SAMPLE_OFFSETS = array(${SAMPLE_OFFSETS.map((offset) => `vec2f(${offset.join()})`).join()});`,
    wgslConstants({ SHADE_BITS, NEARNESS_STEPS, SHADE_STEPS }),
  ].join('\n'),
};
