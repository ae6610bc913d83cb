/**
 * The density in points per unit of area or volume, from the distance to the 24th nearest. Every renderer gives the
 * same.
 */
import { cloudOfColumns } from '../kdtree/cloud.js';
import { compileTreeEarly } from '../kdtree/gpu-tree.js';
import { withEnoughImages, wrapPoints } from '../kdtree/images.js';
import { treeOfCloud } from '../kdtree/kdtree.js';
import { clamp, nextPowerOfTwo, type Span } from '../../core/math.js';
import { pause } from '../../core/pace.js';
import { allocate, overRows, task } from '../../core/parallel.js';
import { scramble } from '../../core/random.js';
import { bulkWithin, rangeOf } from '../../core/range.js';
import { periodicPart } from '../../data/cell.js';
import { gatherRows, type Numbers } from '../../data/column.js';
import type { Cell } from '../../data/frame.js';
import { backendOn, type Backend } from '../../gpu/backend.js';
import type { Gpu } from '../../gpu/device.js';
import type { Analyse } from './analysis.js';

const DENSITY_NEIGHBORS = 24;
/** The most points in the tree. A larger set is represented by an evenly spaced sample. */
const MAX_TREE_POINTS = 2 ** 21;
/** Data is taken to be rounded when more than this share of its points have a twin. */
const ROUNDED_SHARE = 0.05;
const SAMPLE_SIZE = 4096;

interface Estimate {
  readonly axes: readonly Numbers[];
  /**
   * The points of the tree. `indices` lists `width` neighbours among them for each point of `axes`, the farthest last.
   */
  readonly share: readonly Numbers[];
  readonly indices: Uint32Array;
  readonly width: number;
  /** The constant that gives a density when it is divided by the square or cube of the distance. */
  readonly factor: number;
}

/** Returns whether all the densities are finite. */
export const estimateDensities = task(
  import.meta.url,
  'estimateDensities',
  ({ first, end }: Span, { axes, share, indices, width, factor }: Estimate, results: Float64Array) => {
    let areFinite = true;
    for (let i = first; i < end; i++) {
      const last = indices[(i + 1) * width - 1];
      let square = 0;
      for (let axis = 0; axis < axes.length; axis++) square += (axes[axis][i] - share[axis][last]) ** 2;
      results[i] = factor / (axes.length === 2 ? square : square * Math.sqrt(square));
      if (!(results[i] < Infinity)) areFinite = false;
    }
    return areFinite;
  },
);

function evenRows(count: number, most: number): Uint32Array {
  const rows = allocate(Uint32Array, Math.min(count, most));
  for (let i = 0; i < rows.length; i++) rows[i] = Math.floor((i * count) / rows.length);
  return rows;
}

/**
 * Estimates each point's density, or returns undefined if repeated points would spoil the estimate. `areSites` promises
 * that no two points are equal, and keeps all of each point's neighbours in the result.
 */
async function estimate(renderer: Backend, axes: readonly Numbers[], areSites: boolean, signal?: AbortSignal) {
  const count = axes[0].length;
  const rows = evenRows(count, MAX_TREE_POINTS);
  const share = rows.length < count ? await gatherRows(axes, rows) : axes;
  const k = Math.min(DENSITY_NEIGHBORS, rows.length);
  const factor = ((k - 1) * count) / rows.length / (axes.length === 2 ? Math.PI : (4 / 3) * Math.PI);
  const results = allocate(Float64Array, count);
  const tree = await treeOfCloud(renderer, cloudOfColumns(share));
  try {
    if (!areSites) {
      const queries = cloudOfColumns(await gatherRows(share, evenRows(rows.length, SAMPLE_SIZE)));
      const { distances } = await tree.search({ k, queries, signal });
      const twins = distances.filter((distance, i) => i % k === 1 && distance === 0).length;
      if (twins > ROUNDED_SHARE * queries.count) return undefined;
    }
    const width = areSites ? k : 1;
    const { indices } = await tree.search({
      k,
      queries: cloudOfColumns(axes),
      firstRank: k - width,
      hasDistances: false,
      signal,
    });
    const areFinite = await overRows(estimateDensities, count, { axes, share, indices, width, factor }, results);
    return areSites || areFinite.every(Boolean) ? { results, rows, indices, k } : undefined;
  } finally {
    tree.dispose();
  }
}

/**
 * Estimates densities with the periodic images as neighbours too. Returns undefined if coincident points make one
 * infinite.
 */
async function estimateInCell(renderer: Backend, points: readonly Numbers[], cell: Cell, signal?: AbortSignal) {
  const count = points[0].length;
  const rows = evenRows(count, MAX_TREE_POINTS);
  const wrapped = wrapPoints(points, cell);
  const sample = rows.length < count ? wrapPoints(await gatherRows(points, rows), cell) : wrapped;
  const unit = points.length === 2 ? Math.PI : (4 / 3) * Math.PI;
  const factor = ((DENSITY_NEIGHBORS - 1) * count) / rows.length / unit;
  const { axes } = wrapped;
  const results = allocate(Float64Array, count);
  const isSound = await withEnoughImages(sample, cell, DENSITY_NEIGHBORS, Infinity, async ({ axes: share }) => {
    if (share[0].length < DENSITY_NEIGHBORS) return undefined;
    const tree = await treeOfCloud(renderer, cloudOfColumns(share));
    const request = { k: DENSITY_NEIGHBORS, firstRank: DENSITY_NEIGHBORS - 1, hasDistances: false, signal };
    const { indices } = await tree.search({ ...request, queries: cloudOfColumns(axes) }).finally(() => tree.dispose());
    const areFinite = await overRows(estimateDensities, count, { axes, share, indices, width: 1, factor }, results);
    return { result: areFinite.every(Boolean), farthest: (factor / (await rangeOf(results)).min) ** (1 / axes.length) };
  });
  return isSound ? results : undefined;
}

