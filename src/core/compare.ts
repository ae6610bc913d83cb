import { inputError } from './errors.js';
import { formatSize, type Image } from './image.js';

export interface Comparison {
  /** The largest difference in any channel, in levels of 255. */
  readonly maxError: number;
  /** Pixels with a channel that differs by more than the tolerance. */
  readonly differingPixels: number;
  /** The first pixel with the largest difference, counted from the top left, with RGBA values. */
  readonly worst?: { readonly x: number; readonly y: number; readonly expected: number[]; readonly actual: number[] };
}

/** The largest channel difference at a byte offset. The colour of a pixel that is clear in both does not count. */
export function pixelError(a: Uint8Array, b: Uint8Array, at: number): number {
  if (a[at + 3] === 0 && b[at + 3] === 0) return 0;
  return Math.max(
    Math.abs(a[at] - b[at]),
    Math.abs(a[at + 1] - b[at + 1]),
    Math.abs(a[at + 2] - b[at + 2]),
    Math.abs(a[at + 3] - b[at + 3]),
  );
}

/** Compares two pictures of one size, channel by channel. */
export function compareImages(expected: Image, actual: Image, { tolerance = 0 } = {}): Comparison {
  if (isNaN(tolerance)) throw inputError('tolerance must be a number of levels');
  for (const { width, height, pixels } of [expected, actual] as Partial<Image>[]) {
    if (pixels?.length !== 4 * Number(width) * Number(height))
      throw inputError(
        'a picture needs a width, a height and RGBA pixels, which are the data of a frame in the format rgba',
      );
  }
  if (expected.width !== actual.width || expected.height !== actual.height) {
    throw inputError(`cannot compare pictures of ${formatSize(expected)} and ${formatSize(actual)}`);
  }
  let maxError = 0;
  let worstAt = 0;
  let differingPixels = 0;
  for (let at = 0; at < expected.pixels.length; at += 4) {
    const error = pixelError(expected.pixels, actual.pixels, at);
    if (error > tolerance) differingPixels++;
    if (error > maxError) [maxError, worstAt] = [error, at];
  }
  if (maxError === 0) return { maxError, differingPixels };
  const valuesIn = ({ pixels }: Image) => Array.from(pixels.subarray(worstAt, worstAt + 4));
  const [x, y] = [(worstAt / 4) % expected.width, Math.floor(worstAt / 4 / expected.width)];
  return { maxError, differingPixels, worst: { x, y, expected: valuesIn(expected), actual: valuesIn(actual) } };
}

export function describeComparison({ maxError, differingPixels, worst }: Comparison): string {
  if (!worst) return 'identical';
  return (
    `${differingPixels} ${differingPixels === 1 ? 'pixel differs' : 'pixels differ'}; the worst, at (${worst.x}, ${worst.y}), ` +
    `is off by ${maxError}: expected RGBA ${worst.expected.join(' ')}, actual ${worst.actual.join(' ')}`
  );
}
