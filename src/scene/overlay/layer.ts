/** Axes, a legend and a label. They stand around the plot, so they never hide a particle. */
import type { Color } from '../../core/color.js';
import type { Frame } from '../../data/frame.js';
import type { Ruler } from './ticks.js';

export type Legend =
  | { readonly title: string; readonly swatches: readonly (readonly [string, Color])[] }
  | (Ruler & { readonly ramp: readonly Color[]; readonly low: number; readonly high: number });

export interface OverlayLayer {
  readonly kind: 'overlay';
  /** What is measured along x, y and z. */
  readonly axes?: readonly Ruler[];
  readonly legend?: Legend;
  readonly hasTripod?: boolean;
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
