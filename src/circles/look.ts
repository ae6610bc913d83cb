/** How circles appear and how the unit square is framed. Both renderers take these from here. */
import type { Size } from '../core/image.js';

/** Red, green, blue and opacity, from 0 to 1. */
export type Color = readonly [number, number, number, number];

export type Shading = 'flat' | 'sphere' | 'snow';

export interface Look {
  readonly shading: Shading;
  /** Snow fades by itself, and is never anti-aliased. */
  readonly antialias?: boolean;
  /** A vertical gradient: `top` lies just above the first row, `bottom` on the last. Their opacities are equal. */
  readonly background: { readonly top: Color; readonly bottom: Color };
  /** Which rows of the unit square a wide picture keeps. */
  readonly keep: 'middle' | 'bottom';
}

export function plainBackground(color: Color): Look['background'] {
  return { top: color, bottom: color };
}

export const FLAT_LOOK: Look = { shading: 'flat', background: plainBackground([1, 1, 1, 1]), keep: 'middle' };

export const SNOW_LOOK: Look = {
  shading: 'snow',
  background: { top: [0.4, 0.4, 0.4, 1], bottom: [0.85, 0.85, 0.85, 1] },
  keep: 'middle',
};

export function isTransparent(look: Look): boolean {
  return look.background.top[3] < 1;
}

/** The unit square spans `side` pixels. The picture's bottom left pixel is its pixel (`left`, `bottom`). */
export function framing({ width, height }: Size, look: Look): { side: number; left: number; bottom: number } {
  const side = Math.max(width, height);
  return {
    side,
    left: Math.floor((side - width) / 2),
    bottom: look.keep === 'bottom' ? 0 : Math.floor((side - height) / 2),
  };
}
