/** LAS 1.0 to 1.4, with any extra bytes; and LAZ and COPC, which are the same records compressed in chunks. */
import { inputError } from '../../core/errors.js';
import { ceilDiv, spans } from '../../core/math.js';
import { counted } from '../../core/words.js';
import { requireRowCount, type Numbers } from '../../data/column.js';
import { componentNames } from '../../data/column-names.js';
import type { Field } from '../../data/field.js';
import { bytesAt, requireSpan } from '../binary.js';
import { ByteReader } from '../bytes.js';
import type { ReadOptions, StoredFrame } from '../format.js';
import type { InputFile } from '../input-file.js';
import type { ScalarType } from '../scalars.js';
import { readRecords, type NumberSlot } from '../tables/records.js';
import { IN_METRES, inMetres, isInDegrees } from './las-degrees.js';

const number = (kind: ScalarType['kind'], bytes: number): ScalarType => ({ kind, bytes, isLittleEndian: true });
const BYTE = number('u', 1);
const WORD = number('u', 2);
/** For each point format: its length, and where its time, colour and infrared are. */
// prettier-ignore
const FORMATS = [[20], [28, 20], [26, 0, 20], [34, 20, 28], [57, 20], [63, 20, 28], [30, 22], [36, 22, 30], [38, 22, 30, 36], [59, 22], [67, 22, 30, 36]];
// prettier-ignore
const EXTRA_TYPES = [BYTE, number('i', 1), WORD, number('i', 2), number('u', 4), number('i', 4), number('u', 8), number('i', 8), number('f', 4), number('f', 8)];
const EXTRA_BYTES = 192;
const EXTRA_RECORD = 'LASF_Spec 4';
/** The standard classes, as maps colour them: ground, three heights of plants, buildings, noise and water among them. */
// prettier-ignore
const CLASS_COLORS = ['#b0b0b0', '#8f99a3', '#a9743f', '#a6d96a', '#4daf4a', '#1a6b34', '#e6550d', '#e7298a', '#c9a227', '#2b83ba', '#7b3294', '#555555'];
/** Colours are looked for in so many stretches of so many points. */
const SAMPLES = 16;
const SAMPLE_POINTS = 4096;

function standardSlots(head: Buffer, format: number): NumberSlot[] {
  const [, time, color, infrared] = FORMATS[format];
  const at = (name: string, offset: number, type: ScalarType, more: Partial<NumberSlot> = {}) => ({
    name,
    offset,
    type,
    ...more,
  });
  const flags =
    format < 6
      ? [
          at('return_number', 14, BYTE, { bits: [0, 7] }),
          at('number_of_returns', 14, BYTE, { bits: [3, 7] }),
          at('classification', 15, BYTE, { bits: [0, 31] }),
          at('withheld', 15, BYTE, { bits: [7, 1] }),
          at('scan_angle', 16, number('i', 1)),
          at('point_source_id', 18, WORD),
        ]
      : [
          at('return_number', 14, BYTE, { bits: [0, 15] }),
          at('number_of_returns', 14, BYTE, { bits: [4, 15] }),
          at('classification', 16, BYTE),
          at('withheld', 15, BYTE, { bits: [2, 1] }),
          at('scan_angle', 18, number('i', 2), { scale: 0.006 }),
          at('point_source_id', 20, WORD),
        ];
  return [
    ...['x', 'y', 'z'].map((name, axis) =>
      at(name, 4 * axis, number('i', 4), {
        scale: head.readDoubleLE(131 + 8 * axis),
        origin: head.readDoubleLE(155 + 8 * axis),
      }),
    ),
    at('intensity', 12, WORD),
    ...flags,
    at('user_data', 17, BYTE),
    ...(time ? [at('gps_time', time, number('f', 8))] : []),
    ...(color ? ['red', 'green', 'blue'].map((name, i) => at(name, color + 2 * i, WORD)) : []),
    ...(infrared ? [at('nir', infrared, WORD)] : []),
  ];
}

/** The flags by which a descriptor of extra bytes says what it states. */
const STATES = { missing: 1, scale: 8, origin: 16 };

/** Returns the value that stands for none, which a descriptor stores in eight bytes whatever the type. */
function missingValue(stated: Buffer, { kind, bytes }: ScalarType): number {
  if (kind === 'f') return bytes === 4 ? Math.fround(stated.readDoubleLE()) : stated.readDoubleLE();
  return Number(kind === 'i' ? stated.readBigInt64LE() : stated.readBigUInt64LE());
}

