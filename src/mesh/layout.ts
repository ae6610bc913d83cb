/** The records and sizes that the mesh kernels and their host share. */
import { struct, wgslConstants } from '../core/struct.js';

/** A vertex keeps this fraction of an edge from the samples at its ends, so that no triangle collapses. */
export const MARGIN = 1 / 1024;
/** The normal's part along its edge is at least this much of the slope there, so that it points outwards. */
export const LEAST_SLOPE = 0.25;

/** Words for each case in the table: the number of triangles, then each one's edges, a byte each. */
export const CASE_WORDS = 8;

/** Where a pixel is sampled: a rotated grid, which gives near-level edges four steps and not two. */
export const SAMPLE_OFFSETS = [[0.375, 0.125], [0.875, 0.375], [0.125, 0.625], [0.625, 0.875]] as const; // prettier-ignore

/** A sample is one word, so that the greatest is the nearest: nearness, then a bit for the front, then brightness. */
const SHADE_BITS = 10;
export const NEARNESS_STEPS = 2 ** 21;
const SHADE_STEPS = 700;
/** Brightness at the back of the scene, and what it gains by the front. */
export const FAR_BRIGHTNESS = 0.75;
export const DEPTH_CUE = 0.42;

/** One slab of the grid, which is the volume with a border of outside samples if it is capped. */
export const SlabJob = struct('SlabJob', {
  /** The volume's size, and in w the width of the border. */
  size: 'vec4u',
  /** A step along each axis in the world, and what each axis's slope adds to a normal. */
  step_x: 'vec4f',
  step_y: 'vec4f',
  step_z: 'vec4f',
  normal_x: 'vec4f',
  normal_y: 'vec4f',
  normal_z: 'vec4f',
  /** Words of bits in a row, and rows in a plane. */
  plane: 'vec2u',
  first_plane: 'u32',
  /** Layers of cells. Vertices are made for one plane more, and bits for two. */
  layers: 'u32',
  /** The planes of the volume that `samples` holds. */
  first_held: 'u32',
  held_planes: 'u32',
  iso: 'f32',
  is_mirrored: 'u32',
  zero: 'u32',
});

/** One part of a mesh, drawn into one band of the picture. */
export const RasterJob = struct('RasterJob', {
  /** Rows that give the column, row and nearness of a position. */
  column: 'vec4f',
  row: 'vec4f',
  nearness: 'vec4f',
  right: 'vec4f',
  up: 'vec4f',
  toward: 'vec4f',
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

export function meshLayout(constants: Record<string, number> = {}): { name: string; code: string } {
  const fractions = Object.entries({ MARGIN, LEAST_SLOPE, FAR_BRIGHTNESS, DEPTH_CUE }).map(
    ([name, value]) => `const ${name} = ${value};`,
  );
  return {
    name: 'mesh/layout.ts',
    code: [
      SlabJob.wgsl,
      RasterJob.wgsl,
      ...fractions,
      `const SAMPLE_OFFSETS = array(${SAMPLE_OFFSETS.map((offset) => `vec2f(${offset.join()})`).join()});`,
      wgslConstants({ CASE_WORDS, SHADE_BITS, NEARNESS_STEPS, SHADE_STEPS, ...constants }),
    ].join('\n'),
  };
}
