export function ceilDiv(a: number, b: number): number {
  return Math.ceil(a / b);
}

export function roundUp(value: number, multiple: number): number {
  return ceilDiv(value, multiple) * multiple;
}

export function clamp(value: number, low: number, high: number): number {
  return Math.min(Math.max(value, low), high);
}

export function nextPowerOfTwo(value: number): number {
  return value <= 1 ? 1 : 2 ** (32 - Math.clz32(Math.ceil(value) - 1));
}

export function sum(values: readonly number[]): number {
  return values.reduce((total, value) => total + value, 0);
}

/** Returns a quantile, interpolated linearly between the two nearest ranks. */
export function quantile(values: ArrayLike<number>, fraction: number): number {
  return sortedQuantile(Float64Array.from(values).sort(), fraction);
}

export function sortedQuantile(sorted: ArrayLike<number>, fraction: number): number {
  const rank = (sorted.length - 1) * fraction;
  const below = Math.floor(rank);
  return sorted[below] + (sorted[Math.ceil(rank)] - sorted[below]) * (rank - below);
}

/** Cuts `0..total` into spans of at most `step`. */
export function spans(total: number, step: number): { first: number; count: number }[] {
  return Array.from({ length: ceilDiv(total, step) }, (_, i) => ({
    first: i * step,
    count: Math.min(step, total - i * step),
  }));
}

/** Returns at most `most` of the indices below `total`, evenly spread. */
export function evenSample(total: number, most: number): number[] {
  const length = Math.min(total, most);
  return Array.from({ length }, (_, i) => Math.floor((i * total) / length));
}

/** The indices from `first` up to, but not including, `end`. */
export interface Span {
  readonly first: number;
  readonly end: number;
}
