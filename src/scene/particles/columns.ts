/** A frame's particles as the columns of their circles. Nothing here depends on the view. */
import { awaitedLater } from '../../core/errors.js';
import type { Span } from '../../core/math.js';
import { stableOrder } from '../../core/order.js';
import { allocate, overRows, task } from '../../core/parallel.js';
import { asLabels, gatherRows, type Numbers } from '../../data/column.js';
import { colorsOf, type Colors } from './colors.js';
import { loneliness, type Loneliness } from './crowding.js';
import { dataFrameAt, type ParticleLayer } from './layer.js';
import { drawKeys } from './ordering.js';
import type { Particles } from './particles.js';

export interface CircleColumns extends Omit<Colors, 'channels'> {
  readonly count: number;
  /**
   * The columns, in the order of a record of `Circle` and in data units. A part with no column is 1 for every circle.
   */
  readonly parts: readonly (Numbers | undefined)[];
  /** The grid that replaces the column of opacities, where those follow from the particles' places. */
  readonly loneliness?: Loneliness;
  /** Circles are drawn by rising key, and equals in their given order. */
  readonly keys?: Uint32Array;
  /** Each circle's index among the frame's particles, if these circles are only some of them. */
  readonly rows?: Uint32Array;
}

export const lookUp = task(
  import.meta.url,
  'lookUp',
  ({ first, end }: Span, codes: Int32Array, table: readonly number[], values: Float64Array) => {
    for (let i = first; i < end; i++) values[i] = table[codes[i] + 1];
  },
);

async function sizesOf(
  { radius }: ParticleLayer,
  { count, columns: { element, kind = element, radius: radii } }: Particles,
): Promise<Numbers | undefined> {
  if (radii || !radius?.sizesOf || !kind) return radii;
  const { codes, labels } = asLabels(kind);
  const sizes = allocate(Float64Array, count);
  await overRows(lookUp, count, codes, radius.sizesOf(labels), sizes);
  return sizes;
}

export async function circleColumns(layer: ParticleLayer, frame: number, isOrdered = true): Promise<CircleColumns> {
  const particles = await layer.particles.require(dataFrameAt(layer, frame));
  const { x, y, z, alpha } = particles.columns;
  const [lonely, sizes, { channels = [], ...palette }, keys] = await Promise.all([
    layer.showsLonePoints ? loneliness(layer.summary, particles) : undefined,
    sizesOf(layer, particles),
    colorsOf(layer.coloring, particles),
    isOrdered ? drawKeys(particles, layer.style) : undefined,
  ]);
  const [red, green, blue] = [0, 1, 2].map((channel) => channels.at(channel));
  return {
    count: particles.count,
    parts: [x, y, z, sizes, red, green, blue, alpha],
    loneliness: lonely,
    ...palette,
    keys,
  };
}

const MOST_PREPARED = 8;

/** Gives what `prepare` makes of a frame, and starts on the frames that will be drawn next. */
export function preparingAhead<T>(
  layer: ParticleLayer,
  prepare: (frame: number) => Promise<T>,
  frameAfter: (frame: number) => number | undefined,
  most = MOST_PREPARED,
): (frame: number) => Promise<T> {
  const prepared = new Map<number, Promise<T>>();
  return (frame) => {
    const current = prepared.get(frame) ?? prepare(frame);
    prepared.delete(frame);
    const lead = layer.summary.frames > 1 ? Math.min(layer.particles.lead - 1, most) : 0;
    for (let step = 0, next = frameAfter(frame); step < lead && next !== undefined; step++, next = frameAfter(next)) {
      if (!prepared.has(next)) prepared.set(next, awaitedLater(prepare(next)));
    }
    return current;
  };
}

export async function selectColumns(
  columns: CircleColumns,
  rows: Uint32Array,
): Promise<CircleColumns & { rows: Uint32Array }> {
  const gather = async <C extends Numbers | Int32Array | Uint32Array>(values?: C) =>
    values && (await gatherRows([values], rows))[0];
  const [parts, picks, keys] = await Promise.all([
    Promise.all(columns.parts.map(gather)),
    gather(columns.picks),
    gather(columns.keys),
  ]);
  return {
    count: rows.length,
    palette: columns.palette,
    loneliness: columns.loneliness,
    parts,
    picks,
    keys,
    rows: (await gather(columns.rows)) ?? rows,
  };
}

export async function inDrawOrder({ keys, ...columns }: CircleColumns): Promise<CircleColumns> {
  return keys ? selectColumns(columns, stableOrder(keys)) : columns;
}
