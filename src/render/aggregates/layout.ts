/** The records that an aggregate's kernels share with their host, and how wide its sums must be. */
import { ceilDiv, clamp } from '../../core/math.js';
import type { Range } from '../../core/range.js';
import { struct, wgslConstants } from '../../core/struct.js';
import { MAX_ROWS } from '../../data/column.js';
import type { Includes } from '../../gpu/shader.js';
import { LEAST_DEPTH } from '../../scene/aggregates/binning.js';
import { hasExactSums, leastSizes, type AggregateLayer } from '../../scene/aggregates/layer.js';
import { SPLINE_RADII, SPLINE_SAMPLES, SPLINE_STEPS, splineIntegral } from '../../scene/aggregates/spline.js';
import type { Placement } from '../../scene/particles/placement.js';
import { PLACE_LAYOUT } from '../particles/layout.js';

export const TILE = 16;
export const SHADES = 4096;
/**
 * Smoothed amounts are scaled to about 1 and then by this power of two, to keep them from overflowing or underflowing
 * float32.
 */
export const GAIN_EXPONENT = 60;
/** A row's share of a pixel, before its weight's exponent, lies between 2 to these powers. */
const SHARE_EXPONENTS = { least: -92, most: 13 };
const REDUCTIONS = ['count', 'sum', 'mean', 'min', 'max', 'by'];

/** One chunk of rows, and one band of cells. */
export const RowJob = struct('RowJob', {
  right: 'vec4f',
  up: 'vec4f',
  depth: 'vec4f',
  size: 'vec2u',
  axes: 'vec2u',
  flips: 'vec2u',
  guess_origin: 'vec2f',
  guess_scale: 'vec2f',
  least_exponents: 'vec2u',
  chunk_rows: 'u32',
  words_before_picks: 'u32',
  pick_words: 'u32',
  band_top: 'u32',
  band_rows: 'u32',
  unit_exponent: 'u32',
  is_second_pass: 'u32',
  stretch: 'f32',
  levels: 'u32',
  bins: 'u32',
  first_tile: 'u32',
  tile_stride: 'u32',
  zero: 'u32',
});

/** Some of the segments of the lines that a `RowJob` has as its rows. */
export const SegmentJob = struct('SegmentJob', { first_segment: 'u32', lead: 'u32', segments: 'u32' });

export const Splat = struct('Splat', { centre: 'vec2f', inverse: 'vec2f', amounts: 'vec4u' });

export const ResolveJob = struct('ResolveJob', {
  empty: 'vec4u',
  exponents: 'vec2u',
  origin: 'vec2u',
  width: 'u32',
  rows: 'u32',
  first_row: 'u32',
  is_shading: 'u32',
  is_stacked: 'u32',
  corner: 'u32',
  target_width: 'u32',
  background: 'u32',
});

export interface CellPlan {
  readonly hasExactSums: boolean;
  readonly countWords: number;
  readonly sumWords: number;
  readonly cellWords: number;
  /** The powers of two that a count's 1 and a sum's 1 stand for. */
  readonly exponents: readonly [number, number];
  /** The exponents of lower bounds on the weights and on the values. Only exact smoothed sums have them. */
  readonly leastExponents?: readonly [number, number];
  /** How a smoothed row's value and weight are shifted and scaled. */
  readonly placement: Placement;
}

/** Returns the exponent of the least power of two above the size of every value in a range. */
function exponentAbove({ min, max, isEmpty }: Range, origin = 0): number {
  return isEmpty ? 0 : clamp(Math.floor(Math.log2(Math.max(origin - min, max - origin))) + 1, -1000, 1024);
}

/**
 * Returns the exponent of a power of two that is not above `size`. It is one lower than need be, since a logarithm is
 * rounded.
 */
function exponentBelow(size: number): number {
  return size < Infinity ? Math.floor(Math.log2(size)) - 1 : 0;
}

const UNCHANGED: Placement = [0, 1].map(() => ({ origin: 0, scale: 1 }));

function rowBitsOf({ source: { summary, particles }, pathsAt }: AggregateLayer): number {
  const ofFrame = summary.isPartial || pathsAt ? MAX_ROWS : summary.mostParticles;
  return Math.ceil(Math.log2(1 + (particles.trajectory.isInParts ? summary.allParticles : ofFrame)));
}

function planFloatSums({ reduction, source }: AggregateLayer): CellPlan {
  const { color, weight } = source.summary.ranges;
  // Float32 would lose the variation of a column with a large offset.
  const origin = reduction === 'mean' && color.extent <= Math.abs(color.max) / 2 ? color.middle : 0;
  const ofValue = reduction === 'by' ? 0 : exponentAbove(color, origin);
  const ofWeight = exponentAbove(weight);
  return {
    hasExactSums: false,
    countWords: 1,
    sumWords: 1,
    cellWords: reduction === 'by' ? 8 : 4,
    exponents: [ofWeight - GAIN_EXPONENT, ofWeight + ofValue - GAIN_EXPONENT],
    placement: [
      { origin, scale: 2 ** -ofValue },
      { origin: 0, scale: 2 ** -ofWeight },
    ],
  };
}

