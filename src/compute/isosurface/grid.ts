/** What a surface is made from, in the form that both the kernels and the reference take. */
import { cross, determinant, scaled, type Basis, type Vector } from '../../core/vector.js';
import type { Samples } from '../../data/volume.js';
import type { ScalarField } from './fields.js';

export interface SampleGrid {
  readonly size: Vector;
  readonly axes: Basis;
  readonly origin: Vector;
  readonly values: { readonly samples: Samples } | { readonly field: ScalarField; readonly seed: number };
  /** Surround the volume with outside samples, which closes the surface at its border. */
  readonly cap: boolean;
}

/** What turns slopes along the axes into a direction in the world: the inverse transpose, at a size near 1. */
export function normalBasis(axes: Basis): Basis {
  const [a, b, c] = [cross(axes[1], axes[2]), cross(axes[2], axes[0]), cross(axes[0], axes[1])];
  const factor = Math.sign(determinant(axes)) / Math.max(...[...a, ...b, ...c].map(Math.abs));
  return [scaled(a, factor), scaled(b, factor), scaled(c, factor)];
}
