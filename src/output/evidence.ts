/** The pictures that show a person how two images differ. */
import { readdir, rm, rmdir } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { pixelError, samplesToCompare } from '../core/compare.js';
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
  const { samples, step } = samplesToCompare(expected, actual);
  const withinTolerance = (tolerance: number) =>
    new Uint8Array(width * height).map((_, i) => Number(pixelError(...samples, 4 * i) <= tolerance * step));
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
  // pixelmatch sees 8 bits, in which pictures of 16 may be alike.
  if ('ignoreMask' in options && step > 1)
    options.ignoreMask?.forEach((isWithin, pixel) => isWithin || pixels.set([255, 0, 0, 255], 4 * pixel));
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

/** The pictures that failed checks have left in a folder, each with its frame's number. */
export async function failedFramesIn(folder: string): Promise<{ frame: number; path: string }[]> {
  return (await readdir(folder).catch(() => [])).flatMap((name) => {
    const frame = /^frame_(\d{4,})\.(expected|actual|difference)\.png$/.exec(name)?.[1];
    return frame === undefined ? [] : [{ frame: Number(frame), path: join(folder, name) }];
  });
}

/** Removes the pictures of some frames' failed checks, and the folder if that leaves it empty. */
export async function removeEvidence(folder: string, isStale: (frame: number) => boolean): Promise<void> {
  const stale = (await failedFramesIn(folder)).filter(({ frame }) => isStale(frame));
  await Promise.all(stale.map(({ path }) => rm(path, { force: true })));
  if (stale.length > 0) await rmdir(folder).catch(() => undefined);
}
