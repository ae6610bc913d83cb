/** The surfaces that suit a volume, where the user names none. */
import { sortedQuantile } from '../../core/math.js';
import { shortNumber } from '../../core/words.js';
import { looksLabelled, valueRange, type Samples, type Volume } from '../../data/volume.js';

const BINS = 256;
const FEW_VALUES = 32;
const MAX_COUNTED = 2 ** 22;
const MAX_SORTED = 2 ** 17;
/** Air is about −1000 in a CT scan, whose padding lies well below it. Other fields are filled with huge numbers. */
const PADDING = { below: -1100, gap: 100, huge: 1e19 };
/** The share of an orbital's probability that its surfaces enclose. */
const ENCLOSED = 0.85;

export interface Suggestion {
  /**
   * The isovalue. For labels it separates all of them from the background, and for an orbital it is the positive level.
   */
  readonly iso: number;
  readonly kind: 'level' | 'labels' | 'signs';
  readonly reason: string;
}

type Range = readonly [min: number, max: number];

/** Returns a stride that visits about `most` samples. It is odd, so that it does not fall in step with the rows. */
const strideFor = (samples: Samples, most: number) => Math.floor(samples.length / most) | 1;

/** The range of the samples without the one value that fills the space outside the field of view. */
export function measuredRange(samples: Samples, [min, max]: Range = valueRange(samples)): Range {
  if (!(min < PADDING.below || max > PADDING.huge)) return [min, max];
  let low = max;
  let high = min;
  for (let i = 0, stride = strideFor(samples, MAX_COUNTED); i < samples.length; i += stride) {
    if (samples[i] > min && samples[i] < low) low = samples[i];
    if (samples[i] < max && samples[i] > high) high = samples[i];
  }
  const range = [min < PADDING.below && low - min > PADDING.gap ? low : min, max > PADDING.huge ? high : max] as const;
  return range[0] < range[1] ? range : [min, max];
}

/** Finds the cut that best splits the histogram in two, by Otsu's method. In an empty gap, the cut is at the middle. */
function otsuThreshold(samples: Samples, [min, max]: Range): number {
  const isWhole = !(samples instanceof Float32Array);
  const width = isWhole ? Math.ceil((max - min + 1) / BINS) : (max - min) / BINS;
  const counts = new Float64Array(BINS);
  for (let i = 0, stride = strideFor(samples, MAX_COUNTED); i < samples.length; i += stride)
    if (samples[i] >= min && samples[i] <= max) counts[Math.min(BINS - 1, Math.floor((samples[i] - min) / width))]++;
  const total = counts.reduce((sum, count) => sum + count);
  const moment = counts.reduce((sum, count, bin) => sum + count * bin, 0);
  let best = { spread: 0, first: 1, last: BINS - 1 };
  for (let cut = 1, below = 0, belowMoment = 0; cut < BINS; cut++) {
    below += counts[cut - 1];
    belowMoment += counts[cut - 1] * (cut - 1);
    const spread = (moment * below - belowMoment * total) ** 2 / (below * (total - below));
    if (spread > best.spread) best = { spread, first: cut, last: cut };
    else if (spread === best.spread && counts[cut - 1] === 0) best.last = cut;
  }
  const middle = (best.first + best.last) / 2;
  // A level between whole numbers meets no sample, but among few values half a step would swell the surface visibly.
  if (isWhole && max - min < FEW_VALUES) return min + middle - 0.5;
  const threshold = Math.min(max, min + Math.floor(middle) * width);
  if (isWhole) return threshold - 0.5;
  return Number(
    threshold.toPrecision(Math.min(9, 3 + Math.max(0, Math.ceil(Math.log10(Math.abs(threshold) / width))))),
  );
}

