/** How circles appear and how the unit square is framed. Both renderers take these from here. */
import { inputError } from '../../core/errors.js';
import type { Size } from '../../core/image.js';
import { APPEARANCE_OPTIONS, type AppearanceOptions, type GlowOptions } from '../../options/particles.js';
import { plainBackground, WHITE_BACKGROUND, type Background } from '../background.js';

export interface Look {
  readonly shading: NonNullable<AppearanceOptions['shading']>;
  /** Snow fades by itself, and is never anti-aliased. */
  readonly antialias?: boolean;
  /** Circles add their light to what is behind them, and hide none of it. */
  readonly isAdded?: boolean;
  /** The number of frames that are shown, where that is more than the present one. */
  readonly trails?: number;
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

export const LIGHT_LOOK: Look = {
  ...FLAT_LOOK,
  antialias: true,
  isAdded: true,
  background: plainBackground([0, 0, 0, 1]),
};

export function withGlow(look: Look, { blend, trails = look.trails }: GlowOptions): Look {
  const isAdded = blend === undefined ? look.isAdded : blend === 'add';
  const background = blend === 'add' ? LIGHT_LOOK.background : look.background;
  return { ...look, isAdded, background, trails: trails === 1 ? undefined : trails };
}

export function chooseLook(options: AppearanceOptions & GlowOptions): Look {
  const { shading = 'flat', antialias = APPEARANCE_OPTIONS.antialias.default } = options;
  return withGlow(shading === 'snow' ? SNOW_LOOK : { ...FLAT_LOOK, shading, antialias }, options);
}

/** Returns the factor on the opacities of a frame that is `age` frames old. */
export function fadeAt(age: number, { trails = 1 }: Look): number {
  return Math.fround(1 - age / trails);
}

/** Returns a frame and those before it that its trails show, from the oldest. */
export function framesShown(frame: number, { trails = 1 }: Look): number[] {
  const length = Math.min(trails, frame + 1);
  return Array.from({ length }, (_, i) => frame - length + 1 + i);
}

const MAX_IN_TRAILS = 2 ** 25;

export function requireRoomForTrails(count: number, { trails = 1 }: Look): void {
  if (trails > 1 && count * trails > MAX_IN_TRAILS)
    throw inputError(`${trails} frames of ${count} particles are over the ${MAX_IN_TRAILS} that trails can hold`);
}

/** Returns a layer's look in one panel, where the scene decides what lies behind it. */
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
