/** The records and sizes that the mesh kernels and their host share. */
import { struct, wgslConstants } from '../../core/struct.js';

/** A vertex keeps this fraction of an edge from the samples at its ends, so that no triangle collapses. */
export const MARGIN = 1 / 1024;
/** The normal's part along its edge is at least this much of the slope there, so that it points outwards. */
export const LEAST_SLOPE = 0.25;

/** Words for each case in the table: the number of triangles, then each one's edges, a byte each. */
export const CASE_WORDS = 8;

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

export const JoinJob = struct('JoinJob', { first_vertex: 'u32', first_corner: 'u32', corners: 'u32' });

export function meshLayout(constants: Record<string, number> = {}): { name: string; code: string } {
  const fractions = Object.entries({ MARGIN, LEAST_SLOPE }).map(([name, value]) => `const ${name} = ${value};`);
  return {
    name: 'compute/isosurface/layout.ts',
    code: [SlabJob.wgsl, JoinJob.wgsl, ...fractions, wgslConstants({ CASE_WORDS, ...constants })].join('\n'),
  };
}
