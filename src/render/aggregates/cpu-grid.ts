/** An aggregate on the CPU renderer. Each thread has its own rows of pixels, and adds to them in the file's order. */
import { ratioOfSums, valueOfSum, withinFloat64 } from '../../core/exact-sum.js';
import type { Size } from '../../core/image.js';
import { ceilDiv, spans, type Span } from '../../core/math.js';
import { allocate, inOrder, onWorker, POOL, shared, task } from '../../core/parallel.js';
import type { Numbers } from '../../data/column.js';
import { binningOf, gridKey } from '../../scene/aggregates/binning.js';
import { crossingsAt, goesBack, MISSES, type Crossings } from '../../scene/aggregates/crossings.js';
import { aggregateColumns, hasExactSums, partsAt, type AggregateLayer } from '../../scene/aggregates/layer.js';
import { chooseRows } from '../../scene/aggregates/periodic.js';
import type { Aggregation } from '../../scene/aggregates/request.js';
import { splineTable } from '../../scene/aggregates/spline.js';
import type { CircleColumns } from '../../scene/particles/columns.js';
import type { View } from '../../scene/view.js';
import { addToPixel, emptyPixelSums, exactSumAt, quickSumAt, type PixelSums } from './pixel-sums.js';
import { locateRows, shareAt, SplatValue, SPLAT_VALUES, VALUE } from './rows.js';

/** Below this many rows, or pixels that kernels cover, threads cost more than they save. */
const LEAST_PARALLEL_WORK = 2 ** 21;

export interface GridValues {
  /** Each pixel's value, top row first, with NaN where a pixel is empty. */
  readonly values: Float64Array;
  /** Each pixel's red, green and blue in levels, if colours are mixed. */
  readonly mix?: readonly Float64Array[];
}

interface Totals extends Size {
  readonly reduction: Aggregation;
  /** Each pixel's count, or the sum of its rows' shares. */
  readonly counts: Float64Array;
  /** The sums, the extremes, or the sums of red, green and blue, where plain float64 serves. */
  readonly lanes: readonly Float64Array[];
  /** The exact sums of the values, where plain float64 does not serve. A smoothed mean also has those of the shares. */
  readonly exact: readonly PixelSums[];
}

type Rows = Pick<CircleColumns, 'parts' | 'picks' | 'palette'>;
type Lines = Pick<Crossings, 'ends' | 'starts'>;
/** Each row's pixel, each row's splat, or each line's segments. */
type Places = Int32Array | Float64Array | Lines;
type Adder = (row: number, pixel: number, share: number) => void;

function adder({ reduction, counts, lanes, exact }: Totals, { parts, picks, palette }: Rows): Adder {
  const values = parts[VALUE] as Numbers;
  const [results] = lanes;
  if (reduction === 'count')
    return (_, pixel, share) => {
      counts[pixel] += share;
    };
  if (reduction === 'by')
    return (row, pixel, share) => {
      const color = palette[picks ? picks[row] + 1 : 0];
      counts[pixel] += share;
      for (let channel = 0; channel < 3; channel++) lanes[channel][pixel] += share * color[channel];
    };
  if (reduction === 'min' || reduction === 'max') {
    const extreme = (a: number, b: number) => (reduction === 'min' ? Math.min(a, b) : Math.max(a, b));
    return (row, pixel) => {
      results[pixel] = counts[pixel] > 0 ? extreme(results[pixel], values[row]) : values[row];
      counts[pixel]++;
    };
  }
  if (exact.length === 0)
    return (row, pixel, share) => {
      counts[pixel] += share;
      results[pixel] += share * values[row];
    };
  return (row, pixel, share) => {
    counts[pixel] += share;
    addToPixel(exact[0], pixel, values[row], share);
    if (exact.length > 1) addToPixel(exact[1], pixel, share, 1);
  };
}

