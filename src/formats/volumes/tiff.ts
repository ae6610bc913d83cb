/** A stack of TIFF pages, in one file or one file each, with the spacing that ImageJ or OME notes. */
import { inputError } from '../../core/errors.js';
import { spans, sum } from '../../core/math.js';
import { pause } from '../../core/pace.js';
import { inOrder } from '../../core/parallel.js';
import { vector } from '../../core/vector.js';
import { counted } from '../../core/words.js';
import { requireVolumeSize, spacedAxes } from '../../data/volume.js';
import type { InputFile } from '../input-file.js';
import { chooseAmong, typeName, type VolumeFile } from './samples.js';
import { pagesOf, RESAVE, type TiffPage } from './tiff-pages.js';

/** Several pages keep zlib's threads busy. */
const PAGES_AT_ONCE = 8;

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

/** ImageJ's keys for the lengths of OME's axes. */
const IMAGEJ_KEYS: Record<string, string> = { C: 'channels', Z: 'slices', T: 'frames' };

const productOf = (axes: readonly PageAxis[]) => axes.reduce((product, { length }) => product * length, 1);

/** Returns the axes that the pages run along, the fastest first, as tifffile, OME or ImageJ notes them. */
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
    const stated = Number(noteIn(notes, IMAGEJ_KEYS[name], `Size${name}`));
    return { name, length: Math.floor(stated / (name === 'C' ? channels : 1)) };
  });
}

interface Stack {
  readonly name: string;
  /** What the file notes about this stack's image. */
  readonly notes: string;
  readonly slices: () => { page: TiffPage; channel: number }[];
}

const AXIS_NAMES: Partial<Record<string, string>> = { C: 'channel', T: 'moment' };

/** Returns a stack for each channel and moment of an image. With `isSeries`, each page is in a separate file. */
function stacksOf(all: readonly TiffPage[], notes: string, isSeries: boolean, warnings: string[]): Stack[] {
  const [first] = all;
  // tifffile stores a stack of three or four slices as the planes of one page.
  if (all.length === 1 && first.isPlanar)
    return [
      {
        name: '',
        notes,
        slices: () => Array.from({ length: first.channels }, (_, channel) => ({ page: first, channel })),
      },
    ];
  const axes = pageAxes({ ...first, notes }).filter(({ length }) => length > 1);
  const named = (letter: string) => axes.find(({ name }) => name === letter);
  // With no axis of slices, the files of a series stand for it, or else another axis does.
  const along =
    named('Z') ?? (isSeries ? undefined : (axes.find(({ name }) => !/[CT]/.test(name)) ?? named('T') ?? axes.at(0)));
  if (along?.name === 'C') warnings.push(`it has no slices, so its ${along.length} channels are taken for them`);
  const strideOf = (axis: PageAxis) => productOf(axes.slice(0, axes.indexOf(axis)));
  const step = along ? strideOf(along) : (named('C')?.length ?? 1);
  const others = axes.filter((axis) => axis !== along && (!isSeries || axis.name === 'C'));
  const stated = (named('Z') ?? named('Q'))?.length;
  const depth = isSeries || (axes.length === 1 && along?.name === 'Q') ? undefined : along?.length;
  return Array.from({ length: Math.min(productOf(others), all.length) * first.channels }, (_, index) => {
    const channel = index % first.channels;
    const places = others.map(
      (axis, i) => Math.floor(index / first.channels / productOf(others.slice(0, i))) % axis.length,
    );
    const start = sum(others.map((axis, i) => places[i] * strideOf(axis)));
    const words = others.map(({ name }, i) => `${AXIS_NAMES[name] ?? 'stack'} ${places[i]}`);
    function slices() {
      const pages = all.filter((_, i) => i >= start && (i - start) % step === 0).slice(0, depth);
      if (pages.length < (depth ?? stated ?? 0) && !(isSeries && pages.length > 1))
        throw inputError(`it has ${counted(pages.length, 'page')} for its ${depth ?? stated} slices: ${RESAVE}`);
      return pages.map((page) => ({ page, channel }));
    }
    return { name: [...words, ...(first.channels > 1 ? [`colour ${channel}`] : [])].join(' '), notes, slices };
  });
}

/** OME describes several images in one file, each with its first page. */
function imagesOf(pages: readonly TiffPage[]): { name: string; notes: string; pages: readonly TiffPage[] }[] {
  const described = pages[0].notes.match(/<(\w+:)?Image\s[^]*?<\/(\w+:)?Image>/g) ?? [];
  if (described.length < 2) return [{ name: '', notes: pages[0].notes, pages }];
  let next = 0;
  return described
    .map((notes, i) => {
      const start = Number(noteIn(notes, 'IFD') ?? next);
      next =
        start + productOf(pageAxes({ ...(pages.at(start) ?? pages[0]), notes }).filter(({ length }) => length > 0));
      return {
        name: /^[^>]*\sName="([^"]*)"/.exec(notes)?.[1] ?? `image ${i}`,
        notes,
        pages: pages.slice(start, next),
      };
    })
    .filter((image) => image.pages.length > 0);
}

