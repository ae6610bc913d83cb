/** Summaries of samples, and their 95% intervals. */

export const Z_95 = 1.959964;

export interface Statistics {
  readonly count: number;
  readonly sum: number;
  readonly sumOfSquares: number;
  readonly mean: number;
  /** With count − 1 as its divisor. */
  readonly variance: number;
  readonly min: number;
  readonly max: number;
  /** Of the mean, at 95%. */
  readonly interval: readonly [number, number];
}

/** `squares` is the sum of (value − mean)². */
export function summarize(count: number, sum: number, squares: number, min: number, max: number): Statistics {
  const mean = sum / count;
  const variance = count > 1 ? squares / (count - 1) : NaN;
  const margin = Z_95 * Math.sqrt(variance / count);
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

/** The plain way: two passes in float64. A NaN or an infinity makes everything but the count NaN. */
export function statisticsOf(values: Float32Array): Statistics {
  let [sum, squares, min, max] = [0, 0, Infinity, -Infinity];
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
