/** Encodes PNG on the CPU. That blocks the thread, so frames are encoded on workers. */
import { constants, deflateSync, type ZlibOptions } from 'node:zlib';
import { copyBytes } from '../../core/copy.js';
import type { Image } from '../../core/image.js';
import { ceilDiv, spans, sum } from '../../core/math.js';
import { paethWith } from '../../core/paeth.js';
import { task } from '../../core/parallel.js';
import { pngFile } from './container.js';
import { deflateRuns } from './deflate.js';

export type Compression = 'fast' | 'best';

/** Rows are filtered and packed in blocks that stay in the cache. */
const BLOCK_PIXELS = 2 ** 17;

const FILTERS = { none: 0, paeth: 4 } as const;
type Attempt = readonly [keyof typeof FILTERS, (blocks: Iterable<Uint8Array>) => Uint8Array[]];

const byZlib = (options: ZlibOptions) => (blocks: Iterable<Uint8Array>) => [
  deflateSync(Buffer.concat(Array.from(blocks, (block) => block.slice())), options),
];

/** Flat colours compress best unfiltered, smooth ones filtered, and noisy ones with runs alone. */
const ATTEMPTS: Record<Compression, readonly Attempt[]> = {
  fast: [['paeth', deflateRuns]],
  best: [
    ['paeth', byZlib({ strategy: constants.Z_RLE })],
    ['paeth', byZlib({ level: 9, strategy: constants.Z_FILTERED })],
    ['none', byZlib({ level: 9 })],
  ],
};

/** Yields blocks of filtered rows, each of which the next overwrites. */
function* filterRows({ width, height, pixels }: Image, channels: number, filter: number): Generator<Uint8Array> {
  const rowBytes = 4 * width;
  const mostRows = ceilDiv(BLOCK_PIXELS, width);
  const out = rowBytes * (1 + mostRows);
  const { kernel, memory } = paethWith(out + mostRows * (1 + rowBytes) + 16);
  memory.fill(0, 0, rowBytes);
  for (const { first, count } of spans(height, mostRows)) {
    copyBytes(pixels.subarray(rowBytes * first, rowBytes * (first + count)), memory.subarray(rowBytes));
    kernel.filterRows(0, count, width, channels, filter, out);
    memory.copyWithin(0, rowBytes * count, rowBytes * (count + 1));
    yield memory.subarray(out, out + count * (1 + width * channels));
  }
}

const bytesIn = (parts: readonly Uint8Array[]) => sum(parts.map(({ length }) => length));

export function encodePng(image: Image, hasAlpha: boolean, compression: Compression = 'fast'): Uint8Array {
  const smallest = ATTEMPTS[compression]
    .map(([filter, deflate]) => deflate(filterRows(image, hasAlpha ? 4 : 3, FILTERS[filter])))
    .reduce((best, stream) => (bytesIn(stream) < bytesIn(best) ? stream : best));
  return pngFile(image, hasAlpha, smallest);
}

export const encodeFrame = task(import.meta.url, 'encodeFrame', encodePng);
