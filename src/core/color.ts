import { createRequire } from 'node:module';
import type * as Culori from 'culori';
import { clamp } from './math.js';

/** Red, green, blue and opacity, from 0 to 1. */
export type Color = readonly [number, number, number, number];

let culori: typeof Culori | undefined;

/** Parses any CSS colour into sRGB values, without linearising them. */
export function parseColor(text: string): Color | undefined {
  // Culori's single-file build loads several times faster than its modules, and only when a colour is named.
  const { rgb } = (culori ??= createRequire(import.meta.url)('culori') as typeof Culori);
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

/** Formats a colour as #rrggbb, or as #rrggbbaa if its opacity is under 1. */
export function toHex(color: Color): string {
  return `#${Buffer.from(color.slice(0, color[3] < 1 ? 4 : 3).map((level) => Math.round(255 * level))).toString('hex')}`;
}

/** Rounds a colour to 8 bits a channel, as `toHex` does. */
export function inLevels([red, green, blue, alpha]: Color): Color {
  const rounded = (level: number) => Math.round(255 * level) / 255;
  return [rounded(red), rounded(green), rounded(blue), rounded(alpha)];
}
