/** The pages of one TIFF or BigTIFF file, through geotiff.js, which decodes only those that are asked for. */
import { promisify } from 'node:util';
import { inflate, inflateSync } from 'node:zlib';
import { BaseDecoder, GeoTIFF, getDecoder, type GeoTIFFImage } from 'geotiff';
import { FlurryError, inputError, messageOf } from '../../core/errors.js';
import { spans, sum } from '../../core/math.js';
import type { Samples } from '../../data/volume.js';
import { bytesAt } from '../binary.js';
import { wholeFile } from '../bytes.js';
import { readStored } from '../file-version.js';
import type { InputFile } from '../input-file.js';
import { float16, scalarReader, viewOf, type ScalarReader, type ScalarType } from '../scalars.js';

export interface TiffPage {
  readonly width: number;
  readonly height: number;
  readonly channels: number;
  /** Each channel is stored whole, apart from the others. */
  readonly isPlanar: boolean;
  readonly type: ScalarType;
  readonly notes: string;
  /** Pixels in a unit of length, across and down. */
  readonly resolution: readonly (number | undefined)[];
  fill(target: Samples, channel: number): Promise<void>;
}

export const RESAVE =
  "save it again, as tifffile.imwrite('a.tif', tifffile.imread(FILE).astype('float32'), photometric='minisblack') does, and give --spacing";
const DEFLATE = [8, 32946];
/** The codes for no compression, LZW, deflate, PackBits and Zstandard. */
const COMPRESSIONS = [1, 5, ...DEFLATE, 32773, 50000];
const IMAGE_DEPTH = 32997;
/** A smaller strip is inflated before a thread would have answered. */
const LEAST_THREADED_BYTES = 2 ** 15;
const MOST_RATIO = 4096;
/** The library reads this far past what it needs, and so past the end. */
const READ_AHEAD = 4096;

/** The library inflates in JavaScript on this thread. zlib is quicker, and has threads of its own. */
class ZlibDecoder extends BaseDecoder {
  override async decodeBlock(buffer: ArrayBuffer): Promise<ArrayBuffer> {
    const isSmall = buffer.byteLength < LEAST_THREADED_BYTES;
    return new Uint8Array(isSmall ? inflateSync(buffer) : await promisify(inflate)(buffer, { chunkSize: 2 ** 18 }))
      .buffer;
  }
}

async function guarded<T>(work: () => Promise<T>): Promise<T> {
  try {
    return await work();
  } catch (error) {
    throw error instanceof FlurryError ? error : inputError(`it is damaged or cut short (${messageOf(error)})`);
  }
}

/** Returns a tag's value: a number, a fraction's two parts or text. `pagesOf` has read all the tags. */
function tagOf({ fileDirectory }: GeoTIFFImage, name: string | number): unknown {
  return fileDirectory.getValue(name as 'ImageWidth');
}

/** Refuses the kinds of page that the library fails on or gets wrong. */
function requireReadable(image: GeoTIFFImage, bits: number | undefined): void {
  const tag = (name: string | number) => Number(tagOf(image, name) ?? 1);
  const cause = [
    !COMPRESSIONS.includes(tag('Compression')) && `compression of code ${tag('Compression')}`,
    bits === undefined && 'no stated bit depth',
    bits === 64 && image.getSampleFormat() !== 3 && '64-bit integers',
    image.getSampleFormat() > 3 && 'complex or untyped samples',
    !image.littleEndian && bits !== 8 && tag('Predictor') > 1 && 'a predictor on big-endian samples',
    tag('Orientation') > 1 && 'turned or mirrored pages',
    tag(IMAGE_DEPTH) > 1 && 'several slices in a page',
  ].find(Boolean);
  if (cause) throw inputError(`TIFF with ${cause} is not read: ${RESAVE}`);
}

/**
 * Copies one channel of a page into `target`. The library's readRasters makes a call for each sample, which takes ten
 * times as long.
 */
async function fillFrom(
  image: GeoTIFFImage,
  { kind, bytes }: ScalarType,
  target: Samples,
  channel: number,
): Promise<void> {
  const width = image.getWidth();
  const tileWidth = image.getTileWidth();
  const tileHeight = image.getTileHeight();
  const { planarConfiguration, fileDirectory: tags } = image;
  const compression = tags.getValue('Compression') ?? 1;
  const parameters = {
    ...{ tileWidth, tileHeight, planarConfiguration },
    bitsPerSample: tags.getValue('BitsPerSample') ?? 1,
    predictor: Number(tagOf(image, 'Predictor') ?? 1),
  };
  const decoder = DEFLATE.includes(compression)
    ? new ZlibDecoder(parameters)
    : await getDecoder(compression, parameters);
  const [stride, first] = planarConfiguration === 2 ? [1, 0] : [image.getSamplesPerPixel(), channel];
  const isSwapped = !image.littleEndian && bytes > 1 && image.getBitsPerSample() === 8 * bytes;
  for (const [y, rows] of spans(image.getHeight(), tileHeight).entries()) {
    for (const [x, columns] of spans(width, tileWidth).entries()) {
      const data = (await image.getTileOrStrip(x, y, channel, decoder)).data as ArrayBuffer;
      if (data.byteLength < bytes * stride * ((rows.count - 1) * tileWidth + columns.count))
        throw inputError('a page is cut short');
      if (isSwapped) Buffer.from(data)[`swap${(8 * bytes) as 16 | 32 | 64}`]();
      const values =
        kind === 'f' && bytes === 2
          ? Float32Array.from(new Uint16Array(data), float16)
          : image.getArrayForSample(0, data);
      for (let row = 0; row < rows.count; row++) {
        const from = row * tileWidth * stride + first;
        const to = (rows.first + row) * width + columns.first;
        if (stride === 1) target.set(values.subarray(from, from + columns.count), to);
        else for (let i = 0; i < columns.count; i++) target[to + i] = values[from + i * stride];
      }
    }
  }
}

