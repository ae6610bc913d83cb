/** Colour maps for quantities, and distinct colours for categories. */
import { fromHex, parseColor, type Color } from '../core/color.js';
import { inputError } from '../core/errors.js';
import { didYouMean } from '../core/suggest.js';

const COLORMAP_STEPS = 1024;
export const DEFAULT_COLOR = fromHex(0x2f6db5);
export const GREY = fromHex(0xb4b4b4);

/** Ten hues that stay apart at the size of a dot. */
const PALETTE = [0x2f6db5, 0xf08a24, 0x35a04a, 0xd63a3a, 0x8e5cc2, 0x1fb5c4, 0xe36fb8, 0xb5b521, 0x8c5a44, 0x4d5a66];
const GOLDEN_ANGLE = 137.508;

export function categoryColor(index: number): Color {
  if (index < PALETTE.length) return fromHex(PALETTE[index]);
  const lightness = [0.74, 0.5, 0.62][index % 3];
  return parseColor(`oklch(${lightness} 0.14 ${(index * GOLDEN_ANGLE) % 360})`) ?? GREY;
}

/** `steps` colours from one end of a map to the other. */
export async function colormap(name: string, steps = COLORMAP_STEPS): Promise<Color[]> {
  const maps = Object.entries(await import('d3-scale-chromatic'))
    .filter(([key]) => key.startsWith('interpolate'))
    .map(([key, map]) => ({ known: key.slice('interpolate'.length), map: map as (fraction: number) => string }));
  const base = name.replace(/_r$/i, '');
  const found = maps.find(({ known }) => known.toLowerCase() === base.toLowerCase());
  if (!found) {
    const names = maps.map(({ known }) => known.toLowerCase());
    throw inputError(`there is no colour map "${name}".${didYouMean(base, names)} They are: ${names.join(', ')}`);
  }
  const colors = Array.from(
    { length: steps },
    (_, i) => parseColor(found.map(steps > 1 ? i / (steps - 1) : 0.5)) ?? GREY,
  );
  return base === name ? colors : colors.reverse();
}
