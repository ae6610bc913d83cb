import { readFile, stat } from 'node:fs/promises';
import { inputError, messageOf } from '../core/errors.js';
import { requireSize, type Image } from '../core/image.js';
import { readError } from './file-errors.js';
import { noteInput } from './guards.js';
import { InputFile } from './input-file.js';
import { isInput, pathOf, type Input } from './inputs.js';
import { decodePpm, parsePpmHeader } from './ppm.js';

const isPng = (file: Buffer) => file.toString('latin1', 1, 4) === 'PNG';

function requirePngSize(head: Buffer): void {
  if (head.length >= 24) requireSize({ width: head.readUInt32BE(16), height: head.readUInt32BE(20) });
}

/** A large file's header is checked before memory is spent on the rest. */
async function readWithinLimits(path: string): Promise<Buffer> {
  if ((await stat(path)).size > 2 ** 20) {
    const head = await new InputFile(path, { isGzip: false }).read(0, 2 ** 16);
    (isPng(head) ? requirePngSize : parsePpmHeader)(head);
  }
  return readFile(path);
}

async function decodePng(file: Buffer): Promise<Image> {
  // Before pngjs allocates what the header claims.
  requirePngSize(file);
  for (let at = 8; at + 8 <= file.length; at += 12 + file.readUInt32BE(at)) {
    if (file.toString('latin1', at + 4, at + 8) === 'acTL')
      throw inputError('it is an animation, and only its first frame would be seen: compare folders of frames');
  }
  const { PNG } = await import('pngjs');
  try {
    const { width, height, data } = PNG.sync.read(file);
    return { width, height, pixels: data };
  } catch (error) {
    throw inputError(`the PNG is damaged or cut short (${messageOf(error)})`);
  }
}

/** A PNG of any colour type, or a PPM, as 8-bit RGBA: from a path, a file URL or the file's bytes. */
export async function readImage(input: Input): Promise<Image> {
  if (!isInput(input)) throw inputError('a picture is read from a path, a file URL or a Buffer');
  const source = typeof input === 'string' || input instanceof URL ? pathOf(input) : new Uint8Array(input);
  try {
    const file = typeof source === 'string' ? await readWithinLimits(noteInput(source)) : Buffer.from(source.buffer);
    return isPng(file) ? await decodePng(file) : decodePpm(file);
  } catch (error) {
    throw readError(typeof source === 'string' ? source : 'the buffer', error);
  }
}
