/** Compares one pair of files: pictures and APNG by their pixels, and other figures and movies by their bytes. */
import { createHash } from 'node:crypto';
import { createReadStream } from 'node:fs';
import { isDeepStrictEqual } from 'node:util';
import { compareImages, describeComparison, type Comparison } from '../../core/compare.js';
import { FlurryError, inputError } from '../../core/errors.js';
import { crop, formatSize, type Image } from '../../core/image.js';
import { clamp } from '../../core/math.js';
import { task } from '../../core/parallel.js';
import { counted } from '../../core/words.js';
import { readError } from '../../formats/file-errors.js';
import { openPicture, requireNoPointer, type PictureFile } from '../../formats/pictures/read.js';
import { encodePng } from '../../render/png/zlib-encoder.js';
import { markDifferences, writeEvidence, type Criterion } from '../evidence.js';
import { masked, type Mask } from './mask.js';

/** Pictures, figures and movies that Flurry does not decode. */
export const OTHER_PICTURES =
  /\.(jpe?g|jxl|webp|avif|hei[cf]|gif|tiff?|bmp|tga|ico|exr|hdr|p[abfgn]m|svgz?|pdf|e?ps|mp4|m4v|webm|mov|avi|mkv|ogv|mpe?g)$/i;

/** The side, in pixels, of the detail that the review page shows when it has no room for a whole picture. */
const DETAIL_SIDE = 64;

export interface PairResult extends Partial<Comparison> {
  readonly status: 'same' | 'different' | 'missing' | 'size' | 'unreadable';
  readonly problem?: string;
  /** The paths of the expected, actual and difference pictures. */
  readonly pictures?: string[];
  /** @internal The first frame that differs, and PNG files of both pictures around its worst pixel. */
  readonly detail?: {
    readonly frame: number;
    readonly x: number;
    readonly y: number;
    readonly files: readonly Uint8Array[];
  };
}

export interface Pair {
  readonly expected: string | Uint8Array;
  readonly actual: string | Uint8Array;
  /** What the names of the pictures of a difference start with, if any are wanted. */
  readonly evidence?: string;
}

export interface Rules {
  readonly criterion: Criterion;
  readonly maxPixels?: number;
  readonly mask?: Mask;
  readonly stamp?: string;
  readonly wantsDetail?: boolean;
}

export async function digestOfFile(path: string): Promise<string> {
  const hash = createHash('sha256');
  let length = 0;
  try {
    for await (const chunk of createReadStream(path) as AsyncIterable<Buffer>) {
      if (length === 0) requireNoPointer(chunk);
      length += chunk.length;
      hash.update(chunk);
    }
    if (length === 0) throw inputError('it is empty');
  } catch (error) {
    throw readError(path, error);
  }
  return hash.digest('hex');
}

async function compareBytes(expected: string, actual: string): Promise<PairResult> {
  if ((await digestOfFile(expected)) === (await digestOfFile(actual))) return { status: 'same' };
  return { status: 'different', problem: 'its bytes differ; only PNG, APNG and PPM are compared by pixel' };
}

async function compareBy(criterion: Criterion, expected: Image, actual: Image): Promise<Comparison> {
  if ('tolerance' in criterion) return compareImages(expected, actual, criterion);
  const { count } = await markDifferences(expected, actual, criterion);
  return { ...compareImages(expected, actual), differingPixels: count };
}

function timingProblem({ timing: expected }: PictureFile, { timing: actual }: PictureFile): string | undefined {
  const kindOf = (timing: typeof expected) =>
    timing ? `an animation of ${counted(timing.seconds.length, 'frame')}` : 'a still picture';
  if (kindOf(expected) !== kindOf(actual)) return `expected ${kindOf(expected)}, actual ${kindOf(actual)}`;
  if (!expected || !actual) return undefined;
  const frame = expected.seconds.findIndex((seconds, i) => seconds !== actual.seconds[i]);
  const spell = (seconds: number) => `${Number((1000 * seconds).toFixed(2))} ms`;
  if (frame >= 0)
    return `frame ${frame} lasts ${spell(actual.seconds[frame])}, and ${spell(expected.seconds[frame])} is expected`;
  const playsOf = (plays: number) => (plays === 0 ? 'for ever' : counted(plays, 'time'));
  return expected.plays === actual.plays
    ? undefined
    : `it plays ${playsOf(actual.plays)}, and ${playsOf(expected.plays)} is expected`;
}

