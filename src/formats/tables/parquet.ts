/** Parquet, one column of one row group at a time. */
import {
  parquetMetadataAsync,
  parquetRead,
  parquetSchema,
  type AsyncBuffer,
  type FileMetaData,
  type SchemaTree,
} from 'hyparquet';
import { compressors } from 'hyparquet-compressors';
import { ColumnBuilder, requireRowCount, type Column } from '../../data/column.js';
import type { Field } from '../../data/field.js';
import { wholeFile } from '../bytes.js';
import { weakly, type Selection, type StoredFrame, type StoredRows } from '../format.js';
import type { InputFile } from '../input-file.js';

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

async function openParquet(input: InputFile): Promise<{ file: AsyncBuffer; metadata: FileMetaData }> {
  const slice = async (start: number, end = input.size) => new Uint8Array(await input.read(start, end - start)).buffer;
  const file = input.gzip ? await wholeFile(input) : { byteLength: input.size, slice };
  return { file, metadata: await parquetMetadataAsync(file) };
}

export async function* findFrames(input: InputFile): AsyncGenerator<StoredFrame> {
  const load = weakly(() => openParquet(input));
  const fields = parquetSchema((await load()).metadata).children.map(fieldOf);
  yield {
    schema: { format: 'Parquet', fields, notes: [] },
    read: async (selection) => readColumns(await load(), fields, selection),
  };
}

async function readColumns(
  { file, metadata }: Awaited<ReturnType<typeof openParquet>>,
  fields: readonly Field[],
  selection: Selection,
): Promise<StoredRows> {
  const count = requireRowCount(Number(metadata.num_rows));
  const columns = new Map<number, Column>();
  for (const index of selection.keys()) {
    const { name, kind } = fields[index];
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
  return { count, columns };
}
