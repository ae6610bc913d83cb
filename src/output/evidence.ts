/** The pictures that show a person how two images differ. */
import { dirname } from 'node:path';
import { pixelError } from '../core/compare.js';
import type { Image } from '../core/image.js';
import { makeFolder, writeWhole } from '../formats/files.js';
import { encodePng } from '../render/png/zlib-encoder.js';

export type Criterion = { readonly tolerance: number } | { readonly perceptual: number };

/** A faded copy of `expected` with the pixels that fail `criterion` in red, and how many they are. */
export async function markDifferences(
  expected: Image,
  actual: Image,
  criterion: Criterion,
): Promise<{ picture: Image; count: number }> {
  const { default: pixelmatch } = await import('pixelmatch');
  const { width, height } = expected;
  const pixels = new Uint8Array(4 * width * height);
  const withinTolerance = (tolerance: number) =>
    new Uint8Array(width * height).map((_, i) =>
      Number(pixelError(expected.pixels, actual.pixels, 4 * i) <= tolerance),
    );
  const options =
    'perceptual' in criterion
      ? { threshold: criterion.perceptual }
      : { threshold: 0, includeAA: true, ignoreMask: withinTolerance(criterion.tolerance) };
  // pixelmatch reads whole words, which a decoder's buffer may not be aligned for.
  const count = pixelmatch(
    new Uint8Array(expected.pixels),
    new Uint8Array(actual.pixels),
    pixels,
    width,
    height,
    options,
  );
  return { picture: { width, height, pixels }, count };
}

/** Writes PREFIX.expected.png, PREFIX.actual.png and PREFIX.difference.png, and returns their paths. */
export async function writeEvidence(
  prefix: string,
  expected: Image,
  actual: Image,
  criterion: Criterion,
): Promise<string[]> {
  const { picture: difference } = await markDifferences(expected, actual, criterion);
  await makeFolder(dirname(prefix));
  return Promise.all(
    Object.entries({ expected, actual, difference }).map(async ([name, image]) => {
      await writeWhole(`${prefix}.${name}.png`, encodePng(image, true));
      return `${prefix}.${name}.png`;
    }),
  );
}
