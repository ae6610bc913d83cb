/** A .npy array of three axes. The last index is x, as in a stack of images, whichever way the array is stored. */
import { inputError } from '../../core/errors.js';
import { vector } from '../../core/vector.js';
import { spacedAxes } from '../../data/volume.js';
import { ByteReader } from '../bytes.js';
import type { InputFile } from '../input-file.js';
import { npyScalarType, readNpyHeader } from '../npy.js';
import { readSamples, typeName, type VolumeFile } from './samples.js';

export async function read(file: InputFile, { group }: { group?: string }): Promise<VolumeFile> {
  const reader = new ByteReader(file);
  const { descr, isFortranOrder, shape: whole } = await readNpyHeader(reader);
  const kept = whole.length > 3 ? whole.filter((size) => size !== 1) : whole;
  const isStack = whole.length === 4 && !isFortranOrder && (kept.length === 4 || group !== undefined);
  const shape = isStack ? whole.slice(1) : kept;
  const type = Array.isArray(descr) ? undefined : npyScalarType(descr);
  if (!type || shape.length !== 3)
    throw inputError(`a volume is three axes of real numbers, and its shape is (${whole.join(', ')})`);
  if (isStack && !(/^\d+$/.test(group ?? '') && Number(group) < whole[0]))
    throw inputError(
      `a volume is three axes, and its shape is (${whole.join(', ')}): choose one with --group, from 0 to ${whole[0] - 1}`,
    );
  const start = reader.offset + (isStack ? Number(group) * shape.reduce((bytes, side) => bytes * side, type.bytes) : 0);
  const size = vector((axis) => shape[isFortranOrder ? axis : 2 - axis]);
  const [x, y, z] = spacedAxes([1, 1, 1]);
  return {
    format: 'NumPy array',
    type: typeName(type),
    size,
    samples: await readSamples(start > reader.offset ? new ByteReader(file, { start }) : reader, size, type),
    axes: isFortranOrder ? [z, y, x] : [x, y, z],
    origin: [0, 0, 0],
    warnings: [],
  };
}