function spreadOverBand({ first, end }: Span, { width, height }: Size, splats: Float64Array, add: Adder): void {
  const table = splineTable();
  for (let row = 0, at = 0; at < splats.length; row++, at += SPLAT_VALUES) {
    if (splats[at + SplatValue.FACTOR] === 0) continue;
    const wide = 1.0001 / splats[at + SplatValue.INVERSE_WIDTH];
    const tall = 1.0001 / splats[at + SplatValue.INVERSE_HEIGHT];
    const left = Math.max(0, Math.floor(splats[at + SplatValue.X] - wide));
    const right = Math.min(width, splats[at + SplatValue.X] + wide);
    const top = Math.min(height - first, splats[at + SplatValue.Y] + tall);
    for (let y = Math.max(height - end, Math.floor(splats[at + SplatValue.Y] - tall)); y < top; y++) {
      for (let x = left; x < right; x++) {
        const share = shareAt(table, splats, at, x + 0.5, y + 0.5);
        if (share > 0) add(row, (height - 1 - y) * width + x, share);
      }
    }
  }
}

/** Walks Bresenham's lines. Each pixel remembers the last line that it counted. */
function crossBand(
  { first, end }: Span,
  width: number,
  { ends, starts }: Lines,
  values: Numbers | undefined,
  add: Adder,
): void {
  const lastLines = new Int32Array((end - first) * width).fill(-1);
  for (let line = 0; line < starts.length - 1; line++) {
    if (values && !Number.isFinite(values[line])) continue;
    for (let at = 2 * starts[line]; at < 2 * starts[line + 1]; at += 2) {
      let x = ends[at] & 0xffff;
      let y = ends[at] >>> 16;
      const across = (ends[at + 1] & 0xffff) - x;
      const down = (ends[at + 1] >>> 16) - y;
      if (ends[at] === MISSES || Math.max(y, y + down) < first || Math.min(y, y + down) >= end) continue;
      const steps = Math.max(Math.abs(across), Math.abs(down));
      for (let step = 0, lagX = steps - Number(goesBack(across, down)), lagY = lagX; step <= steps; step++) {
        if (y >= first && y < end && lastLines[(y - first) * width + x] !== line) {
          lastLines[(y - first) * width + x] = line;
          add(line, y * width + x, 1);
        }
        lagX += 2 * Math.abs(across);
        if (lagX >= 2 * steps) {
          lagX -= 2 * steps;
          x += Math.sign(across);
        }
        lagY += 2 * Math.abs(down);
        if (lagY >= 2 * steps) {
          lagY -= 2 * steps;
          y += Math.sign(down);
        }
      }
    }
  }
}

/**
 * Adds rows to a band of pixel rows, counted from the top. Returns the sums that spilled, since a thread has only a
 * copy of them.
 */
export const addToBand = task(
  import.meta.url,
  'addToBand',
  (band: Span, totals: Totals, rows: Rows, places: Places) => {
    const add = adder(totals, rows);
    const first = band.first * totals.width;
    const end = band.end * totals.width;
    if ('starts' in places) crossBand(band, totals.width, places, rows.parts[VALUE], add);
    else if (places instanceof Float64Array) spreadOverBand(band, totals, places, add);
    else
      for (let row = 0; row < places.length; row++)
        if (places[row] >= first && places[row] < end) add(row, places[row], 1);
    return totals.exact.map(({ spilled }) => [...spilled].filter(([pixel]) => pixel >= first && pixel < end));
  },
);

async function addOnThreads(
  layer: AggregateLayer,
  totals: Totals,
  columns: CircleColumns,
  places: Places,
  signal?: AbortSignal,
) {
  const rows = {
    parts: columns.parts.map((column, part) => (part === VALUE ? column && shared(column) : undefined)),
    picks: columns.picks && shared(columns.picks),
    palette: columns.palette,
  };
  const bands = spans(totals.height, ceilDiv(totals.height, POOL.size * (layer.smoothing ? 4 : 1)));
  const spills = await inOrder(
    bands.map(({ first, count }) => onWorker(addToBand, [{ first, end: first + count }, totals, rows, places], signal)),
  );
  totals.exact.forEach(({ spilled }, lane) => {
    for (const band of spills) for (const [pixel, sum] of band[lane]) spilled.set(pixel, sum);
  });
}

