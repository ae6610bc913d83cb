/** One opacity cannot show both a crowd's density and a lone point, so points with few neighbours are more opaque. */
import { clamp, sortedQuantile, type Span } from '../../core/math.js';
import { allocate, overRows, task } from '../../core/parallel.js';
import type { Range } from '../../core/range.js';
import type { Numbers } from '../../data/column.js';
import type { Particles } from './particles.js';
import type { RunSummary } from './summary.js';

const CELLS = 64;
/** A point's opacity falls as this power of the points that lie over one another there, so more of them are still darker. */
const FALLOFF = 0.75;
const OPACITY_CELLS = 48;

type Axis = Pick<Range, 'min' | 'extent'>;

function gridOf(summary: RunSummary): Axis[] {
  return (['x', 'y'] as const).map((axis) => {
    const { min, extent } = summary.bulkOf(axis) ?? summary.ranges[axis];
    return { min, extent: extent > 0 && extent < Infinity ? extent : 1 };
  });
}

/** The values stand at the corners of the grid's cells, and are blended between them. */
export const blendCorners = task(
  import.meta.url,
  'blendCorners',
  (
    { first, end }: Span,
    xs: Numbers,
    ys: Numbers,
    [across, up]: Axis[],
    corners: Float32Array,
    results: Float32Array,
  ) => {
    const perX = CELLS / across.extent;
    const perY = CELLS / up.extent;
    for (let i = first; i < end; i++) {
      const x = clamp((xs[i] - across.min) * perX, 0, CELLS - 1e-6);
      const y = clamp((ys[i] - up.min) * perY, 0, CELLS - 1e-6);
      const at = (y | 0) * (CELLS + 1) + (x | 0);
      const right = x - (x | 0);
      const below = corners[at] + right * (corners[at + 1] - corners[at]);
      const above = corners[at + CELLS + 1] + right * (corners[at + CELLS + 2] - corners[at + CELLS + 1]);
      results[i] = below + (y - (y | 0)) * (above - below);
    }
  },
);

/** Adds to the count of the corner that each particle is nearest. */
export const countCorners = task(
  import.meta.url,
  'countCorners',
  ({ first, end }: Span, xs: Numbers, ys: Numbers, [across, up]: Axis[], totals: Uint32Array) => {
    const perX = CELLS / across.extent;
    const perY = CELLS / up.extent;
    const counts = new Uint32Array(totals.length);
    for (let i = first; i < end; i++) {
      const x = clamp((xs[i] - across.min) * perX, 0, CELLS) + 0.5;
      const y = clamp((ys[i] - up.min) * perY, 0, CELLS) + 0.5;
      counts[(y | 0) * (CELLS + 1) + (x | 0)]++;
    }
    for (let corner = 0; corner < counts.length; corner++)
      if (counts[corner] > 0) Atomics.add(totals, corner, counts[corner]);
  },
);

/** For each particle, the count of those in a cell around it, to the power of −FALLOFF. */
export async function loneliness(summary: RunSummary, { columns: { x, y }, count }: Particles): Promise<Float32Array> {
  const grid = gridOf(summary);
  const counts = allocate(Uint32Array, (CELLS + 1) ** 2, true);
  await overRows(countCorners, count, x, y, grid, counts);
  const results = allocate(Float32Array, count);
  await overRows(
    blendCorners,
    count,
    x,
    y,
    grid,
    Float32Array.from(counts, (total) => Math.max(1, total) ** -FALLOFF),
    results,
  );
  return results;
}

/** What turns `loneliness` into an opacity, for particles of an `area` in pixels. */
export function lonelinessScale(summary: RunSummary, scale: readonly number[], area: number): number {
  const [across, up] = gridOf(summary).map(({ extent }, axis) => Math.abs((extent * scale[axis]) / CELLS));
  return Math.min((Math.max(1, across * up) / area) ** FALLOFF, 1e6);
}

/**
 * An opacity at which the crowded parts of a plot just saturate, though the fewer the points, the more each lone one
 * must show. `xs` and `ys` are a sample's places in pixels, and `area` is a particle's.
 */
export function crowdOpacity(xs: Float64Array, ys: Float64Array, total: number, area: number, side: number): number {
  const cell = side / OPACITY_CELLS;
  const counts = new Float64Array(OPACITY_CELLS ** 2);
  let inView = 0;
  for (let i = 0; i < xs.length; i++) {
    if (!(Math.min(xs[i], ys[i]) >= 0 && Math.max(xs[i], ys[i]) < side)) continue;
    counts[Math.floor(ys[i] / cell) * OPACITY_CELLS + Math.floor(xs[i] / cell)]++;
    inView++;
  }
  if (inView === 0) return 1;
  // For each point in the view, the count of its cell.
  const crowding = new Float64Array(inView);
  counts.sort().reduce((end, count) => (crowding.fill(count, end, end + count), end + count), 0);
  const layers = ((sortedQuantile(crowding, 0.6) - 1) * area * total) / xs.length / cell ** 2;
  return Number(clamp(2 / layers, clamp(100 / Math.sqrt(total), 0.02, 0.6), 1).toPrecision(2));
}