/**
 * Plans exact smoothed sums. Each has a sign bit, and room from the lowest bit of the least term to the sum of the
 * greatest.
 */
function planExactSplats(layer: AggregateLayer): CellPlan {
  const { color, weight } = layer.source.summary.ranges;
  const least = leastSizes(layer);
  const isMix = layer.reduction === 'by';
  const leastExponents = [exponentBelow(least.weight), exponentBelow(least.value)] as const;
  const countBottom = leastExponents[0] + SHARE_EXPONENTS.least - 23;
  const countTop = 1 + rowBitsOf(layer) + exponentAbove(weight) + SHARE_EXPONENTS.most;
  const sumBottom = countBottom + (isMix ? 0 : leastExponents[1] - 52);
  const sumTop = countTop + (isMix ? 8 : exponentAbove(color));
  const countWords = layer.reduction === 'sum' ? 1 : ceilDiv(countTop - countBottom, 32);
  const sumWords = ceilDiv(sumTop - sumBottom, 32);
  return {
    ...{ hasExactSums: true, countWords, sumWords, leastExponents },
    cellWords: countWords + (isMix ? 3 : 1) * sumWords,
    exponents: [countBottom, sumBottom],
    placement: UNCHANGED,
  };
}

function planPoints(layer: AggregateLayer): CellPlan {
  const { reduction } = layer;
  const rowBits = rowBitsOf(layer);
  const top = 1 + rowBits + (reduction === 'by' ? 8 : exponentAbove(layer.source.summary.ranges.color));
  const bottom = reduction === 'by' ? 0 : exponentBelow(leastSizes(layer).value) - 52;
  const countWords = rowBits > 32 ? 2 : 1;
  const sumWords = /^(sum|mean|by)$/.test(reduction) ? Math.max(1, ceilDiv(top - bottom, 32)) : 1;
  return {
    ...{ hasExactSums: true, countWords, sumWords },
    cellWords: countWords + { count: 0, sum: sumWords, mean: sumWords, min: 2, max: 2, by: 3 * sumWords }[reduction],
    exponents: [0, bottom],
    placement: UNCHANGED,
  };
}

export function planCells(layer: AggregateLayer): CellPlan {
  if (!layer.smoothing) return planPoints(layer);
  return hasExactSums(layer) ? planExactSplats(layer) : planFloatSums(layer);
}

export function aggregateIncludes(
  { reduction, smoothing }: Pick<AggregateLayer, 'reduction' | 'smoothing'>,
  plan: Pick<CellPlan, `${'count' | 'sum' | 'cell'}Words` | 'hasExactSums'>,
  isProjected = true,
): Includes {
  const lanes = reduction === 'by' ? 4 : 2;
  const floats = { LEAST_DEPTH, LEAST_RADIUS: SPLINE_RADII[0], MOST_RADIUS: SPLINE_RADII[1], GAIN: 2 ** GAIN_EXPONENT };
  const smoothed = [
    `alias Lanes = vec${lanes}f; alias LaneBits = vec${lanes}u;`,
    `fn lanes_of(all: vec4f) -> Lanes { return all.${'xyzw'.slice(0, lanes)}; }`,
  ];
  const layout = {
    name: 'render/aggregates/layout.ts',
    code: [
      PLACE_LAYOUT.code,
      ...[RowJob, SegmentJob, Splat, ResolveJob].map(({ wgsl }) => wgsl),
      ...Object.entries(floats).map(([name, value]) => `const ${name} = 0x1p${Math.log2(value)}f;`),
      ...smoothed,
      `const SPLINE_INTEGRAL = ${smoothing ? splineIntegral() : 0}f;`,
      wgslConstants({
        ...Object.fromEntries(REDUCTIONS.map((name, i) => [name.toUpperCase(), i])),
        ...{ TILE, SHADES, SPLINE_STEPS, SPLINE_SAMPLES },
        REDUCTION: REDUCTIONS.indexOf(reduction),
        IS_SMOOTHED: Number(smoothing !== undefined),
        HAS_EXACT_SUMS: Number(plan.hasExactSums),
        LEAST_SHARE_FIELD: 127 + SHARE_EXPONENTS.least,
        IS_PROJECTED: Number(isProjected),
        COUNT_WORDS: plan.countWords,
        SUM_WORDS: plan.sumWords,
        CELL_WORDS: plan.cellWords,
      }),
    ].join('\n'),
  };
  return { layout, sums: `render/aggregates/${plan.hasExactSums ? 'exact' : 'float'}_sums.wgsl` };
}
