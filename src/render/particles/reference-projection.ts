/** The definition of a 3-D view: project in float32, then draw from the farthest, with equals in their given order. */
import { copyValues } from '../../core/copy.js';
import type { Span } from '../../core/math.js';
import { stableOrder } from '../../core/order.js';
import { allocate, overRows, task } from '../../core/parallel.js';
import { affine, type Projection } from '../../scene/camera.js';
import { Circle, X, Y, Z } from '../../scene/circles/layout.js';

export function depthOrder(spheres: Float32Array, { toward }: Projection): Uint32Array {
  const depths = new Float32Array(spheres.length / Circle.words);
  for (let i = 0; i < depths.length; i++) depths[i] = affine(toward, spheres, i * Circle.words + X);
  return stableOrder(depths);
}

export const projectSpan = task(
  import.meta.url,
  'projectSpan',
  (
    { first, end }: Span,
    spheres: Float32Array,
    order: Uint32Array,
    { right, up }: Projection,
    circles: Float32Array,
  ) => {
    for (let place = first; place < end; place++) {
      const from = order[place] * Circle.words;
      const to = place * Circle.words;
      for (let word = 0; word < Circle.words; word++) circles[to + word] = spheres[from + word];
    }
    // The copying has a loop of its own, in which many reads can miss the cache at once.
    for (let at = first * Circle.words; at < end * Circle.words; at += Circle.words) {
      const x = affine(right, circles, at + X);
      circles[at + Y] = affine(up, circles, at + X);
      circles[at + X] = x;
      circles[at + Z] = 0;
    }
  },
);

export async function projectSpheres(spheres: Float32Array, projection: Projection): Promise<Float32Array> {
  const count = spheres.length / Circle.words;
  const order = allocate(Uint32Array, count);
  copyValues(depthOrder(spheres, projection), order);
  const circles = allocate(Float32Array, spheres.length, order.buffer instanceof SharedArrayBuffer);
  await overRows(projectSpan, count, spheres, order, projection, circles);
  return circles;
}
