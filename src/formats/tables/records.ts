/** Binary records of one size into columns. */
import { inputError } from '../../core/errors.js';
import { ColumnBuilder, type Column, type Numbers } from '../../data/column.js';
import type { Field } from '../../data/field.js';
import type { ByteReader } from '../bytes.js';
import { fitsFloat32, scalarReader, viewOf, type ScalarReader, type ScalarType } from '../scalars.js';

/** One value of a record. */
export type Slot = { readonly name: string; readonly offset: number } & (
  | { readonly type: ScalarType; readonly convert?: (stored: number) => number; readonly isDate?: boolean }
  | { readonly text: (record: Buffer, at: number) => string }
);

export function fieldOf(slot: Slot): Field {
  if ('text' in slot) return { name: slot.name, kind: 'text' };
  const isByte = slot.type.kind === 'u' && slot.type.bytes === 1;
  return { name: slot.name, kind: 'number', isDate: slot.isDate, ...(isByte && { fullScale: 255 }) };
}

/** Where the values are stored as the column holds them, which is the usual case and several times quicker. */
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

/** Returns a column, and a way to fill it from consecutive records. */
function collector(slot: Slot, count: number, stride: number): [Column, (records: Buffer, first: number) => void] {
  if ('text' in slot) {
    const builder = new ColumnBuilder(count, 'text');
    const texts = (records: Buffer) =>
      Array.from({ length: records.length / stride }, (_, i) => slot.text(records, slot.offset + i * stride));
    return [builder.column, (records, first) => builder.set(texts(records), first)];
  }
  const { type, convert, offset } = slot;
  const stored = scalarReader(type);
  if (!stored) throw inputError(`${slot.name} has a type of ${type.bytes} bytes that cannot be read`);
  const read: ScalarReader = convert ? (view, at) => convert(stored(view, at)) : stored;
  const values = fitsFloat32(type) ? new Float32Array(count) : new Float64Array(count);
  const isFloat = type.kind === 'f' && type.isLittleEndian && type.bytes === values.BYTES_PER_ELEMENT;
  const fill = (records: Buffer, first: number) => {
    const part = values.subarray(first, first + records.length / stride);
    if (isFloat && (records.byteOffset | offset | stride) % type.bytes === 0)
      copyAsStored(records, offset, stride, part);
    else copyValues(read, viewOf(records), offset, stride, part);
  };
  return [values, fill];
}

/** A column for each slot, or undefined if the file ends first. */
export async function readRecords(
  reader: ByteReader,
  { count, stride }: { count: number; stride: number },
  slots: readonly Slot[],
): Promise<Column[] | undefined> {
  const collectors = slots.map((slot) => collector(slot, count, stride));
  for (let first = 0; first < count;) {
    // Taking just what has been read, where that is a whole record or more, saves joining one block to the next.
    const step = Math.min(count - first, Math.max(1, Math.floor((reader.buffer.length - reader.position) / stride)));
    const records = await reader.take(step * stride);
    if (records.length < step * stride) return undefined;
    for (const [, fill] of collectors) fill(records, first);
    first += step;
  }
  return collectors.map(([column]) => column);
}
