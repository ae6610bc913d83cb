/** PNG on the CPU. It blocks, so frames are encoded on workers. */
import { constants, deflateSync, type ZlibOptions } from 'node:zlib';
import type { Image } from '../../core/image.js';
import { paethFor } from '../../core/paeth.js';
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

function filterRows({ width, height, pixels }: Image, channels: number, filter: number): Uint8Array {
  const { kernel, memory, rowBytes } = paethFor(width);
  const length = width * channels;
  const out = 2 * rowBytes;
  const filtered = new Uint8Array(height * (1 + length));
  for (let y = 0; y < height; y++) {
    const [row, above] = [y % 2, 1 - (y % 2)].map((half) => 4 + half * rowBytes);
    memory.set(pixels.subarray(4 * width * y, 4 * width * (y + 1)), row);
    if (filter === FILTERS.paeth) kernel.filterRow(row, above, width, channels, out);
    else for (let i = 0; i < length; i++) memory[out + i] = memory[row + 4 * Math.floor(i / channels) + (i % channels)];
    filtered[y * (1 + length)] = filter;
    filtered.set(memory.subarray(out, out + length), y * (1 + length) + 1);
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
