/** The smoothing kernel: SPH's cubic spline, summed along the line of sight. */
import { sum } from '../../core/math.js';

export const SPLINE_STEPS = 256;
/** The least and the greatest radius, in pixels. */
export const SPLINE_RADII = [2 ** -10, 2 ** 22] as const;
/** Along a radius of this many pixels, a sum of samples is the integral to within 10⁻⁶. */
export const SPLINE_SAMPLES = 48;

const LINE_STEPS = 256;

function projected(square: number): number {
  const length = Math.sqrt(1 - square);
  let total = 0;
  for (let i = 0; i < LINE_STEPS; i++) {
    const along = ((i + 0.5) * length) / LINE_STEPS;
    const q = Math.sqrt(square + along * along);
    total += q < 0.5 ? 1 - 6 * q * q * (1 - q) : 2 * (1 - q) * (1 - q) * (1 - q);
  }
  return (total * length) / LINE_STEPS;
}

let table: Float32Array | undefined;

/**
 * Returns the spline's values at even steps of 1 − (distance / radius)², from the rim to the centre. It is linear
 * between them.
 */
export function splineTable(): Float32Array {
  return (table ??= Float32Array.from({ length: SPLINE_STEPS + 1 }, (_, i) => projected(1 - i / SPLINE_STEPS)));
}

let integral: number | undefined;

/** Returns the spline's integral over a disc of radius 1. */
export function splineIntegral(): number {
  const values = splineTable();
  return (integral ??= (Math.PI * (sum([...values]) - values[SPLINE_STEPS] / 2)) / SPLINE_STEPS);
}
