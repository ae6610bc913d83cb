/** The rows of an aggregate's pixel, each with its part in the value. */
import { sum } from '../../core/math.js';
import { dot, vector } from '../../core/vector.js';
import type { AggregateLayer } from '../../scene/aggregates/layer.js';
import type { PixelRequest, Share, Shares } from '../../scene/pass.js';
import { axesAt } from '../../scene/view.js';
import { forEachShare, PixelTally } from './reference.js';
import { VALUE } from './rows.js';

export async function pick(layer: AggregateLayer, { view, frame, pixel, signal }: PixelRequest): Promise<Shares> {
  const { reduction } = layer;
  const { toward } = axesAt(view, frame);
  const { area } = view;
  const wanted = (pixel[1] - area.y) * area.width + pixel[0] - area.x;
  const found: (Share & { value: number; nearness: number })[] = [];
  const tally = new PixelTally(reduction);
  await forEachShare(layer, { frame, view, signal }, [wanted], (_, columns, index, weight, place) => {
    const position = vector((axis) => columns.parts[axis]?.[index] ?? 0);
    tally.add(columns, index, weight);
    found.push({
      ...place,
      weight,
      value: columns.parts[VALUE]?.[index] ?? 1,
      nearness: dot(toward, position),
    });
  });
  // An empty count or sum is 0, as it is in a grid.
  const value = reduction.startsWith('m') ? tally.value : tally.value || 0;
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