function pageOf(image: GeoTIFFImage): TiffPage {
  const bits = image.fileDirectory.getValue('BitsPerSample')?.[0];
  requireReadable(image, bits);
  const bytes = 2 ** Math.ceil(Math.log2(Math.max(1, (bits ?? 1) / 8)));
  const type = { kind: (['u', 'i', 'f'] as const).at(image.getSampleFormat() - 1) ?? 'u', bytes, isLittleEndian: true };
  return {
    width: image.getWidth(),
    height: image.getHeight(),
    channels: image.getSamplesPerPixel(),
    isPlanar: image.planarConfiguration === 2,
    type,
    notes: ((tagOf(image, 'ImageDescription') as string | undefined) ?? '').replace(/\0/g, '\n'),
    resolution: ['XResolution', 'YResolution'].map((name) => {
      const value = (tagOf(image, name) ?? 0) as number | ArrayLike<number>;
      return (typeof value === 'number' ? value : value[0] / value[1]) || undefined;
    }),
    fill: (target, channel) => guarded(() => fillFrom(image, type, target, channel)),
  };
}

/** ImageJ describes only the first page of a very large stack, and stores the others' samples straight after its own. */
function followingPages(file: InputFile, image: GeoTIFFImage, first: TiffPage): TiffPage[] {
  const count = Number(/^ImageJ=[^]*^images=(\d+)/m.exec(first.notes)?.[1] ?? 1);
  const { width, height, channels } = first;
  if (count < 2 || channels > 1 || Number(tagOf(image, 'Compression') ?? 1) !== 1) return [];
  const type = { ...first.type, isLittleEndian: image.littleEndian };
  const length = width * height * type.bytes;
  const offsets = tagOf(image, 'StripOffsets') as number | ArrayLike<number | bigint>;
  const origin = Number(typeof offsets === 'object' ? offsets[0] : offsets);
  if (!file.gzip && origin + count * length > file.size) throw inputError('it is cut short');
  const read = scalarReader(type) as ScalarReader;
  return Array.from({ length: count - 1 }, (_, page) => ({
    ...first,
    async fill(target) {
      const view = viewOf(await bytesAt(file, origin + (page + 1) * length, length, 'a page'));
      for (let i = 0; i < width * height; i++) target[i] = read(view, i * type.bytes);
    },
  }));
}

/** Returns a file's pages, without thumbnails and the coarser levels of a pyramid. */
export async function pagesOf(file: InputFile): Promise<TiffPage[]> {
  const stored = file.version && !file.gzip ? file.version : new Uint8Array(await wholeFile(file));
  const size = stored instanceof Uint8Array ? stored.length : stored.size;
  const bytesOf = ({ offset, length }: { offset: number; length: number }) => {
    if (!(offset < size && offset + length <= size + READ_AHEAD)) throw inputError('it is cut short');
    return new Uint8Array(readStored(stored, offset, Math.min(length, size - offset))).buffer;
  };
  const source = { fetch: (slices: Parameters<typeof bytesOf>[0][]) => Promise.resolve(slices.map(bytesOf)) };
  return guarded(async () => {
    const tiff = await GeoTIFF.fromSource(source as unknown as Parameters<typeof GeoTIFF.fromSource>[0]);
    // Tags that the library reads later, it takes to be little-endian.
    tiff.parser.eager = true;
    const pages = [] as TiffPage[];
    const seen = new Set<number>();
    for (let next = tiff.firstIFDOffset; next !== 0;) {
      if (seen.has(next)) throw inputError('its list of pages is damaged');
      seen.add(next);
      const image = await tiff.getImage(seen.size - 1);
      next = image.fileDirectory.nextIFDByteOffset;
      if (!(Number(tagOf(image, 'NewSubfileType') ?? 0) & 1)) pages.push(pageOf(image));
    }
    if (pages.length === 0) throw inputError('it has no pages');
    if (!(sum(pages.map(({ width, height, channels }) => width * height * channels)) < MOST_RATIO * size))
      throw inputError('its pages are larger than it could hold');
    return pages.length > 1 ? pages : [...pages, ...followingPages(file, await tiff.getImage(0), pages[0])];
  });
}
