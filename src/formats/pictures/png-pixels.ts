/** Turns a PNG's compressed pixels into RGBA. Too little pixel data is an error, where most decoders fill in the rest. */
import { inflateSync } from 'node:zlib';
import { messageOf } from '../../core/errors.js';
import { imageOfSamples, type Image, type Size } from '../../core/image.js';
import { ceilDiv, sum } from '../../core/math.js';
import { paethWith } from '../../core/paeth.js';
import { damagedPng, type PngFormat } from './png-chunks.js';

/** The passes of Adam7 interlacing: the first column and row, and the steps across and down. */
const ADAM7 = [[0, 0, 8, 8], [4, 0, 8, 8], [0, 4, 4, 8], [2, 0, 4, 4], [0, 2, 2, 4], [1, 0, 2, 2], [0, 1, 1, 2]]; // prettier-ignore

interface Pass extends Size {
  readonly x: number;
  readonly y: number;
  readonly across: number;
  readonly down: number;
  /** The bytes of a row, without the one that names its filter. */
  readonly rowBytes: number;
}

function passesOf({ width, height, depth, channels, isInterlaced }: PngFormat): Pass[] {
  return (isInterlaced ? ADAM7 : [[0, 0, 1, 1]])
    .map(([x, y, across, down]) => {
      const size = { width: ceilDiv(width - x, across), height: ceilDiv(height - y, down) };
      return { ...size, x, y, across, down, rowBytes: ceilDiv(size.width * channels * depth, 8) };
    })
    .filter((pass) => pass.width > 0 && pass.height > 0);
}

function inflateRows(data: readonly Buffer[], bytes: number): Buffer {
  let rows: Buffer;
  try {
    // One chunk of the right size spares joining many, and a stream that runs on is stopped.
    rows = inflateSync(Buffer.concat(data), { chunkSize: bytes + 64, maxOutputLength: 2 * bytes + 2 ** 16 });
  } catch (error) {
    throw damagedPng(messageOf(error));
  }
  if (rows.length < bytes) throw damagedPng(`it has ${rows.length} of the ${bytes} bytes that its pixels need`);
  return rows;
}

function paeth(left: number, above: number, corner: number): number {
  const toLeft = Math.abs(above - corner);
  const toAbove = Math.abs(left - corner);
  const toCorner = Math.abs(left + above - 2 * corner);
  if (toLeft <= toAbove && toLeft <= toCorner) return left;
  return toAbove <= toCorner ? above : corner;
}

/** Undoes a row's filter in place. `step` is the bytes of a pixel. */
function unfilter(filter: number, row: Uint8Array, above: Uint8Array, step: number): void {
  const { length } = row;
  if (filter === 1) for (let i = step; i < length; i++) row[i] += row[i - step];
  else if (filter === 2) for (let i = 0; i < length; i++) row[i] += above[i];
  else if (filter === 3) for (let i = 0; i < length; i++) row[i] += ((i < step ? 0 : row[i - step]) + above[i]) >> 1;
  else if (filter === 4)
    for (let i = 0; i < length; i++) row[i] += i < step ? above[i] : paeth(row[i - step], above[i], above[i - step]);
  else if (filter !== 0) throw damagedPng(`a row has the unknown filter ${filter}`);
}

function sampleAt(row: Uint8Array, index: number, depth: number): number {
  if (depth === 16) return (row[2 * index] << 8) | row[2 * index + 1];
  const bit = index * depth;
  return (row[bit >> 3] >> (8 - depth - (bit & 7))) & (2 ** depth - 1);
}

/** Writes one of a row's pixels as RGBA, with 16 bits a channel if the format has them and otherwise 8. */
type PixelWriter = (row: Uint8Array, column: number, samples: Uint8Array | Uint16Array, at: number) => void;

function paletteWriter({ depth, transparency }: PngFormat, palette: Buffer): PixelWriter {
  return (row, column, samples, at) => {
    const entry = sampleAt(row, column, depth);
    if (3 * entry + 3 > palette.length) throw damagedPng(`its palette has no colour ${entry}`);
    for (let channel = 0; channel < 3; channel++) samples[at + channel] = palette[3 * entry + channel];
    samples[at + 3] = transparency?.at(entry) ?? 255;
  };
}

function colorWriter({ depth, channels, transparency }: PngFormat): PixelWriter {
  const full = depth === 16 ? 65535 : 255;
  const scale = full / (2 ** depth - 1);
  const colors = channels < 3 ? 1 : 3;
  const clear = transparency?.length === 2 * colors ? transparency : undefined;
  return (row, column, samples, at) => {
    let isClear = clear !== undefined;
    for (let channel = 0; channel < 3; channel++) {
      const sample = sampleAt(row, column * channels + (channel % colors), depth);
      isClear &&= sample === clear?.readUInt16BE(2 * (channel % colors));
      samples[at + channel] = sample * scale;
    }
    if (channels > colors) samples[at + 3] = sampleAt(row, column * channels + colors, depth);
    else samples[at + 3] = isClear ? 0 : full;
  };
}

/** Returns whether a PNG is of the usual kind, which has a quick path. */
export function isPlainPng({ depth, channels, transparency, isInterlaced }: PngFormat): boolean {
  return depth === 8 && channels >= 3 && !transparency && !isInterlaced;
}

function decodePlain({ width, height, channels }: PngFormat, rows: Buffer): Image {
  // The kernel works in four rows, each with room either side.
  const rowBytes = 4 * width + 64;
  const { kernel, memory } = paethWith(4 * rowBytes);
  memory.fill(0, 0, 4 * rowBytes);
  const pixels = new Uint8Array(4 * width * height);
  const stride = 1 + width * channels;
  const above = 4;
  for (let y = 0; y < height; y += 2) {
    const pair = rows.subarray(y * stride, Math.min(y + 2, height) * stride);
    const filter = Math.max(pair[0], pair.at(stride) ?? 0);
    if (filter > 4) throw damagedPng(`a row has the unknown filter ${filter}`);
    memory.set(pair, 2 * rowBytes);
    kernel.unfilterRows(2 * rowBytes, stride, above, width, channels, rowBytes);
    pixels.set(memory.subarray(rowBytes, rowBytes + 4 * width), 4 * width * y);
    if (y + 1 < height) pixels.set(memory.subarray(above, above + 4 * width), 4 * width * (y + 1));
  }
  return { width, height, pixels };
}

/** Decodes a picture, or a frame of an animation, for which `format` has the frame's size. */
export function decodePngPixels(format: PngFormat, data: readonly Buffer[]): Image {
  const { width, height, depth, channels } = format;
  const passes = passesOf(format);
  const rows = inflateRows(data, sum(passes.map((pass) => (1 + pass.rowBytes) * pass.height)));
  if (isPlainPng(format)) return decodePlain(format, rows);
  const samples = new (depth === 16 ? Uint16Array : Uint8Array)(4 * width * height);
  const write = format.palette ? paletteWriter(format, format.palette) : colorWriter(format);
  let start = 0;
  for (const pass of passes) {
    let above: Uint8Array = new Uint8Array(pass.rowBytes);
    for (let y = pass.y; y < height; y += pass.down, start += 1 + pass.rowBytes) {
      const row = new Uint8Array(rows.buffer, rows.byteOffset + start + 1, pass.rowBytes);
      unfilter(rows[start], row, above, ceilDiv(channels * depth, 8));
      above = row;
      for (let i = 0; i < pass.width; i++) write(row, i, samples, 4 * (y * width + pass.x + i * pass.across));
    }
  }
  return imageOfSamples({ width, height }, samples);
}
