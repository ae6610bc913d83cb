/** Which rows of a table are joined, and in what order. */
import { inputError } from '../../core/errors.js';
import type { Span } from '../../core/math.js';
import { isRising, stableOrder } from '../../core/order.js';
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
  /** The number of each segment's line. The numbers never decrease. */
  readonly lines: Uint32Array;
  /** The number of rows from each frame, oldest first. Only paths over time have more than one frame. */
  readonly frameCounts: readonly number[];
}

/** Orders rows by series, and within a series by `steps`. Returns undefined if that is the file's own order. */
function orderOf(series: ArrayLike<number> | undefined, steps: Numbers | undefined): Uint32Array | undefined {
  const byStep = steps && !isRising(steps) ? stableOrder(steps) : undefined;
  if (!series) return byStep;
  const keys = byStep ? Float64Array.from(byStep, (row) => series[row]) : series;
  if (isRising(keys)) return byStep;
  return byStep ? stableOrder(keys).map((place) => byStep[place]) : stableOrder(keys);
}

/**
 * Returns the columns that order the rows. They include the rows that have no position, since those are gaps in a line.
 */
async function orderingColumns(layer: ParticleLayer, particles: Particles, index: number) {
  const { roles, trajectory, schema } = layer.particles;
  const usualSteps = schema.nature === 'atoms' ? 'id' : undefined;
  const steps = roles.sort ? 'sort' : usualSteps;
  const fields = [roles['own:series'], steps && roles[steps], roles['own:copy']];
  if (!particles.frameRows)
    return [
      particles.columns['own:series'] as Column | undefined,
      steps && particles.columns[steps],
      particles.columns['own:copy'],
    ];
  const frame = await trajectory.frame(
    index,
    new Map(fields.flatMap((field) => (field ? [[field, 'any'] as const] : []))),
  );
  return fields.map((field) => field && frame?.columns.get(field));
}

/**
 * Returns a test for steps that are not drawn: those of over half a periodic cell, which have gone through its face,
 * and those across a map's date line.
 */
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

/** The numbers of segments and of new lines in some rows. */
type Tally = readonly [segments: number, lines: number];

/**
 * Counts the segments and lines of a span. With `output`, it also lists the segments, after those of all earlier
 * blocks.
 */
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

/** Returns a number for each row's line. Each copy of the cell has lines of its own. */
function inCopies({ style: { replicate } }: ParticleLayer, names: Column | undefined, copies: Column | undefined) {
  const series = names && arrayOf(names);
  if (!replicate || !copies) return series;
  const count = replicate[0] * replicate[1] * replicate[2];
  return Float64Array.from(arrayOf(copies), (copy, row) => count * (series?.[row] ?? 0) + copy);
}

async function pathsInFrame(layer: ParticleLayer, index: number): Promise<Paths> {
  const particles = await layer.particles.require(index);
  const [names, steps, copies] = await orderingColumns(layer, particles, index);
  const count = particles.count + particles.dropped;
  const places = particles.frameRows && new Int32Array(count).fill(-1);
  if (places) particles.frameRows.forEach((row, place) => (places[row] = place));
  const series = inCopies(layer, names, copies);
  const ranks = steps && ranksOf(steps);
  const order = orderOf(series, /:desc$/i.test(layer.style.sort ?? '') ? ranks?.map((rank) => -rank) : ranks);
  return { ...(await join(particles, layer, { count, series, order, places })), frameCounts: [particles.count] };
}

/**
 * Returns each particle's path through the frames up to this one. Particles are matched by their ids, or else by their
 * rows.
 */
async function pathsOverFrames(layer: ParticleLayer, index: number, isBySeries: boolean): Promise<Paths> {
  const frames: Particles[] = [];
  for (let earlier = Math.max(0, index + 1 - (layer.style.trails ?? Infinity)); earlier <= index; earlier++)
    frames.push(await layer.particles.require(earlier));
  const latest = frames[frames.length - 1];
  const hasOwnRows = layer.style.frameBy === undefined;
  const rowsIn = ({ source, count, dropped }: Particles) => source?.count ?? count + dropped;
  const namesIn = (frame: Particles): Column => {
    const { columns, source, count } = frame;
    const names = (isBySeries ? columns['own:series'] : undefined) ?? columns.id;
    if (names) return names;
    if (hasOwnRows && rowsIn(frame) !== rowsIn(latest))
      throw inputError('the number of particles changes, so a column called id must say which is which');
    return new Float64Array(count).map((_, row) => (hasOwnRows ? source?.rows[row] : undefined) ?? row);
  };
  const names = joinColumns(frames.map(namesIn));
  const columns = Object.keys(latest.columns).map((role) => [
    role,
    joinColumns(frames.map((frame) => frame.columns[role as 'own:'])),
  ]);
  const rows = {
    ...latest,
    count: arrayOf(names).length,
    columns: Object.fromEntries(columns) as Particles['columns'],
  };
  const series = inCopies(layer, names, rows.columns['own:copy']);
  const joined = await join(rows, layer, { count: rows.count, series, order: orderOf(series, undefined) });
  return { ...joined, frameCounts: frames.map(({ count }) => count) };
}

/** Returns a frame's lines. A line joins rows of that frame, or follows one series or one particle over many frames. */
export function pathsAt(layer: ParticleLayer, frame: number, over: 'rows' | 'series' | 'particles'): Promise<Paths> {
  const index = dataFrameAt(layer, frame);
  return over === 'rows' ? pathsInFrame(layer, index) : pathsOverFrames(layer, index, over === 'series');
}

/**
 * Converts one of the paths' rows to a row of its own frame. `part` is 0 for the present frame, −1 for the one before,
 * and so on.
 */
export function inOwnFrame({ frameCounts }: Paths, row: number): { index: number; part: number } {
  let index = row;
  let frame = 0;
  while (index >= frameCounts[frame]) {
    index -= frameCounts[frame];
    frame++;
  }
  return { index, part: frame + 1 - frameCounts.length };
}