function allStacks(files: readonly TiffPage[][], warnings: string[]): Stack[] {
  const slices = pageAxes(files[0][0]).find(({ name, length }) => name === 'Z' && length > 1)?.length;
  // Files that each hold all the slices that they state are moments or channels.
  const areStacks = slices !== undefined && files[0].length >= slices;
  if (files.length > 1 && !areStacks) return stacksOf(files.flat(), files[0][0].notes, true, warnings);
  return files.flatMap((pages, file) =>
    imagesOf(pages).flatMap((image) =>
      stacksOf(image.pages, image.notes, false, warnings).map((stack) => ({
        ...stack,
        name: [files.length > 1 && `file ${file}`, image.name, stack.name].filter(Boolean).join(' '),
      })),
    ),
  );
}

/** Returns the spacing of the voxels in the unit of x, that unit in metres, and any warnings. */
function spacingOf({ notes, resolution: [xResolution, yResolution] }: TiffPage) {
  const noted = (...keys: string[]) => noteIn(notes, ...keys);
  const unitOf = (axis: string, key: string) =>
    noted(key, `PhysicalSize${axis}Unit`) ?? (noted(`PhysicalSize${axis}`) && 'um');
  const unit = unitOf('X', 'unit');
  const units = [unit, unitOf('Y', 'yunit') ?? unit, unitOf('Z', 'zunit') ?? unit];
  const metres = units.map((name) => UNITS[name?.toLowerCase() ?? '']);
  const scales = metres.map((length, axis) => (units[axis] === unit ? 1 : length && metres[0] && length / metres[0]));
  // Without a unit or ImageJ's notes, a resolution is a printer's, and says only what shape a pixel has.
  const hasLengths = unit !== undefined || notes.startsWith('ImageJ=');
  const across = (resolution: number | undefined) => {
    if (!resolution) return 1;
    return (hasLengths ? 1 : (xResolution ?? resolution)) / resolution;
  };
  const lengths = [
    noted('PhysicalSizeX') ?? across(xResolution),
    noted('PhysicalSizeY') ?? across(yResolution),
    // ImageJ leaves out a spacing of 1.
    noted('PhysicalSizeZ', 'spacing') ?? (notes.startsWith('ImageJ=') && unit !== undefined ? 1 : undefined),
  ];
  const spacing = vector((axis) =>
    Math.abs(Number(lengths[axis] ?? lengths[0]) * (lengths[axis] ? Number((scales[axis] ?? 1).toPrecision(12)) : 1)),
  );
  const warnings: string[] = [];
  if ((unit ?? (hasLengths && spacing[0] !== 1)) && !lengths[2])
    warnings.push('it gives no distance between its pages, so voxels are taken to be cubes: --spacing sets it');
  if (unit && scales.includes(undefined))
    warnings.push(
      `its axes' units (${units.join(', ')}) cannot be converted, so are taken to be the same: --spacing sets the lengths`,
    );
  return { spacing, metres: metres[0], warnings };
}

export async function read(
  file: InputFile,
  { others, group }: { others: readonly InputFile[]; group?: string },
): Promise<VolumeFile> {
  const files: TiffPage[][] = [];
  for (const each of [file, ...others]) files.push(await pagesOf(each));
  const pageWarnings: string[] = [];
  const stacks = allStacks(files, pageWarnings);
  const choice = chooseAmong(
    stacks.length,
    group,
    stacks.map(({ name }) => name),
  );
  const slices = stacks[choice.index].slices();
  const first = { ...slices[0].page, notes: stacks[choice.index].notes };
  const shapeOf = ({ width, height, channels, type }: TiffPage) => [width, height, channels, typeName(type)].join();
  const unlike = slices.findIndex(({ page }) => shapeOf(page) !== shapeOf(first));
  if (unlike >= 0) throw inputError(`page ${unlike + 1} has another size or type than the first`);
  const size = [first.width, first.height, slices.length] as const;
  const type = typeName(first.type);
  const samples = new ({ uint8: Uint8Array, int16: Int16Array, uint16: Uint16Array }[type] ?? Float32Array)(
    requireVolumeSize(size),
  );
  for (const pages of spans(slices.length, PAGES_AT_ONCE)) {
    await pause();
    const some = slices.slice(pages.first, pages.first + pages.count);
    await inOrder(
      some.map(({ page, channel }, i) => page.fill(samples.subarray((pages.first + i) * size[0] * size[1]), channel)),
    );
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
    warnings: [...choice.warnings, ...pageWarnings, ...warnings],
  };
}
