/** Arrow IPC files and streams, which include Feather version 2. */
import { CompressionType, setCompressionCodec, tableFromIPC, Type, type DataType } from '@uwdata/flechette';
import { decompressZstd } from 'hyparquet-compressors';
import lz4 from 'lz4js';
import {
  ColumnBuilder,
  requireRowCount,
  type Column,
  type Field,
  type Layout,
  type Table,
  type TableRequest,
} from './table.js';

function decoder(decode: (bytes: Uint8Array, size: number) => Uint8Array): Parameters<typeof setCompressionCodec>[1] {
  return { decode, encode: (bytes) => bytes };
}

const TIMES: readonly number[] = [Type.Date, Type.Timestamp];
const NUMBERS: readonly number[] = [Type.Int, Type.Float, Type.Decimal, Type.Time, Type.Duration, ...TIMES];
const TEXTS: readonly number[] = [Type.Utf8, Type.LargeUtf8, Type.Utf8View, Type.Bool];

function kindOf(type: DataType): Field['kind'] {
  if (type.typeId === Type.Dictionary) return kindOf(type.dictionary);
  return NUMBERS.includes(type.typeId) ? 'number' : TEXTS.includes(type.typeId) ? 'text' : 'other';
}

export function readArrow(file: ArrayBuffer, request: TableRequest): Table {
  setCompressionCodec(CompressionType.LZ4_FRAME, decoder(lz4.decompress));
  setCompressionCodec(
    CompressionType.ZSTD,
    decoder((bytes, size) => decompressZstd(bytes, new Uint8Array(size))),
  );
  const table = tableFromIPC(file, { useBigInt: true });
  const count = requireRowCount(table.numRows);
  const fields = table.schema.fields.map(({ name, type }) => ({ name, kind: kindOf(type) }));
  const layout: Layout = { format: 'Arrow', fields, notes: [] };
  const columns = new Map<number, Column>();
  for (const index of request.select(layout).keys()) {
    const source = table.getChildAt(index);
    const { column } = new ColumnBuilder(count, fields[index].kind === 'text' ? 'text' : 'number').set(
      source.toArray(),
    );
    const isMilliseconds = TIMES.includes(source.type.typeId) && column instanceof Float64Array;
    columns.set(index, isMilliseconds ? column.map((time) => time / 1000) : column);
  }
  return { layout, count, columns };
}
