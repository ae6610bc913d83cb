import { struct } from './struct.js';

/** Two children's boxes, in a tree over triangles or solids. A link is 8·node, or 8·(a leaf's first item) + their number. */
export const BvhNode = struct('BvhNode', {
  left_low: 'vec3f',
  left: 'u32',
  left_high: 'vec3f',
  right: 'u32',
  right_low: 'vec3f',
  right_high: 'vec3f',
});
