/** Lends pixels in shared memory, which threads draw into and encode from with no copy and no garbage. */
import type { Pixels, Size } from './image.js';
import { sum } from './math.js';
import { allocate } from './parallel.js';

const MOST_SPARE_BYTES = 2 ** 27;
/** The spare buffers are let go once none has been returned for this long. */
const IDLE_MS = 10_000;

/** Buffers are used again, since shared memory is freed only once every thread has collected it. */
const spare: ArrayBufferLike[] = [];
let idleTimer: NodeJS.Timeout | undefined;

/** Borrows an array, which may still hold an earlier picture. */
export function borrowPixels<T extends Pixels>(Type: { new (buffer: ArrayBuffer): T }, bytes: number): T {
  const place = spare.findIndex(({ byteLength }) => byteLength === bytes);
  const buffer = place < 0 ? allocate(Uint8Array, bytes, true).buffer : spare.splice(place, 1)[0];
  return new Type(buffer as ArrayBuffer);
}

/** Borrows an image's pixels, as zeros. */
export function blankPixels({ width, height }: Size): Uint8Array {
  const pixels = borrowPixels(Uint8Array, 4 * width * height);
  // `fill(0)` writes shared memory a byte at a time, but filling with an array uses memcpy.
  Buffer.from(pixels.buffer).fill(new Uint8Array(4));
  return pixels;
}

/** Gives back pixels that no thread is still using. Pixels that are never given back are collected as usual. */
export function returnPixels({ buffer }: Pixels): void {
  spare.push(buffer);
  while (sum(spare.map(({ byteLength }) => byteLength)) > MOST_SPARE_BYTES) spare.shift();
  (idleTimer ??= setTimeout(() => spare.splice(0), IDLE_MS).unref()).refresh();
}
