/** A stack of TIFF pages, in one file or one file each, with the spacing that ImageJ or OME notes. */
import { decode, type TiffIfd } from 'tiff';
import { FlurryError, inputError, messageOf } from '../../core/errors.js';
import { sum } from '../../core/math.js';
import { vector } from '../../core/vector.js';
import { counted } from '../../core/words.js';
import { requireVolumeSize, spacedAxes } from '../../data/volume.js';
import { wholeFile } from '../bytes.js';
import type { InputFile } from '../input-file.js';
import { float16, viewOf } from '../scalars.js';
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
  '\u03bcm': 1e-6,
  '&#181;m': 1e-6,
  nm: 1e-9,
  å: 1e-10,
  pm: 1e-12,
};
/** None, LZW and the two codes of deflate. */
const COMPRESSIONS = [1, 5, 8, 32946];
const REMEDY =
  "save it again, as tifffile.imwrite('a.tif', tifffile.imread(FILE), compression='zlib') does, or as .npy";
const MOST_RATIO = 4096;

/** Refuses the kinds of page that the library fails on or gets wrong. */
function requireReadable(page: TiffIfd, pages: number): void {
  const { components, sampleFormat, predictor } = page;
  const [bits, isPlanar] = [page.bitsPerSample || 1, components > 1 && page.planarConfiguration === 2];
  const cause = [
    isPlanar && 'colour planes that are stored apart',
    components > 1 && page.tiled && 'tiles of several channels',
    (sampleFormat === 3
      ? ![16, 32, 64].includes(bits)
      : sampleFormat > 4 || ![1, 8, 16].includes(page.bitsPerSample)) && `${bits}-bit samples`,
    sampleFormat === 3 && bits > 16 && page.type === 0 && 'min-is-white floats',
    predictor > (bits > 16 ? 1 : 2) && `samples with predictor ${predictor}`,
  ].find(Boolean);
  // tifffile stores a stack of three or four slices as the planes of one page, so those are all kept.
  const channel = isPlanar ? (pages > 1 ? '[..., 0, :, :]' : '') : components > 1 ? '[..., 0]' : '';
  if (cause)
    throw inputError(
      `its ${cause} are not read: save it again, as tifffile.imwrite('a.tif', tifffile.imread(FILE)${channel}.astype('float32'), photometric='minisblack') does`,
    );
}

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
    for (const page of headers) requireReadable(page, headers.length);
    if (!(sum(headers.map(({ width, height, components }) => width * height * components)) < MOST_RATIO * bytes.length))
      throw inputError('its pages are larger than it could hold');

    return decode(bytes).filter(({ newSubfileType }) => !(newSubfileType & 1));
  } catch (error) {
    throw error instanceof FlurryError
      ? error
      : inputError(`it is damaged, or of a kind that is not read (${messageOf(error)}): ${REMEDY}`);
  }
}

/** The library takes text for Latin-1, and OME's is UTF-8. */
function notesOf({ imageDescription = '' }: TiffIfd): string {
  const latin = [imageDescription].flat().join('\n');
  const text = Buffer.from(latin, 'latin1').toString();
  return text.includes('\ufffd') ? latin : text;
}

function noteIn(notes: string, ...keys: string[]): string | undefined {
  return keys.map((key) => new RegExp(`(?:^|\\s)${key}="?([^\\s"]+)`).exec(notes)?.[1]).find(Boolean);
}

interface PageAxis {
  /** Z for slices, C for channels, T for moments, or another letter. */
  readonly name: string;
  readonly length: number;
}

const productOf = (axes: readonly PageAxis[]) => axes.reduce((product, { length }) => product * length, 1);