/** Finds the distinct positions, or sites. Returns each site's first row and count of points, and each point's site. */
async function findSites(axes: readonly Numbers[], signal?: AbortSignal) {
  const count = axes[0].length;
  const slots = new Int32Array(nextPowerOfTwo(1.5 * count)).fill(-1);
  const firstRows = new Uint32Array(count);
  const counts = new Uint32Array(count);
  const siteOf = new Uint32Array(count);
  const value = new Float64Array(1);
  const bits = new Int32Array(value.buffer);
  let sites = 0;
  for (let row = 0; row < count; row++) {
    if (row % 2 ** 16 === 0) await pause(signal);
    let hash = 0;
    for (const values of axes) {
      value[0] = values[row] + 0;
      hash = scramble(scramble(hash ^ bits[0]) ^ bits[1]);
    }
    let slot = hash & (slots.length - 1);
    while (slots[slot] >= 0 && axes.some((values) => values[firstRows[slots[slot]]] !== values[row]))
      slot = (slot + 1) & (slots.length - 1);
    if (slots[slot] < 0) {
      slots[slot] = sites;
      firstRows[sites++] = row;
    }
    siteOf[row] = slots[slot];
    counts[slots[slot]]++;
  }
  return { firstRows: firstRows.subarray(0, sites), counts, siteOf };
}

/**
 * Returns the density of distinct positions, times the mean count of points at the positions that hold the nearest 24.
 */
async function densitiesWithRepeats(
  renderer: Backend,
  axes: readonly Numbers[],
  signal?: AbortSignal,
): Promise<Float64Array> {
  const { firstRows, counts, siteOf } = await findSites(axes, signal);
  const found =
    firstRows.length > 1 ? await estimate(renderer, await gatherRows(axes, firstRows), true, signal) : undefined;
  if (!found) return new Float64Array(siteOf.length).fill(siteOf.length);
  const { results, rows, indices, k } = found;
  for (let site = 0; site < results.length; site++) {
    let points = counts[site];
    let sites = 1;
    for (let at = site * k; at < (site + 1) * k; at++) {
      const other = rows[indices[at]];
      if (other === site) continue;
      if (points + counts[other] > DENSITY_NEIGHBORS) break;
      points += counts[other];
      sites++;
    }
    results[site] *= points / sites;
  }
  return new Float64Array(siteOf.length).map((_, row) => results[siteOf[row]]);
}

export async function densities(
  renderer: Backend,
  axes: readonly Numbers[],
  signal?: AbortSignal,
): Promise<Float64Array> {
  if (axes[0].length < 2) return new Float64Array(axes[0].length).fill(NaN);
  return (await estimate(renderer, axes, false, signal))?.results ?? densitiesWithRepeats(renderer, axes, signal);
}

export const rescale = task(
  import.meta.url,
  'rescale',
  (
    { first, end }: Span,
    values: Numbers,
    origin: number,
    extent: number,
    [low, high]: number[],
    results: Float64Array,
  ) => {
    for (let i = first; i < end; i++) results[i] = (clamp(values[i], low, high) - origin) / extent;
  },
);

/**
 * A fill value is clamped to this many extents from the other values, so that it does not cost them their precision.
 */
const FAR_EXTENTS = 2 ** 20;

/**
 * Returns each point's density. Axes in different units are each divided by their extent, and `unit` is the product of
 * those extents.
 */
export async function densityOf(
  {
    columns: { x, y, z },
    count,
    cell,
  }: { columns: { x: Numbers; y: Numbers; z?: Numbers }; count: number; cell?: Cell },
  isOneSpace: boolean,
  renderer: Backend = backendOn(undefined),
  signal?: AbortSignal,
): Promise<{ values: Numbers; unit: number }> {
  let unit = 1;
  const prepare = async (values: Numbers) => {
    const whole = await rangeOf(values);
    const bulk = bulkWithin(whole, values);
    if (values === z && whole.extent === 0) return [];
    if (isOneSpace && !bulk) return [values];
    const { min, max, extent } = bulk ?? whole;
    if (!isOneSpace) unit *= extent || 1;
    const results = allocate(Float64Array, count);
    await overRows(
      rescale,
      count,
      values,
      isOneSpace ? 0 : min,
      isOneSpace ? 1 : extent || 1,
      [min - FAR_EXTENTS * extent, max + FAR_EXTENTS * extent],
      results,
    );
    return [results];
  };
  const axes = (await Promise.all((z ? [x, y, z] : [x, y]).map(prepare))).flat();
  const periodic = cell && isOneSpace && count > 0 ? periodicPart(cell, axes.length) : undefined;
  const inCell = periodic && (await estimateInCell(renderer, axes, periodic, signal));
  return { values: inCell ?? (await densities(renderer, axes, signal)), unit };
}

/** Converts the result of `densityOf`, in place, to points per unit of area or volume in the data's units. */
export async function densityInDataUnits({ values, unit }: { values: Numbers; unit: number }): Promise<Numbers> {
  if (unit !== 1) await overRows(rescale, values.length, values, 0, unit, [0, Infinity], values as Float64Array);
  return values;
}

export const density: Analyse = async ({ axes, count, cell, isOneSpace, backend, signal }) => {
  const columns = { x: axes[0], y: axes[1], z: axes.at(2) };
  return { column: await densityInDataUnits(await densityOf({ columns, count, cell }, isOneSpace, backend, signal)) };
};

export function compileDensityEarly(gpu: Gpu): void {
  compileTreeEarly(gpu, DENSITY_NEIGHBORS);
}
