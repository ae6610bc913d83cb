/** A sum for each pixel that loses nothing, at little more than the cost of adding float64. */
import { addExactly, emptySum, withinFloat64, type ExactSum } from '../../core/exact-sum.js';
import { allocate } from '../../core/parallel.js';

/** A pixel's sum is this many float64, each holding what rounding left out of the one before. */
export const TIERS = 3;
/** Products between these sizes are exact when they are taken in two halves. */
const SAFE = { least: 2 ** -900, most: 2 ** 960 };

const float = new Float64Array(1);
const floatWords = new Uint32Array(float.buffer);

export interface PixelSums {
  readonly tiers: Float64Array;
  /** The rare terms that not even the last tier could take, keyed by pixel. */
  readonly spilled: Map<number, ExactSum>;
}

export function emptyPixelSums(pixels: number): PixelSums {
  return { tiers: allocate(Float64Array, TIERS * pixels, true), spilled: new Map() };
}

function spill({ spilled }: PixelSums, pixel: number, value: number, factor: number): void {
  const sum = spilled.get(pixel) ?? emptySum();
  addExactly(sum, value, factor);
  spilled.set(pixel, sum);
}

/** Knuth's two-sum gives each addition's rounding error exactly, and the next tier takes that. */
function addTerm(sums: PixelSums, pixel: number, term: number): void {
  const { tiers } = sums;
  let rest = term;
  for (let at = TIERS * pixel; at < TIERS * (pixel + 1) && rest !== 0; at++) {
    const before = tiers[at];
    const after = before + rest;
    const taken = after - before;
    rest = before - (after - taken) + (rest - taken);
    tiers[at] = after;
  }
  if (rest !== 0) spill(sums, pixel, rest, 1);
}

/** Adds value·share, where the share has no more than 24 significant bits. */
export function addToPixel(sums: PixelSums, pixel: number, value: number, share: number): void {
  const size = Math.abs(value * share);
  if (!(size > SAFE.least && size < SAFE.most)) {
    if (value !== 0) spill(sums, pixel, value, share);
  } else if (share === 1) {
    addTerm(sums, pixel, value);
  } else {
    float[0] = value;
    floatWords[0] &= ~0xffffff;
    addTerm(sums, pixel, float[0] * share);
    addTerm(sums, pixel, (value - float[0]) * share);
  }
}

/** Returns the pixel's sum, rounded once, or undefined if only `exactSumAt` can find it. */
export function quickSumAt({ tiers, spilled }: PixelSums, pixel: number): number | undefined {
  const at = TIERS * pixel;
  return tiers[at + 2] === 0 && !spilled.has(pixel) ? withinFloat64(tiers[at] + tiers[at + 1]) : undefined;
}

export function exactSumAt({ tiers, spilled }: PixelSums, pixel: number): ExactSum {
  const sum = { ...(spilled.get(pixel) ?? emptySum()) };
  for (const term of tiers.subarray(TIERS * pixel, TIERS * (pixel + 1))) addExactly(sum, term);
  return sum;
}
