/**
 * The definition of the pixels that lines cross. A segment is cut to the picture, and its ends go to their pixels. It
 * then has one pixel for each step along its longer side, as Bresenham's line has. A line counts once in a pixel,
 * however often it comes there. Where its value changes, a new line starts.
 */
import type { Size } from '../../core/image.js';
import type { Span } from '../../core/math.js';
import { allocate, overRows, task } from '../../core/parallel.js';
import type { Numbers } from '../../data/column.js';
import { inOwnFrame, type Paths } from '../lines/paths.js';
import { clipSegment, projectionOf, projectRow, type LineProjection } from '../lines/projection.js';
import { selectColumns, type CircleColumns } from '../particles/columns.js';
import type { View } from '../view.js';
import { aggregateColumns, type AggregateLayer } from './layer.js';

/** The value that replaces a segment's first end if the segment misses the picture. */
export const MISSES = 0xffffffff;

/** A segment that runs leftwards or downwards settles a tie the other way, so it has the same pixels from either end. */
export const goesBack = (across: number, down: number) => (Math.abs(across) >= Math.abs(down) ? across < 0 : down > 0);

export interface Crossings {
  /** The two ends of each segment, as x + 2¹⁶·y. */
  readonly ends: Uint32Array;
  /** The index of each line's first segment, followed by the number of all segments. */
  readonly starts: Uint32Array;
  /** Each line's first row, with the value that it adds. */
  readonly columns: CircleColumns & { readonly rows: Uint32Array };
  readonly paths: Paths;
}

export const snapSegments = task(
  import.meta.url,
  'snapSegments',
  (
    { first, end }: Span,
    { axes, from, to }: Pick<Paths, 'axes' | 'from' | 'to'>,
    projection: LineProjection,
    size: Size,
    snapped: Uint32Array,
  ) => {
    const { width, height } = size;
    const ends = new Float64Array(4);
    // As for points, a pixel has its left and its bottom edge, and the picture has all four.
    const pixelAt = (at: number) =>
      Math.max(0, Math.min(Math.floor(ends[at]), width - 1)) |
      (Math.min(Math.max(Math.ceil(ends[at + 1]) - 1, 0), height - 1) << 16);
    for (let segment = first; segment < end; segment++) {
      projectRow(projection, axes, from[segment], ends, 0);
      projectRow(projection, axes, to[segment], ends, 2);
      const isSeen = clipSegment(ends, width, height, 1e-9);
      snapped[2 * segment] = isSeen ? pixelAt(0) : MISSES;
      snapped[2 * segment + 1] = pixelAt(2);
    }
  },
);

export const findLineStarts = task(
  import.meta.url,
  'findLineStarts',
  ({ first, end }: Span, lines: Uint32Array, from: Uint32Array, values: Numbers | Int32Array | undefined) => {
    const starts: number[] = [];
    for (let segment = first; segment < end; segment++) {
      const isSameLine = segment > 0 && lines[segment] === lines[segment - 1];
      if (!isSameLine || (values && values[from[segment]] !== values[from[segment - 1]])) starts.push(segment);
    }
    return starts;
  },
);

const knownLines = new WeakMap<Paths, Promise<Omit<Crossings, 'ends'>>>();

async function linesOf(layer: AggregateLayer, paths: Paths): Promise<Omit<Crossings, 'ends'>> {
  const { from, lines } = paths;
  const all = await aggregateColumns(layer, paths.rows, {});
  const values = all.picks ?? all.parts[4];
  const starts = (await overRows(findLineStarts, from.length, lines, from, values)).flat();
  const columns = await selectColumns(
    all,
    Uint32Array.from(starts, (segment) => from[segment]),
  );
  starts.push(from.length);
  return { starts: Uint32Array.from(starts), columns, paths };
}

/** Returns a frame's lines with their ends snapped to pixels, or undefined for an aggregate of points. */
export async function crossingsAt(layer: AggregateLayer, frame: number, view: View): Promise<Crossings | undefined> {
  const paths = await layer.pathsAt?.(frame);
  if (!paths) return undefined;
  const { axes, from, to } = paths;
  const ends = allocate(Uint32Array, 2 * from.length);
  const { width, height } = view.area;
  const snapping = overRows(
    snapSegments,
    from.length,
    { axes, from, to },
    projectionOf(view, frame, view.area),
    { width, height },
    ends,
  );
  const lines = knownLines.get(paths) ?? linesOf(layer, paths);
  knownLines.set(paths, lines);
  await snapping;
  return { ...(await lines), ends };
}

/** Returns the pixels of one line, numbered along the rows from the top left. */
export function pixelsOfLine({ ends, starts }: Crossings, line: number, width: number): Set<number> {
  const pixels = new Set<number>();
  for (let segment = starts[line]; segment < starts[line + 1]; segment++) {
    if (ends[2 * segment] === MISSES) continue;
    const [x, y] = [ends[2 * segment] & 0xffff, ends[2 * segment] >>> 16];
    const across = (ends[2 * segment + 1] & 0xffff) - x;
    const down = (ends[2 * segment + 1] >>> 16) - y;
    const steps = Math.max(Math.abs(across), Math.abs(down), 1);
    const nudge = goesBack(across, down) ? -1e-9 : 1e-9;
    const part = (whole: number, step: number) =>
      Math.sign(whole) * Math.round((step * Math.abs(whole)) / steps + nudge);
    for (let step = 0; step <= steps; step++) pixels.add((y + part(down, step)) * width + x + part(across, step));
  }
  return pixels;
}

export function rowOfLine({ columns, paths }: Crossings, line: number): { index: number; part: number } {
  return inOwnFrame(paths, columns.rows[line]);
}