/** The axes that the pages run along, the fastest first, as tifffile, OME or ImageJ notes them. */
function pageAxes(notes: string, { width, height, components }: TiffIfd): PageAxis[] {
  const shape = /^\{.*"shape": *\[([\d, ]+)\]/.exec(notes)?.[1].split(',');
  if (shape) {
    const names = /"axes": *"(\w+)"/.exec(notes)?.[1].toUpperCase();
    const axes = shape.map((length, i) => ({ name: names?.[i] ?? 'Q', length: Number(length) })).reverse();
    const inPage = axes.slice(0, 32).findIndex((_, i) => productOf(axes.slice(0, i)) === width * height * components);
    return inPage < 0 ? [] : axes.slice(inPage);
  }
  const order = /DimensionOrder="XY([CZT]{3})"/.exec(notes)?.[1] ?? 'CZT';
  return Array.from(order, (name) => {
    const stated = Number(noteIn(notes, name === 'C' ? 'channels' : name === 'Z' ? 'slices' : 'frames', `Size${name}`));
    return { name, length: Math.floor(stated / (name === 'C' ? components : 1)) };
  });
}

/** The pages that are the slices of the first channel and moment. */
function slicesAmong(all: readonly TiffIfd[], notes: string, isSeries: boolean) {
  const axes = pageAxes(notes, all[0]).filter(({ length }) => length > 1);
  const named = (letter: string) => axes.find(({ name }) => name === letter);
  // With no axis of slices, the files of a series stand for it, or else another axis does.
  const along =
    named('Z') ?? (isSeries ? undefined : (axes.find(({ name }) => !/[CT]/.test(name)) ?? named('T') ?? axes.at(0)));
  const step = along ? productOf(axes.slice(0, axes.indexOf(along))) : (named('C')?.length ?? 1);
  const depth = isSeries || (axes.length === 1 && along?.name === 'Q') ? undefined : along?.length;
  const pages = all.filter((_, i) => i % step === 0).slice(0, depth);
  if (pages.length < (depth ?? 0))
    throw inputError(`it has ${counted(pages.length, 'page')} for its ${depth} slices: ${REMEDY}`);
  const unused = axes.filter((axis) => axis !== along).map(({ name }) => name);
  const warnings = [
    along?.name === 'C' && `it has no slices, so its ${along.length} channels are taken for them`,
    (unused.includes('C') || all[0].components > 1) && 'only its first channel is used',
    along && unused.includes('T') && 'only its first moment is used',
    along &&
      unused.some((name) => !/[CT]/.test(name)) &&
      `its pages form an array of ${axes
        .map(({ length }) => length)
        .reverse()
        .join('×')}, of which only the first stack of ${along.length} is used`,
  ];
  return { pages, warnings };
}

/** The library gives integers and float16 as unsigned bits, which it inverts in a min-is-white page. */
function storedValue({ bitsPerSample: bits, sampleFormat, type }: TiffIfd): (value: number) => number {
  const [flip, spare] = [type === 0 ? 2 ** bits - 1 : 0, 32 - bits];
  if (sampleFormat === 3) return bits === 16 ? (value) => float16(value ^ flip) : (value) => value;
  return sampleFormat === 2 ? (value) => ((value ^ flip) << spare) >> spare : (value) => value ^ flip;
}

/** In the unit of x. */
function spacingOf(notes: string, { xResolution, yResolution }: TiffIfd) {
  const noted = (...keys: string[]) => noteIn(notes, ...keys);
  const unitOf = (axis: string, key: string) =>
    noted(key, `PhysicalSize${axis}Unit`) ?? (noted(`PhysicalSize${axis}`) && 'um');
  const unit = unitOf('X', 'unit');
  const units = [unit, unitOf('Y', 'yunit') ?? unit, unitOf('Z', 'zunit') ?? unit];
  const metres = units.map((name) => UNITS[name?.toLowerCase() ?? '']);
  const scales = metres.map((own, axis) => (units[axis] === unit ? 1 : own && metres[0] && own / metres[0]));
  const across = (resolution: number | undefined) => (unit && resolution ? 1 / resolution : 1);
  const lengths = [
    noted('PhysicalSizeX') ?? across(xResolution),
    noted('PhysicalSizeY') ?? across(yResolution),
    noted('PhysicalSizeZ', 'spacing'),
  ];
  const spacing = vector((axis) =>
    Math.abs(Number(lengths[axis] ?? lengths[0]) * (lengths[axis] ? Number((scales[axis] ?? 1).toPrecision(12)) : 1)),
  );
  const warnings = [
    unit && !lengths[2] && 'it gives no distance between its pages, so voxels are taken to be cubes: --spacing sets it',
    unit &&
      scales.includes(undefined) &&
      `its axes' units (${units.join(', ')}) cannot be converted, so are taken to be the same: --spacing sets the lengths`,
  ];
  return { spacing, metres: metres[0], warnings };
}

export async function read(file: InputFile, { others }: { others: readonly InputFile[] }): Promise<VolumeFile> {
  const all: TiffIfd[] = [];
  for (const each of [file, ...others]) all.push(...(await pagesOf(each)));
  if (all.length === 0) throw inputError('it has no pages');
  const [first] = all;
  const { width, height, components, bitsPerSample, sampleFormat } = first;
  const notes = notesOf(first);
  const { pages, warnings: pageWarnings } = slicesAmong(all, notes, others.length > 0);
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
  pages.forEach((page, slice) => {
    const [{ data }, valueOf] = [page, storedValue(page)];
    for (let i = 0; i < width * height; i++) samples[slice * width * height + i] = valueOf(data[i * components]);
  });
  const { spacing, metres, warnings } = spacingOf(notes, first);
  return {
    format: 'TIFF',
    type,
    size,
    samples,
    axes: spacedAxes(spacing),
    origin: [0, 0, 0],
    metres,
    warnings: [...pageWarnings, ...warnings].filter(
      (warning) => typeof warning === 'string' && warning !== '',
    ) as string[],
  };
}
