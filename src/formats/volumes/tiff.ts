/** A stack of TIFF pages, in one file or one file each, with the spacing that ImageJ or OME notes. */
import { decode, type TiffIfd } from 'tiff';
import { FlurryError, inputError, messageOf } from '../../core/errors.js';
import { sum } from '../../core/math.js';
import { vector } from '../../core/vector.js';
import { counted } from '../../core/words.js';
import { requireVolumeSize, spacedAxes } from '../../data/volume.js';
import { wholeFile } from '../bytes.js';
import type { InputFile } from '../input-file.js';
import { viewOf } from '../scalars.js';
import { typeName, type VolumeFile } from './samples.js';

const UNITS: Partial<Record<string, number>> = {
  m: 1,
  cm: 1e-2,
  mm: 1e-3,
  micron: 1e-6,
  microns: 1e-6,
  um: 1e-6,
  µm: 1e-6,
  '\\u00b5m': 1e-6,
  nm: 1e-9,
};
/** None, LZW and the two codes of deflate. */
const COMPRESSIONS = [1, 5, 8, 32946];
const REMEDY =
  "save it again, as tifffile.imwrite('a.tif', tifffile.imread(FILE), compression='zlib') does, or as .npy";
const MOST_RATIO = 4096;

async function pagesOf(file: InputFile): Promise<TiffIfd[]> {
  const bytes = Buffer.from(await wholeFile(file));
  if (bytes[2] + bytes[3] === 43) throw inputError(`it is BigTIFF, which is not read: ${REMEDY}`);
  // The library would follow a chain of pages that goes round for ever.
  const [view, isLittleEndian, seen] = [viewOf(bytes), bytes[0] === 73, new Set<number>()];
  for (let at = 4; at !== 0;) {
    const page = at + 4 <= bytes.length ? view.getUint32(at, isLittleEndian) : Infinity;
    if (page + 2 > bytes.length || seen.has(page)) throw inputError('its list of pages is damaged or cut short');
    seen.add(page);
    at = page && page + 2 + 12 * view.getUint16(page, isLittleEndian);
  }
  try {
    const headers = decode(bytes, { ignoreImageData: true });
    const odd = headers.find(({ compression }) => !COMPRESSIONS.includes(compression));
    if (odd) throw inputError(`its compression, of code ${odd.compression}, is not read: ${REMEDY}`);
    if (!(sum(headers.map(({ width, height, components }) => width * height * components)) < MOST_RATIO * bytes.length))
      throw inputError('its pages are larger than it could hold');

    return decode(bytes).filter(({ newSubfileType }) => !(newSubfileType & 1));
  } catch (error) {
    throw error instanceof FlurryError
      ? error
      : inputError(`it is damaged, or of a kind that is not read (${messageOf(error)}): ${REMEDY}`);
  }
}

export async function read(file: InputFile, { others }: { others: readonly InputFile[] }): Promise<VolumeFile> {
  const all: TiffIfd[] = [];
  for (const each of [file, ...others]) all.push(...(await pagesOf(each)));
  if (all.length === 0) throw inputError('it has no pages');
  const [first] = all;
  const { width, height, components, bitsPerSample, sampleFormat } = first;
  const notes = first.imageDescription ?? '';
  const noted = (...keys: string[]) =>
    keys.map((key) => new RegExp(`(?:^|\\s)${key}="?([^\\s"]+)`).exec(notes)?.[1]).find(Boolean);
  const [channels, moments] = [noted('channels', 'SizeC'), noted('frames', 'SizeT')].map((count) =>
    Math.max(1, Number(count ?? 1)),
  );
  const depth =
    Number(noted('slices', 'SizeZ') ?? 0) > 1 && others.length === 0 ? Number(noted('slices', 'SizeZ')) : undefined;
  const step = components === 1 && !/DimensionOrder="XYZ/.test(notes) ? channels : 1;
  const pages = all.filter((_, i) => i % step === 0).slice(0, depth);
  if (pages.length < (depth ?? 0))
    throw inputError(`it has ${counted(pages.length, 'page')} for its ${depth} slices: ${REMEDY}`);
  const unlike = pages.findIndex(
    (page) =>
      page.width !== width ||
      page.height !== height ||
      page.bitsPerSample !== bitsPerSample ||
      page.components !== components,
  );
  if (unlike >= 0) throw inputError(`page ${unlike + 1} has another size or type than the first`);
  const size = [width, height, pages.length] as const;
  const type = typeName({
    kind: sampleFormat === 3 ? 'f' : sampleFormat === 2 ? 'i' : 'u',
    bytes: Math.max(1, bitsPerSample / 8),
    isLittleEndian: true,
  });
  const samples = new ({ uint8: Uint8Array, int16: Int16Array, uint16: Uint16Array }[type] ?? Float32Array)(
    requireVolumeSize(size),
  );
  pages.forEach(({ data }, page) => {
    for (let i = 0; i < width * height; i++) samples[page * width * height + i] = data[i * components];
  });
  const unit = noted('unit', 'PhysicalSizeXUnit') ?? (noted('PhysicalSizeX') && 'um');
  const across = (resolution: number | undefined) => (unit && resolution ? 1 / resolution : 1);
  const spacing = vector((axis) =>
    Math.abs(
      Number(
        noted(`PhysicalSize${'XYZ'[axis]}`) ??
          [across(first.xResolution), across(first.yResolution), noted('spacing') ?? across(first.xResolution)][axis],
      ),
    ),
  );
  const warnings = [
    Math.max(channels, components) > 1 && 'only its first channel is used',
    depth && moments > 1 && 'only its first moment is used',
    unit &&
      !noted('spacing', 'PhysicalSizeZ') &&
      'it gives no distance between its pages, so voxels are taken to be cubes: --spacing sets it',
  ];
  return {
    format: 'TIFF',
    type,
    size,
    samples,
    axes: spacedAxes(spacing),
    origin: [0, 0, 0],
    metres: UNITS[unit?.toLowerCase() ?? ''],
    warnings: warnings.filter((warning) => typeof warning === 'string' && warning !== '') as string[],
  };
}
