/** Compares one pair of files: pictures and APNG by their pixels, and other figures and movies by their bytes. */
import { createHash } from 'node:crypto';
import { createReadStream } from 'node:fs';
import { pipeline } from 'node:stream/promises';
import { compareImages, describeComparison, type Comparison } from '../../core/compare.js';
import { formatSize, type Image } from '../../core/image.js';
import { counted } from '../../core/words.js';
import { readError } from '../../formats/file-errors.js';
import { openPicture, type PictureFile } from '../../formats/pictures/read.js';
import { markDifferences, writeEvidence, type Criterion } from '../evidence.js';

/** Pictures, figures and movies that Flurry does not decode. */
export const OTHER_PICTURES =
  /\.(jpe?g|jxl|webp|avif|hei[cf]|gif|tiff?|bmp|tga|ico|exr|hdr|p[abfgn]m|svgz?|pdf|e?ps|mp4|m4v|webm|mov|avi|mkv|ogv|mpe?g)$/i;

export interface PairResult extends Partial<Comparison> {
  readonly status: 'same' | 'different' | 'missing' | 'size';
  readonly problem?: string;
  /** Expected, actual and difference. */
  readonly pictures?: string[];
}

export interface Pair {
  readonly expected: string;
  readonly actual: string;
  /** What the names of the pictures of a difference start with, if any are wanted. */
  readonly evidence?: string;
}

async function digestOf(path: string): Promise<string> {
  const hash = createHash('sha256');
  await pipeline(createReadStream(path), hash).catch((error: unknown) => Promise.reject(readError(path, error)));
  return hash.digest('hex');
}

async function compareBytes({ expected, actual }: Pair): Promise<PairResult> {
  if ((await digestOf(expected)) === (await digestOf(actual))) return { status: 'same' };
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

/** Frames side by side, with what to call each. The shorter animation ends the list. */
function* framePairs(expected: PictureFile, actual: PictureFile): Generator<{ label: string; images: [Image, Image] }> {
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

async function comparePixels(pair: Pair, criterion: Criterion): Promise<PairResult> {
  const [expected, actual] = await Promise.all([openPicture(pair.expected), openPicture(pair.actual)]);
  if (formatSize(expected) !== formatSize(actual))
    return { status: 'size', problem: `expected ${formatSize(expected)}, actual ${formatSize(actual)}` };
  const problems = [timingProblem(expected, actual)];
  let total: Comparison = { maxError: 0, differingPixels: 0 };
  let differingFrames = 0;
  let pictures: string[] | undefined;
  for (const { label, images } of framePairs(expected, actual)) {
    const comparison = await compareBy(criterion, ...images);
    total = {
      ...(comparison.maxError > total.maxError ? comparison : total),
      differingPixels: total.differingPixels + comparison.differingPixels,
    };
    if (comparison.differingPixels === 0 || differingFrames++ > 0) continue;
    problems.push(`${label && `in ${label}, `}${describeComparison(comparison)}`);
    if (pair.evidence !== undefined) pictures = await writeEvidence(pair.evidence, ...images, criterion);
  }
  if (differingFrames > 1) problems.push(`${differingFrames} frames differ in all`);
  const problem = problems.filter(Boolean).join('; ');
  return problem ? { status: 'different', ...total, problem, pictures } : { status: 'same', ...total };
}

export function comparePair(pair: Pair, criterion: Criterion): Promise<PairResult> {
  const isDecoded = ![pair.expected, pair.actual].some((path) => OTHER_PICTURES.test(path));
  return isDecoded ? comparePixels(pair, criterion) : compareBytes(pair);
}
