/** Values between keyframes. */
import { inputError } from '../core/errors.js';
import { clamp } from '../core/math.js';
import type { Keys } from '../options/option.js';
import { VIEW_OPTIONS } from '../options/view.js';

/** The keyframes of each key that moves, in order. A negative frame counts from the end. */
export type Tracks = Readonly<Record<string, readonly { readonly frame: number; readonly value: unknown }[]>>;

export interface Moment {
  readonly frame: number;
  /** The frame that a keyframe of −1 stands for. */
  readonly last: number;
}

/** The named views as angles, with z up. */
const CAMERAS: Partial<Record<string, readonly number[]>> = { xy: [0, 90], xz: [0, 0], yz: [90, 0] };
export const USUAL_PERSPECTIVE = 30;

/** The default number of frames for a still scene that turns or moves. */
export const MOVING_STILL_FRAMES = 120;

/** Returns a keyframe's frame counted from the start, even if it is given from the end. */
export function keyframeIndex({ frame }: { readonly frame: number }, { last }: Pick<Moment, 'last'>): number {
  return frame < 0 ? last + 1 + frame : frame;
}

export function moves(tracks: Tracks): boolean {
  return Object.keys(tracks).length > 0;
}

/** Splits a value into its numbers, any unit, and any name, such as the z= of z=40. */
function partsOf(key: string, value: unknown): { numbers: readonly number[]; unit: string; name?: string } {
  const given = value === true ? USUAL_PERSPECTIVE : (CAMERAS[String(value)] ?? value);
  if (typeof given === 'object') return { numbers: Array.from(given as ArrayLike<number>), unit: '' };
  const [, name, number, unit = ''] = /^(\w+=)?(.*?)\s*(px)?$/i.exec((given as number | string).toString()) ?? [];
  if (Number.isFinite(Number(number || NaN))) return { numbers: [Number(number)], unit: unit.toLowerCase(), name };
  throw inputError(`in a keyframe, ${key} must be a number, and not ${String(value)}`);
}

/**
 * Returns Fritsch and Butland's slope, with which a curve never overshoots its keyframes. A camera starts and stops
 * gently, and any other value keeps its pace.
 */
function slopeAt(frames: readonly number[], values: readonly number[], at: number, isEased: boolean): number {
  const secant = (from: number) => (values[from + 1] - values[from]) / (frames[from + 1] - frames[from]);
  if (at === 0 || at === frames.length - 1) return isEased ? 0 : secant(Math.max(0, at - 1));
  const before = secant(at - 1);
  const after = secant(at);
  return before * after > 0 ? (2 * before * after) / (before + after) : 0;
}

function interpolate(frames: readonly number[], values: readonly number[], frame: number, isEased: boolean): number {
  const to = frames.findIndex((keyed) => keyed > frame);
  if (to <= 0) return values[to === 0 ? 0 : values.length - 1];
  const span = frames[to] - frames[to - 1];
  const change = values[to] - values[to - 1];
  const share = clamp((frame - frames[to - 1]) / span, 0, 1);
  // Hermite's cubic is written as a straight line and a bend, so that an even pace is exact.
  const [first, second] = [to - 1, to].map((at) => span * slopeAt(frames, values, at, isEased) - change);
  return (
    values[to - 1] +
    (change * (frame - frames[to - 1])) / span +
    share * (1 - share) * (first * (1 - share) - second * share)
  );
}

function valueAt(key: string, track: Tracks[string], { frame, last }: Moment): unknown {
  const placed = track.map((keyframe) => ({
    ...keyframe,
    frame: keyframeIndex(keyframe, { last }),
  }));
  // If several keyframes fall on one frame, the first is used.
  const ordered = placed
    .filter((keyframe, i) => placed.findIndex((other) => other.frame === keyframe.frame) === i)
    .sort((a, b) => a.frame - b.frame);
  const parts = ordered.map(({ value }) => partsOf(key, value));
  const [{ numbers, unit, name = '' }] = parts;
  if (
    parts.some((part) => part.unit !== unit || (part.name ?? name) !== name || part.numbers.length !== numbers.length)
  )
    throw inputError(`the keyframes of ${key} must all have one unit, and as many numbers`);
  // A zoom looks even when it multiplies.
  const [forward, back] = key === 'zoom' ? [Math.log2, (power: number) => 2 ** power] : [Number, Number];
  const frames = ordered.map((keyframe) => keyframe.frame);
  const values = numbers.map((_, i) =>
    back(
      interpolate(
        frames,
        parts.map((part) => forward(part.numbers[i])),
        frame,
        key in VIEW_OPTIONS,
      ),
    ),
  );
  if (values.length > 1) return values;
  return name || unit ? `${name}${values[0]}${unit}` : values[0];
}

export function valuesAt(tracks: Tracks, moment: Moment): Keys {
  return Object.fromEntries(Object.entries(tracks).map(([key, track]) => [key, valueAt(key, track, moment)]));
}

/** Returns the tracks as a scene's list of keyframes. */
export function keyframesOf(tracks: Tracks, last: number): Keys[] {
  const byFrame = new Map<number, Keys>();
  for (const [key, track] of Object.entries(tracks)) {
    for (const keyframe of track) {
      const frame = keyframeIndex(keyframe, { last });
      byFrame.set(frame, { frame, [key]: keyframe.value, ...byFrame.get(frame) });
    }
  }
  return [...byFrame].sort(([a], [b]) => a - b).map(([, keyframe]) => keyframe);
}
