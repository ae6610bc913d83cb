/** PNG on the CPU. It blocks, so frames are encoded on workers. */
import { constants, deflateSync, type ZlibOptions } from 'node:zlib';
import type { Image } from '../../core/image.js';
import { task } from '../../core/parallel.js';
import { pngFile } from './container.js';

export type Compression = 'fast' | 'best';

const FILTERS = { none: 0, paeth: 4 } as const;
type Attempt = readonly [keyof typeof FILTERS, ZlibOptions];

const RUN_LENGTH: Attempt = ['paeth', { strategy: constants.Z_RLE }];
/** Flat colours compress best unfiltered, smooth ones filtered, and noisy ones with runs alone. */
const ATTEMPTS: Record<Compression, readonly Attempt[]> = {
  fast: [RUN_LENGTH],
  best: [RUN_LENGTH, ['paeth', { level: 9, strategy: constants.Z_FILTERED }], ['none', { level: 9 }]],
};

function paeth(left: number, above: number, corner: number): number {
  const fromLeft = Math.abs(above - corner);
  const fromAbove = Math.abs(left - corner);
  const fromCorner = Math.abs(left + above - 2 * corner);
  if (fromLeft <= fromAbove && fromLeft <= fromCorner) return left;
  return fromAbove <= fromCorner ? above : corner;
}

function filterRows({ width, height, pixels }: Image, channels: number, filter: number): Uint8Array {
  const filtered = new Uint8Array(height * (1 + width * channels));
  const stride = 4 * width;
  let out = 0;
  for (let y = 0; y < height; y++) {
    filtered[out++] = filter;
    for (let x = 0; x < width; x++) {
      for (let at = y * stride + 4 * x, end = at + channels; at < end; at++) {
        const left = x > 0 ? pixels[at - 4] : 0;
        const above = y > 0 ? pixels[at - stride] : 0;
        const corner = x > 0 && y > 0 ? pixels[at - stride - 4] : 0;
        filtered[out++] = pixels[at] - (filter === FILTERS.paeth ? paeth(left, above, corner) : 0);
      }
    }
  }
  return filtered;
}

export function encodePng(image: Image, hasAlpha: boolean, compression: Compression = 'fast'): Uint8Array {
  const smallest = ATTEMPTS[compression]
    .map(([filter, options]) => deflateSync(filterRows(image, hasAlpha ? 4 : 3, FILTERS[filter]), options))
    .reduce((best, stream) => (stream.length < best.length ? stream : best));
  return pngFile(image, hasAlpha, [smallest]);
}

export const encodeFrame = task(import.meta.url, 'encodeFrame', encodePng);
