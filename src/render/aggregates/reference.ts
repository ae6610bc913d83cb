/** The definition of an aggregate's pixel: every row's share of it, added up with no rounding at all. */
import { addExactly, emptySum, ratioOfSums, valueOfSum, withinFloat64 } from '../../core/exact-sum.js';
import { pause } from '../../core/pace.js';
import { binningOf } from '../../scene/aggregates/binning.js';
import { crossingsAt, pixelsOfLine, rowOfLine } from '../../scene/aggregates/crossings.js';
import { aggregateColumns, partsAt, type AggregateLayer } from '../../scene/aggregates/layer.js';
import { chooseRows } from '../../scene/aggregates/periodic.js';
import type { Aggregation } from '../../scene/aggregates/request.js';
import { splineTable } from '../../scene/aggregates/spline.js';
import type { CircleColumns } from '../../scene/particles/columns.js';
import type { Share } from '../../scene/pass.js';
import type { View } from '../../scene/view.js';
import { locateRows, shareAt, SPLAT_VALUES, VALUE } from './rows.js';

/** What the rows of one pixel come to. */
export class PixelTally {
  private readonly shares = emptySum();
  private readonly amounts = [emptySum(), emptySum(), emptySum()];
  private least = Infinity;
  private greatest = -Infinity;

  constructor(private readonly reduction: Aggregation) {}

  add({ parts, palette, picks }: CircleColumns, row: number, share: number): void {
    const value = parts[VALUE]?.[row] ?? 0;
    const amounts = this.reduction === 'by' ? palette[picks ? picks[row] + 1 : 0].slice(0, 3) : [value];
    addExactly(this.shares, share);
    amounts.forEach((amount, lane) => addExactly(this.amounts[lane], amount, share));
    this.least = Math.min(this.least, value);
    this.greatest = Math.max(this.greatest, value);
  }

  /** The pixel's value, or NaN if it has no rows. */
  get value(): number {
    const { reduction } = this;
    if (this.shares.mantissa === 0n) return NaN;
    if (reduction === 'min') return withinFloat64(this.least);
    if (reduction === 'max') return withinFloat64(this.greatest);
    if (reduction === 'mean') return ratioOfSums(this.amounts[0], this.shares);
    return valueOfSum(reduction === 'sum' ? this.amounts[0] : this.shares);
  }

  /** A mix's red, green and blue. */
  get mix(): number[] {
    return this.amounts.map((amount) => ratioOfSums(amount, this.shares));
  }
}

/** Calls `visit` for each row that has a share in one of some pixels, which are numbered from the top left. */
export async function forEachShare(
  layer: AggregateLayer,
  { frame, view, signal }: { frame: number; view: View; signal?: AbortSignal },
  pixels: readonly number[],
  visit: (
    pixel: number,
    columns: CircleColumns,
    row: number,
    share: number,
    place: Pick<Share, 'index' | 'part'>,
  ) => void,
): Promise<void> {
  const binning = binningOf(layer, view, frame);
  const { width, height } = binning;
  const table = splineTable();
  const isWanted = new Uint8Array(width * height);
  for (const pixel of pixels) isWanted[pixel] = 1;
  const crossings = await crossingsAt(layer, frame, view);
  if (crossings) {
    for (let line = 0; line < crossings.columns.count; line++) {
      if (line % 256 === 0) await pause(signal);
      if (!Number.isFinite(crossings.columns.parts[VALUE]?.[line] ?? 0)) continue;
      const { index, part } = rowOfLine(crossings, line);
      for (const pixel of pixelsOfLine(crossings, line, width))
        if (isWanted[pixel]) visit(pixel, crossings.columns, line, 1, { index, part });
    }
    return;
  }
  let part = 0;
  for await (const particles of partsAt(layer, frame, signal)) {
    const columns = await aggregateColumns(layer, particles, chooseRows(layer, view, frame));
    const places = await locateRows(layer, columns, binning);
    const placeOf = (row: number) => ({ index: columns.rows?.[row] ?? row, part });
    if (places instanceof Int32Array) {
      places.forEach((pixel, row) => {
        if (pixel >= 0 && isWanted[pixel]) visit(pixel, columns, row, 1, placeOf(row));
      });
    } else {
      for (const pixel of pixels) {
        await pause(signal);
        const x = (pixel % width) + 0.5;
        const y = height - Math.floor(pixel / width) - 0.5;
        for (let row = 0; row < columns.count; row++) {
          const share = shareAt(table, places, SPLAT_VALUES * row, x, y);
          if (share > 0) visit(pixel, columns, row, share, placeOf(row));
        }
      }
    }
    part++;
  }
}
