import { stableOrder } from '../../core/order.js';
import { affine, type AffineRow, type Projection } from '../../scene/camera.js';
import { Circle, X, Y, Z } from '../../scene/circles/layout.js';

export function depthOrder(spheres: Float32Array, { toward }: Projection): Uint32Array {
  return stableOrder(
    new Float32Array(spheres.length / Circle.words).map((_, i) => affine(toward, spheres, i * Circle.words + X)),
  );
}

/** The definition of a 3-D view: project in float32, then draw from the farthest, with equals in their given order. */
export function projectSpheres(spheres: Float32Array, projection: Projection): Float32Array {
  const { right, up } = projection;
  const along = (row: AffineRow, at: number) => affine(row, spheres, at + X);

  const circles = new Float32Array(spheres.length);
  depthOrder(spheres, projection).forEach((source, place) => {
    const from = source * Circle.words;
    const to = place * Circle.words;
    for (let word = 0; word < Circle.words; word++) circles[to + word] = spheres[from + word];
    circles[to + X] = along(right, from);
    circles[to + Y] = along(up, from);
    circles[to + Z] = 0;
  });
  return circles;
}
