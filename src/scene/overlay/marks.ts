/**
 * The shapes that an overlay is made of, in pixels from the picture's top left. A shape with no colour has that of the
 * text.
 */
import type { Color } from '../../core/color.js';
import type { Area } from '../../core/image.js';
import type { ColorScale } from '../color-scale.js';
import type { View } from '../view.js';

export interface TextPlace {
  readonly x: number;
  /** The y of the middle of the capital letters. */
  readonly y: number;
  /** The point of the text that lies at x and y: 0 for its start, 0.5 for its middle and 1 for its end. */
  readonly align?: number;
  /** The text is turned to read upwards. */
  readonly isTurned?: boolean;
}

export type Mark =
  | (Area & { readonly kind: 'rectangle'; readonly color?: Color })
  | { readonly kind: 'disc'; readonly x: number; readonly y: number; readonly radius: number; readonly color: Color }
  | { readonly kind: 'polygon'; readonly corners: readonly (readonly [number, number])[]; readonly color: Color }
  | (Area & { readonly kind: 'ramp'; readonly colors: readonly Color[] })
  | TextMark;

export type TextMark = TextPlace & { readonly kind: 'text'; readonly text: string; readonly size: number };

/** The height of a capital letter and the width of a name's halo, as shares of the text's size. */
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

export function inkOn(background: Color): Color {
  const isDark = background[3] > 0.5 && 0.3 * background[0] + 0.6 * background[1] + 0.1 * background[2] < 0.38;
  return isDark ? [0.92, 0.92, 0.92, 1] : [0.13, 0.13, 0.13, 1];
}

/** Returns the colour of the halo that sets a name off from the particles under it. */
export function haloOn(background: Color): Color {
  return background[3] > 0.5 ? [background[0], background[1], background[2], 1] : [1, 1, 1, 1];
}

/** The size of text, and the width of a rule, in pixels. */
export interface Type {
  readonly em: number;
  readonly line: number;
}

/** A picture's plots, and what stands round them and on them. */
export interface Figure {
  readonly areas: readonly Area[];
  readonly marks: readonly Mark[];
  readonly names: readonly TextMark[];
}

export interface Margins {
  readonly warnings: readonly string[];
  /**
   * Returns the marks that are the same in every frame. `scaleOf` gives the scale of a colour bar that depends on the
   * view.
   */
  steadyMarks(scaleOf: (group: string) => ColorScale | undefined): readonly Mark[];
  /** Gives the marks that change from frame to frame. It is undefined if there are none. */
  readonly changingMarks?: (frame: number, views: readonly View[]) => Promise<Omit<Figure, 'areas'>>;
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
