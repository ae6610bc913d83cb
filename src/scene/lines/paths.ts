/** Which rows of a table are joined, and in what order. */
import type { Span } from '../../core/math.js';
import { stableOrder } from '../../core/order.js';
import { allocate, BLOCK_ROWS, overRows, task } from '../../core/parallel.js';
import { subtract } from '../../core/vector.js';
import { nearestImage, periodicPart, pointAt } from '../../data/cell.js';
import { arrayOf, joinColumns, ranksOf, type Column, type Numbers } from '../../data/column.js';
import type { Cell } from '../../data/frame.js';
import { isMap } from '../particles/bounds.js';
import { dataFrameAt, type ParticleLayer } from '../particles/layer.js';
import type { Particles } from '../particles/particles.js';

/** Segments in the order in which they are drawn. A row that is joined to no other is a segment of no length. */
export interface Paths {
  readonly rows: Particles;
  readonly axes: readonly Numbers[];
  readonly from: Uint32Array;
  readonly to: Uint32Array;
  /** The number of each segment's line. It never falls. */
  readonly lines: Uint32Array;
  /** For the paths of particles, the rows of each frame up to the present one. */
  readonly frameCounts: readonly number[];
}

function isRising(values: ArrayLike<number>): boolean {
  for (let i = 1; i < values.length; i++) if (!(values[i - 1] <= values[i])) return false;
  return true;
}

/** By series, and within one by `steps`. Undefined for the file's own order. */
function orderOf(series: ArrayLike<number> | undefined, steps: Numbers | undefined): Uint32Array | undefined {
  const byStep = steps && !isRising(steps) ? stableOrder(steps) : undefined;
  if (!series) return byStep;
  const keys = byStep ? Float64Array.from(byStep, (row) => series[row]) : series;
  if (isRising(keys)) return byStep;
  return byStep ? stableOrder(keys).map((place) => byStep[place]) : stableOrder(keys);
}

/** The columns that order the rows, with the rows that have no position too, since those are gaps. */
async function orderingColumns(layer: ParticleLayer, own: Particles, index: number) {
  const { roles, trajectory, schema } = layer.particles;
  const steps = roles.sort ? 'sort' : schema.nature === 'atoms' ? 'id' : undefined;
  const fields = [roles['own:series'], steps && roles[steps]];
  if (!own.frameRows) return [own.columns['own:series'] as Column | undefined, steps && own.columns[steps]];
  const frame = await trajectory.frame(
    index,
    new Map(fields.flatMap((field) => (field ? [[field, 'any'] as const] : []))),
  );
  return fields.map((field) => field && frame?.columns.get(field));
}

/** A step of over half a periodic cell has gone through its face, or on a map across the date line, and is not drawn. */
function jumpFinder({ cell, axes, isOnMap }: Chain): ((a: number, b: number) => boolean) | undefined {
  if (isOnMap) return (a, b) => Math.abs(axes[0][a] - axes[0][b]) > 180 && Math.abs(axes[0][a] - axes[0][b]) < 360;
  const periodic = cell && periodicPart(cell, axes.length);
  if (!periodic) return undefined;
  const nearest = nearestImage(periodic);
  return (a, b) => {
    const step = subtract(pointAt(axes, a), pointAt(axes, b));
    return nearest(step) !== step;
  };
}

/** A table's rows in the order in which they are joined. `places` gives each its place among the particles, or −1. */
interface Chain {
  readonly count: number;
  readonly axes: readonly Numbers[];
  readonly cell?: Cell;
  readonly isOnMap: boolean;
  readonly series?: Numbers | Int32Array;
  readonly order?: Uint32Array;
  readonly places?: Int32Array;
}

type Segments = Pick<Paths, 'from' | 'to' | 'lines'>;

/** The segments and the new lines of some rows. */
type Tally = readonly [segments: number, lines: number];

