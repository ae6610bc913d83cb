/** The shapes that an overlay is made of, in pixels from the picture's top left. One with no colour is in ink. */
import type { Color } from '../../core/color.js';
import type { Area } from '../../core/image.js';
import type { CameraAxes } from '../camera.js';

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
  | (TextPlace & { readonly kind: 'text'; readonly text: string; readonly size: number });

export interface Margins {
  readonly marks: readonly Mark[];
  label(text: string): Mark;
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
