/** PNG on the CPU. It blocks, so frames are encoded on workers. */
import { constants, deflateSync, type ZlibOptions } from 'node:zlib';
import type { Image } from '../../core/image.js';
import { sum } from '../../core/math.js';
import { paethFor } from '../../core/paeth.js';
import { task } from '../../core/parallel.js';
import { pngFile } from './container.js';
import { deflateRuns } from './deflate.js';

export type Compression = 'fast' | 'best';

const FILTERS = { none: 0, paeth: 4 } as const;
type Attempt = readonly [keyof typeof FILTERS, (rows: Uint8Array) => Uint8Array[]];

const byZlib = (options: ZlibOptions) => (rows: Uint8Array) => [deflateSync(rows, options)];

/** Flat colours compress best unfiltered, smooth ones filtered, and noisy ones with runs alone. */
const ATTEMPTS: Record<Compression, readonly Attempt[]> = {
  fast: [['paeth', deflateRuns]],
  best: [
    ['paeth', byZlib({ strategy: constants.Z_RLE })],
    ['paeth', byZlib({ level: 9, strategy: constants.Z_FILTERED })],
    ['none', byZlib({ level: 9 })],
  ],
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

const bytesIn = (parts: readonly Uint8Array[]) => sum(parts.map(({ length }) => length));

export function encodePng(image: Image, hasAlpha: boolean, compression: Compression = 'fast'): Uint8Array {
  const smallest = ATTEMPTS[compression]
    .map(([filter, deflate]) => deflate(filterRows(image, hasAlpha ? 4 : 3, FILTERS[filter])))
    .reduce((best, stream) => (bytesIn(stream) < bytesIn(best) ? stream : best));
  return pngFile(image, hasAlpha, smallest);
}

export const encodeFrame = task(import.meta.url, 'encodeFrame', encodePng);
