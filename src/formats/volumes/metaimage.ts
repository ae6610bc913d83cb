/** MetaImage: .mha, or .mhd with its data in another file; raw or deflated. */
import { dirname, resolve } from 'node:path';
import { unzipSync } from 'node:zlib';
import { inputError, messageOf } from '../../core/errors.js';
import { vector } from '../../core/vector.js';
import { quoted } from '../../core/words.js';
import { requireVolumeSize } from '../../data/volume.js';
import { requireSpan } from '../binary.js';
import { ByteReader } from '../bytes.js';
import { readError } from '../file-errors.js';
import { InputFile } from '../input-file.js';
import { namedScalarType } from '../scalars.js';
import { chooseAmong, readSamples, typeName, type VolumeFile } from './samples.js';

// prettier-ignore
const TYPES: Partial<Record<string, string>> = {
  CHAR: 'int8', UCHAR: 'uint8', SHORT: 'int16', USHORT: 'uint16', INT: 'int32', UINT: 'uint32', LONG: 'int32', ULONG: 'uint32',
  LONG_LONG: 'int64', ULONG_LONG: 'uint64', FLOAT: 'float32', DOUBLE: 'float64',
};
const MOST_HEADER_LINES = 4096;

export async function read(file: InputFile, { group }: { group?: string }): Promise<VolumeFile> {
  const reader = await ByteReader.ofText(file);
  const header = new Map<string, string>();
  while (!header.has('elementdatafile')) {
    const line = await reader.nextFilledLine();
    if (line === undefined || reader.line > MOST_HEADER_LINES) throw inputError('its header has no ElementDataFile');
    const [, key = '', value = ''] = /^(\w+)\s*=\s*(.*)/.exec(line) ?? [];
    header.set(key.toLowerCase(), value);
  }
  const valueOf = (...keys: string[]) => keys.map((key) => header.get(key.toLowerCase())).find(Boolean);
  const isSet = (...keys: string[]) => /^[t1]/i.test(valueOf(...keys) ?? '');
  const numbers = (...keys: string[]) =>
    valueOf(...keys)
      ?.split(/\s+/)
      .map(Number);
  const dimensions = numbers('DimSize') ?? [];
  const size = vector((axis) => dimensions.at(axis) ?? 1);
  const [typeText = '', source = ''] = [valueOf('ElementType'), valueOf('ElementDataFile')];
  const type = namedScalarType(
    TYPES[typeText.toUpperCase().replace(/^MET_/, '')] ?? '',
    !isSet('ElementByteOrderMSB', 'BinaryDataByteOrderMSB'),
  );
  if (!type) throw inputError(`its type, ${quoted(typeText)}, is not one real number a voxel`);
  if (Number(valueOf('ElementNumberOfChannels') ?? 1) !== 1)
    throw inputError(
      'it has several channels: save one with SimpleITK, as WriteImage(VectorIndexSelectionCast(ReadImage(FILE), 0), "a.mha") does',
    );
  if (/^LIST|%\d*d/i.test(source) || /^f/i.test(valueOf('BinaryData') ?? ''))
    throw inputError(
      `its data is text or in many files: convert it with SimpleITK, as WriteImage(ReadImage(FILE), 'a.mha') does`,
    );

  if (source.includes('\0')) throw inputError('the name of its data file is damaged');
  const bytes = requireVolumeSize(size) * type.bytes;
  const isLocal = /^local$/i.test(source);
  const count = dimensions.slice(3).reduce((product, length) => product * length, 1);
  const { index, warnings } = chooseAmong(count, group);
  const openApart = () => {
    try {
      return new InputFile(resolve(dirname(file.requirePath()), source), {
        isGzip: /\.gz$/i.test(source) && !isSet('CompressedData'),
      });
    } catch (error) {
      throw readError(`its data file, ${quoted(source)}`, error);
    }
  };
  const readData = async () => {
    const data = isLocal ? file : openApart();
    const skip = Number(valueOf('HeaderSize') ?? 0);
    const afterHeader = isLocal ? reader.offset : skip;
    // A negative size of header means that the data ends the file.
    const start = skip < 0 ? data.size - count * bytes : afterHeader;
    if (!isSet('CompressedData'))
      return requireSpan(data, start + index * bytes, bytes, 'its samples').then(() =>
        readSamples(new ByteReader(data, { start: start + index * bytes }), size, type),
      );
    const packed = await new ByteReader(data, { start }).take(2 ** 31 - 1);
    let plain;
    try {
      plain = unzipSync(packed, { maxOutputLength: Math.min(2 ** 32, count * bytes) });
    } catch (error) {
      throw inputError(`its compressed data is damaged (${messageOf(error)})`);
    }
    if (Number(valueOf('CompressedDataSize')) < packed.length - 2)
      warnings.push(
        'its CompressedDataSize is less than its data, which was read whole; ITK leaves the last slices of such a file blank',
      );
    return readSamples(new ByteReader(new InputFile(plain, { isGzip: false }), { start: index * bytes }), size, type);
  };
  const samples = await readData().catch((error: unknown) => {
    throw isLocal ? error : readError(`its data file, ${source}`, error);
  });
  const spacing = numbers('ElementSpacing', 'ElementSize');
  const matrix = numbers('TransformMatrix', 'Rotation', 'Orientation');
  const origin = numbers('Offset', 'Position', 'Origin');
  const [a, b, c] = [0, 1, 2].map((axis) =>
    vector((i) => (spacing?.[axis] ?? 1) * (matrix?.[axis * dimensions.length + i] ?? Number(i === axis))),
  );
  return {
    format: 'MetaImage',
    type: typeName(type),
    size,
    samples,
    axes: [a, b, c],
    origin: vector((axis) => origin?.[axis] ?? 0),
    space: 'LPS',
    metres: 1e-3,
    warnings,
  };
}
