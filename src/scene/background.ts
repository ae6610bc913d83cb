import { parseColor, type Color } from '../core/color.js';
import { inputError } from '../core/errors.js';

/** A vertical gradient: `top` lies just above the first row, `bottom` on the last. Their opacities are equal. */
export interface Background {
  readonly top: Color;
  readonly bottom: Color;
}

export function plainBackground(color: Color): Background {
  return { top: color, bottom: color };
}

export const WHITE_BACKGROUND = plainBackground([1, 1, 1, 1]);

export function isTransparent({ top }: Background): boolean {
  return top[3] < 1;
}

export function parseBackground(text: string | undefined, usual = WHITE_BACKGROUND): Background {
  if (text === undefined) return usual;
  const color = parseColor(text.replace(/^none$/i, 'transparent'));
  if (!color) throw inputError(`the background must be a CSS colour, not "${text}"`);
  return plainBackground(color);
}
