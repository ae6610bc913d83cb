/** How many photons a charged particle's step makes. */
import { scramble } from '../../core/random.js';
import type { Vector } from '../../core/vector.js';
import type { Medium } from './schema.js';
import { breakpoints, curveAt } from './tables.js';

const FINE_STRUCTURE = 7.2973525693e-3;
const NM_PER_MM = 1e6;
/** The band of Cherenkov light, in nm, for a material whose index is a constant. */
const USUAL_BAND = [300, 700] as const;

export interface CherenkovLight {
  /** The photons that a unit charge makes in each mm. */
  readonly perMm: number;
  /** The shortest and the longest wavelength above threshold, and the greatest sin² of the angle. */
  readonly limits: Vector;
}

/** The wavelengths over which a material makes Cherenkov light, where the source does not say. */
export function cherenkovBand({ index }: Medium): readonly [number, number] {
  const table = breakpoints(index);
  return table.length > 1 ? [table[0][0], table[table.length - 1][0]] : USUAL_BAND;
}

/** Frank and Tamm's 2πα·∫ (1 − 1/(βn)²) dλ/λ², by Simpson's rule over each piece of the index's table that is above threshold. */
export function cherenkovLight(medium: Medium, beta: number, [low, high] = cherenkovBand(medium)): CherenkovLight {
  const table = breakpoints(medium.index);
  const points = [
    [low, curveAt(table, low)],
    ...table.filter(([x]) => x > low && x <= high),
    [high, curveAt(table, high)],
  ];
  const sine2 = (n: number) => Math.max(0, 1 - 1 / (beta * n) ** 2);
  let integral = 0;
  let shortest = Infinity;
  let longest = 0;
  let greatest = 0;
  for (let i = 1; i < points.length; i++) {
    const [x0, n0] = points[i - 1];
    const [x1, n1] = points[i];
    if (!(x1 > x0 && beta * Math.max(n0, n1) > 1)) continue;
    const threshold = x0 + ((1 / beta - n0) * (x1 - x0)) / (n1 - n0);
    const from = beta * n0 > 1 ? x0 : threshold;
    const to = beta * n1 > 1 ? x1 : threshold;
    const steps = 2 * Math.ceil(8 * Math.log(to / from) + 0.01);
    for (let step = 0; step <= steps; step++) {
      const wavelength = 1 / (1 / from + (step / steps) * (1 / to - 1 / from));
      const factor = step % steps === 0 ? 1 : 2 + 2 * (step % 2);
      integral +=
        (factor * sine2(n0 + ((n1 - n0) * (wavelength - x0)) / (x1 - x0)) * (1 / from - 1 / to)) / (3 * steps);
    }
    shortest = Math.min(shortest, from);
    longest = to;
    greatest = Math.max(greatest, sine2(Math.max(n0, n1)));
  }
  return { perMm: 2 * Math.PI * FINE_STRUCTURE * NM_PER_MM * integral, limits: [shortest, longest, greatest] };
}

/** Above this mean, a normal with the first correction for skew cannot be told from Poisson's distribution. */
const LARGE_MEAN = 100;

/** Draws from Poisson's distribution. The same `key` gives the same draw. */
export function poisson(mean: number, key: number): number {
  const uniform = (turn: number) => ((scramble(scramble(key) + turn) >>> 0) + 0.5) / 2 ** 32;
  if (mean > LARGE_MEAN) {
    const normal = Math.sqrt(-2 * Math.log(uniform(1))) * Math.cos(2 * Math.PI * uniform(2));
    return Math.round(mean + Math.sqrt(mean) * normal + (normal * normal - 1) / 6);
  }
  let count = 0;
  for (let chance = Math.exp(-mean), left = uniform(1) - chance; left > 0 && chance > 0; left -= chance)
    chance *= mean / ++count;
  return count;
}
