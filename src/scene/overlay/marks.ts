/** The shapes that an overlay is made of, in pixels from the picture's top left. One with no colour is in ink. */
import type { Color } from '../../core/color.js';
import type { Area } from '../../core/image.js';
import type { CameraAxes } from '../camera.js';
import type { ColorScale } from '../color-scale.js';

export interface TextPlace {
  readonly x: number;
  /** The middle of the capitals. */
  readonly y: number;
  /** 0 starts the text there, 0.5 centres it, and 1 ends it there. */
  readonly align?: number;
  /** Reading upwards. */
  readonly isTurned?: boolean;
}

export type Mark =
  | (Area & { readonly kind: 'rectangle'; readonly color?: Color })
  | { readonly kind: 'disc'; readonly x: number; readonly y: number; readonly radius: number; readonly color: Color }
  | { readonly kind: 'polygon'; readonly corners: readonly (readonly [number, number])[]; readonly color: Color }
  | (Area & { readonly kind: 'ramp'; readonly colors: readonly Color[] })
  | TextMark;

export type TextMark = TextPlace & { readonly kind: 'text'; readonly text: string; readonly size: number };

/** As shares of the text's size. */
export const CAPITAL_HEIGHT = 0.73;
export const HALO = 0.17;

/** A disc has a darker rim, so that a white one shows on white. */
export function discParts(radius: number, color: Color): [radius: number, color: Color][] {
  return [
    [radius, [0.7 * color[0], 0.7 * color[1], 0.7 * color[2], 1]],
    [color === BUBBLE_COLOR ? Math.max(0.86 * radius, radius - 1.5) : 0.86 * radius, color],
  ];
}

export const BUBBLE_COLOR: Color = [0.85, 0.85, 0.85, 1];

/** A picture's plot, and what stands round it and on it. */
export interface Figure {
  readonly area: Area;
  readonly marks: readonly Mark[];
  readonly names: readonly TextMark[];
}

export interface Margins {
  readonly marks: readonly Mark[];
  label(text: string): Mark;
  /** A colour bar whose scale was pending. */
  bar(scale: ColorScale): readonly Mark[];
  names(frame: number): readonly TextMark[];
  tripod(axes: CameraAxes): readonly Mark[];
}

export class MarkList {
  readonly marks: Mark[] = [];

  rectangle(area: Area, color?: Color): void {
    this.marks.push({ ...area, kind: 'rectangle', color });
  }

  disc(x: number, y: number, radius: number, color: Color): void {
    this.marks.push({ kind: 'disc', x, y, radius, color });
  }

  text(text: string, size: number, place: TextPlace): void {
    this.marks.push({ ...place, kind: 'text', text, size });
  }
}
