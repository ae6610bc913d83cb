/**
 * Maps values to fractions of a colour map. Every scale is continuous, so rounding a value cannot make its colour jump.
 */
import type { Color } from '../core/color.js';
import { clamp } from '../core/math.js';

export interface ColorScale {
  readonly kind: 'linear' | 'log' | 'equalize';
  readonly low: number;
  readonly high: number;
  /** The knots of an equalised scale: rising values from `low` to `high`, and the fraction of each. */
  readonly knots?: readonly (readonly [value: number, fraction: number])[];
}

const QUANTILES = 256;

/**
 * Returns a scale that gives each colour to an equal share of `sample`. The least value, which is often most of the
 * sample, takes only the first colour. `isRough` is for values that have been through float32.
 */
export function equalized(sample: ArrayLike<number>, low: number, high: number, isRough = false): ColorScale {
  const sorted = Float64Array.from(sample)
    .filter((value) => value > low && value <= high)
    .sort();
  const knots: [number, number][] = [[low, 0]];
  for (let step = 1; step <= QUANTILES; step++) {
    const value =
      step < QUANTILES && sorted.length > 0 ? sorted[Math.floor((step * (sorted.length - 1)) / QUANTILES)] : high;
    const last = knots[knots.length - 1];
    // Values that differ by little more than rounding share a knot.
    const gap = Math.max(1e-3 * Math.min(Math.abs(value), (isRough ? high : value) - low), 1e-12 * Math.abs(value));
    if (value - last[0] > gap) knots.push([value, step / QUANTILES]);
    else if (knots.length > 1) last[1] = step / QUANTILES;
  }
  return {
    kind: 'equalize',
    low,
    high,
    knots:
      knots.length > 1
        ? knots
        : [
            [low, 0],
            [high, 1],
          ],
  };
}

/** Interpolates between the knots either side of `known`, which is a value if `from` is 0 and a fraction if it is 1. */
function interpolate(knots: NonNullable<ColorScale['knots']>, from: 0 | 1, known: number): number {
  let below = 0;
  let above = knots.length - 1;
  while (above - below > 1) {
    const middle = (below + above) >> 1;
    if (knots[middle][from] <= known) below = middle;
    else above = middle;
  }
  const [a, b] = [knots[below], knots[above]];
  const share = clamp((known / 2 - a[from] / 2) / (b[from] / 2 - a[from] / 2), 0, 1);
  return a[1 - from] * (1 - share) + b[1 - from] * share;
}

export function fractionOf({ kind, low, high, knots }: ColorScale, value: number): number {
  if (!(high > low)) return 0.5;
  if (knots) return interpolate(knots, 0, value);
  if (kind === 'log')
    return value > low ? Math.min(1, (Math.log(value) - Math.log(low)) / (Math.log(high) - Math.log(low))) : 0;
  return clamp((value / 2 - low / 2) / (high / 2 - low / 2), 0, 1);
}

export function valueAt({ kind, low, high, knots }: ColorScale, fraction: number): number {
  if (!(high > low)) return fraction <= 0.5 ? -Infinity : Infinity;
  if (knots) return interpolate(knots, 1, fraction);
  return kind === 'log' ? low ** (1 - fraction) * high ** fraction : low * (1 - fraction) + high * fraction;
}

/** Interpolates between the two nearest colours of a ramp. */
export function colorAt(ramp: readonly Color[], fraction: number): Color {
  const place = fraction * (ramp.length - 1);
  const a = ramp[Math.floor(place)];
  const b = ramp[Math.ceil(place)];
  const share = place % 1;
  return [
    a[0] + (b[0] - a[0]) * share,
    a[1] + (b[1] - a[1]) * share,
    a[2] + (b[2] - a[2]) * share,
    a[3] + (b[3] - a[3]) * share,
  ];
}

/** Returns the scale that gives the same colours to values that are `factor` times as large. */
export function scaledBy({ kind, low, high, knots }: ColorScale, factor: number): ColorScale {
  return {
    kind,
    low: factor * low,
    high: factor * high,
    knots: knots?.map(([value, fraction]) => [factor * value, fraction]),
  };
}