/** Yields the two files' frames in pairs, each with a label, until the shorter animation ends. */
export function* framePairs(
  expected: PictureFile,
  actual: PictureFile,
): Generator<{ label: string; images: [Image, Image] }> {
  const actualFrames = actual.frames()[Symbol.iterator]();
  let frame = 0;
  for (const image of expected.frames()) {
    const next = actualFrames.next();
    if (next.done) break;
    yield { label: expected.timing ? `frame ${frame++}` : '', images: [image, next.value] };
  }
  if (!expected.fallback && !actual.fallback) return;
  const stillOf = (picture: PictureFile) => {
    const [first] = picture.fallback ? [picture.fallback()] : picture.frames();
    return first;
  };
  yield { label: 'the still picture', images: [stillOf(expected), stillOf(actual)] };
}

function detailOf(images: readonly Image[], frame: number, worst = { x: 0, y: 0 }): PairResult['detail'] {
  const [width, height] = (['width', 'height'] as const).map((side) =>
    Math.min(DETAIL_SIDE, ...images.map((image) => image[side])),
  );
  const x = clamp(worst.x - (width >> 1), 0, images[0].width - width);
  const y = clamp(worst.y - (height >> 1), 0, images[0].height - height);
  return { frame, x, y, files: images.map((image) => encodePng(crop(image, { x, y, width, height }), true)) };
}

/**
 * Tells whether two PNG files have the same compressed pixels. Their checksums have been checked, so such a pair needs
 * no decoding.
 */
function haveSameData({ png: first }: PictureFile, { png: second }: PictureFile): boolean {
  if (!first || !second || !isDeepStrictEqual(first.format, second.format) || first.data.length !== second.data.length)
    return false;
  return first.data.length > 0 && first.data.every((part, i) => part.equals(second.data[i]));
}

async function comparePixels(
  pair: Pair,
  [expected, actual]: readonly PictureFile[],
  rules: Rules,
): Promise<PairResult> {
  const { criterion, maxPixels = 0, mask, stamp } = rules;
  const files = [expected.png?.file, actual.png?.file];
  const show = async (images: [Image, Image], frame: number, worst?: Comparison['worst'], compared?: Image) => ({
    pictures:
      pair.evidence === undefined
        ? undefined
        : await writeEvidence(pair.evidence, ...images, criterion, { files, compared, stamp }),
    detail: rules.wantsDetail ? detailOf(images, frame, worst) : undefined,
  });
  if (formatSize(expected) !== formatSize(actual)) {
    const [{ images }] = framePairs(expected, actual);
    return {
      status: 'size',
      problem: `expected ${formatSize(expected)}, actual ${formatSize(actual)}`,
      ...(await show(images, 0)),
    };
  }
  const problems = [timingProblem(expected, actual)];
  let total: Comparison = { maxError: 0, differingPixels: 0 };
  let differingFrames = 0;
  let frame = 0;
  let shown = {};
  for (const { label, images } of framePairs(expected, actual)) {
    const compared = mask ? masked(...images, mask) : images[1];
    const comparison = await compareBy(criterion, images[0], compared);
    total = {
      ...(comparison.maxError > total.maxError ? comparison : total),
      differingPixels: total.differingPixels + comparison.differingPixels,
    };
    const isDifferent = comparison.differingPixels > maxPixels;
    if (isDifferent) differingFrames++;
    if (isDifferent && differingFrames === 1) {
      problems.push(`${label && `in ${label}, `}${describeComparison(comparison)}`);
      shown = await show(images, frame, comparison.worst, compared);
    }
    frame++;
  }
  if (differingFrames > 1) problems.push(`${differingFrames} frames differ in all`);
  const problem = problems.filter(Boolean).join('; ');
  return problem ? { status: 'different', ...total, problem, ...shown } : { status: 'same', ...total };
}

/**
 * Compares two files. With `isQuick`, it returns undefined rather than decode pixels. An unreadable file is a result,
 * not an error.
 */
export const comparePair = task(
  import.meta.url,
  'comparePair',
  async (pair: Pair, rules: Rules, isQuick: boolean): Promise<PairResult | undefined> => {
    const { expected, actual } = pair;
    try {
      if (
        typeof expected === 'string' &&
        typeof actual === 'string' &&
        [expected, actual].some((path) => OTHER_PICTURES.test(path))
      )
        return await compareBytes(expected, actual);
      const pictures = [openPicture(expected), openPicture(actual)];
      if (haveSameData(pictures[0], pictures[1])) return { status: 'same', maxError: 0, differingPixels: 0 };
      return isQuick ? undefined : await comparePixels(pair, pictures, rules);
    } catch (error) {
      if (error instanceof FlurryError && error.kind === 'input')
        return { status: 'unreadable', problem: error.message };
      throw error;
    }
  },
);