export function sortedSample(samples: Samples, [min, max]: Range): Float32Array {
  const stride = strideFor(samples, MAX_SORTED);
  const some = new Float32Array(Math.ceil(samples.length / stride));
  let count = 0;
  for (let i = 0; i < samples.length; i += stride)
    if (samples[i] >= min && samples[i] <= max) some[count++] = samples[i];
  return some.subarray(0, count).sort();
}

/**
 * Whether an isovalue leaves specks and not bodies: a third of the samples on the rarer side are next to one on the
 * other.
 */
function cutsThroughNoise(samples: Samples, iso: number): boolean {
  const counts = { all: 0, inside: 0, leaving: 0 };
  for (let i = 0, stride = strideFor(samples, MAX_SORTED); i + 1 < samples.length; i += stride) {
    counts.all++;
    if (samples[i] >= iso) counts.inside++;
    if (samples[i] >= iso && !(samples[i + 1] >= iso)) counts.leaving++;
  }
  return counts.leaving > Math.min(counts.inside, counts.all - counts.inside) / 3;
}

/** A level that noise does not reach, if `iso` lies in the noise and something stands out of it. */
function levelAboveNoise(samples: Samples, range: Range, iso: number): number | undefined {
  if (!cutsThroughNoise(samples, iso)) return undefined;
  const sorted = sortedSample(samples, range);
  const median = sortedQuantile(sorted, 0.5);
  const deviation = (sortedQuantile(sorted, 0.75) - sortedQuantile(sorted, 0.25)) / 1.349;
  // The greatest of n normal values is hardly ever more than √(2 ln n) deviations out.
  const floor = median + (Math.sqrt(2 * Math.log(samples.length)) + 0.6) * deviation;
  if (!(iso < median + 2 * deviation && range[1] > floor + deviation)) return undefined;
  const peaks = (samples as Float32Array).filter((value) => value > floor && value <= range[1]).sort();
  const level = Math.max(floor, (median + sortedQuantile(peaks, 0.5)) / 2);
  return Number(shortNumber(level, 10 * deviation));
}

/** The level of both lobes, if the field has two signs and dies away to zero around them. */
function levelOfLobes({ samples, mayBeSigned }: Volume, range: Range): number | undefined {
  const [lesser, greater] = [-range[0], range[1]].sort((a, b) => a - b);
  if (!(lesser > (mayBeSigned ? 0.01 : 0.8) * greater)) return undefined;
  const sizes = sortedSample(samples, range).map(Math.abs).sort();
  if (!mayBeSigned && sortedQuantile(sizes, 0.5) > 0.02 * greater) return undefined;
  let outside = (1 - ENCLOSED) * sizes.reduce((total, size) => total + size * size, 0);
  const firstEnclosed = sizes.find((size) => {
    outside -= size * size;
    return outside < 0;
  });
  const level = firstEnclosed ?? greater / 2;
  return level > 0 && level < lesser ? Number(level.toPrecision(2)) : undefined;
}

function hasTwoLabels(samples: Samples, greatest: number): boolean {
  return samples.some((value) => value > 0 && value < greatest);
}

export function suggestSurface(volume: Volume, range = measuredRange(volume.samples)): Suggestion {
  const { samples } = volume;
  if (!(range[0] < range[1]))
    return { iso: Number.isFinite(range[0]) ? range[0] : 0, kind: 'level', reason: 'its only value' };
  if (volume.segments ?? (range[0] === 0 && looksLabelled(volume) && hasTwoLabels(samples, range[1])))
    return { iso: 0.5, kind: 'labels', reason: 'since its values are labels' };
  const lobes = levelOfLobes(volume, range);
  if (lobes !== undefined)
    return { iso: lobes, kind: 'signs', reason: `which enclose ${100 * ENCLOSED}% of its square` };
  const iso = otsuThreshold(samples, range);
  const raised = levelAboveNoise(samples, range, iso);
  return raised === undefined
    ? { iso, kind: 'level', reason: "chosen from the histogram by Otsu's method" }
    : { iso: raised, kind: 'level', reason: 'chosen to stand above the noise' };
}
