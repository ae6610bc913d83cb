/** Axes, a legend and a label. They stand around the plot, so they never hide a particle. */
import type { Color } from '../../core/color.js';
import type { Size } from '../../core/image.js';
import type { Vector } from '../../core/vector.js';
import type { Frame } from '../../data/frame.js';
import type { CameraAxes } from '../camera.js';
import type { ColorScale } from '../color-scale.js';
import type { Margins, Mark } from './marks.js';
import type { Ruler } from './ticks.js';

export interface ColorBar extends Ruler {
  readonly ramp: readonly Color[];
  readonly low: number;
  readonly high: number;
  readonly equalizing?: ColorScale;
  /** Its scale comes with the view, so its room cannot depend on its numbers. */
  readonly isPending?: boolean;
  /** A log scale's numbers are written as 10⁶, like those of the axes beside it. */
  readonly hasPowers?: boolean;
}

export type Legend = { readonly title: string; readonly swatches: readonly (readonly [string, Color])[] } | ColorBar;

export interface OverlayLayer {
  readonly kind: 'overlay';
  /** What is measured along x, y and z. */
  readonly axes?: readonly Ruler[];
  readonly legend?: Legend;
  /** A bubble's radius in pixels is `unitRadius` times the root of its value. */
  readonly bubbles?: {
    readonly title: string;
    readonly smallest: number;
    readonly largest: number;
    readonly unitRadius: (size: Size) => number;
  };
  /** These alone stand on the plot. */
  readonly names?: readonly { readonly text: string; readonly point: Vector }[];
  readonly hasTripod?: boolean;
  readonly fontSize?: number;
  /** Its marks are given with each frame, and not drawn. */
  readonly isVector?: boolean;
  /** The text above a frame. */
  readonly labelAt?: (frame: number) => Promise<string>;
}

/** Fills in {frame}, {step} and {time}. With no pattern, the label is the best clock that there is. */
export function fillLabel(pattern: string | true, frame: number, { step, time }: Pick<Frame, 'step' | 'time'>): string {
  // A clock kept by adding steps reads 0.30000000000000004.
  const clock = time?.replace(/^-?\d*\.\d{12,}(e[-+]?\d+)?$/i, (text) => String(Number(Number(text).toPrecision(12))));
  const values: Record<string, string> = { frame: String(frame), step: step ?? '', time: clock ?? '' };
  const text = pattern !== true ? pattern : time ? 'time {time}' : step ? 'step {step}' : 'frame {frame}';
  return text.replace(/\{(frame|step|time)\}/g, (_, name: string) => values[name]);
}

/** The marks in the margins that differ from frame to frame. */
export async function changingMarks(
  { labelAt, hasTripod }: OverlayLayer,
  margins: Margins,
  axes: CameraAxes,
  frame: number,
): Promise<Mark[]> {
  return [...(labelAt ? [margins.label(await labelAt(frame))] : []), ...(hasTripod ? margins.tripod(axes) : [])];
}

export function inkOn(background: Color): Color {
  const isDark = background[3] > 0.5 && 0.3 * background[0] + 0.6 * background[1] + 0.1 * background[2] < 0.38;
  return isDark ? [0.92, 0.92, 0.92, 1] : [0.13, 0.13, 0.13, 1];
}

/** What sets a name off from the particles under it. */
export function haloOn(background: Color): Color {
  return background[3] > 0.5 ? [background[0], background[1], background[2], 1] : [1, 1, 1, 1];
}
