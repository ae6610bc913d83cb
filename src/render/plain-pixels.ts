/** Checks a picture against a plain reference that is too slow for every pixel, on a sample of them. */
import { CHECK_TOLERANCE, pixelError } from '../core/compare.js';
import type { Canvas, Pixels } from '../core/image.js';
import { ceilDiv, spans } from '../core/math.js';
import { POOL } from '../core/parallel.js';
import { seededSample } from '../core/random.js';
import type { StageCheck } from '../core/stages.js';
import { counted } from '../core/words.js';

/** A core takes a few seconds over this many tests of a ray against a shape. */
const MOST_TESTS = 2 ** 27;
const LEAST_PIXELS = 4;
/** Fewer tests than this are done before a thread would have started. */
const QUICK_TESTS = 2 ** 22;

export interface PlainReference {
  readonly stage: string;
  /** The tests that a pixel takes, if it shows only the background and if it shows more. */
  readonly tests: { readonly empty: number; readonly covered: number };
  /**
   * Returns the RGBA of some pixels, which are numbered along the rows. With `isQuick`, the work stays on this thread.
   */
  draw(pixels: readonly number[], isQuick: boolean): Promise<Pixels> | Pixels;
}

/** Rounds premultiplied floats to levels without dividing by alpha, since that is how they count in the picture. */
const asLevels = (pixels: Pixels) =>
  pixels instanceof Uint8Array ? pixels : Uint8Array.from(pixels, (value) => Math.round(255 * value));

/** The pixels that differ from the commonest colour of the corners, which is nearly always the background. */
function coveredPixels({ width, pixels }: Canvas): number[] {
  const words = new Uint32Array(asLevels(pixels).buffer, pixels.byteOffset, pixels.length / 4);
  const corners = [0, width - 1, words.length - width, words.length - 1].map((pixel) => words[pixel]).sort();
  const covered: number[] = [];
  for (let pixel = 0; pixel < words.length; pixel++) if (words[pixel] !== corners[1]) covered.push(pixel);
  return covered;
}

/** Picks up to `most` of `count` pixels, seeded by the frame. Most are `covered` ones, where a fault would show. */
export function samplePixels(count: number, covered: readonly number[], most: number, frame: number): number[] {
  if (most >= count) return seededSample(count, count);
  const seed = 1 + (frame % 2 ** 30);
  const ofCovered = seededSample(covered.length, Math.ceil(0.75 * most), seed).map((place) => covered[place]);
  return [...new Set([...ofCovered, ...seededSample(count, most - ofCovered.length, seed)])];
}

function choosePixels(image: Canvas, tests: PlainReference['tests'], frame: number): number[] {
  const count = image.width * image.height;
  const covered = coveredPixels(image);
  const hasTime = count * tests.empty + covered.length * (tests.covered - tests.empty) <= MOST_TESTS;
  const most = hasTime ? count : Math.max(LEAST_PIXELS, Math.floor(MOST_TESTS / tests.covered));
  return samplePixels(count, covered, most, frame);
}

/**
 * Writes the plain reference's pixels over those of `image`, which is the tuned CPU renderer's. The renderer under test
 * is then compared with the plain pixels where there are any, and with the tuned ones elsewhere.
 */
export async function overruleByPlainPixels(
  image: Canvas,
  frame: number,
  checked: 'gpu' | 'cpu',
  reference: PlainReference,
): Promise<StageCheck> {
  const chosen = choosePixels(image, reference.tests, frame);
  const isQuick = chosen.length * reference.tests.covered <= QUICK_TESTS;
  const groups = spans(chosen.length, ceilDiv(chosen.length, isQuick ? 1 : 8 * POOL.size));
  const drawn = await Promise.all(
    groups.map(async ({ first, count }) => reference.draw(chosen.slice(first, first + count), isQuick)),
  );
  let problem: string | undefined;
  chosen.forEach((pixel, place) => {
    const tuned = image.pixels.subarray(4 * pixel, 4 * pixel + 4);
    const plain = drawn[Math.floor(place / groups[0].count)].subarray(4 * (place % groups[0].count)).subarray(0, 4);
    if (pixelError(asLevels(tuned), asLevels(plain), 0) > CHECK_TOLERANCE) {
      const where = `(${pixel % image.width}, ${Math.floor(pixel / image.width)})`;
      problem ??= `the CPU renderer has RGBA ${tuned.join(' ')} at ${where}, and the plain reference ${plain.join(' ')}`;
    }
    tuned.set(plain);
  });
  const isWhole = chosen.length === image.width * image.height;
  const plainPart = `${isWhole ? 'every pixel' : `a seeded sample of ${counted(chosen.length, 'pixel')}`}, by the plain reference`;
  const method = checked === 'gpu' ? `${plainPart}; every pixel, by the tuned CPU renderer` : plainPart;
  return { stage: reference.stage, method, problem };
}
