/** NRRD, with its data after the header or in one other file. */
import { dirname, resolve } from 'node:path';
import { inputError } from '../../core/errors.js';
import { vector, type Basis, type Vector } from '../../core/vector.js';
import { quoted } from '../../core/words.js';
import { parseNumber } from '../../data/spellings.js';
import { requireVolumeSize, spacedAxes, type Samples, type Segment } from '../../data/volume.js';
import { ByteReader } from '../bytes.js';
import { readError } from '../file-errors.js';
import { InputFile } from '../input-file.js';
import type { ScalarType } from '../scalars.js';
import { readSamples, typeName, type VolumeFile } from './samples.js';

/** Field names and keywords, in lower case and without spaces. */
type Header = ReadonlyMap<string, string>;

const MAX_HEADER_LINES = 2 ** 16;
const C_SIZES = { char: 1, short: 2, longlong: 8, int: 4, float: 4, double: 8 };

const METRES = new Map(Object.entries({ m: 1, cm: 1e-2, mm: 1e-3, um: 1e-6, µm: 1e-6, microns: 1e-6, nm: 1e-9 }));

const squeeze = (text = '') => text.toLowerCase().replace(/\s/g, '');

async function readHeader(reader: ByteReader): Promise<Header> {
  const header = new Map<string, string>();
  await reader.nextLine();
  while (reader.line < MAX_HEADER_LINES) {
    const line = (await reader.nextLine())?.trim();
    if (!line) return header;
    const pair = /^([^:#]*:=)(.*)/.exec(line);
    if (pair) header.set(squeeze(pair[1]), pair[2]);
    if (pair || line.startsWith('#')) continue;
    const colon = line.indexOf(':');
    if (colon < 0) throw inputError(`line ${reader.line}: ${quoted(line)} is not a field of a NRRD header`);
    header.set(squeeze(line.slice(0, colon)), line.slice(colon + 1).trim());
    if (/^LIST\b|%\d*d\S* -?\d+ -?\d+ -?\d+/.test(header.get('datafile') ?? ''))
      throw inputError('its data is spread over several files, which is not supported');
  }
  throw inputError('its header does not end');
}

function required(header: Header, field: string): string {
  const value = header.get(field);
  if (value === undefined) throw inputError(`its header has no ${field} field`);
  return value;
}

function numbers(field: string, text: string, count: number): number[] {
  const values = text
    .split(/[\s,()]+/)
    .filter(Boolean)
    .map((word) => parseNumber(word));
  if (values.length === count && values.every((value) => value !== undefined)) return values;
  throw inputError(`its ${field} field needs ${count} numbers, not ${quoted(text)}`);
}

function typeOf(header: Header, isText: boolean): ScalarType {
  const name = squeeze(required(header, 'type'));
  const [, prefix = '', bits, word] =
    /^(u|unsigned|signed)?(?:int(8|16|32|64)(?:_t)?|(char|short|longlong|int)(?:int)?)$/.exec(name) ?? [];
  const isFloat = name === 'float' || name === 'double';
  const bytes = bits ? Number(bits) / 8 : C_SIZES[(isFloat ? name : word) as keyof typeof C_SIZES];
  if (!bytes) throw inputError(`its type, ${quoted(name)}, is not a type of number`);
  const endian = bytes === 1 || isText ? 'little' : squeeze(required(header, 'endian'));
  if (endian !== 'little' && endian !== 'big') throw inputError(`its endian field is ${quoted(endian)}`);
  const integerKind = prefix.startsWith('u') ? 'u' : 'i';
  return { kind: isFloat ? 'f' : integerKind, bytes, isLittleEndian: endian === 'little' };
}

function geometry(header: Header): { size: Vector; axes: Basis; origin: Vector } {
  const [dimension] = numbers('dimension', required(header, 'dimension'), 1);
  const sizes = numbers('sizes', required(header, 'sizes'), dimension);
  const spatial = [...sizes.keys()].filter((axis) => dimension === 3 || sizes[axis] !== 1);
  if (spatial.length !== 3)
    throw inputError(`its sizes are ${sizes.join('×')}, and a volume has one value at each point of three axes`);
  const kinds = header.get('kinds')?.split(/\s+/) ?? [];
  const kind = spatial
    .map((axis) => kinds.at(axis) ?? 'space')
    .find((name) => !/^(domain|space|time|list|none|\?+)$/i.test(name));
  if (kind) throw inputError(`one of its axes is of the kind ${quoted(kind)}, and a volume has three axes of space`);
  const size = vector((axis) => sizes[spatial[axis]]);
  const perAxis = (field: string) => {
    const values = header.has(field) ? numbers(field, required(header, field), dimension) : [];
    return vector((axis) => values.at(spatial[axis]) ?? NaN);
  };

  const directions = header.get('spacedirections')?.match(/none|\([^)]*\)/gi);
  if (directions) {
    const point = (field: string, text = '') => {
      const values = numbers(field, text, 3);
      return vector((axis) => values[axis]);
    };
    const [a, b, c] = spatial.map((axis) => point('space directions', directions[axis]));
    return { size, axes: [a, b, c], origin: point('space origin', header.get('spaceorigin') ?? '(0,0,0)') };
  }
  // Without a space, an axis runs from its minimum, which is a sample only if its samples are nodes.
  const [spacings, mins, maxs] = ['spacings', 'axismins', 'axismaxs'].map(perAxis);
  const centers = (header.get('centers') ?? header.get('centerings') ?? '').toLowerCase().split(/\s+/);
  const isNode = (axis: number) => centers[spatial[axis]] === 'node';
  const steps = vector(
    (axis) => spacings[axis] || (maxs[axis] - mins[axis]) / (size[axis] - Number(isNode(axis))) || 1,
  );
  return {
    size,
    axes: spacedAxes(steps),
    origin: vector((axis) => mins[axis] + (isNode(axis) ? 0 : steps[axis] / 2) || 0),
  };
}

async function readTextSamples(reader: ByteReader, size: Vector): Promise<Samples> {
  const samples = new Float32Array(requireVolumeSize(size));
  for (let count = 0; count < samples.length;) {
    const line = await reader.nextFilledLine();
    if (line === undefined) throw inputError(`it is cut short: ${count} of ${size.join('×')} samples`);
    for (const word of line.split(/[\s,]+/).filter(Boolean)) {
      const value = parseNumber(word);
      if (value === undefined) throw inputError(`sample ${count + 1}, ${quoted(word)}, is not a number`);
      samples[count++] = value;
    }
  }
  return samples;
}

/** Lines are skipped in the file as stored, and bytes in its data once unpacked. */
async function readData(
  source: string | Uint8Array,
  start: number,
  header: Header,
  size: Vector,
  type: ScalarType,
): Promise<Samples> {
  const encoding = squeeze(required(header, 'encoding'));
  const [lineSkip, byteSkip] = ['lineskip', 'byteskip'].map((field) => numbers(field, header.get(field) ?? '0', 1)[0]);
  const isGzip = /^gz(ip)?$/.test(encoding);
  const isText = /^(ascii|te?xt)$/.test(encoding);
  if (!isGzip && !isText && encoding !== 'raw')
    throw inputError(`its encoding, ${quoted(encoding)}, is not raw, gzip or text`);
  if (!(Number.isInteger(byteSkip) && byteSkip >= (encoding === 'raw' ? -1 : 0)))
    throw inputError(`its byte skip is ${byteSkip}`);

  const stored = new InputFile(source, { isGzip: false });
  const lines = new ByteReader(stored, { start });
  while (lines.line < lineSkip) if ((await lines.nextLine()) === undefined) break;
  const offset = Math.max(lines.offset, byteSkip < 0 ? stored.size - requireVolumeSize(size) * type.bytes : 0);
  const reader = new ByteReader(new InputFile(source, { start: offset, isGzip }));
  await reader.skip(Math.max(0, byteSkip));
  return isText ? readTextSamples(reader, size) : readSamples(reader, size, type);
}

/** Returns the segments' names and colours, as 3D Slicer saves them. */
function segmentsIn(header: Header): VolumeFile['segments'] {
  const segments = new Map<number, Segment>();
  for (let i = 0; header.has(`segment${i}_name:=`); i++) {
    const part = (name: string) => header.get(`segment${i}_${name}:=`);
    const [red, green, blue = NaN] = part('color')?.split(' ').map(Number) ?? [];
    const color = Number.isFinite(red + green + blue) ? ([red, green, blue, 1] as const) : undefined;
    segments.set(Number(part('labelvalue') ?? i + 1), { name: part('name') ?? '', color });
  }
  return segments.size > 0 ? segments : undefined;
}

export async function read(file: InputFile): Promise<VolumeFile> {
  if (file.gzip) throw inputError('a NRRD header cannot itself be gzipped: gunzip the file first');
  const reader = new ByteReader(file);
  const header = await readHeader(reader);
  const placement = geometry(header);
  const type = typeOf(header, /^(ascii|te?xt)$/i.test(required(header, 'encoding')));
  const detached = header.get('datafile');
  const samples =
    detached === undefined
      ? await readData(file.source, reader.offset, header, placement.size, type)
      : await readData(resolve(dirname(file.requirePath()), detached), 0, header, placement.size, type).catch(
          (error: unknown) => {
            throw readError(`its data file, ${detached}`, error);
          },
        );
  const initials = (header.get('space') ?? '').toUpperCase().replace(/(\w)\w{3,}-?/g, '$1');
  const space = (['RAS', 'LAS', 'LPS'] as const).find((known) => initials.startsWith(known));
  const unit = /[^\s"]+/.exec(header.get('spaceunits') ?? header.get('units') ?? '')?.[0] ?? (space ? 'mm' : '');
  return {
    format: 'NRRD',
    type: typeName(type),
    ...placement,
    samples,
    space,
    metres: METRES.get(squeeze(unit)),
    segments: segmentsIn(header),
    warnings: [],
  };
}
