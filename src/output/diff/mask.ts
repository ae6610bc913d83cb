/** The pixels that a comparison leaves out. */
import { inputError } from '../../core/errors.js';
import { formatSize, type Image, type Size } from '../../core/image.js';
import { allocate } from '../../core/parallel.js';
import { readImage } from '../../formats/pictures/read.js';

export interface Mask extends Size {
  readonly isLeftOut: Uint8Array;
}

/** Reads a mask, which leaves out its white pixels: those whose channels and opacity are all over half. */
export async function readMask(path: string): Promise<Mask> {
  const { width, height, pixels } = await readImage(path);
  const isLeftOut = allocate(Uint8Array, width * height, true);
  for (let i = 0; i < isLeftOut.length; i++)
    isLeftOut[i] = (pixels[4 * i] & pixels[4 * i + 1] & pixels[4 * i + 2] & pixels[4 * i + 3]) >> 7;
  if (!isLeftOut.includes(0)) throw inputError(`the mask ${path} is all white, so nothing would be compared`);
  return { width, height, isLeftOut };
}

/** Returns `actual` with the expected pixels wherever the mask leaves them out. */
export function masked(expected: Image, actual: Image, mask: Mask): Image {
  if (formatSize(mask) !== formatSize(actual))
    throw inputError(`the mask is ${formatSize(mask)}, and the picture is ${formatSize(actual)}`);
  const isDeep = (expected.pixels16 ?? actual.pixels16) !== undefined;
  const joined = <T extends Uint8Array | Uint16Array>(expectedLevels: T, actualLevels: T) =>
    actualLevels.map((level, at) => (mask.isLeftOut[at >> 2] ? expectedLevels[at] : level)) as T;
  const deep = ({ pixels, pixels16 }: Image) => pixels16 ?? new Uint16Array(pixels).map((level) => 257 * level);
  return {
    ...actual,
    pixels: joined(expected.pixels, actual.pixels),
    ...(isDeep && { pixels16: joined(deep(expected), deep(actual)) }),
  };
}
