/** Volume files, told apart by their content. */
import { dirname } from 'node:path';
import { inputError } from '../../core/errors.js';
import { unshared } from '../../core/parallel.js';
import { scaled, unit, vector } from '../../core/vector.js';
import { boxOf, requirePlacement, spacedAxes, type Samples } from '../../data/volume.js';
import { checkOptions } from '../../options/check.js';
import { VOLUME_OPTIONS, type VolumeOptions } from '../../options/isosurface.js';
import { ByteReader } from '../bytes.js';
import { explained } from '../file-errors.js';
import { DICOM_HEAD } from '../format.js';
import { InputFile } from '../input-file.js';
import { resolveInputs, type Input, type Located } from '../inputs.js';
import { readNpyHeader } from '../npy.js';
import { refusalFor, volumeFormatOf } from '../registry.js';
import { namedScalarType } from '../scalars.js';
import { readSamples, roundingWarnings, typeName, type VolumeFile } from './samples.js';

/** An .npy array whose last axis is no longer than this is taken for frames of particles, unless the user says. */
const MOST_PARTICLE_COLUMNS = 12;
const SEARCHED_MEMBERS = 64;

async function readRaw(reader: ByteReader, { dims, type: name, endian }: VolumeOptions): Promise<VolumeFile> {
  if (!dims || name === undefined) {
    throw inputError(
      'it is in no format of volumes that Flurry knows; name the header if it has one apart, or for raw samples give their size and type, as in --dims 256x256x128 --type uint8',
    );
  }
  const type = namedScalarType(name, endian !== 'big');
  if (!type) throw inputError(`the type must be like uint8, int16 or float32, not ${name}`);
  const samples = await readSamples(reader, dims, type);
  if ((await reader.peek(1)).length > 0)
    throw inputError(`it is longer than ${dims.join('×')} samples of ${name}: check the size and the type`);
  return {
    format: 'raw',
    type: typeName(type),
    size: dims,
    samples,
    axes: spacedAxes([1, 1, 1]),
    origin: [0, 0, 0],
    warnings: [],
  };
}

/** Picks the files that are in the format of the first that may be a slice. */
async function slicesAmong(files: readonly Located[], name?: string): Promise<InputFile[]> {
  const found: { file: InputFile; format?: string }[] = [];
  for (const { source, name: fileName } of files) {
    const file = new InputFile(source, { name: fileName });
    const format = await volumeFormatOf(file, name);
    if (format?.isSliced) found.push({ file, format: format.name });
  }
  const kind = found.some(({ format }) => format === 'dicom') ? 'dicom' : found.at(0)?.format;
  return found.filter(({ format }) => format === kind).map(({ file }) => file);
}

/** Returns the part of a volume within `crop`. `order` gives the place in `crop` of each of the samples' axes. */
function cropped(volume: VolumeFile, crop: readonly number[], order: (axis: number) => number): VolumeFile {
  const [low, high] = [0, 3].map((first) => vector((axis) => Math.min(volume.size[axis], crop[first + order(axis)])));
  if (low.some((bound, axis) => high[axis] - bound < 2))
    throw inputError(`the crop ${crop.join()} leaves under 2 samples along an axis of its ${volume.size.join('×')}`);
  return { ...volume, ...boxOf(volume, low, high) };
}

export async function readVolumeFiles(files: readonly Located[], options: VolumeOptions): Promise<VolumeFile> {
  const [{ source, name }] = files;
  try {
    // Raw samples may begin with any bytes, those of gzip too.
    const isGzip = options.dims && !/\.gz$|^stdin$/i.test(name) ? false : undefined;
    const opened =
      files.length > 1 ? await slicesAmong(files, options.format) : [new InputFile(source, { name, isGzip })];
    if (opened.length === 0)
      throw inputError(
        `it is one of ${files.length} files, and only DICOM or TIFF slices make one volume of several: give each its own --layer`,
      );
    const [file, ...others] = opened;
    const format = await volumeFormatOf(file, options.format);
    // A few bytes of raw samples may look like the start of a TIFF file or an archive.
    const load = options.dims && !/^(npy|nrrd|nifti)$/.test(format?.name ?? '') ? undefined : format?.volume;
    if (load && options.dims) throw inputError('it has a header of its own, so it takes no size or type');
    const refusal = options.dims ? undefined : await refusalFor(file);
    if (refusal) throw inputError(refusal);
    const volume = await (load
      ? (await load()).read(file, { group: options.group, others })
      : readRaw(new ByteReader(file), options));
    const { spacing, origin = volume.origin } = options;
    const order = (axis: number) => (volume.format === 'NumPy array' ? volume.axes[axis].indexOf(1) : axis);
    const [a, b, c] = volume.axes.map((step, axis) => (spacing ? scaled(unit(step), spacing[order(axis)]) : step));
    requirePlacement([a, b, c], origin);
    const whole = { ...volume, origin, axes: [a, b, c] as const };
    const placed = options.crop ? cropped(whole, options.crop, order) : whole;
    return { ...placed, warnings: [...volume.warnings, ...roundingWarnings(placed)] };
  } catch (error) {
    throw explained(files.length > 1 && dirname(name) !== '.' ? dirname(name) : name, error);
  }
}

/** Reads a file in any format of volumes, or a folder of DICOM or TIFF slices. */
export async function readVolume(input: Input, options: VolumeOptions = {}): Promise<VolumeFile> {
  const checked = checkOptions(VOLUME_OPTIONS, options);
  const volume = await readVolumeFiles(await resolveInputs(input, { takesFolder: true }), checked);
  return { ...volume, samples: unshared<Samples>(volume.samples) };
}

async function holdsDicom(archive: InputFile): Promise<boolean> {
  const members = await (await import('../zip.js')).listMembers(archive);
  for (const member of members.filter(({ size }) => size > 0).slice(0, SEARCHED_MEMBERS)) {
    const chunks = member.unpack();
    const head = (await chunks.next()).value as Buffer;
    await chunks.return(undefined);
    if (DICOM_HEAD.test(head.toString('latin1', 0, 256))) return true;
  }
  return false;
}

/** @internal */
export async function looksLikeVolume(files: readonly Located[], named?: string): Promise<boolean> {
  try {
    const [{ source, name }] = files;
    const file = new InputFile(source, { name });
    const format = await volumeFormatOf(file, named);
    if (files.length > 1 && !format) return (await slicesAmong(files.slice(0, 16))).length > 0;
    if (format?.name === 'zip') return await holdsDicom(file);
    if (format?.name !== 'npy') return format !== undefined;
    const { shape } = await readNpyHeader(new ByteReader(file));
    return shape.length >= 3 && shape[2] > MOST_PARTICLE_COLUMNS;
  } catch {
    return false;
  }
}
