/** Summaries of samples, and their 95% intervals. */

export const Z_95 = 1.959964;

export interface Statistics {
  readonly count: number;
  readonly sum: number;
  readonly sumOfSquares: number;
  readonly mean: number;
  /** The sample variance, whose divisor is count − 1. */
  readonly variance: number;
  readonly min: number;
  readonly max: number;
  /** The 95% confidence interval of the mean, from Student's t. */
  readonly interval: readonly [number, number];
}

/**
 * Up to these degrees of freedom the quantile comes from the exact distribution. Beyond, a series is right to seven
 * digits.
 */
const MOST_EXACT_FREEDOM = 100;

/** The chance that Student's t lies within ±√freedom·tan(angle). */
function studentChance(angle: number, freedom: number): number {
  const cosine = Math.cos(angle);
  let total = 0;
  for (let power = freedom % 2, term = cosine ** power; power < freedom - 1; power += 2) {
    total += term;
    term *= (cosine * cosine * (power + 1)) / (power + 2);
  }
  return freedom % 2 === 0 ? Math.sin(angle) * total : (2 / Math.PI) * (angle + Math.sin(angle) * total);
}

const quantiles = new Map<number, number>();

/** Returns the half-width of a 95% interval in standard errors, for the given degrees of freedom. */
export function student95(freedom: number): number {
  const z = Z_95;
  if (freedom > MOST_EXACT_FREEDOM)
    return (
      z +
      (z ** 3 + z) / 4 / freedom +
      (5 * z ** 5 + 16 * z ** 3 + 3 * z) / 96 / freedom ** 2 +
      (3 * z ** 7 + 19 * z ** 5 + 17 * z ** 3 - 15 * z) / 384 / freedom ** 3
    );
  let angle = quantiles.get(freedom);
  if (angle === undefined) {
    angle = 0;
    for (let step = Math.PI / 4; step > 1e-16; step /= 2)
      if (studentChance(angle + step, freedom) < 0.95) angle += step;
    quantiles.set(freedom, angle);
  }
  return Math.sqrt(freedom) * Math.tan(angle);
}

/** `squares` is the sum of (value − mean)². */
export function summarize(count: number, sum: number, squares: number, min: number, max: number): Statistics {
  const mean = sum / count;
  const variance = count > 1 ? squares / (count - 1) : NaN;
  const margin = count > 1 ? student95(count - 1) * Math.sqrt(variance / count) : NaN;
  return {
    count,
    sum,
    sumOfSquares: count > 0 ? squares + sum * mean : 0,
    mean,
    variance,
    min,
    max,
    interval: [mean - margin, mean + margin],
  };
}

/** Computes statistics plainly, in two passes of float64. A NaN or an infinity makes everything but the count NaN. */
export function statisticsOf(values: Float32Array | Float64Array): Statistics {
  let sum = 0;
  let squares = 0;
  let min = Infinity;
  let max = -Infinity;
  for (let i = 0; i < values.length; i++) {
    sum += values[i];
    min = Math.min(min, values[i]);
    max = Math.max(max, values[i]);
  }
  for (let i = 0; i < values.length; i++) squares += (values[i] - sum / values.length) ** 2;
  return Number.isFinite(sum)
    ? summarize(values.length, sum, squares, min, max)
    : summarize(values.length, NaN, NaN, NaN, NaN);
}

/** Wilson's interval for a fraction, which stays meaningful with no successes. */
export function wilsonInterval(successes: number, trials: number): [number, number] {
  const z2 = Z_95 ** 2;
  const margin = Z_95 * Math.sqrt((successes * (trials - successes)) / trials + z2 / 4);
  const bound = (sign: number) => (successes + z2 / 2 + sign * margin) / (trials + z2);
  return [successes === 0 ? 0 : bound(-1), successes === trials ? 1 : bound(1)];
}