function extraSlots(descriptors: Buffer, first: number, stride: number): NumberSlot[] {
  const slots: NumberSlot[] = [];
  for (let at = 0, offset = first; at + EXTRA_BYTES <= descriptors.length; at += EXTRA_BYTES) {
    const code = descriptors[at + 2];
    const flags = descriptors[at + 3];
    // Codes from 1 are the ten types, from 11 pairs of them and from 21 triples. Code 0 is `flags` bytes of no type.
    const type = EXTRA_TYPES[(code + 9) % 10];
    if (code === 0) offset += flags;
    const stem = descriptors.toString('utf8', at + 4, at + 36).split('\0')[0];
    const names = componentNames(stem, Math.ceil(code / 10)).slice(0, 3);
    for (const [i, name] of names.entries()) {
      const scale = flags & STATES.scale ? descriptors.readDoubleLE(at + 112 + 8 * i) : 1;
      const origin = flags & STATES.origin ? descriptors.readDoubleLE(at + 136 + 8 * i) : 0;
      const missing = flags & STATES.missing ? missingValue(descriptors.subarray(at + 40 + 8 * i), type) : undefined;
      const scaling = flags & (STATES.scale | STATES.origin) ? { scale, origin } : {};
      if (offset + type.bytes <= stride) slots.push({ name, offset, type, missing, ...scaling });
      offset += type.bytes;
    }
  }
  return slots;
}

/** Returns the stretches of points in which colours are looked for. */
function sampledStretches(count: number): { first: number; count: number }[] {
  if (count <= SAMPLES * SAMPLE_POINTS) return [{ first: 0, count }];
  return spans(count, ceilDiv(count, SAMPLES)).map((span) => ({ ...span, count: Math.min(span.count, SAMPLE_POINTS) }));
}

/** Returns the records of variable length, by their user and number, such as "LASF_Spec 4". */
async function variableRecords(file: InputFile, head: Buffer): Promise<Map<string, Buffer>> {
  const records = new Map<string, Buffer>();
  const start = head.readUInt16LE(94);
  const bytes = await bytesAt(file, start, head.readUInt32LE(96) - start, 'its header');
  for (let at = 0, left = head.readUInt32LE(100); left > 0 && at + 54 <= bytes.length; left--) {
    const key = `${bytes.toString('latin1', at + 2, at + 18).split('\0')[0]} ${bytes.readUInt16LE(at + 18)}`;
    const end = at + 54 + bytes.readUInt16LE(at + 20);
    const body = bytes.subarray(at + 54, end);
    at = end;
    // Some programs add a second record of extra bytes, where the standard has one.
    records.set(key, key === EXTRA_RECORD ? Buffer.concat([records.get(key) ?? Buffer.alloc(0), body]) : body);
  }
  return records;
}

export async function* findFrames(file: InputFile, options: ReadOptions): AsyncGenerator<StoredFrame> {
  const isLong = (await bytesAt(file, 0, 227, 'its header'))[25] >= 4;
  const head = await bytesAt(file, 0, isLong ? 375 : 227, 'its header');
  const format = head[104] & 63;
  const isPacked = head[104] >= 128;
  const stride = head.readUInt16LE(105);
  const start = head.readUInt32LE(96);
  const count = requireRowCount((isLong && Number(head.readBigUInt64LE(247))) || head.readUInt32LE(107));
  if (format >= FORMATS.length || stride < FORMATS[format][0])
    throw inputError(`its point format, ${format} in ${stride} bytes, is not known`);
  const records = await variableRecords(file, head);
  const stored = [
    ...standardSlots(head, format),
    ...extraSlots(records.get(EXTRA_RECORD) ?? Buffer.alloc(0), FORMATS[format][0], stride),
  ];
  const isGeographic = isInDegrees(head, records);
  const slots = isGeographic ? inMetres(stored, head) : stored;

  if (!isPacked) await requireSpan(file, start, count * stride, `its ${counted(count, 'point')}`);
  const read = isPacked
    ? await (
        await import('./laz.js')
      ).openLaz(file, { start, count, format, stride }, records.get('laszip encoded 22204'), options)
    : async (wanted: readonly NumberSlot[], { first, count: rows }: { first: number; count: number }) =>
        (await readRecords(
          new ByteReader(file, { start: start + first * stride, end: start + (first + rows) * stride }),
          { count: rows, stride },
          wanted,
          options,
        )) as Numbers[];
  // Many files have room for colours, and none in it.
  const channels = slots.filter(({ name }) => /^(red|green|blue)$/.test(name));
  const stretches = channels.length > 0 ? sampledStretches(count) : [];
  let hasColors = false;
  for (const rows of stretches)
    hasColors ||= (await read(channels, rows)).some((values) => values.some((level) => level > 0));
  const fields = slots.map(({ name }): Field => ({
    name,
    kind: 'number',
    ...(name === 'withheld' && { hides: 'withheld point' }),
    ...(name === 'classification' && { categories: CLASS_COLORS.map((color, i) => [String(i), color]) }),
  }));
  const plainName = isPacked ? 'LAZ' : 'LAS';
  yield {
    schema: {
      format: records.has('copc 1') ? 'COPC' : plainName,
      fields,
      nature: 'points',
      notes: [`version ${head[24]}.${head[25]}, point format ${format}`, ...(isGeographic ? [IN_METRES] : [])],
      defaults: hasColors ? {} : { color: 'z' },
    },
    count,
    async read(selection) {
      const places = [...selection.keys()];
      const columns = await read(
        places.map((place) => slots[place]),
        { first: 0, count },
      );
      return { count, columns: new Map(places.map((place, i) => [place, columns[i]])) };
    },
  };
}
