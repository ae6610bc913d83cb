/** Reads PNG, APNG and PPM files. */
import { fstatSync, readFileSync, readSync } from 'node:fs';
import { inputError } from '../../core/errors.js';
import { requireArea, type Image, type Size } from '../../core/image.js';
import { readError } from '../file-errors.js';
import { withFile } from '../file-version.js';
import { isInput, pathOf, type Input } from '../inputs.js';
import { playApng } from './apng.js';
import { isPng, parsePng, type PngFormat } from './png-chunks.js';
import { decodePngPixels } from './png-pixels.js';
import { decodePpm, parsePpmHeader } from './ppm.js';

/** A still picture, or an animation. */
export interface PictureFile extends Size {
  /** An animation's seconds for each frame, and the times that it plays, which is 0 for ever. */
  readonly timing?: { readonly seconds: readonly number[]; readonly plays: number };
  /** The picture, or an animation's frames. A fault in the pixels is thrown as they are reached. */
  frames(): Iterable<Image>;
  /** The picture that an animation has for programs that do not animate, if that is not its first frame. */
  readonly fallback?: () => Image;
  /** The stored form of a still PNG. Two with the same format and data have the same pixels. */
  readonly png?: { readonly file: Buffer; readonly format: PngFormat; readonly data: readonly Buffer[] };
}

function requirePngSize(head: Buffer): void {
  if (head.length >= 24) requireArea({ width: head.readUInt32BE(16), height: head.readUInt32BE(20) });
}

/** A large file's header is checked before memory is spent on the rest. */
function readWithinLimits(path: string): Buffer {
  return withFile(path, (descriptor) => {
    const status = fstatSync(descriptor);
    if (status.isCharacterDevice()) throw inputError('it is a device');
    if (status.size > 2 ** 22) {
      const head = Buffer.alloc(2 ** 16);
      readSync(descriptor, head, 0, head.length, 0);
      (isPng(head) ? requirePngSize : parsePpmHeader)(head);
    }
    return readFileSync(descriptor);
  });
}

export function requireNoPointer(head: Buffer): void {
  if (head.toString('latin1', 0, 40).startsWith('version https://git-lfs'))
    throw inputError('it is a Git LFS pointer, and not the picture: run `git lfs pull`, or check out with `lfs: true`');
}

function openPng(file: Buffer): PictureFile {
  requirePngSize(file);
  const { format, still, animation } = parsePng(file);
  const size = { width: format.width, height: format.height };
  const decodeStill = () => decodePngPixels(format, still);
  if (!animation) return { ...size, frames: () => [decodeStill()], png: { file, format, data: still } };
  const { frames, plays } = animation;
  return {
    ...size,
    timing: { seconds: frames.map(({ seconds }) => seconds), plays },
    frames: () => playApng(format, frames),
    fallback: frames[0].data[0] === still[0] ? undefined : decodeStill,
  };
}

function openPpm(file: Buffer): PictureFile {
  const image = decodePpm(file);
  return { width: image.width, height: image.height, frames: () => [image] };
}

/** Every error, even one that is met in a later frame, names the file. */
export function openPicture(input: Input): PictureFile {
  if (!isInput(input)) throw inputError('a picture is read from a path, a file URL or a Buffer');
  const source = typeof input === 'string' || input instanceof URL ? pathOf(input) : new Uint8Array(input);
  const named = (error: unknown) => readError(typeof source === 'string' ? source : 'the buffer', error);
  function* naming(read: () => Iterable<Image>): Generator<Image> {
    try {
      yield* read();
    } catch (error) {
      throw named(error);
    }
  }
  try {
    const file = typeof source === 'string' ? readWithinLimits(source) : Buffer.from(source.buffer);
    requireNoPointer(file);
    const picture = isPng(file) ? openPng(file) : openPpm(file);
    const { fallback } = picture;
    return {
      ...picture,
      frames: () => naming(() => picture.frames()),
      fallback: fallback && (() => [...naming(() => [fallback()])][0]),
    };
  } catch (error) {
    throw named(error);
  }
}

/** Reads a PNG of any colour type, or a PPM, as RGBA: from a path, a file URL or the file's bytes. */
export async function readImage(input: Input): Promise<Image> {
  const picture = await Promise.resolve(input).then(openPicture);
  if (picture.timing) throw inputError('that PNG is an animation, and only its first frame would be seen');
  const [image] = picture.frames();
  return image;
}
