import { inputError } from '../../core/errors.js';
import { imageOfSamples, requireArea, type Image, type Size } from '../../core/image.js';

export function encodePpm({ width, height, pixels }: Image): Uint8Array {
  const header = Buffer.from(`P6\n${width} ${height}\n255\n`);
  const file = new Uint8Array(header.length + 3 * width * height);
  file.set(header);
  for (let from = 0, to = header.length; from < pixels.length; from += 4) {
    file[to++] = pixels[from];
    file[to++] = pixels[from + 1];
    file[to++] = pixels[from + 2];
  }
  return file;
}

const FIELD = String.raw`(?:\s|#[^\r\n]*[\r\n])+(\d+)`;
const HEADER = new RegExp(`^P([36])${FIELD}${FIELD}${FIELD}\\s`);
const MAX_HEADER_BYTES = 65536;

function textSamples(body: Buffer): ArrayLike<number> {
  return body.toString('latin1').replace(/#.*/g, '').match(/\S+/g)?.map(Number) ?? [];
}

function binarySamples(body: Buffer, maximum: number): ArrayLike<number> {
  return maximum < 256 ? body : Uint16Array.from({ length: body.length >> 1 }, (_, i) => body.readUInt16BE(2 * i));
}

export function parsePpmHeader(file: Buffer): Size & { header: RegExpExecArray } {
  const header = HEADER.exec(file.toString('latin1', 0, MAX_HEADER_BYTES));
  if (!header) throw inputError('it is neither a PNG nor a PPM picture');
  return { header, ...requireArea({ width: Number(header[2]), height: Number(header[3]) }) };
}

/** Decodes a binary (P6) or text (P3) picture, with any maximum value. */
export function decodePpm(file: Buffer): Image {
  const { header, width, height } = parsePpmHeader(file);
  const maximum = Number(header[4]);
  if (maximum < 1 || maximum > 65535) throw inputError(`its maximum value, ${maximum}, is not from 1 to 65535`);
  const body = file.subarray(header[0].length);
  const samples = header[1] === '3' ? textSamples(body) : binarySamples(body, maximum);
  const count = 3 * width * height;
  if (samples.length < count) throw inputError(`it is cut short: ${samples.length} of ${count} samples`);
  // One byte ends a binary header, so a CRLF there would shift every channel.
  if (header[1] === '6' && header[0].endsWith('\r') && body[0] === 10 && samples.length > count) {
    throw inputError('its line ends were converted to CRLF, which damages a binary PPM');
  }

  const full = maximum > 255 ? 65535 : 255;
  const pixels = new (maximum > 255 ? Uint16Array : Uint8Array)(4 * width * height).fill(full);
  for (let i = 0; i < count; i++) {
    if (!(Number.isInteger(samples[i]) && samples[i] >= 0 && samples[i] <= maximum)) {
      throw inputError(`sample ${i + 1} is not a whole number from 0 to ${maximum}`);
    }
    pixels[i + Math.floor(i / 3)] = Math.round((full * samples[i]) / maximum);
  }
  return imageOfSamples({ width, height }, pixels);
}
