/** Splits a PNG or an APNG into its header and the compressed pixels of each frame. */
import { crc32 } from 'node:zlib';
import { inputError } from '../../core/errors.js';
import type { Area, Size } from '../../core/image.js';

const SIGNATURE_BYTES = 8;
/** For each colour type, the samples in a pixel and the bits that each may have. */
const COLOR_TYPES: Partial<Record<number, { channels: number; depths: readonly number[] }>> = {
  0: { channels: 1, depths: [1, 2, 4, 8, 16] },
  2: { channels: 3, depths: [8, 16] },
  3: { channels: 1, depths: [1, 2, 4, 8] },
  4: { channels: 2, depths: [8, 16] },
  6: { channels: 4, depths: [8, 16] },
};

export interface PngFormat extends Size {
  readonly depth: number;
  readonly channels: number;
  readonly isInterlaced: boolean;
  /** The palette, which is set only if the samples are indices into it. */
  readonly palette?: Buffer;
  /** The opacities of the palette's entries, or the one colour that is clear. */
  readonly transparency?: Buffer;
}

export interface PngFrame extends Area {
  /** The parts of one zlib stream. */
  readonly data: Buffer[];
  readonly seconds: number;
  /** What happens to the frame's area before the next frame. */
  readonly disposal: 'keep' | 'clear' | 'restore';
  readonly isBlended: boolean;
}

export interface PngFile {
  readonly format: PngFormat;
  /** The picture that a program shows if it does not animate. */
  readonly still: Buffer[];
  /** `plays` is 0 for an endless loop. */
  readonly animation?: { readonly frames: readonly PngFrame[]; readonly plays: number };
}

export function damagedPng(problem: string): Error {
  return inputError(`the PNG is damaged or cut short (${problem})`);
}

export function isPng(file: Buffer): boolean {
  return file.toString('latin1', 1, 4) === 'PNG';
}

/** Whatever follows IEND is no part of the picture. */
function* chunksOf(file: Buffer): Generator<{ type: string; body: Buffer }> {
  if (file.toString('latin1', 0, SIGNATURE_BYTES) !== '\x89PNG\r\n\x1a\n')
    throw damagedPng('its signature is changed, as when a file is copied as text');
  for (let at = SIGNATURE_BYTES; ;) {
    const end = at + 12 <= file.length ? at + 8 + file.readUInt32BE(at) : Infinity;
    if (end + 4 > file.length) throw damagedPng('it ends before its IEND chunk');
    const type = file.toString('latin1', at + 4, at + 8);
    if (crc32(file.subarray(at + 4, end)) !== file.readUInt32BE(end))
      throw damagedPng(`a chunk at byte ${at} fails its checksum`);
    if (type === 'IEND') return;
    yield { type, body: file.subarray(at + 8, end) };
    at = end + 4;
  }
}

function parseHeader(body: Buffer, palette: Buffer | undefined, transparency: Buffer | undefined): PngFormat {
  const [depth, colorType, compression, filtering, interlacing] = body.subarray(8);
  const kind = COLOR_TYPES[colorType];
  if (body.length !== 13 || !kind?.depths.includes(depth) || compression !== 0 || filtering !== 0 || interlacing > 1)
    throw damagedPng('its header is not one that PNG allows');
  if (colorType === 3 && !palette) throw damagedPng('it has no palette');
  return {
    width: body.readUInt32BE(0),
    height: body.readUInt32BE(4),
    depth,
    channels: kind.channels,
    isInterlaced: interlacing === 1,
    palette: colorType === 3 ? palette : undefined,
    transparency,
  };
}

function parseFrameControl(body: Buffer): PngFrame {
  const disposal = (['keep', 'clear', 'restore'] as const).at(body[24]);
  if (body.length !== 26 || !disposal) throw damagedPng("a frame's header is not one that APNG allows");
  const [width, height, x, y] = [4, 8, 12, 16].map((at) => body.readUInt32BE(at));
  const seconds = body.readUInt16BE(20) / (body.readUInt16BE(22) || 100);
  return { width, height, x, y, seconds, disposal, isBlended: body[25] === 1, data: [] };
}

export function parsePng(file: Buffer): PngFile {
  const single = new Map<string, Buffer>();
  const still: Buffer[] = [];
  const frames: PngFrame[] = [];
  for (const { type, body } of chunksOf(file)) {
    if (type === 'fcTL') frames.push(parseFrameControl(body));
    else if (type === 'fdAT') frames.at(-1)?.data.push(body.subarray(4));
    else if (type === 'IDAT') for (const data of [still, ...frames.map((frame) => frame.data)]) data.push(body);
    else single.set(type, body);
  }
  const format = parseHeader(single.get('IHDR') ?? Buffer.alloc(0), single.get('PLTE'), single.get('tRNS'));
  const control = single.get('acTL');
  if (!control) return { format, still };
  if (control.length !== 8 || control.readUInt32BE(0) !== frames.length || frames.length === 0)
    throw damagedPng('it does not have as many frames as it says');
  if (frames.some(({ x, y, width, height }) => x + width > format.width || y + height > format.height))
    throw damagedPng('a frame lies outside the picture');
  return { format, still, animation: { frames, plays: control.readUInt32BE(4) } };
}
