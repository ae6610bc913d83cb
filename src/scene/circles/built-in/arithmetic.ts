/**
 * The CPU arithmetic that the interacting scenes share. They sum whole numbers, so the order of the terms does not
 * matter.
 */
import { Circle, X, Y } from '../layout.js';
import { f } from './definition.js';

export function plus(start: number, change: number, factor: number): number {
  return f(start + f(f(change) * f(factor)));
}

export function squareOf(x: number, y: number): number {
  return f(f(x * x) + f(y * y));
}

/** Calls `meet` both ways round for every two circles within reach, which it finds by a sweep along x. */
export function eachPair(
  circles: Float32Array,
  reach: number,
  meet: (circle: number, other: number, dx: number, dy: number, square: number) => void,
): void {
  const order = new Uint32Array(circles.length / Circle.words).map((_, i) => i);
  order.sort((a, b) => circles[a * Circle.words + X] - circles[b * Circle.words + X]);
  const [xs, ys] = [X, Y].map((axis) => new Float32Array(order).map((i) => circles[i * Circle.words + axis]));
  const limit = f(f(reach) * f(reach));
  for (let a = 0; a < order.length; a++) {
    for (let b = a + 1; b < order.length && xs[b] - xs[a] < 1.001 * reach; b++) {
      if (Math.abs(ys[b] - ys[a]) > 1.001 * reach) continue;
      const dx = f(xs[b] - xs[a]);
      const dy = f(ys[b] - ys[a]);
      const square = squareOf(dx, dy);
      if (square > limit) continue;
      meet(order[a], order[b], dx, dy, square);
      meet(order[b], order[a], -dx, -dy, square);
    }
  }
}
