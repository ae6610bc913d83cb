import { inputError } from './errors.js';
import { formatSize, STEPS_PER_LEVEL, type Image } from './image.js';
import { spans } from './math.js';
import { instantiate } from './wasm.js';

/** @internal The levels by which a renderer may differ from the reference. */
export const CHECK_TOLERANCE = 1;

export interface Comparison {
  /** The largest difference in any channel, in levels of 255. Between pictures of 16 bits it may be a fraction. */
  readonly maxError: number;
  /** Pixels with a channel that differs by more than the tolerance. */
  readonly differingPixels: number;
  /** The first pixel with the largest difference, counted from the top left, with RGBA values. */
  readonly worst?: {
    readonly x: number;
    readonly y: number;
    readonly expected: number[];
    readonly actual: number[];
    /** Set where those values are of 16 bits. */
    readonly bits?: 16;
  };
}

type Samples = Uint8Array | Uint16Array;

/**
 * @internal Returns both pictures' samples at the greater of their bit depths, and the step in them that is one 8-bit
 * level.
 */
export function samplesToCompare(expected: Image, actual: Image): { samples: [Samples, Samples]; step: number } {
  if (!expected.pixels16 && !actual.pixels16) return { samples: [expected.pixels, actual.pixels], step: 1 };
  const deep = ({ pixels, pixels16 }: Image) =>
    pixels16 ?? new Uint16Array(pixels).map((level) => level * STEPS_PER_LEVEL);
  return { samples: [deep(expected), deep(actual)], step: STEPS_PER_LEVEL };
}

/** Returns the largest channel difference in the pixel that starts at `at`, or 0 if both pixels are transparent. */
export function pixelError(a: Samples, b: Samples, at: number): number {
  if (a[at + 3] === 0 && b[at + 3] === 0) return 0;
  return Math.max(
    Math.abs(a[at] - b[at]),
    Math.abs(a[at + 1] - b[at + 1]),
    Math.abs(a[at + 2] - b[at + 2]),
    Math.abs(a[at + 3] - b[at + 3]),
  );
}

interface CompareKernel {
  readonly memory: WebAssembly.Memory;
  compareBlock(first: number, second: number, bytes: number, tolerance: number): number;
}

/** Two blocks fill the kernel's one page of memory. */
const BLOCK_SAMPLES = 2 ** 15;

let kernel: CompareKernel | undefined;

/** Counts a block's pixels that differ by more than the tolerance, and finds the largest difference. */
function compareBlock(first: Samples, second: Samples, tolerance: number): { beyond: number; most: number } {
  if (first instanceof Uint16Array) {
    let beyond = 0;
    let most = 0;
    for (let at = 0; at < first.length; at += 4) {
      const error = pixelError(first, second, at);
      if (error > tolerance) beyond++;
      most = Math.max(most, error);
    }
    return { beyond, most };
  }
  if (!kernel) {
    kernel = instantiate('compare') as CompareKernel;
    kernel.memory.grow(1);
  }
  const memory = new Uint8Array(kernel.memory.buffer);
  if (first.length < BLOCK_SAMPLES) memory.fill(0);
  memory.set(first);
  memory.set(second, BLOCK_SAMPLES);
  const packed = kernel.compareBlock(0, BLOCK_SAMPLES, first.length, Math.min(255, Math.max(0, tolerance)));
  return { beyond: packed >> 8, most: packed & 255 };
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
  const { samples, step } = samplesToCompare(expected, actual);
  const [first, second] = samples;
  let largest = 0;
  let worstAt = 0;
  let differingPixels = 0;
  for (const { first: start, count } of spans(first.length, BLOCK_SAMPLES)) {
    const [a, b] = samples.map((picture) => picture.subarray(start, start + count));
    const { beyond, most } = compareBlock(a, b, tolerance * step);
    differingPixels += beyond;
    if (most <= largest) continue;
    largest = most;
    for (worstAt = start; pixelError(first, second, worstAt) < most;) worstAt += 4;
  }
  if (largest === 0) return { maxError: 0, differingPixels };
  const worst = {
    x: (worstAt / 4) % expected.width,
    y: Math.floor(worstAt / 4 / expected.width),
    expected: Array.from(first.subarray(worstAt, worstAt + 4)),
    actual: Array.from(second.subarray(worstAt, worstAt + 4)),
    ...(step > 1 && { bits: 16 as const }),
  };
  return { maxError: largest / step, differingPixels, worst };
}

export function describeComparison({ maxError, differingPixels, worst }: Comparison): string {
  if (!worst) return 'identical';
  const error = worst.bits ? `${Math.round(maxError * STEPS_PER_LEVEL)} of 65535` : maxError;
  return (
    `${differingPixels} ${differingPixels === 1 ? 'pixel differs' : 'pixels differ'}; the worst, at (${worst.x}, ${worst.y}), ` +
    `is off by ${error}: expected RGBA ${worst.expected.join(' ')}, actual ${worst.actual.join(' ')}`
  );
}
