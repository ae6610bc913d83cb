/** The rows of an aggregate's pixel, each with its part in the value. */
import { sum } from '../../core/math.js';
import { dot, vector } from '../../core/vector.js';
import { binningOf } from '../../scene/aggregates/binning.js';
import { aggregateColumns, partsAt, type AggregateLayer } from '../../scene/aggregates/layer.js';
import { splineTable } from '../../scene/aggregates/spline.js';
import { axesAt, type View } from '../../scene/view.js';
import { locateRows, SPLAT_VALUES, splineAt } from '../aggregates/reference-rows.js';
import type { Pixel, Share, Shares } from './shares.js';

export async function aggregateShares(
  layer: AggregateLayer,
  view: View,
  frame: number,
  pixel: Pixel,
  signal?: AbortSignal,
): Promise<Shares> {
  const [binning, { toward }, { reduction }] = [binningOf(layer, view, frame), axesAt(view, frame), layer];
  const [x, y] = [pixel[0] - view.area.x, pixel[1] - view.area.y];
  const [table, wanted] = [splineTable(), y * binning.width + x];
  const found: (Share & { value: number; nearness: number })[] = [];
  let part = 0;
  for await (const particles of partsAt(layer, frame, signal)) {
    const columns = await aggregateColumns(layer, particles);
    const [places, [, , , , values, weights]] = [await locateRows(layer, columns, binning), columns.parts];
    for (let index = 0, at = 0; index < columns.count; index++, at += SPLAT_VALUES) {
      const weight =
        places instanceof Int32Array
          ? Number(places[index] === wanted)
          : places[at + 4] * splineAt(table, places, at, x + 0.5, binning.height - y - 0.5) * (weights?.[index] ?? 1);
      if (weight > 0)
        found.push({
          index,
          part,
          weight,
          value: values?.[index] ?? 1,
          nearness: dot(
            toward,
            vector((axis) => columns.parts[axis]?.[index] ?? 0),
          ),
        });
    }
    part++;
  }
  const [count, total] = [
    sum(found.map(({ weight }) => weight)),
    sum(found.map(({ weight, value }) => weight * value)),
  ];
  const extreme = (sign: number) => sign * found.reduce((most, { value }) => Math.max(most, sign * value), -Infinity);
  const value =
    reduction === 'min' || reduction === 'max'
      ? extreme(reduction === 'min' ? -1 : 1)
      : reduction === 'mean'
        ? total / count
        : total;
  const isSum = reduction === 'sum' && found.some((row) => row.value !== 0);
  const partOf = (row: (typeof found)[number]) =>
    /^m(in|ax)$/.test(reduction) ? Number(row.value === value) : row.weight * (isSum ? Math.abs(row.value) : 1);
  const whole = sum(found.map(partOf));
  return {
    value,
    shares: found
      .sort((a, b) => Number(partOf(b) > 0) - Number(partOf(a) > 0) || b.nearness - a.nearness)
      .map((row) => ({ ...row, weight: partOf(row) / whole })),
  };
}
