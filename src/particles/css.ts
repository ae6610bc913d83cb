import { createRequire } from 'node:module';
import type * as Culori from 'culori';
import { FLAT_LOOK, plainBackground, SNOW_LOOK, type Color, type Look } from '../circles/look.js';
import { inputError } from '../core/errors.js';
import { clamp } from '../core/math.js';
import { requireChoice, type AppearanceOptions } from './style.js';

/** Any CSS colour, as stored sRGB values. */
export function parseColor(text: string): Color | undefined {
  // Its single-file build loads several times faster than its modules, and only when a colour is named.
  const { rgb } = createRequire(import.meta.url)('culori') as typeof Culori;
  let color;
  try {
    color = rgb(text.trim().toLowerCase());
  } catch {
    return undefined;
  }
  if (!color) return undefined;
  // Other colour spaces reach beyond sRGB, and CSS lets a channel be `none`.
  const [red, green, blue, alpha] = [color.r, color.g, color.b, color.alpha ?? 1].map((value) =>
    clamp(value || 0, 0, 1),
  );
  return [red, green, blue, alpha];
}

export function fromHex(hex: number): Color {
  return [(hex >> 16) / 255, ((hex >> 8) & 255) / 255, (hex & 255) / 255, 1];
}

export function chooseLook({ shading = 'flat', antialias = true, background }: AppearanceOptions): Look {
  requireChoice('the shading', shading, ['flat', 'sphere', 'snow']);
  const look = shading === 'snow' ? SNOW_LOOK : { ...FLAT_LOOK, shading, antialias };
  if (background === undefined) return look;
  const color = parseColor(background.replace(/^none$/i, 'transparent'));
  if (!color) throw inputError(`the background must be a CSS colour, not "${background}"`);
  return { ...look, background: plainBackground(color) };
}
