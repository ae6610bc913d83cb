import type { CameraOptions } from '../core/camera.js';
import { inputError } from '../core/errors.js';
import { requireSeed } from '../core/random.js';
import { didYouMean } from '../core/suggest.js';

/** Which columns are the positions, and how text is read. Letter case does not matter in a column's name. */
export interface ColumnOptions {
  readonly x?: string;
  readonly y?: string;
  /** `none` draws data that has a z column flat. */
  readonly z?: string;
  /** For text in which it is not clear whether 1,234 has a fraction. */
  readonly decimal?: 'point' | 'comma';
}

export interface AppearanceOptions {
  /** `sphere` is the default for 3-D data, `snow` for .par files, and `flat` otherwise. */
  readonly shading?: 'flat' | 'sphere' | 'snow';
  /** The default is true. */
  readonly antialias?: boolean;
  /** A CSS colour, which may be transparent. The default is white. */
  readonly background?: string;
}

/** How columns become circles. Whatever is left out is chosen from the data. */
export interface ParticleStyle extends ColumnOptions, CameraOptions, AppearanceOptions {
  /** Data units, pixels such as `2px`, or a column in data units. */
  readonly radius?: number | string;
  /** What 1 in the radius column stands for: data units, or pixels such as `0.5px`. */
  readonly radiusScale?: number | string;
  /** A CSS colour, a column, three columns such as `r,g,b`, or `density`. */
  readonly color?: string;
  /** A name from d3-scale-chromatic, such as viridis or RdBu, with `_r` to reverse it. */
  readonly colormap?: string;
  readonly colorScale?: 'linear' | 'log' | 'category';
  readonly colorRange?: readonly [number, number];
  /** An opacity from 0 to 1, or a column. */
  readonly alpha?: number | string;
  /** A column to draw by, least first; `NAME:desc` for greatest first; `none` for file order even with ids. */
  readonly sort?: string;
  /** Draw in an order that depends only on `seed` and each particle's id or row. */
  readonly shuffle?: boolean;
  readonly seed?: number;
  /** Left, bottom, right and top, in data units. */
  readonly view?: readonly [number, number, number, number];
  /** Whether a unit of x is as long as a unit of y, or each axis fills the picture. */
  readonly aspect?: 'equal' | 'stretch';
  /** Turn the camera once over the run, or once in this many frames. A single frame of data becomes 120. */
  readonly orbit?: boolean | number;
  readonly legend?: boolean;
  readonly axes?: boolean;
  /** Text above the picture, in which {frame}, {step} and {time} are filled in. True gives the file's own clock. */
  readonly label?: boolean | string;
}

export interface Length {
  readonly value: number;
  readonly isPixels: boolean;
}

/** Undefined for text that is no number, and so names a column. */
export function parseLength(what: string, given: number | string | undefined): Length | undefined {
  const match = /^\s*([-+]?[\d.]+(?:e[-+]?\d+)?)\s*(px)?\s*$/i.exec(String(given));
  if (!match && typeof given !== 'number') return undefined;
  const value = Number(match?.[1]);
  if (!(value >= 0 && value < Infinity)) throw inputError(`${what} must be a number from 0 up, not ${given}`);
  return { value, isPixels: Boolean(match?.[2]) };
}

export function requireChoice(what: string, value: string | undefined, choices: readonly string[]): void {
  if (value === undefined || choices.includes(value)) return;
  throw inputError(`${what} must be one of ${choices.join(', ')}, not ${value}.${didYouMean(value, choices)}`);
}

export function validateStyle(style: ParticleStyle): void {
  const { view, colorRange, alpha, radiusScale, orbit } = style;
  requireChoice('the colour scale', style.colorScale, ['linear', 'log', 'category']);
  requireChoice('the aspect', style.aspect, ['equal', 'stretch']);
  requireChoice('the decimal mark', style.decimal, ['point', 'comma']);
  requireSeed(style.seed ?? 0);
  if (view && !(view.every(Number.isFinite) && Math.abs(view[2] - view[0]) > 0 && Math.abs(view[3] - view[1]) > 0)) {
    throw inputError(`the view must be X0,Y0,X1,Y1 with some width and height, not ${view.join()}`);
  }
  if (colorRange && !(colorRange.every(Number.isFinite) && colorRange[0] < colorRange[1])) {
    throw inputError(`the colour range must run from low to high, not ${colorRange.join()}`);
  }
  const opacity = parseLength('the opacity', alpha);
  if (opacity && (opacity.isPixels || opacity.value > 1))
    throw inputError(`the opacity must be from 0 to 1, not ${alpha}`);
  if (radiusScale !== undefined && !parseLength('the radius scale', radiusScale)) {
    throw inputError(`the radius scale must be a number, or pixels such as 0.5px, not ${radiusScale}`);
  }
  if (typeof orbit === 'number' && !(Number.isInteger(orbit) && orbit > 0)) {
    throw inputError(`an orbit takes a whole number of frames, not ${orbit}`);
  }
  if (style.shuffle && style.sort !== undefined) throw inputError('particles can be sorted or shuffled, not both');
}
