/** A frame's particles as the columns of their circles. Nothing here depends on the view. */
import type { Color } from '../../core/color.js';
import { stableOrder } from '../../core/order.js';
import { pickRows, type Numbers } from '../../data/column.js';
import { relativeSizes } from './defaults.js';
import type { ParticleLayer } from './layer.js';
import { drawKeys } from './ordering.js';
import type { Particles } from './particles.js';

export interface CircleColumns {
  readonly count: number;
  /** In the order of a record of `Circle`, and in data units. A part with no column is 1 for every circle. */
  readonly parts: readonly (Numbers | undefined)[];
  /** A circle's colour and opacity are multiplied by one of these: the first, unless there are `picks`. */
  readonly palette: readonly Color[];
  readonly picks?: Uint32Array;
  /** Circles are drawn by rising key, and equals in their given order. */
  readonly keys?: Uint32Array;
}

export function circleColumns({ coloring, radius, style }: ParticleLayer, particles: Particles): CircleColumns {
  const { count, columns } = particles;
  const { x, y, z, alpha, element } = columns;
  const sizeOf = relativeSizes(element);
  const sizes =
    columns.radius ??
    (radius?.isAutomatic && element ? new Float64Array(count).map((_, row) => sizeOf(row)) : undefined);
  const { channels = [], ...palette } = coloring.colors(columns);
  const [red, green, blue] = [0, 1, 2].map((channel) => channels.at(channel));
  return { count, parts: [x, y, z, sizes, red, green, blue, alpha], ...palette, keys: drawKeys(particles, style) };
}

export function inDrawOrder({ keys, ...columns }: CircleColumns): CircleColumns {
  if (!keys) return columns;
  const { parts, picks } = columns;
  const order = stableOrder(keys);
  return {
    ...columns,
    parts: parts.map((part) => part && pickRows(part, order)),
    picks: picks && order.map((row) => picks[row]),
  };
}
