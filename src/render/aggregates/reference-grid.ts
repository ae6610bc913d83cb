/** An aggregate on the CPU, in float64. Each thread has its own rows of pixels and adds to them in the file's order. */
import type { Size } from '../../core/image.js';
import { ceilDiv, spans, type Span } from '../../core/math.js';
import { allocate, inOrder, onWorker, POOL, shared, task } from '../../core/parallel.js';
import type { Numbers } from '../../data/column.js';
import { binningOf, gridKey } from '../../scene/aggregates/binning.js';
import { aggregateColumns, partsAt, type AggregateLayer } from '../../scene/aggregates/layer.js';
import type { Aggregation } from '../../scene/aggregates/request.js';
import { splineTable } from '../../scene/aggregates/spline.js';
import type { CircleColumns } from '../../scene/particles/columns.js';
import type { View } from '../../scene/view.js';
import { locateRows, SPLAT_VALUES, splineAt } from './reference-rows.js';

/** Below this many rows, or pixels that kernels cover, threads cost more than they save. */
const LEAST_PARALLEL_WORK = 2 ** 21;

export interface Totals extends Size {
  readonly reduction: Aggregation;
  /** For each pixel: the count or the weight, and then the sum, the extreme, or the sums of red, green and blue. */
  readonly lanes: readonly Float64Array[];
}

type Rows = Pick<CircleColumns, 'parts' | 'picks' | 'palette'>;

function adder(
  { reduction, lanes }: Totals,
  { parts, picks, palette }: Rows,
): (row: number, pixel: number, share: number) => void {
  const [[counts, results], values] = [lanes, parts[4] as Numbers];
  if (reduction === 'count') return (_, pixel, share) => void (counts[pixel] += share);
  if (reduction === 'by')
    return (row, pixel, share) => {
      const color = palette[picks ? picks[row] + 1 : 0];
      counts[pixel] += share;
      for (let i = 0; i < 3; i++) lanes[i + 1][pixel] += share * color[i];
    };
  if (reduction === 'sum' || reduction === 'mean')
    return (row, pixel, share) => {
      counts[pixel] += share;
      results[pixel] += share * values[row];
    };
  const extreme = (a: number, b: number) => (reduction === 'min' ? Math.min(a, b) : Math.max(a, b));
  return (row, pixel) =>
    void (results[pixel] = counts[pixel]++ > 0 ? extreme(results[pixel], values[row]) : values[row]);
}

/** `first` and `end` are rows of pixels, from the top. */
export const addToBand = task(
  import.meta.url,
  'addToBand',
  ({ first, end }: Span, totals: Totals, rows: Rows, places: Int32Array | Float64Array) => {
    const [{ width, height }, add, weights] = [totals, adder(totals, rows), rows.parts[5]];
    if (places instanceof Int32Array) {
      for (let row = 0; row < places.length; row++)
        if (places[row] >= first * width && places[row] < end * width) add(row, places[row], 1);
      return;
    }
    const table = splineTable();
    for (let row = 0, at = 0; at < places.length; row++, at += SPLAT_VALUES) {
      const factor = places[at + 4] * (weights ? weights[row] : 1);
      if (factor === 0) continue;
      const [wide, tall] = [1.0001 / places[at + 2], 1.0001 / places[at + 3]];
      const [left, right] = [Math.max(0, Math.floor(places[at] - wide)), Math.min(width, places[at] + wide)];
      for (
        let y = Math.max(height - end, Math.floor(places[at + 1] - tall));
        y < Math.min(height - first, places[at + 1] + tall);
        y++
      ) {
        for (let x = left; x < right; x++) {
          const share = factor * splineAt(table, places, at, x + 0.5, y + 0.5);
          if (share > 0) add(row, (height - 1 - y) * width + x, share);
        }
      }
    }
  },
);

export interface ReferenceGrid extends Totals {
  /** Top row first, with NaN where a pixel is empty. */
  readonly values: Float64Array;
}

const lastGrids = new WeakMap<AggregateLayer, { key: string; grid: ReferenceGrid }>();

export async function referenceGrid(
  layer: AggregateLayer,
  frame: number,
  view: View,
  signal?: AbortSignal,
): Promise<ReferenceGrid> {
  const [key, last] = [gridKey(layer, view, frame), lastGrids.get(layer)];
  if (last?.key === key) return last.grid;
  const [{ reduction }, binning] = [layer, binningOf(layer, view, frame)];
  const { width, height } = binning;
  const lanes = Array.from({ length: reduction === 'count' ? 1 : reduction === 'by' ? 4 : 2 }, () =>
    allocate(Float64Array, width * height, true),
  );
  const totals = { width, height, reduction, lanes };
  for await (const part of partsAt(layer, frame, signal)) {
    const columns = await aggregateColumns(layer, part);
    const places = await locateRows(layer, columns, binning);
    if (POOL.size < 2 || part.count * (layer.smoothing ? 64 : 1) < LEAST_PARALLEL_WORK)
      addToBand.run({ first: 0, end: height }, totals, columns, places);
    else {
      const rows = {
        parts: columns.parts.map((column, i) => (i < 4 ? undefined : column && shared(column))),
        picks: columns.picks && shared(columns.picks),
        palette: columns.palette,
      };
      const bands = spans(height, ceilDiv(height, POOL.size * (layer.smoothing ? 4 : 1)));
      await inOrder(
        bands.map(({ first, count }) =>
          onWorker(addToBand, [{ first, end: first + count }, totals, rows, places], signal),
        ),
      );
    }
  }
  const [counts, results] = reduction === 'by' || reduction === 'count' ? [lanes[0], lanes[0]] : lanes;
  const values = allocate(Float64Array, counts.length, true);
  for (let i = 0; i < values.length; i++)
    values[i] = counts[i] > 0 ? results[i] / (reduction === 'mean' ? counts[i] : 1) : NaN;
  lastGrids.set(layer, { key, grid: { ...totals, values } });
  return { ...totals, values };
}
