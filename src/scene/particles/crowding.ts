/** One opacity cannot show both a crowd's density and a lone point, so points with few neighbours are more opaque. */
import { lastResult } from '../../core/last-result.js';
import { ceilDiv, clamp, sortedQuantile, type Span } from '../../core/math.js';
import { allocate, BLOCK_ROWS, overRows, task } from '../../core/parallel.js';
import type { Range } from '../../core/range.js';
import type { Numbers } from '../../data/column.js';
import type { Particles } from './particles.js';
import type { RunSummary } from './summary.js';

export const CELLS = 64;
const CORNERS = (CELLS + 1) ** 2;
/** A point's opacity falls as this power of the points that lie over one another there, so more of them are still darker. */
const FALLOFF = 0.75;
const OPACITY_CELLS = 48;

const f = Math.fround;
const mix = (from: number, to: number, share: number) => f(from + f(share * f(to - from)));

type Axis = Pick<Range, 'min' | 'extent'>;

/** How lonely a particle is at each place of a plot: the count of those in a cell around it, to the power of −FALLOFF. */
export interface Loneliness {
  /** The origin and scale that turn x and y into places along the grid. */
  readonly axes: readonly { readonly origin: number; readonly scale: number }[];
  /** Each cell's values at its lower two corners and then at its upper two. Places inside the cell blend them. */
  readonly cells: Float32Array;
}

function gridOf(summary: RunSummary): Axis[] {
  return (['x', 'y'] as const).map((axis) => {
    const { min, extent } = summary.bulkOf(axis) ?? summary.ranges[axis];
    return { min, extent: extent > 0 && extent < Infinity ? extent : 1 };
  });
}

/**
 * Returns a value's place along the grid, from 0 to CELLS. Comparisons are far quicker here than `Math.min` and
 * `Math.max`.
 */
function placeOf(value: number, min: number, perUnit: number): number {
  const place = (value - min) * perUnit;
  return place > 0 ? (place < CELLS ? place : CELLS) : 0;
}

/** Counts the particles that are nearest to each corner. Each block of rows has counts of its own in `all`. */
export const countCorners = task(
  import.meta.url,
  'countCorners',
  ({ first, end }: Span, xs: Numbers, ys: Numbers, [across, up]: Axis[], all: Uint16Array) => {
    const perX = CELLS / across.extent;
    const perY = CELLS / up.extent;
    const left = across.min;
    const bottom = up.min;
    const counts = all.subarray((first / BLOCK_ROWS) * CORNERS);
    for (let i = first; i < end; i++) {
      const x = placeOf(xs[i], left, perX) + 0.5;
      const y = placeOf(ys[i], bottom, perY) + 0.5;
      counts[(y | 0) * (CELLS + 1) + (x | 0)]++;
    }
  },
);

function addCounts(totals: Uint32Array, counts: Uint16Array): void {
  for (let corner = 0; corner < CORNERS; corner++) totals[corner] += counts[corner];
}

async function findLoneliness(summary: RunSummary, { columns: { x, y }, count }: Particles): Promise<Loneliness> {
  const grid = gridOf(summary);
  const all = allocate(Uint16Array, CORNERS * ceilDiv(count, BLOCK_ROWS), x.buffer instanceof SharedArrayBuffer);
  await overRows(countCorners, count, x, y, grid, all);
  const counts = new Uint32Array(CORNERS);
  for (let at = 0; at < all.length; at += CORNERS) addCounts(counts, all.subarray(at));
  const corners = Float32Array.from(counts, (total) => Math.max(1, total) ** -FALLOFF);
  const cells = new Float32Array(4 * CELLS * CELLS).map((_, i) => {
    const column = ((i >> 2) % CELLS) + (i & 1);
    const row = Math.floor(i / 4 / CELLS) + ((i >> 1) & 1);
    return corners[row * (CELLS + 1) + column];
  });
  return {
    axes: grid.map(({ min, extent }) => ({ origin: min, scale: Math.min(CELLS / extent, Number.MAX_VALUE) })),
    cells,
  };
}

const lastLoneliness = lastResult<Loneliness>();

export function loneliness(summary: RunSummary, particles: Particles): Promise<Loneliness> {
  return lastLoneliness(particles, summary, () => findLoneliness(summary, particles));
}

/** Returns the value at a place along the grid, rounded as in place.wgsl. */
export function lonelinessAt(cells: Float32Array, across: number, up: number): number {
  const x = placeOf(across, 0, 1);
  const y = placeOf(up, 0, 1);
  const column = x < CELLS ? x | 0 : CELLS - 1;
  const row = y < CELLS ? y | 0 : CELLS - 1;
  const at = 4 * (row * CELLS + column);
  return mix(mix(cells[at], cells[at + 1], x - column), mix(cells[at + 2], cells[at + 3], x - column), y - row);
}

/** Returns the factor that turns `loneliness` into an opacity, for particles of an `area` in pixels. */
export function lonelinessScale(summary: RunSummary, scale: readonly number[], area: number): number {
  const [across, up] = gridOf(summary).map(({ extent }, axis) => Math.abs((extent * scale[axis]) / CELLS));
  return Math.min((Math.max(1, across * up) / area) ** FALLOFF, 1e6);
}

/**
 * Returns an opacity at which the crowded parts of a plot just saturate. Its floor rises as the points get fewer, so
 * that lone ones show. `xs` and `ys` are a sample's places in pixels, and `area` is a particle's.
 */
export function crowdOpacity(xs: Float64Array, ys: Float64Array, total: number, area: number, side: number): number {
  const cell = side / OPACITY_CELLS;
  const counts = new Float64Array(OPACITY_CELLS ** 2);
  let inView = 0;
  for (let i = 0; i < xs.length; i++) {
    if (!(xs[i] >= 0 && ys[i] >= 0 && xs[i] < side && ys[i] < side)) continue;
    counts[((ys[i] / cell) | 0) * OPACITY_CELLS + ((xs[i] / cell) | 0)]++;
    inView++;
  }
  if (inView === 0) return 1;
  // `crowding` has the count of its cell for each point in the view, in rising order.
  const crowding = new Float64Array(inView);
  let filled = 0;
  for (const count of counts.sort()) {
    crowding.fill(count, filled, filled + count);
    filled += count;
  }
  const layers = ((sortedQuantile(crowding, 0.6) - 1) * area * total) / xs.length / cell ** 2;
  return Number(clamp(2 / layers, clamp(100 / Math.sqrt(total), 0.02, 0.6), 1).toPrecision(2));
}
