import { requireInteger } from './errors.js';

export const MAX_SIDE = 16384;

export interface Size {
  readonly width: number;
  readonly height: number;
}

/** 8-bit RGBA with straight alpha, top row first, no padding. */
export interface Image extends Size {
  readonly pixels: Uint8Array;
}

export function requireSize({ width, height }: Size): Size {
  return {
    width: requireInteger('the width', width, 1, MAX_SIDE),
    height: requireInteger('the height', height, 1, MAX_SIDE),
  };
}

export function formatSize({ width, height }: Size): string {
  return `${width}×${height}`;
}

/** Pixels that replace a rectangle of a picture, whose top left corner is at (`x`, `y`). */
export interface Patch extends Image {
  readonly x: number;
  readonly y: number;
}

export function paste(image: Image, { x, y, width, height, pixels }: Patch): void {
  for (let row = 0; row < height; row++) {
    image.pixels.set(pixels.subarray(4 * width * row, 4 * width * (row + 1)), 4 * ((y + row) * image.width + x));
  }
}

/** In pixels, from a picture's top left. */
export interface Area extends Size {
  readonly x: number;
  readonly y: number;
}
