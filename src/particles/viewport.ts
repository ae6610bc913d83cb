/** Where data goes in the picture. */
import { framing, FLAT_LOOK } from '../circles/look.js';
import type { Size } from '../core/image.js';

/** In pixels, from the picture's top left. */
export interface Area extends Size {
  readonly x: number;
  readonly y: number;
}

/** Left, bottom, right and top, in data units. */
export type Window = readonly [number, number, number, number];

export interface Viewport {
  readonly area: Area;
  /** What the area shows. */
  readonly window: Window;
  /** Pixels for each data unit, negative along an axis that runs backwards. */
  readonly scale: readonly [number, number];
  /** The data at (0, 0) of the unit square, which spans `side` pixels. */
  readonly origin: readonly [number, number];
  readonly side: number;
  /** The middle part of the area that is needed, which is less than all where both axes have one scale. */
  readonly needed: Area;
}

/** Shows at least `wanted`, with `padding` pixels to spare on each side. */
export function fitViewport(size: Size, area: Area, wanted: Window, isEqual: boolean, padding = 0): Viewport {
  const { side, left, bottom } = framing(size, FLAT_LOOK);
  const lengths = [area.width, area.height];
  const fitted = lengths.map(
    (length, axis) => Math.max(length / 4, length - 2 * padding) / (wanted[axis + 2] - wanted[axis]),
  );
  const least = Math.min(...fitted.map(Math.abs));
  const [scaleX, scaleY] = isEqual ? fitted.map((scale) => Math.sign(scale) * least) : fitted;
  const [spareX, spareY] = [scaleX, scaleY].map(
    (scale, axis) => (lengths[axis] / scale - (wanted[axis + 2] - wanted[axis])) / 2,
  );
  const window = [wanted[0] - spareX, wanted[1] - spareY, wanted[2] + spareX, wanted[3] + spareY] as const;
  const below = size.height - area.y - area.height;
  const origin = [window[0] - (left + area.x) / scaleX, window[1] - (bottom + below) / scaleY] as const;
  const [width, height] = [scaleX, scaleY].map((scale, axis) =>
    Math.min(lengths[axis], Math.ceil(scale * (wanted[axis + 2] - wanted[axis]) + 2 * padding)),
  );
  const needed = { x: area.x + ((area.width - width) >> 1), y: area.y + ((area.height - height) >> 1), width, height };
  return { area, needed, window, scale: [scaleX, scaleY], origin, side };
}
