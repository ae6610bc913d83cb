/** NIfTI-1 and NIfTI-2, as one file or as a pair of .hdr and .img. */
import { NIFTI1, NIFTI2 } from 'nifti-reader-js';
import { inputError } from '../../core/errors.js';
import { add, cross, determinant, dot, scaled, unit, vector, type Basis, type Vector } from '../../core/vector.js';
import { spacedAxes, type Samples } from '../../data/volume.js';
import { ByteReader } from '../bytes.js';
import { readError } from '../file-errors.js';
import { InputFile } from '../input-file.js';
import { scalarReader, viewOf, type ScalarReader, type ScalarType } from '../scalars.js';
import { chooseAmong, readSamples, typeName, type VolumeFile } from './samples.js';

// prettier-ignore
const TYPES: Partial<Record<number, readonly [ScalarType['kind'], number]>> = {
  2: ['u', 1], 4: ['i', 2], 8: ['i', 4], 16: ['f', 4], 64: ['f', 8],
  256: ['i', 1], 512: ['u', 2], 768: ['u', 4], 1024: ['i', 8], 1280: ['u', 8],
};

const VERSIONS = [
  { Header: NIFTI1, bytes: 348, sform: { offset: 280, bytes: 4 } },
  { Header: NIFTI2, bytes: 540, sform: { offset: 400, bytes: 8 } },
] as const;

/**
 * Returns the qform's axes. The library leaves them out for NIfTI-2, and gives NaN for a half turn whose rounded parts
 * exceed 1.
 */
function rotatedAxes(quaternion: Vector, spacing: Vector, isMirrored: boolean): Basis {
  const rest = 1 - dot(quaternion, quaternion);
  const [real, imaginary] = rest < 1e-7 ? [0, unit(quaternion)] : [Math.sqrt(rest), quaternion];
  const [a, b, c] = spacedAxes([spacing[0], spacing[1], isMirrored ? -spacing[2] : spacing[2]]).map((step) => {
    const twist = scaled(cross(imaginary, step), 2);
    return add(step, add(scaled(twist, real), cross(imaginary, twist)));
  });
  return [a, b, c];
}

/** Reads the samples from the .img file beside a header. */
async function readApart(header: InputFile, read: (reader: ByteReader) => Promise<Samples>): Promise<Samples> {
  try {
    const path = header.requirePath();
    const image = path.replace(/\.hdr(\.gz)?$/i, '.img$1');
    return await read(new ByteReader(new InputFile(image === path ? `${path}.img` : image)));
  } catch (error) {
    throw readError('its .img file', error);
  }
}

export async function read(file: InputFile, { group }: { group?: string }): Promise<VolumeFile> {
  const reader = new ByteReader(file);
  const version = /^n[+i]1\0/.test((await reader.peek(348)).toString('latin1', 344)) ? 1 : 2;
  const { Header, bytes, sform } = VERSIONS[version - 1];
  // The zeros after the header say that no extensions follow, which keeps the library from looking for them.
  const copy = new Uint8Array(bytes + 4);
  copy.set(await reader.peek(bytes));
  const parsed = new Header();
  parsed.readHeader(copy.buffer);
  const { dims, pixDims, datatypeCode, littleEndian, magic, vox_offset: offset, ...header } = parsed;
  // Where there are both, nibabel takes the sform; the library would go by their codes.
  const entry = scalarReader({ kind: 'f', bytes: sform.bytes, isLittleEndian: littleEndian }) as ScalarReader;
  const column = (index: number) =>
    vector((row) => entry(viewOf(copy), sform.offset + sform.bytes * (4 * row + index)));
  const hasSform = header.sform_code > 0 && Math.abs(determinant([column(0), column(1), column(2)])) > 0;

  const sizes = dims.slice(1, 1 + Math.max(0, dims[0]));
  const size = vector((axis) => sizes.at(axis) ?? 1);
  const [kind, typeBytes] = TYPES[datatypeCode] ?? [];
  if (!kind || !typeBytes) throw inputError(`its data type, code ${datatypeCode}, is not one real number a voxel`);
  const type = { kind, bytes: typeBytes, isLittleEndian: littleEndian };
  const scaling =
    Number.isFinite(header.scl_slope) && header.scl_slope !== 0
      ? { slope: header.scl_slope, intercept: header.scl_inter || 0 }
      : {};
  const volumes = sizes.slice(3).reduce((product, count) => product * count, 1);
  const { index, warnings } = chooseAmong(Math.max(1, volumes), group);
  const readFrom = async (source: ByteReader, start: number) => {
    if (!(Number.isInteger(start) && start >= 0 && start < 2 ** 31)) throw inputError(`its data offset is ${start}`);
    await source.skip(start + index * size[0] * size[1] * size[2] * typeBytes);
    return readSamples(source, size, type, scaling);
  };
  const samples = await (magic.startsWith('n+')
    ? readFrom(reader, Math.max(offset, bytes + 4))
    : readApart(file, (source) => readFrom(source, offset)));

  const spacing = vector((axis) => pixDims[axis + 1] || 1);
  const isPlaced = hasSform || header.qform_code > 0;
  function placement(): Pick<VolumeFile, 'axes' | 'origin'> {
    if (hasSform) return { axes: [column(0), column(1), column(2)], origin: column(3) };
    if (!isPlaced) return { axes: spacedAxes(spacing), origin: [0, 0, 0] };
    return {
      axes: rotatedAxes([header.quatern_b, header.quatern_c, header.quatern_d], spacing, pixDims[0] < 0),
      origin: [header.qoffset_x, header.qoffset_y, header.qoffset_z],
    };
  }
  return {
    format: `NIfTI-${version}`,
    type: typeName(type),
    size,
    samples,
    ...placement(),
    space: isPlaced ? 'RAS' : undefined,
    metres: [undefined, 1, 1e-3, 1e-6].at(header.xyzt_units & 7) ?? (isPlaced ? 1e-3 : undefined),
    warnings: [
      ...warnings,
      ...(header.sform_code > 0 && !hasSform
        ? [`its sform spans no space, so its ${isPlaced ? 'qform' : 'spacing'} is used`]
        : []),
    ],
  };
}