function countLanes(layer: AggregateLayer): { lanes: number; exact: number } {
  const { reduction, smoothing } = layer;
  if (reduction === 'count') return { lanes: 0, exact: 0 };
  if (reduction === 'by') return { lanes: 3, exact: 0 };
  const isExact = (reduction === 'sum' || reduction === 'mean') && hasExactSums(layer);
  if (!isExact) return { lanes: 1, exact: 0 };
  return { lanes: 0, exact: smoothing && reduction === 'mean' ? 2 : 1 };
}

function emptyTotals(layer: AggregateLayer, { width, height }: Size): Totals {
  const { reduction } = layer;
  const { lanes, exact } = countLanes(layer);
  return {
    ...{ width, height, reduction },
    counts: allocate(Float64Array, width * height, true),
    lanes: Array.from({ length: lanes }, () => allocate(Float64Array, width * height, true)),
    exact: Array.from({ length: exact }, () => emptyPixelSums(width * height)),
  };
}

function valueAt({ reduction, counts, lanes, exact }: Totals, pixel: number): number {
  if (reduction === 'count' || reduction === 'by') return counts[pixel];
  if (exact.length === 0) return withinFloat64(lanes[0][pixel] / (reduction === 'mean' ? counts[pixel] : 1));
  const total = quickSumAt(exact[0], pixel);
  if (reduction === 'sum') return total ?? valueOfSum(exactSumAt(exact[0], pixel));
  const weight = exact.length > 1 ? quickSumAt(exact[1], pixel) : counts[pixel];
  if (total !== undefined && weight !== undefined) return withinFloat64(total / weight);
  const weights = exact.length > 1 ? exactSumAt(exact[1], pixel) : { mantissa: BigInt(counts[pixel]), exponent: 0 };
  return ratioOfSums(exactSumAt(exact[0], pixel), weights);
}

function resolve(totals: Totals): GridValues {
  const { counts, lanes } = totals;
  const values = allocate(Float64Array, counts.length, true);
  for (let pixel = 0; pixel < values.length; pixel++) values[pixel] = counts[pixel] > 0 ? valueAt(totals, pixel) : NaN;
  if (totals.reduction !== 'by') return { values };
  for (const lane of lanes) for (let pixel = 0; pixel < lane.length; pixel++) lane[pixel] /= counts[pixel];
  return { values, mix: lanes };
}

const lastGrids = new WeakMap<AggregateLayer, { key: string; grid: GridValues }>();

export async function gridOnCpu(
  layer: AggregateLayer,
  frame: number,
  view: View,
  signal?: AbortSignal,
): Promise<GridValues> {
  const key = gridKey(layer, view, frame);
  const last = lastGrids.get(layer);
  if (last?.key === key) return last.grid;
  const binning = binningOf(layer, view, frame);
  const totals = emptyTotals(layer, binning);
  const addAll = async (columns: CircleColumns, places: Places, work: number) => {
    if (POOL.size < 2 || work < LEAST_PARALLEL_WORK)
      addToBand.run({ first: 0, end: binning.height }, totals, columns, places);
    else await addOnThreads(layer, totals, columns, places, signal);
  };
  const crossings = await crossingsAt(layer, frame, view);
  if (crossings)
    await addAll(crossings.columns, { ends: crossings.ends, starts: crossings.starts }, 4 * crossings.ends.length);
  for await (const part of crossings ? [] : partsAt(layer, frame, signal)) {
    const columns = await aggregateColumns(layer, part, chooseRows(layer, view, frame));
    await addAll(columns, await locateRows(layer, columns, binning), part.count * (layer.smoothing ? 64 : 1));
  }
  const grid = resolve(totals);
  lastGrids.set(layer, { key, grid });
  return grid;
}
