/** Unpacks one compressed frame of a DICOM file. Each codec is loaded when a file first needs it. */
import { createRequire } from 'node:module';
import { inputError } from '../../core/errors.js';
import { task } from '../../core/parallel.js';

/** The transfer syntaxes of each codec, after 1.2.840.10008.1.2. */
const CODECS = {
  RLE: /^\.5$/,
  'lossless JPEG': /^\.4\.(57|70)$/,
  'JPEG-LS': /^\.4\.8[01]$/,
  'JPEG 2000': /^\.4\.(9[01]|20[123])$/,
};

export type Codec = keyof typeof CODECS;

export function codecOf(syntax: string): Codec | undefined {
  return (Object.keys(CODECS) as Codec[]).find((name) => CODECS[name].test(syntax.replace('1.2.840.10008.1.2', '')));
}

interface Decoder {
  getEncodedBuffer(length: number): Uint8Array;
  decode(): void;
  getDecodedBuffer(): Uint8Array;
  delete(): void;
}

type Decoders = Record<string, new () => Decoder>;

const require = createRequire(import.meta.url);
const started = new Map<string, Promise<Decoders>>();

async function decodeWith(name: string, kind: string, bytes: Uint8Array): Promise<Uint8Array> {
  const silent = { print: () => undefined, printErr: () => undefined };
  const start = () =>
    (require(`@cornerstonejs/${name}/decodewasmjs`) as (options: object) => Promise<Decoders>)(silent);
  const starting = started.get(name) ?? start();
  started.set(name, starting);
  const decoder = new (await starting)[kind]();
  try {
    decoder.getEncodedBuffer(bytes.length).set(bytes);
    decoder.decode();
    return Uint8Array.from(decoder.getDecodedBuffer());
  } finally {
    decoder.delete();
  }
}

function decodeLossless(bytes: Uint8Array): Uint8Array {
  const library = require('jpeg-lossless-decoder-js') as {
    Decoder: new () => { decompress(buffer: ArrayBufferLike, offset: number, length: number): ArrayBuffer };
  };
  return new Uint8Array(new library.Decoder().decompress(bytes.buffer, bytes.byteOffset, bytes.length));
}

/** Decodes RLE, in which each byte of the samples has its own segment of PackBits, the highest first. */
function decodeRuns(bytes: Uint8Array, count: number): Uint8Array {
  const header = new DataView(bytes.buffer, bytes.byteOffset, 64);
  const width = Math.min(4, header.getUint32(0, true));
  const samples = new Uint8Array(width * count);
  for (let segment = 0; segment < width; segment++) {
    let at = header.getUint32(4 + 4 * segment, true);
    const end = segment + 1 < width ? header.getUint32(8 + 4 * segment, true) : bytes.length;
    for (let sample = 0; sample < count;) {
      if (at >= Math.min(end, bytes.length)) throw new Error('a segment is cut short');
      const code = bytes[at++];
      // A code below 128 copies bytes, one above repeats a byte, and 128 does nothing.
      if (code === 128) continue;
      const length = code < 128 ? code + 1 : 257 - code;
      for (let i = 0; i < length && sample < count; i++)
        samples[width * sample++ + width - 1 - segment] = bytes[code < 128 ? at + i : at];
      at += code < 128 ? length : 1;
    }
  }
  return samples;
}

/** Gives `count` samples with their lowest bytes first. They may have fewer bytes than the file allots them. */
export const decodeFrame = task(
  import.meta.url,
  'decodeFrame',
  async (codec: Codec, bytes: Uint8Array, count: number) => {
    const decoders = {
      RLE: () => decodeRuns(bytes, count),
      'lossless JPEG': () => decodeLossless(bytes),
      'JPEG-LS': () => decodeWith('codec-charls', 'JpegLSDecoder', bytes),
      'JPEG 2000': () => decodeWith('codec-openjpeg', 'J2KDecoder', bytes),
    };
    const damaged = (cause?: unknown) => inputError(`its pixels, which are packed as ${codec}, are damaged`, cause);
    const samples = await Promise.resolve()
      .then(decoders[codec])
      .catch((error: unknown) => Promise.reject(damaged(error)));
    if (![1, 2, 4].includes(samples.length / count)) throw damaged();
    return samples;
  },
);
