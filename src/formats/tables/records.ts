/** Reads binary records of one size into columns. */
import { inputError } from '../../core/errors.js';
import { spans } from '../../core/math.js';
import { pause } from '../../core/pace.js';
import { allocate, onWorker, task } from '../../core/parallel.js';
import { ColumnBuilder, type Column, type Numbers } from '../../data/column.js';
import type { Field } from '../../data/field.js';
import type { ByteReader } from '../bytes.js';
import { readStored, type FileVersion } from '../file-version.js';
import type { ReadOptions } from '../format.js';
import { fitsFloat32, scalarReader, viewOf, type ScalarReader, type ScalarType } from '../scalars.js';

/** One value of a record. */
export type Slot = { readonly name: string; readonly offset: number } & (
  | {
      readonly type: ScalarType;
      /** The shift and the mask that pick some of a whole number's bits. */
      readonly bits?: readonly [number, number];
      /** The value is what is stored times `scale`, plus `origin`. */
      readonly scale?: number;
      readonly origin?: number;
      /** The stored value that stands for none. */
      readonly missing?: number;
      /** Any other conversion of the stored value. A slot that has one cannot be sent to a worker. */
      readonly convert?: (stored: number) => number;
      readonly isDate?: boolean;
    }
  | { readonly text: (record: Buffer, at: number) => string }
);

export function fieldOf(slot: Slot): Field {
  if ('text' in slot) return { name: slot.name, kind: 'text' };
  const isByte = slot.type.kind === 'u' && slot.type.bytes === 1;
  return { name: slot.name, kind: 'number', isDate: slot.isDate, ...(isByte && { fullScale: 255 }) };
}

/** Copies values that are stored as the column holds them, which is the usual case and several times quicker. */
function copyAsStored(records: Buffer, offset: number, stride: number, values: Numbers): void {
  const size = values.BYTES_PER_ELEMENT;
  const stored = new (size === 4 ? Float32Array : Float64Array)(
    records.buffer as ArrayBuffer,
    records.byteOffset,
    records.length / size,
  );
  for (let i = 0, at = offset / size, step = stride / size; i < values.length; i++, at += step) values[i] = stored[at];
}

function copyValues(read: ScalarReader, view: DataView, offset: number, stride: number, values: Numbers): void {
  for (let i = 0; i < values.length; i++) values[i] = read(view, offset + i * stride);
}

export type NumberSlot = Extract<Slot, { type: unknown }>;

export function fillNumbers(
  records: Buffer,
  { name, type, bits, scale = 1, origin = 0, missing, convert, offset }: NumberSlot,
  stride: number,
  values: Numbers,
): void {
  const stored = scalarReader(type);
  if (!stored) throw inputError(`${name} has a type of ${type.bytes} bytes that cannot be read`);
  const isFloat = type.kind === 'f' && type.isLittleEndian && type.bytes === values.BYTES_PER_ELEMENT;
  if (isFloat && (records.byteOffset | offset | stride) % type.bytes === 0)
    copyAsStored(records, offset, stride, values);
  else copyValues(convert ? (view, at) => convert(stored(view, at)) : stored, viewOf(records), offset, stride, values);
  if (bits) for (let i = 0; i < values.length; i++) values[i] = (values[i] >> bits[0]) & bits[1];
  if (missing !== undefined) for (let i = 0; i < values.length; i++) if (values[i] === missing) values[i] = NaN;
  if (scale !== 1 || origin !== 0) for (let i = 0; i < values.length; i++) values[i] = values[i] * scale + origin;
}

export function allocateNumbers({ type, origin }: NumberSlot, count: number, isShared?: boolean): Numbers {
  return fitsFloat32(type) && origin === undefined
    ? allocate(Float32Array, count, isShared)
    : allocate(Float64Array, count, isShared);
}

/** Returns a column, and a way to fill it from consecutive records. */
function collector(slot: Slot, count: number, stride: number): [Column, (records: Buffer, first: number) => void] {
  if ('text' in slot) {
    const builder = new ColumnBuilder(count, 'text');
    const texts = (records: Buffer) =>
      Array.from({ length: records.length / stride }, (_, i) => slot.text(records, slot.offset + i * stride));
    return [builder.column, (records, first) => builder.set(texts(records), first)];
  }
  const values = allocateNumbers(slot, count);
  return [
    values,
    (records, first) => fillNumbers(records, slot, stride, values.subarray(first, first + records.length / stride)),
  ];
}

const TASK_BYTES = 2 ** 22;
const LEAST_PARALLEL_BYTES = 2 ** 18;
let taskBytes: Buffer | undefined;

export const readRecordSpan = task(
  import.meta.url,
  'readRecordSpan',
  (version: FileVersion, start: number, stride: number, slots: readonly NumberSlot[], columns: readonly Numbers[]) => {
    taskBytes ??= Buffer.allocUnsafeSlow(TASK_BYTES);
    const records = readStored(version, start, columns[0].length * stride, taskBytes);
    slots.forEach((slot, i) => fillNumbers(records, slot, stride, columns[i]));
  },
  'read',
);

async function readOnWorkers(
  reader: ByteReader,
  version: FileVersion,
  count: number,
  stride: number,
  slots: readonly NumberSlot[],
  signal?: AbortSignal,
): Promise<Numbers[]> {
  const columns = slots.map((slot) => allocateNumbers(slot, count, true));
  const { offset, file } = reader;
  reader.seek(offset + count * stride);
  await Promise.all(
    spans(count, Math.floor(TASK_BYTES / stride)).map(async ({ first, count: rows }) => {
      await onWorker(
        readRecordSpan,
        [
          version,
          offset + first * stride,
          stride,
          slots,
          columns.map((values) => values.subarray(first, first + rows)),
        ],
        signal,
      );
      file.countRead(rows * stride);
    }),
  );
  return columns;
}

/** Returns a column for each slot, or undefined if the file ends first. */
export async function readRecords(
  reader: ByteReader,
  { count, stride }: { count: number; stride: number },
  slots: readonly Slot[],
  { isLarge, signal }: Partial<ReadOptions> = {},
): Promise<Column[] | undefined> {
  const { version } = reader.file;
  if (version && reader.offset + count * stride > version.size) return undefined;
  const isPlain = (slot: Slot): slot is NumberSlot => 'type' in slot && !slot.convert;
  if (
    version &&
    isLarge &&
    count * stride >= LEAST_PARALLEL_BYTES &&
    stride <= TASK_BYTES &&
    slots.length > 0 &&
    slots.every(isPlain)
  )
    return readOnWorkers(reader, version, count, stride, slots, signal);
  const collectors = slots.map((slot) => collector(slot, count, stride));
  for (let first = 0; first < count;) {
    // Taking just what has been read, where that is a whole record or more, saves joining one block to the next.
    const step = Math.min(count - first, Math.max(1, Math.floor((reader.buffer.length - reader.position) / stride)));
    await pause(signal);
    const records = await reader.take(step * stride);
    reader.file.countRead(records.length);
    if (records.length < step * stride) return undefined;
    for (const [, fill] of collectors) fill(records, first);
    first += step;
  }
  return collectors.map(([column]) => column);
}
