import { inputError, requireInteger } from './errors.js';
import { clamp } from './math.js';

export const MAX_SIDE = 16384;

export interface Size {
  readonly width: number;
  readonly height: number;
}

/** A picture in 8-bit RGBA with straight alpha, top row first, no padding. */
export interface Image extends Size {
  readonly pixels: Uint8Array;
  /** The same pixels with 16 bits a channel, for a picture whose file has more than 8. Comparisons use these. */
  readonly pixels16?: Uint16Array;
}

/** RGBA of 8 bits as in an `Image`, or premultiplied RGBA from 0 to 1 for a pass that is stacked on others. */
export type Pixels = Uint8Array | Float32Array;

/** What a pass draws into on the CPU. */
export interface Canvas extends Size {
  readonly pixels: Pixels;
}

/** @internal Converts premultiplied RGBA from 0 to 1 into 8-bit RGBA with straight alpha. */
export function toLevels(colors: Float32Array | Float64Array): Uint8Array {
  const levels = new Uint8Array(colors.length);
  for (let pixel = 0; pixel < colors.length; pixel += 4) {
    // Added light can be brighter than its alpha, so alpha rises until straight RGBA can carry the colour.
    const light = Math.min(Math.max(colors[pixel], colors[pixel + 1], colors[pixel + 2]), 1);
    const alpha = light > colors[pixel + 3] ? light : colors[pixel + 3];
    // The array drops each fraction, so adding a half rounds.
    levels[pixel + 3] = 255 * alpha + 0.5;
    if (alpha === 0) continue;
    for (let i = pixel; i < pixel + 3; i++) levels[i] = 255 * clamp(colors[i] / alpha, 0, 1) + 0.5;
  }
  return levels;
}

/** One level of 255 is this many of 65535. */
export const STEPS_PER_LEVEL = 257;

/** @internal */
export function imageOfSamples(size: Size, samples: Uint8Array | Uint16Array): Image {
  if (samples instanceof Uint8Array) return { ...size, pixels: samples };
  const pixels = new Uint8Array(samples.length);
  for (let at = 0; at < pixels.length; at++) pixels[at] = Math.round(samples[at] / STEPS_PER_LEVEL);
  return { ...size, pixels, pixels16: samples };
}

export function requireSize({ width, height }: Size): Size {
  return {
    width: requireInteger('the width', width, 1, MAX_SIDE),
    height: requireInteger('the height', height, 1, MAX_SIDE),
  };
}

/**
 * Throws if a picture is empty or has too many pixels. One that is only read may have any shape, such as a long web
 * page's.
 */
export function requireArea({ width, height }: Size): Size {
  if (width >= 1 && height >= 1 && width * height <= MAX_SIDE ** 2 && width <= 2 ** 24) return { width, height };
  throw inputError(
    `a picture of ${width}×${height} is empty, or over the limit of as many pixels as ${MAX_SIDE}×${MAX_SIDE}`,
  );
}

export function formatSize({ width, height }: Size): string {
  return `${width}×${height}`;
}

/** Pixels that replace a rectangle of a picture, whose top left corner is at (`x`, `y`). */
export interface Patch extends Image {
  readonly x: number;
  readonly y: number;
  /** The patch is laid over what is there, and does not replace it. */
  readonly isBlended?: boolean;
}

export function paste(image: Canvas, { x, y, width, height, pixels, isBlended }: Patch): void {
  for (let row = 0; row < height; row++) {
    const from = pixels.subarray(4 * width * row, 4 * width * (row + 1));
    const to = image.pixels.subarray(4 * ((y + row) * image.width + x));
    if (!isBlended) to.set(from);
    for (let at = 0; isBlended && at < from.length; at += 4) {
      const front = 255 * from[at + 3];
      const behind = to[at + 3] * (255 - from[at + 3]);
      for (let i = at; i < at + 3 && front > 0; i++)
        to[i] = Math.round((from[i] * front + to[i] * behind) / (front + behind));
      to[at + 3] = Math.round((front + behind) / 255);
    }
  }
}

export function crop({ width, pixels }: Image, area: Area): Image {
  const kept = new Uint8Array(4 * area.width * area.height);
  for (let row = 0, at = 4 * (area.y * width + area.x); row < area.height; row++, at += 4 * width)
    kept.set(pixels.subarray(at, at + 4 * area.width), 4 * row * area.width);
  return { width: area.width, height: area.height, pixels: kept };
}

/** A rectangle in pixels, measured from a picture's top left. */
export interface Area extends Size {
  readonly x: number;
  readonly y: number;
}