/** With `output`, it also lists the segments, after the tally of all the blocks before. */
export const joinRows = task(
  import.meta.url,
  'joinRows',
  ({ first, end }: Span, chain: Chain, output?: Segments & { readonly before: readonly Tally[] }): Tally => {
    const { count, series, order, places } = chain;
    const isJump = jumpFinder(chain);
    let [segments, line] = output?.before[first / BLOCK_ROWS] ?? [0, 0];
    let previousInTable = -1;
    let previous = -1;
    let joinedToPrevious = -1;
    // A row's segment is listed one turn late, since only the next row shows whether it is a dot or the start of a run.
    for (let i = Math.max(0, first - 1); i <= end; i++) {
      const tableRow = i === count ? -1 : order ? order[i] : i;
      const row = places && tableRow >= 0 ? places[tableRow] : tableRow;
      const isNew =
        previousInTable >= 0 &&
        tableRow >= 0 &&
        series !== undefined &&
        !Object.is(series[tableRow], series[previousInTable]);
      const isJoined = row >= 0 && previous >= 0 && !isNew && !isJump?.(previous, row);
      if (i > first && previous >= 0 && (joinedToPrevious >= 0 || !isJoined)) {
        if (output) {
          output.from[segments] = joinedToPrevious >= 0 ? joinedToPrevious : previous;
          output.to[segments] = previous;
          output.lines[segments] = line;
        }
        segments++;
      }
      if (isNew && i < end) line++;
      joinedToPrevious = isJoined ? previous : -1;
      previousInTable = tableRow;
      previous = row;
    }
    return [segments, line];
  },
);

async function join(rows: Particles, layer: ParticleLayer, table: Omit<Chain, 'axes' | 'cell' | 'isOnMap'>) {
  const { x, y, z } = rows.columns;
  const axes = layer.hasDepth && z ? [x, y, z] : [x, y];
  const chain = { ...table, axes, cell: rows.cell, isOnMap: isMap(layer) };
  const before: Tally[] = [[0, 0]];
  for (const [i, [segments, lines]] of (await overRows(joinRows, table.count, chain, undefined)).entries())
    before.push([before[i][0] + segments, before[i][1] + lines]);
  const [count] = before[before.length - 1];
  const [from, to, lines] = [0, 1, 2].map(() => allocate(Uint32Array, count, x.buffer instanceof SharedArrayBuffer));
  await overRows(joinRows, table.count, chain, { from, to, lines, before });
  return { rows, axes, from, to, lines };
}

async function pathsInFrame(layer: ParticleLayer, index: number): Promise<Paths> {
  const own = await layer.particles.require(index);
  const [names, steps] = await orderingColumns(layer, own, index);
  const count = own.count + own.dropped;
  const places = own.frameRows && new Int32Array(count).fill(-1);
  if (places) own.frameRows.forEach((row, place) => (places[row] = place));
  const series = names && arrayOf(names);
  const order = orderOf(series, steps && ranksOf(steps));
  if (/:desc$/i.test(layer.style.sort ?? '')) order?.reverse();
  return { ...(await join(own, layer, { count, series, order, places })), frameCounts: [own.count] };
}

/** Each particle's path through the frames up to this one. Particles go by their ids, or else by their rows. */
async function pathsOverFrames(layer: ParticleLayer, index: number, isBySeries: boolean): Promise<Paths> {
  const frames: Particles[] = [];
  for (let earlier = Math.max(0, index + 1 - (layer.style.trails ?? Infinity)); earlier <= index; earlier++)
    frames.push(await layer.particles.require(earlier));
  const own = frames[frames.length - 1];
  const namesIn = ({ columns, source, count }: Particles): Column =>
    (isBySeries ? columns['own:series'] : undefined) ??
    columns.id ??
    new Float64Array(count).map((_, row) => source?.rows[row] ?? row);
  const series = arrayOf(joinColumns(frames.map(namesIn)));
  const columns = Object.keys(own.columns).map((role) => [
    role,
    joinColumns(frames.map((frame) => frame.columns[role as 'own:'])),
  ]);
  const rows = { ...own, count: series.length, columns: Object.fromEntries(columns) as Particles['columns'] };
  const joined = await join(rows, layer, { count: rows.count, series, order: orderOf(series, undefined) });
  return { ...joined, frameCounts: frames.map(({ count }) => count) };
}

/** A line is many rows of one frame; or over many frames, one value of the series or one particle. */
export function pathsAt(layer: ParticleLayer, frame: number, over: 'rows' | 'series' | 'particles'): Promise<Paths> {
  const index = dataFrameAt(layer, frame);
  return over === 'rows' ? pathsInFrame(layer, index) : pathsOverFrames(layer, index, over === 'series');
}

/** One of the paths' rows as a row of a frame, where `part` counts back from the present frame. */
export function inOwnFrame({ frameCounts }: Paths, row: number): { index: number; part: number } {
  let index = row;
  let frame = 0;
  while (index >= frameCounts[frame]) index -= frameCounts[frame++];
  return { index, part: frame + 1 - frameCounts.length };
}
