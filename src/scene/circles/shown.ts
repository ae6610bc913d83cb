/** How a state's circles appear in one frame: moved for its view, and in front of their trails. */
import type { View } from '../view.js';
import type { State } from './animation.js';
import { Circle, COLOR, RADIUS, X, Y } from './layout.js';
import { fadeAt, framing, type Look } from './look.js';

const f = Math.fround;

/** A centre becomes (centre − origin)·scale, in float32. A radius follows x. */
export interface Move {
  readonly origin: readonly [number, number];
  readonly scale: readonly [number, number];
}

export const NO_MOVE: Move = { origin: [0, 0], scale: [1, 1] };

/** Returns the move from data units to the unit square, in float64. */
export function toUnitSquare({ size, area, window, scale }: View, look: Look): Move {
  const { side, left, bottom } = framing(size, look);
  const below = size.height - area.y - area.height;
  return {
    origin: [window[0] - (left + area.x) / scale[0], window[1] - (bottom + below) / scale[1]],
    scale: [scale[0] / side, scale[1] / side],
  };
}

/**
 * Returns the move that takes circles placed by `from` to their places in a view, or undefined if they are there
 * already.
 */
export function moveTo(view: View, look: Look, from = NO_MOVE): Move | undefined {
  const to = toUnitSquare(view, look);
  const [x, y] = [0, 1].map((axis) => f((to.origin[axis] - from.origin[axis]) * from.scale[axis]));
  const [across, up] = [0, 1].map((axis) => f(to.scale[axis] / from.scale[axis]));
  const isStill = Math.max(Math.abs(x), Math.abs(y)) < 2 ** -40 && across === 1 && up === 1;
  return isStill ? undefined : { origin: [x, y], scale: [across, up] };
}

/**
 * Returns the circles to draw, in order. Trails always have room for all their frames, and those before the first are
 * empty.
 */
export function shownCircles({ circles, past = [] }: State, look: Look, move: Move | undefined): Float32Array {
  if (!look.trails && !move) return circles;
  const { origin, scale } = move ?? NO_MOVE;
  const shown = new Float32Array(circles.length * (look.trails ?? 1));
  [...past, circles].reverse().forEach((frameCircles, age) => {
    const part = shown.subarray(shown.length - (age + 1) * circles.length);
    const fade = fadeAt(age, look);
    part.set(frameCircles);
    for (let at = 0; at < frameCircles.length; at += Circle.words) {
      part[at + X] = f(frameCircles[at + X] - origin[0]) * scale[0];
      part[at + Y] = f(frameCircles[at + Y] - origin[1]) * scale[1];
      part[at + RADIUS] *= scale[0];
      part[at + COLOR + 3] = Math.min(frameCircles[at + COLOR + 3], 1) * fade;
    }
  });
  return shown;
}
