/** Fits one colour scale to an aggregate's values in every frame. */
import type { Color } from '../../core/color.js';
import { inputError } from '../../core/errors.js';
import { sortedQuantile } from '../../core/math.js';
import { countUnusable, Range } from '../../core/range.js';
import { equalized, type ColorScale } from '../color-scale.js';
import type { ValuesOf } from '../pass.js';
import type { AggregateLayer } from './layer.js';

const SAMPLE_SIZE = 2 ** 16;
/** A smooth field has no least value, so its scale starts above this share of its pixels. */
const FAINT_SHARE = 0.1;
const MOST_FIELD_RANGE = 1e6;
/** Differences below these shares of a value's size are taken for rounding error. */
const NOISE = { exact: 1e-11, smoothed: 1e-5 };

/** Returns the range of the grids' values and that of their positive ones, with a sorted sample if one is needed. */
async function measureGrids(grids: readonly ValuesOf[], needsSample: boolean) {
  const all = new Range();
  const positive = new Range();
  const values: number[] = [];
  for (const valuesOf of grids) {
    const grid = await valuesOf(needsSample);
    all.add(grid);
    positive.add(grid, 0);
    if (!needsSample) continue;
    const stride =
      Math.ceil((grid.length - countUnusable(grid, -Infinity)) / Math.max(256, SAMPLE_SIZE / grids.length)) | 1;
    for (let i = 0, filled = 0; i < grid.length; i++) {
      if (Number.isNaN(grid[i])) continue;
      if (filled % stride === 0) values.push(grid[i]);
      filled++;
    }
  }
  return { all, positive, sample: Float64Array.from(values).sort() };
}

/** Fits a scale to the grids of all frames and panels. They are not computed if the options settle the scale. */
export async function fitColorScale(layer: AggregateLayer, grids: readonly ValuesOf[]): Promise<ColorScale> {
  const {
    reduction,
    smoothing,
    source: {
      style: { colorScale: asked, colorRange },
      summary,
      sharedRanges,
    },
  } = layer;
  const isAmount = reduction === 'count' || reduction === 'by' || (reduction === 'sum' && sharedRanges.color.min >= 0);
  let kind = asked === 'category' ? undefined : asked;
  if (colorRange && kind === 'log' && colorRange[0] <= 0) throw inputError('a log scale needs a colour range above 0');
  if (colorRange && kind !== 'equalize')
    return {
      kind: kind ?? (isAmount && colorRange[0] > 0 ? 'log' : 'linear'),
      low: colorRange[0],
      high: colorRange[1],
    };

  kind ??= isAmount && (reduction !== 'by' || smoothing) ? 'log' : undefined;
  const needsSample = smoothing !== undefined || kind === undefined || kind === 'equalize';
  const { all, positive, sample } = await measureGrids(grids, needsSample);
  if (all.isEmpty) return { kind: 'linear', low: 0, high: 0 };
  const share = (fraction: number) => sortedQuantile(sample, fraction);
  // A few extreme pixels would leave a linear scale with one colour for the rest.
  kind ??= reduction === 'by' || share(0.98) - share(0.02) < all.extent / 5 ? 'equalize' : 'linear';
  const { min, max } = kind === 'log' && !positive.isEmpty ? positive : all;
  if (kind === 'log' && positive.isEmpty) kind = 'linear';
  const floor =
    smoothing && isAmount && kind !== 'linear' ? Math.max(min, share(FAINT_SHARE), max / MOST_FIELD_RANGE) : min;
  // A smoothed mean of a column with an offset has had that taken off, so it is as exact as any other.
  const isRough = smoothing && (reduction !== 'mean' || summary.ranges.color.extent > Math.abs(max) / 2);
  const isConstant = max - floor <= (isRough ? NOISE.smoothed : NOISE.exact) * Math.abs(max);
  const [low, high] = colorRange ?? [isConstant ? max : floor, max];
  return kind === 'equalize' ? equalized(sample, low, high, smoothing !== undefined) : { kind, low, high };
}

export function requireScale(scale: ColorScale | undefined): ColorScale {
  if (scale) return scale;
  throw new Error('an aggregate was drawn before its colours were fitted');
}

/**
 * Returns the fraction of the ramp that a pixel is shaded with. A mix whose pixels all hold the same amount is opaque.
 */
export function shadedFraction(ramp: readonly Color[], { low, high }: ColorScale, fraction: number): number {
  return high > low || ramp[0][3] === 1 ? fraction : 1;
}
