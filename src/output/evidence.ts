/** The pictures that show a person how two images differ. */
import { readdir, rm, rmdir } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { pixelError, samplesToCompare } from '../core/compare.js';
import { formatSize, paste, requireArea, type Image, type Size } from '../core/image.js';
import { makeFolder, writeWhole } from '../formats/files.js';
import { encodePng } from '../render/png/zlib-encoder.js';
import { withStamp } from './stamp.js';

export type Criterion = { readonly tolerance: number } | { readonly perceptual: number };

const RED = 0xff0000ff;

/** Counts the pixels that fail `criterion`, and marks them in red on a faded copy of `expected`. */
export async function markDifferences(
  expected: Image,
  actual: Image,
  criterion: Criterion,
): Promise<{ picture: Image; count: number }> {
  const { width, height } = expected;
  const pixels = new Uint8Array(4 * width * height);
  const picture = { width, height, pixels };
  if ('perceptual' in criterion) {
    const { default: pixelmatch } = await import('pixelmatch');
    // pixelmatch reads whole words, which a decoder's buffer may not be aligned for.
    const [first, second] = [expected, actual].map((image) => new Uint8Array(image.pixels));
    return { picture, count: pixelmatch(first, second, pixels, width, height, { threshold: criterion.perceptual }) };
  }
  const {
    samples: [first, second],
    step,
  } = samplesToCompare(expected, actual);
  const levels = expected.pixels;
  const words = new Uint32Array(pixels.buffer);
  let count = 0;
  for (let at = 0; at < levels.length; at += 4) {
    const isWrong = pixelError(first, second, at) > criterion.tolerance * step;
    const darkness = ((1020 - levels[at] - 2 * levels[at + 1] - levels[at + 2]) * levels[at + 3]) >> 13;
    words[at >> 2] = isWrong ? RED : 0xffffffff - darkness * 0x010101;
    if (isWrong) count++;
  }
  return { picture, count };
}

function padded(image: Image, { width, height }: Size): Image {
  const whole = { width, height, pixels: new Uint8Array(4 * width * height) };
  paste(whole, { ...image, x: 0, y: 0 });
  return whole;
}

export function evidencePaths(prefix: string): string[] {
  return ['expected', 'actual', 'difference'].map((name) => `${prefix}.${name}.png`);
}

export interface EvidenceOptions {
  /** PNG files of the expected and the actual picture, which spare encoding them. */
  readonly files?: readonly (Uint8Array | undefined)[];
  /** The actual picture with any masked pixels put right. */
  readonly compared?: Image;
  /** A stamp for the difference picture, which says what comparison it belongs to. */
  readonly stamp?: string;
}

/** Writes PREFIX.expected.png, PREFIX.actual.png and PREFIX.difference.png, and returns their paths. */
export async function writeEvidence(
  prefix: string,
  expected: Image,
  actual: Image,
  criterion: Criterion,
  options: EvidenceOptions = {},
): Promise<string[]> {
  const { files = [], compared = actual, stamp } = options;
  const size = { width: Math.max(expected.width, actual.width), height: Math.max(expected.height, actual.height) };
  const [first, second] =
    formatSize(expected) === formatSize(actual)
      ? [expected, compared]
      : [padded(expected, requireArea(size)), padded(actual, size)];
  const difference = encodePng((await markDifferences(first, second, criterion)).picture, false);
  const data = [
    ...[expected, actual].map((image, i) => files[i] ?? encodePng(image, true)),
    stamp === undefined ? difference : withStamp(difference, stamp),
  ];
  await makeFolder(dirname(prefix));
  const paths = evidencePaths(prefix);
  await Promise.all(paths.map((path, i) => writeWhole(path, data[i])));
  return paths;
}

/** Lists the pictures that failed checks have left in a folder, each with its frame's number. */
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
