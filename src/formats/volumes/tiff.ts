/** A stack of TIFF pages, in one file or one file each, with the spacing that ImageJ or OME notes. */
import { inputError } from '../../core/errors.js';
import { pause } from '../../core/pace.js';
import { vector } from '../../core/vector.js';
import { counted } from '../../core/words.js';
import { requireVolumeSize, spacedAxes } from '../../data/volume.js';
import type { InputFile } from '../input-file.js';
import { typeName, type VolumeFile } from './samples.js';
import { pagesOf, RESAVE, type TiffPage } from './tiff-pages.js';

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
function pageAxes({ notes, width, height, channels }: TiffPage): PageAxis[] {
  const shape = /^\{.*"shape": *\[([\d, ]+)\]/.exec(notes)?.[1].split(',');
  if (shape) {
    const names = /"axes": *"(\w+)"/.exec(notes)?.[1].toUpperCase();
    const axes = shape.map((length, i) => ({ name: names?.[i] ?? 'Q', length: Number(length) })).reverse();
    const inPage = axes.slice(0, 32).findIndex((_, i) => productOf(axes.slice(0, i)) === width * height * channels);
    return inPage < 0 ? [] : axes.slice(inPage);
  }
  const order = /DimensionOrder="XY([CZT]{3})"/.exec(notes)?.[1] ?? 'CZT';
  return Array.from(order, (name) => {
    const stated = Number(noteIn(notes, name === 'C' ? 'channels' : name === 'Z' ? 'slices' : 'frames', `Size${name}`));
    return { name, length: Math.floor(stated / (name === 'C' ? channels : 1)) };
  });
}

/** The pages that are the slices of the first channel and moment. */
function slicesAmong(files: readonly TiffPage[][]) {
  const all = files.flat();
  const axes = pageAxes(all[0]).filter(({ length }) => length > 1);
  const named = (letter: string) => axes.find(({ name }) => name === letter);
  const stated = (named('Z') ?? named('Q'))?.length;
  // Files that each hold all the slices that they state are moments or channels.
  const areStacks = files.length > 1 && named('Z') !== undefined && files[0].length >= (stated ?? 0);
  const isSeries = files.length > 1 && !areStacks;
  // With no axis of slices, the files of a series stand for it, or else another axis does.
  const along =
    named('Z') ?? (isSeries ? undefined : (axes.find(({ name }) => !/[CT]/.test(name)) ?? named('T') ?? axes.at(0)));
  const step = along ? productOf(axes.slice(0, axes.indexOf(along))) : (named('C')?.length ?? 1);
  const depth = isSeries || (axes.length === 1 && along?.name === 'Q') ? undefined : along?.length;
  const pages = all.filter((_, i) => i % step === 0).slice(0, depth);
  if (pages.length < (depth ?? stated ?? 0) && !(isSeries && pages.length > 1))
    throw inputError(`it has ${counted(pages.length, 'page')} for its ${depth ?? stated} slices: ${RESAVE}`);
  // tifffile stores a stack of three or four slices as the planes of one page.
  const arePlanes = all.length === 1 && all[0].isPlanar;
  const slices = arePlanes
    ? Array.from({ length: all[0].channels }, (_, channel) => ({ page: all[0], channel }))
    : pages.map((page) => ({ page, channel: 0 }));
  const unused = axes.filter((axis) => axis !== along).map(({ name }) => name);
  const warnings = [
    areStacks && `each of its ${files.length} files is a whole stack, and only the first is used`,
    along?.name === 'C' && `it has no slices, so its ${along.length} channels are taken for them`,
    (unused.includes('C') || (all[0].channels > 1 && !arePlanes)) && 'only its first channel is used',
    along && unused.includes('T') && 'only its first moment is used',
    along &&
      unused.some((name) => !/[CT]/.test(name)) &&
      `its pages form an array of ${axes
        .map(({ length }) => length)
        .reverse()
        .join('×')}, of which only the first stack of ${along.length} is used`,
  ];
  return { slices, warnings };
}

/** In the unit of x. */
function spacingOf({ notes, resolution: [xResolution, yResolution] }: TiffPage) {
  const noted = (...keys: string[]) => noteIn(notes, ...keys);
  const unitOf = (axis: string, key: string) =>
    noted(key, `PhysicalSize${axis}Unit`) ?? (noted(`PhysicalSize${axis}`) && 'um');
  const unit = unitOf('X', 'unit');
  const units = [unit, unitOf('Y', 'yunit') ?? unit, unitOf('Z', 'zunit') ?? unit];
  const metres = units.map((name) => UNITS[name?.toLowerCase() ?? '']);
  const scales = metres.map((own, axis) => (units[axis] === unit ? 1 : own && metres[0] && own / metres[0]));
  // Without a unit or ImageJ's notes, a resolution is a printer's, and says only what shape a pixel has.
  const hasLengths = unit !== undefined || notes.startsWith('ImageJ=');
  const across = (resolution: number | undefined) =>
    resolution ? (hasLengths ? 1 : (xResolution ?? resolution)) / resolution : 1;
  const lengths = [
    noted('PhysicalSizeX') ?? across(xResolution),
    noted('PhysicalSizeY') ?? across(yResolution),
    noted('PhysicalSizeZ', 'spacing'),
  ];
  const spacing = vector((axis) =>
    Math.abs(Number(lengths[axis] ?? lengths[0]) * (lengths[axis] ? Number((scales[axis] ?? 1).toPrecision(12)) : 1)),
  );
  const warnings = [
    (unit ?? (hasLengths && spacing[0] !== 1)) &&
      !lengths[2] &&
      'it gives no distance between its pages, so voxels are taken to be cubes: --spacing sets it',
    unit &&
      scales.includes(undefined) &&
      `its axes' units (${units.join(', ')}) cannot be converted, so are taken to be the same: --spacing sets the lengths`,
  ];
  return { spacing, metres: metres[0], warnings };
}

export async function read(file: InputFile, { others }: { others: readonly InputFile[] }): Promise<VolumeFile> {
  const files: TiffPage[][] = [];
  for (const each of [file, ...others]) files.push(await pagesOf(each));
  const [[[first]], { slices, warnings: pageWarnings }] = [files, slicesAmong(files)];
  const shapeOf = ({ width, height, channels, type }: TiffPage) => [width, height, channels, typeName(type)].join();
  const unlike = slices.findIndex(({ page }) => shapeOf(page) !== shapeOf(first));
  if (unlike >= 0) throw inputError(`page ${unlike + 1} has another size or type than the first`);
  const [size, type] = [[first.width, first.height, slices.length] as const, typeName(first.type)];
  const samples = new ({ uint8: Uint8Array, int16: Int16Array, uint16: Uint16Array }[type] ?? Float32Array)(
    requireVolumeSize(size),
  );
  for (const [i, { page, channel }] of slices.entries()) {
    await pause();
    await page.fill(samples.subarray(i * size[0] * size[1]), channel);
  }
  const { spacing, metres, warnings } = spacingOf(first);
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
