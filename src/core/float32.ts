/**
 * Arithmetic with every step rounded to float32, in a fixed order. Whatever decides yes or no in a picture is defined
 * with these, and wgsl/common/exact.wgsl gives the same bits on every adapter.
 */
import type { Vector } from './vector.js';

const f = Math.fround;
const single = new Float32Array(1);
const singleBits = new Uint32Array(single.buffer);

export function rounded(a: Vector): Vector {
  return [f(a[0]), f(a[1]), f(a[2])];
}

export function minus(a: Vector, b: Vector): Vector {
  return [f(a[0] - b[0]), f(a[1] - b[1]), f(a[2] - b[2])];
}

export function times(a: Vector, factor: number): Vector {
  return [f(a[0] * factor), f(a[1] * factor), f(a[2] * factor)];
}

/** start + distance·step */
export function along(start: Vector, step: Vector, distance: number): Vector {
  return [
    f(start[0] + f(step[0] * distance)),
    f(start[1] + f(step[1] * distance)),
    f(start[2] + f(step[2] * distance)),
  ];
}

export function inner(a: Vector, b: Vector): number {
  return f(f(f(a[0] * b[0]) + f(a[1] * b[1])) + f(a[2] * b[2]));
}

export function crossed(a: Vector, b: Vector): Vector {
  return [f(f(a[1] * b[2]) - f(a[2] * b[1])), f(f(a[2] * b[0]) - f(a[0] * b[2])), f(f(a[0] * b[1]) - f(a[1] * b[0]))];
}

/** The sum of three vectors, each times its weight. */
export function weighted([a, b, c]: readonly Vector[], weights: Vector): Vector {
  return along(along(times(a, weights[0]), b, weights[1]), c, weights[2]);
}

/** Returns 1 / value for a value above 0, by Newton's method, since GPUs do not round a division correctly. */
export function reciprocal(value: number): number {
  single[0] = value;
  singleBits[0] = 0x7ef311c7 - singleBits[0];
  let estimate = single[0];
  for (let turn = 0; turn < 3; turn++) estimate = f(estimate * f(2 - f(value * estimate)));
  return estimate;
}

/** Returns 1 / √value, by `turns` steps of Newton's method. */
export function inverseRoot(value: number, turns: number): number {
  single[0] = value;
  singleBits[0] = 0x5f3759df - (singleBits[0] >>> 1);
  let estimate = single[0];
  for (let turn = 0; turn < turns; turn++) estimate = f(estimate * f(1.5 - 0.5 * f(f(value * estimate) * estimate)));
  return estimate;
}
