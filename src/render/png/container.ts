/** The chunks around a PNG's compressed pixels. */
import { crc32 } from 'node:zlib';
import type { Size } from '../../core/image.js';

export const SIGNATURE = Uint8Array.of(0x89, 0x50, 0x4e, 0x47, 0x0d, 0x0a, 0x1a, 0x0a);

/** The length of the signature and the IHDR chunk. */
export const HEAD_BYTES = 33;

export function bigEndian(...words: number[]): Buffer {
  const bytes = Buffer.alloc(4 * words.length);
  words.forEach((word, i) => bytes.writeUInt32BE(word, 4 * i));
  return bytes;
}

/** The parts of a chunk whose data is `parts`, with nothing copied. */
export function chunk(type: string, parts: readonly Uint8Array[]): Uint8Array[] {
  const body = [Buffer.from(type, 'latin1'), ...parts];
  const length = parts.reduce((bytes, part) => bytes + part.length, 0);
  return [bigEndian(length), ...body, bigEndian(body.reduce((crc, part) => crc32(part, crc), 0))];
}

/** An 8-bit RGB or RGBA file around a zlib stream of filtered rows, in a single IDAT chunk. */
export function pngFile(
  { width, height }: Size,
  hasAlpha: boolean,
  stream: readonly Uint8Array[],
  join: (parts: readonly Uint8Array[]) => Uint8Array = (parts) => Buffer.concat(parts),
): Uint8Array {
  const format = Uint8Array.of(8, hasAlpha ? 6 : 2, 0, 0, 0);
  return join([
    SIGNATURE,
    ...chunk('IHDR', [bigEndian(width, height), format]),
    ...chunk('IDAT', stream),
    ...chunk('IEND', []),
  ]);
}

/** Undoes `pngFile`: the signature with IHDR, and the zlib stream. */
export function splitPngFile(file: Uint8Array): { head: Uint8Array; stream: Uint8Array } {
  const chunkStartBytes = 8;
  const tailBytes = 16;
  return { head: file.subarray(0, HEAD_BYTES), stream: file.subarray(HEAD_BYTES + chunkStartBytes, -tailBytes) };
}

/** The size of a file whose chunks are all there and have their checksums. */
export function sizeIfIntact(file: Buffer): Size | undefined {
  for (let at = SIGNATURE.length; at + 12 <= file.length;) {
    const end = at + 8 + file.readUInt32BE(at);
    if (end + 4 > file.length || crc32(file.subarray(at + 4, end)) !== file.readUInt32BE(end)) break;
    if (
      file.toString('latin1', at + 4, at + 8) === 'IEND' &&
      at > 24 &&
      file.subarray(0, SIGNATURE.length).equals(SIGNATURE)
    )
      return { width: file.readUInt32BE(16), height: file.readUInt32BE(20) };
    at = end + 4;
  }
  return undefined;
}

/** Returns the parts of a file that has one more chunk, straight after IHDR. Its pixels are not copied. */
export function withChunk(file: Uint8Array, type: string, data: readonly Uint8Array[]): Uint8Array[] {
  return [Buffer.concat([file.subarray(0, HEAD_BYTES), ...chunk(type, data)]), file.subarray(HEAD_BYTES)];
}

/** Adds the chunk that tells a page layout how large the picture is on paper. */
export function withResolution(file: Uint8Array, pixelsPerInch: number): Uint8Array[] {
  const perMetre = Math.round(pixelsPerInch / 0.0254);
  return withChunk(file, 'pHYs', [bigEndian(perMetre, perMetre), Uint8Array.of(1)]);
}
