import type { Color } from './look.js';
import { Circle, COLOR } from './layout.js';

/** One value for all circles, or one for each. */
export type Part = number | Float32Array;

/**
 * Circles given part by part. Most of a user's parts are the same throughout, so this is a fraction of the size of
 * their records, and the GPU writes those far sooner than the host could write and send them.
 */
export interface CircleColumns {
  readonly count: number;
  /** In the order of a record of `Circle`. */
  readonly parts: readonly Part[];
  /** A circle's colour and opacity are multiplied by one of these: the first, unless there are `picks`. */
  readonly palette: readonly Color[];
  readonly picks?: Uint32Array;
}

/** The records, on the host. */
export function interleave({ count, parts, palette, picks }: CircleColumns): Float32Array {
  const circles = new Float32Array(count * Circle.words);
  const factors = Float32Array.from(palette.flat());
  for (let i = 0, at = 0; i < count; i++) {
    for (let word = 0; word < Circle.words; word++, at++) {
      const part = parts[word];
      circles[at] = typeof part === 'number' ? part : part[i];
      if (word >= COLOR) circles[at] *= factors[4 * (picks?.[i] ?? 0) + word - COLOR];
    }
  }
  return circles;
}
