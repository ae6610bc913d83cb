/** Both renderers colour a value by looking it up in these steps, and blend in whole sixteenths of a level. */
import type { Color } from '../../core/color.js';
import { shadedFraction } from '../../scene/aggregates/fit.js';
import type { AggregateLayer } from '../../scene/aggregates/layer.js';
import { colorAt, valueAt, type ColorScale } from '../../scene/color-scale.js';
import { SHADES } from './layout.js';

export const OPAQUE = 16 * 255;

export interface Shades {
  /** The least value of each step. */
  readonly thresholds: Float64Array;
  /** RGBA for each step, in sixteenths. */
  readonly colors: Uint16Array;
}

export function sixteenths(color: Color): Color {
  return color.map((level) => Math.round(OPAQUE * level)) as unknown as Color;
}

export function shadesOf({ ramp }: AggregateLayer, scale: ColorScale): Shades {
  const colors = new Uint16Array(4 * SHADES);
  for (let step = 0; step < SHADES; step++)
    colors.set(sixteenths(colorAt(ramp, shadedFraction(ramp, scale, (step + 0.5) / SHADES))), 4 * step);
  return { thresholds: Float64Array.from({ length: SHADES }, (_, step) => valueAt(scale, step / SHADES)), colors };
}
