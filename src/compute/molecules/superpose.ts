/** The rotation that best lays one set of points on another, by Horn's method of quaternions. */
import { basisOfQuaternion, type Basis, type Vector } from '../../core/vector.js';

type Matrix = number[][];

/** Each squaring doubles the power, so the eigenvector of the largest eigenvalue soon is all that is left. */
const SQUARINGS = 60;

function leadingEigenvector(matrix: Matrix): number[] {
  const size = Math.hypot(...matrix.flat()) || 1;
  // The shift leaves no eigenvalue below zero.
  let power = matrix.map((row, i) => row.map((value, j) => value / size + Number(i === j)));
  for (let turn = 0; turn < SQUARINGS; turn++) {
    const given = power;
    const square = given.map((row) =>
      given.map((column) => row.reduce((total, value, k) => total + value * column[k], 0)),
    );
    const largest = Math.max(...square.map((row, i) => row[i]));
    power = square.map((row) => row.map((value) => value / largest));
  }
  return power[power.findIndex((row, i) => row[i] === 1)];
}

/** Returns the rotation as the images of x, y and z. Each set must be measured from its own centroid. */
export function bestRotation(moving: readonly Vector[], fixed: readonly Vector[]): Basis {
  const [[xx, xy, xz], [yx, yy, yz], [zx, zy, zz]] = [0, 1, 2].map((a) =>
    [0, 1, 2].map((b) => moving.reduce((total, point, i) => total + point[a] * fixed[i][b], 0)),
  );
  return basisOfQuaternion(
    leadingEigenvector([
      [xx + yy + zz, yz - zy, zx - xz, xy - yx],
      [yz - zy, xx - yy - zz, xy + yx, zx + xz],
      [zx - xz, xy + yx, yy - xx - zz, yz + zy],
      [xy - yx, zx + xz, yz + zy, zz - xx - yy],
    ]),
  );
}
