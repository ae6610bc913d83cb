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
