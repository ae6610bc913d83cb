export type Vector = readonly [number, number, number];

export function vector(component: (axis: number) => number): Vector {
  return [component(0), component(1), component(2)];
}

export function dot(a: Vector, b: Vector): number {
  return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

export function add(a: Vector, b: Vector): Vector {
  return [a[0] + b[0], a[1] + b[1], a[2] + b[2]];
}

export function subtract(a: Vector, b: Vector): Vector {
  return [a[0] - b[0], a[1] - b[1], a[2] - b[2]];
}

export function cross(a: Vector, b: Vector): Vector {
  return [a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]];
}

export function scaled(a: Vector, factor: number): Vector {
  return [a[0] * factor, a[1] * factor, a[2] * factor];
}

export function unit(a: Vector): Vector {
  return scaled(a, 1 / Math.sqrt(dot(a, a)));
}

/** The `index`th of an array of vectors. */
export function vectorAt(values: ArrayLike<number>, index: number): Vector {
  return [values[3 * index], values[3 * index + 1], values[3 * index + 2]];
}

/** Three vectors, as the columns of a matrix. */
export type Basis = readonly [Vector, Vector, Vector];

export function combine(basis: Basis, weights: Vector): Vector {
  const row = (i: number) => basis[0][i] * weights[0] + basis[1][i] * weights[1] + basis[2][i] * weights[2];
  return [row(0), row(1), row(2)];
}

export function determinant([a, b, c]: Basis): number {
  return dot(a, cross(b, c));
}

/** The rows of the inverse, which turn a point into its weights. */
export function reciprocalBasis(basis: Basis): Vector[] {
  return [0, 1, 2].map((i) => scaled(cross(basis[(i + 1) % 3], basis[(i + 2) % 3]), 1 / determinant(basis)));
}

/** The images of x, y and z under the rotation of a quaternion w, i, j, k of any length. */
export function basisOfQuaternion(quaternion: readonly number[]): Basis {
  const length = Math.hypot(...quaternion);
  const [w, i, j, k] = length > 0 ? quaternion.map((part) => part / length) : [1, 0, 0, 0];
  return [
    [1 - 2 * (j * j + k * k), 2 * (i * j + w * k), 2 * (i * k - w * j)],
    [2 * (i * j - w * k), 1 - 2 * (i * i + k * k), 2 * (j * k + w * i)],
    [2 * (i * k + w * j), 2 * (j * k - w * i), 1 - 2 * (i * i + j * j)],
  ];
}

/** A unit vector at right angles to a given one. */
export function perpendicular(a: Vector): Vector {
  return unit(cross(a, Math.abs(a[0]) < Math.abs(a[1]) ? [1, 0, 0] : [0, 1, 0]));
}
