/** Volume files, told apart by their content. */
import { inputError } from '../../core/errors.js';
import { scaled, unit } from '../../core/vector.js';
import { requirePlacement, spacedAxes } from '../../data/volume.js';
import { checkOptions } from '../../options/check.js';
import { VOLUME_OPTIONS, type VolumeOptions } from '../../options/isosurface.js';
import { ByteReader } from '../bytes.js';
import { explained } from '../file-errors.js';
import { InputFile } from '../input-file.js';
import { resolveInputs, type Input, type Located } from '../inputs.js';
import { readNpyHeader } from '../npy.js';
import { volumeFormatOf } from '../registry.js';
import { namedScalarType } from '../scalars.js';
import { readSamples, roundingWarnings, typeName, type VolumeFile } from './samples.js';

/** An .npy array whose last axis is no longer than this is taken for frames of particles, unless the user says. */
const MOST_PARTICLE_COLUMNS = 12;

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

export async function readVolumeFile({ source, name }: Located, options: VolumeOptions): Promise<VolumeFile> {
  try {
    // Raw samples may begin with any bytes, those of gzip too.
    const file = new InputFile(source, {
      name,
      ...(options.dims && !/\.gz$|^stdin$/i.test(name) && { isGzip: false }),
    });
    const load = (await volumeFormatOf(file))?.volume;
    if (load && options.dims) throw inputError('it has a header of its own, so it takes no size or type');
    const volume = await (load ? (await load()).read(file) : readRaw(new ByteReader(file), options));
    const { spacing } = options;
    const order = (axis: number) => (volume.format === 'NumPy array' ? volume.axes[axis].indexOf(1) : axis);
    const [a, b, c] = volume.axes.map((step, axis) => (spacing ? scaled(unit(step), spacing[order(axis)]) : step));
    requirePlacement([a, b, c], volume.origin);
    const placed = { ...volume, axes: [a, b, c] as const };
    return { ...placed, warnings: [...volume.warnings, ...roundingWarnings(placed)] };
  } catch (error) {
    throw explained(name, error);
  }
}

/** NRRD, NIfTI, .npy, or raw samples. */
export async function readVolume(input: Input, options: VolumeOptions = {}): Promise<VolumeFile> {
  const checked = checkOptions(VOLUME_OPTIONS, options);
  const files = await resolveInputs(input);
  if (files.length > 1) throw inputError(`${files[0].name} is one of ${files.length} files, and a volume is one`);
  return readVolumeFile(files[0], checked);
}

/** @internal */
export async function looksLikeVolume({ source, name }: Located): Promise<boolean> {
  try {
    const file = new InputFile(source, { name });
    const format = await volumeFormatOf(file);
    if (format?.name !== 'npy') return format !== undefined;
    const { shape } = await readNpyHeader(new ByteReader(file));
    return shape.length >= 3 && shape[2] > MOST_PARTICLE_COLUMNS;
  } catch {
    return false;
  }
}
