import { struct } from './struct.js';

/**
 * A node of a tree over triangles or solids, with its two children's boxes. A link to a child is 8·node, or for a leaf
 * 8·(its first item) + its number of items.
 */
export const BvhNode = struct('BvhNode', {
  left_low: 'vec3f',
  left: 'u32',
  left_high: 'vec3f',
  right: 'u32',
  right_low: 'vec3f',
  right_high: 'vec3f',
});
