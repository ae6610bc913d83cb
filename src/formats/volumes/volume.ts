/** Volume files, told apart by their content. */
import { inputError } from '../../core/errors.js';
import { scaled, unit, vector, type Vector } from '../../core/vector.js';
import { requirePlacement, spacedAxes } from '../../core/volume.js';
import { ByteReader } from '../bytes.js';
import { explained } from '../file-errors.js';
import type { InputFile } from '../inputs.js';
import { NPY_MAGIC, npyScalarType, readNpyHeader } from '../npy.js';
import { namedScalarType } from '../scalars.js';
import { readSamples, roundingWarnings, typeName, type VolumeFile } from './samples.js';

export interface VolumeOptions {
  /** For a file with no header: its samples along x, y and z, with x running fastest. */
  readonly dims?: Vector;
  /** With `dims`: uint8, int16, float32 and so on. */
  readonly type?: string;
  /** With `dims`. The default is little. */
  readonly endian?: 'little' | 'big';
  /** The distance between samples along each axis, in place of the file's own. */
  readonly spacing?: Vector;
}

/** An .npy array whose last axis is no longer than this is taken for frames of particles, unless the user says. */
const MOST_PARTICLE_COLUMNS = 12;

function formatOf(head: Buffer): 'nrrd' | 'npy' | 1 | 2 | undefined {
  const text = head.toString('latin1');
  if (/^(\xef\xbb\xbf)?NRRD/i.test(text)) return 'nrrd';
  if (text.startsWith(NPY_MAGIC)) return 'npy';
  return /^n[+i]1\0/.test(text.slice(344)) ? 1 : /^n[+i]2\0/.test(text.slice(4)) ? 2 : undefined;
}

/** The last index is x, as in a stack of images, whichever way the array is stored. */
async function readNpyVolume(reader: ByteReader): Promise<VolumeFile> {
  const { descr, isFortranOrder, shape: whole } = await readNpyHeader(reader);
  const shape = whole.length > 3 ? whole.filter((size) => size !== 1) : whole;
  const type = Array.isArray(descr) ? undefined : npyScalarType(descr);
  if (!type || shape.length !== 3)
    throw inputError(`a volume is three axes of real numbers, and its shape is (${whole.join(', ')})`);
  const size = vector((axis) => shape[isFortranOrder ? axis : 2 - axis]);
  const [x, y, z] = spacedAxes([1, 1, 1]);
  const samples = await readSamples(reader, size, type);
  return {
    format: 'NumPy array',
    type: typeName(type),
    size,
    samples,
    axes: isFortranOrder ? [z, y, x] : [x, y, z],
    origin: [0, 0, 0],
    warnings: [],
  };
}

async function readRaw(reader: ByteReader, { dims, type: name, endian }: VolumeOptions): Promise<VolumeFile> {
  if (!dims || name === undefined) {
    throw inputError(
      'it is not NRRD, NIfTI or .npy; name the header if it has one apart, or for raw samples give their size and type, as in --dims 256x256x128 --type uint8',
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

export function readVolumeFile({ path, name }: InputFile, options: VolumeOptions): Promise<VolumeFile> {
  const read = async (reader: ByteReader) => {
    const format = formatOf(await reader.peek(348));
    if (format && options.dims) throw inputError('it has a header of its own, so it takes no size or type');
    if (format === 'nrrd') return (await import('./nrrd.js')).readNrrd(reader, path);
    if (format === 'npy') return readNpyVolume(reader);
    return format ? (await import('./nifti.js')).readNifti(reader, path, format) : readRaw(reader, options);
  };
  // Raw samples may begin with any bytes, those of gzip too.
  return ByteReader.use(path, options.dims && !/\.gz$|^stdin$/i.test(name) ? { isGzip: false } : {}, async (reader) => {
    const volume = await read(reader);
    const { spacing } = options;
    const order = (axis: number) => (volume.format === 'NumPy array' ? volume.axes[axis].indexOf(1) : axis);
    const [a, b, c] = volume.axes.map((step, axis) => (spacing ? scaled(unit(step), spacing[order(axis)]) : step));
    requirePlacement([a, b, c], volume.origin);
    const placed = { ...volume, axes: [a, b, c] as const };
    return { ...placed, warnings: [...volume.warnings, ...roundingWarnings(placed)] };
  }).catch((error: unknown) => {
    throw explained(name, error);
  });
}

export function looksLikeVolume({ path }: InputFile): Promise<boolean> {
  return ByteReader.use(path, {}, async (reader) => {
    const format = formatOf(await reader.peek(348));
    if (format !== 'npy') return format !== undefined;
    const { shape } = await readNpyHeader(reader);
    return shape.length >= 3 && shape[2] > MOST_PARTICLE_COLUMNS;
  }).catch(() => false);
}
