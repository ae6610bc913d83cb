/** What a surface is made from, in the form that both the kernels and the reference take. */
import { cross, determinant, scaled, type Basis, type Vector } from '../../core/vector.js';
import type { Samples } from '../../data/volume.js';
import type { ScalarField } from './fields.js';

export interface SampleGrid {
  readonly size: Vector;
  readonly axes: Basis;
  readonly origin: Vector;
  readonly values: { readonly samples: Samples } | { readonly field: ScalarField; readonly seed: number };
  /** Whether the volume gets a border of outside samples, which closes the surface there. */
  readonly cap: boolean;
}

/**
 * Returns the matrix that turns slopes along the axes into a normal in the world: the inverse transpose, scaled to
 * about 1.
 */
export function normalBasis(axes: Basis): Basis {
  const [a, b, c] = [cross(axes[1], axes[2]), cross(axes[2], axes[0]), cross(axes[0], axes[1])];
  const factor = Math.sign(determinant(axes)) / Math.max(...[...a, ...b, ...c].map(Math.abs));
  return [scaled(a, factor), scaled(b, factor), scaled(c, factor)];
}
