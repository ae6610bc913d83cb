/** One frame as a figure for print: the plot as a picture, and all else as vectors. */

import type { Color } from '../../core/color.js';
import type { Area, Size } from '../../core/image.js';
import { evenSample } from '../../core/math.js';
import { colorAt } from '../../scene/color-scale.js';
import { CAPITAL_HEIGHT, type Figure, type TextMark } from '../../scene/overlay/marks.js';

/** All that a figure shows. Lengths are in the picture's pixels, except for `points`, which is its size on paper. */
export interface Sheet extends Size, Figure {
  readonly points: Size;
  /** The plots, in strips. */
  readonly pictures: readonly (Area & { readonly png: Uint8Array })[];
  readonly background: Color;
}

const GRADIENT_STOPS = 65;

export function hexOf(color: Color): string {
  return `#${Buffer.from(color.slice(0, 3).map((level) => Math.round(255 * level))).toString('hex')}`;
}

export function stopsOf(ramp: readonly Color[]): [fraction: number, color: string][] {
  return evenSample(GRADIENT_STOPS, Infinity).map((i) => [
    i / (GRADIENT_STOPS - 1),
    hexOf(colorAt(ramp, i / (GRADIENT_STOPS - 1))),
  ]);
}

/** Returns the point at which a text's baseline passes its anchor. */
export function anchorOf({ x, y, size, isTurned }: TextMark): [number, number] {
  const drop = (CAPITAL_HEIGHT * size) / 2;
  return isTurned ? [x + drop, y] : [x, y + drop];
}

/** Returns an SVG path of the sheet less its plots. A plot has its own background, which may be translucent. */
export function marginsOf({ width, height, areas }: Sheet): string {
  return `M0 0H${width}V${height}H0Z${areas.map((area) => `M${area.x} ${area.y}v${area.height}h${area.width}v${-area.height}Z`).join('')}`;
}
