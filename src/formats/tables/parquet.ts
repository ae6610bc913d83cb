/** Parquet, one column of one row group at a time. */
import { asyncBufferFromFile, parquetMetadataAsync, parquetRead, parquetSchema, type SchemaTree } from 'hyparquet';
import { compressors } from 'hyparquet-compressors';
import {
  ColumnBuilder,
  requireRowCount,
  type Column,
  type Field,
  type Layout,
  type Table,
  type TableRequest,
} from './table.js';

const IN_SECONDS = {
  timestampFromMilliseconds: (ticks: bigint) => Number(ticks) / 1e3,
  timestampFromMicroseconds: (ticks: bigint) => Number(ticks) / 1e6,
  timestampFromNanoseconds: (ticks: bigint) => Number(ticks) / 1e9,
  dateFromDays: (days: number) => days * 86400,
};

function fieldOf({ element, children }: SchemaTree): Field {
  const { name, type = '', converted_type: converted, logical_type: logical } = element;
  if (children.length > 0 || element.repetition_type === 'REPEATED') return { name, kind: 'other' };
  const isPackedNumber = converted === 'DECIMAL' || logical?.type === 'DECIMAL' || logical?.type === 'FLOAT16';
  const isText = type === 'BOOLEAN' || (type.endsWith('BYTE_ARRAY') && !isPackedNumber);
  const isDate = type === 'INT96' || /^(DATE|TIMESTAMP)/.test(logical?.type ?? converted ?? '');
  return { name, kind: isText ? 'text' : 'number', isDate, ...(converted === 'UINT_8' && { fullScale: 255 }) };
}

/** `source` is a path, or the whole file. */
export async function readParquet(source: string | ArrayBuffer, request: TableRequest): Promise<Table> {
  const file = typeof source === 'string' ? await asyncBufferFromFile(source) : source;
  const metadata = await parquetMetadataAsync(file);
  const count = requireRowCount(Number(metadata.num_rows));
  const layout: Layout = { format: 'Parquet', fields: parquetSchema(metadata).children.map(fieldOf), notes: [] };
  const columns = new Map<number, Column>();
  for (const index of request.select(layout).keys()) {
    const { name, kind } = layout.fields[index];
    const builder = new ColumnBuilder(count, kind === 'text' ? 'text' : 'number');
    let rowStart = 0;
    for (const group of metadata.row_groups) {
      const rowEnd = rowStart + Number(group.num_rows);
      const chunks: { columnData: ArrayLike<unknown>; rowStart: number }[] = [];
      const onChunk = (chunk: (typeof chunks)[number]) => chunks.push(chunk);
      await parquetRead({
        file,
        metadata,
        compressors,
        parsers: IN_SECONDS,
        columns: [name],
        rowStart,
        rowEnd,
        onChunk,
      });
      for (const chunk of chunks) builder.set(chunk.columnData, chunk.rowStart);
      rowStart = rowEnd;
    }
    columns.set(index, builder.column);
  }
  return { layout, count, columns };
}
