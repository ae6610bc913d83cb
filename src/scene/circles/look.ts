/** How circles appear and how the unit square is framed. Both renderers take these from here. */
import type { Size } from '../../core/image.js';
import { APPEARANCE_OPTIONS, type AppearanceOptions } from '../../options/particles.js';
import { WHITE_BACKGROUND, type Background } from '../background.js';

export interface Look {
  readonly shading: NonNullable<AppearanceOptions['shading']>;
  /** Snow fades by itself, and is never anti-aliased. */
  readonly antialias?: boolean;
  readonly background: Background;
  /** The pass gives premultiplied floats, to be stacked on others. */
  readonly isStacked?: boolean;
  /** Which rows of the unit square a wide picture keeps. */
  readonly keep: 'middle' | 'bottom';
}

export const FLAT_LOOK: Look = { shading: 'flat', background: WHITE_BACKGROUND, keep: 'middle' };

export const SNOW_LOOK: Look = {
  shading: 'snow',
  background: { top: [0.4, 0.4, 0.4, 1], bottom: [0.85, 0.85, 0.85, 1] },
  keep: 'middle',
};

export function chooseLook({
  shading = 'flat',
  antialias = APPEARANCE_OPTIONS.antialias.default,
}: AppearanceOptions): Look {
  return shading === 'snow' ? SNOW_LOOK : { ...FLAT_LOOK, shading, antialias };
}

/** A layer's look in one panel, where the scene decides what lies behind it. */
export function lookIn(look: Look, { background, isStacked }: Pick<Look, 'background' | 'isStacked'>): Look {
  return { ...look, background, isStacked };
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
