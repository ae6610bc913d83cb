/** An isovalue that suits a volume. */
import { valueRange, type Samples } from '../../data/volume.js';

const BINS = 256;
const MAX_COUNTED = 2 ** 24;

/** Otsu's method: the cut in the histogram that best parts it in two. Across an empty gap, the middle. */
export function otsuThreshold(samples: Samples): number {
  const [min, max] = valueRange(samples);
  if (!(min < max)) return Number.isFinite(min) ? min : 0;
  const isWhole = !(samples instanceof Float32Array);
  const width = isWhole ? Math.ceil((max - min + 1) / BINS) : (max - min) / BINS;
  const counts = new Float64Array(BINS);
  // An odd stride does not fall in step with the rows.
  for (let i = 0, stride = Math.floor(samples.length / MAX_COUNTED) | 1; i < samples.length; i += stride) {
    if (Number.isFinite(samples[i])) counts[Math.min(BINS - 1, Math.floor((samples[i] - min) / width))]++;
  }
  const [total, moment] = [
    counts.reduce((sum, count) => sum + count),
    counts.reduce((sum, count, bin) => sum + count * bin, 0),
  ];
  let best = { spread: 0, first: 1, last: BINS - 1 };
  for (let cut = 1, below = 0, belowMoment = 0; cut < BINS; cut++) {
    below += counts[cut - 1];
    belowMoment += counts[cut - 1] * (cut - 1);
    const spread = (moment * below - belowMoment * total) ** 2 / (below * (total - below));
    if (spread > best.spread) best = { spread, first: cut, last: cut };
    else if (spread === best.spread && counts[cut - 1] === 0) best.last = cut;
  }
  const threshold = Math.min(max, min + Math.floor((best.first + best.last) / 2) * width);
  return isWhole
    ? threshold - 0.5
    : Number(threshold.toPrecision(Math.min(9, 3 + Math.max(0, Math.ceil(Math.log10(Math.abs(threshold) / width))))));
}
