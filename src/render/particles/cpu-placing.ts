/** Places particles for a view on the CPU, from the numbers as they were read. */
import type { Span } from '../../core/math.js';
import { allocate, overRows, task } from '../../core/parallel.js';
import type { Numbers } from '../../data/column.js';
import { Circle, COLOR } from '../../scene/circles/layout.js';
import { moveTo, toUnitSquare, type Move } from '../../scene/circles/shown.js';
import { inDrawOrder, preparingAhead, type CircleColumns } from '../../scene/particles/columns.js';
import { lonelinessAt, type Loneliness } from '../../scene/particles/crowding.js';
import { type ParticleLayer } from '../../scene/particles/layer.js';
import {
  isTooDeep,
  placedValue,
  placementOf,
  columnsKey,
  columnsSeen,
  projectionAt,
  type Placement,
} from '../../scene/particles/placement.js';
import { columnsWithTrails } from '../../scene/particles/trails.js';
import type { FrameAfter } from '../../scene/pass.js';
import type { View } from '../../scene/view.js';
import { projectSpheres } from './reference-projection.js';

const WORDS = Circle.words;
const OPACITY = COLOR + 3;

/** Fills the first word of each record of `words`. */
function placeWord({ first, end }: Span, part: Numbers | undefined, placing: Placement[number], words: Float32Array) {
  const { origin, scale, least = -Infinity } = placing;
  const constant = placedValue(1, 0, scale);
  for (let i = first; i < end; i++) {
    const value = part ? placedValue(part[i], origin, scale) : constant;
    words[WORDS * i] = value < least ? least : value;
  }
}

/** Replaces each opacity by the one that follows from the particle's place. */
function placeLoneliness(
  { first, end }: Span,
  [x, y]: Numbers[],
  { axes, cells }: Loneliness,
  placing: Placement[number],
  circles: Float32Array,
) {
  const [across, up] = axes;
  const { origin, scale, least = -Infinity } = placing;
  for (let i = first; i < end; i++) {
    const lonely = lonelinessAt(
      cells,
      placedValue(x[i], across.origin, across.scale),
      placedValue(y[i], up.origin, up.scale),
    );
    const value = placedValue(lonely, origin, scale);
    circles[WORDS * i + OPACITY] = value < least ? least : value;
  }
}

function colorRows({ first, end }: Span, picks: Int32Array | undefined, factors: Float32Array, circles: Float32Array) {
  for (let i = first; i < end; i++) {
    const pick = 4 * (picks ? picks[i] + 1 : 0);
    for (let channel = 0; channel < 4; channel++) circles[WORDS * i + COLOR + channel] *= factors[pick + channel];
  }
}

export const placeSpan = task(
  import.meta.url,
  'placeSpan',
  (
    { first, end }: Span,
    { parts, picks, loneliness }: Pick<CircleColumns, 'parts' | 'picks' | 'loneliness'>,
    factors: Float32Array,
    placement: Placement,
    circles: Float32Array,
  ) => {
    // Rows are taken a few at a time, so that their records stay in the cache while each word is filled.
    for (let start = first; start < end; start += 1024) {
      const rows = { first: start, end: Math.min(end, start + 1024) };
      placement.forEach((placing, word) => placeWord(rows, parts[word], placing, circles.subarray(word)));
      if (loneliness) placeLoneliness(rows, parts as Numbers[], loneliness, placement[OPACITY], circles);
      colorRows(rows, picks, factors, circles);
    }
  },
);

/** The records of the circles, in draw order. */
export async function placeCircles(given: CircleColumns, placement: Placement): Promise<Float32Array> {
  const { count, parts, palette, picks, loneliness } = await inDrawOrder(given);
  const circles = allocate(Float32Array, count * Circle.words);
  await overRows(placeSpan, count, { parts, picks, loneliness }, Float32Array.from(palette.flat()), placement, circles);
  return circles;
}

/** Gives a frame's circles as a view shows them, in draw order. */
export function circleSource(
  layer: ParticleLayer,
  frameAfter: FrameAfter,
): (frame: number, view: View) => Promise<Float32Array> {
  const columnsOf = preparingAhead(layer, columnsWithTrails(layer), frameAfter);
  let last: { key: string; view: View; circles: Float32Array } | undefined;

  return async (frame, view) => {
    const key = columnsKey(layer, view, frame);
    const isFlattened = isTooDeep(layer, view);
    if (last?.key !== key || last.view !== view) {
      const columns = await columnsSeen(layer, await columnsOf(frame), view, frame);
      last = { key, view, circles: await placeCircles(columns, placementOf(layer, view)) };
    }
    return layer.hasDepth && !isFlattened ? projectSpheres(last.circles, projectionAt(view, frame)) : last.circles;
  };
}

/** Returns how the view has moved since an animation's circles were placed, which was once, before any keyframes. */
export function animationMove({ look }: ParticleLayer, view: View): Move | undefined {
  return view.fitted && moveTo(view, look, toUnitSquare(view.fitted, look));
}
