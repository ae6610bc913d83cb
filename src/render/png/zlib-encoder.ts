/** PNG on the CPU. It blocks, so frames are encoded on workers. */
import { constants, deflateSync, type ZlibOptions } from 'node:zlib';
import type { Image } from '../../core/image.js';
import { task } from '../../core/parallel.js';
import { instantiate } from '../../core/wasm.js';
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

interface PaethKernel {
  readonly memory: WebAssembly.Memory;
  filterRow(row: number, above: number, width: number, channels: number, out: number): void;
}

/** A row of the widest picture, with room either side. */
const ROW_BYTES = 2 ** 17;
let kernel: PaethKernel | undefined;

function filterRows({ width, height, pixels }: Image, channels: number, filter: number): Uint8Array {
  if (!kernel) (kernel = instantiate('paeth') as PaethKernel).memory.grow((4 * ROW_BYTES) / 2 ** 16);
  const memory = new Uint8Array(kernel.memory.buffer).fill(0, 0, 2 * ROW_BYTES);
  const [length, out] = [width * channels, 2 * ROW_BYTES];
  const filtered = new Uint8Array(height * (1 + length));
  for (let y = 0; y < height; y++) {
    const [row, above] = [y % 2, 1 - (y % 2)].map((half) => 4 + half * ROW_BYTES);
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
