/** An open Parquet file, and where its columns lie in it. */
import { parquetMetadataAsync, type AsyncBuffer, type FileMetaData } from 'hyparquet';
import { inputError } from '../../core/errors.js';
import { wholeFile } from '../bytes.js';
import type { FileVersion } from '../file-version.js';
import { InputFile } from '../input-file.js';
import type { Chunk } from './parquet-chunk.js';

/** Small row groups go to a worker together, until they have about this many rows. */
const ROWS_PER_TASK = 2 ** 17;

export interface ParquetFile {
  readonly file: InputFile;
  readonly source: FileVersion | Uint8Array;
  readonly buffer: AsyncBuffer;
  readonly metadata: FileMetaData;
}

export async function openParquet(input: InputFile): Promise<ParquetFile> {
  const file = input.gzip ? new InputFile(new Uint8Array(await wholeFile(input))) : input;
  const slice = async (start: number, end = file.size) => new Uint8Array(await file.read(start, end - start)).buffer;
  const buffer = { byteLength: file.size, slice };
  return {
    file,
    source: file.version ?? (file.source as Uint8Array),
    buffer,
    metadata: await parquetMetadataAsync(buffer),
  };
}

/** A column's chunks, in runs that make one task each. */
export function chunksOf(metadata: FileMetaData, name: string): Chunk[][] {
  const runs: Chunk[][] = [];
  let first = 0;
  for (const group of metadata.row_groups) {
    const stored = group.columns.find((column) => column.meta_data?.path_in_schema[0] === name)?.meta_data;
    if (!stored) throw inputError(`a row group has no column "${name}"`);
    const start = Number(stored.dictionary_page_offset || stored.data_page_offset);
    const chunk = {
      first,
      rows: Number(group.num_rows),
      start,
      bytes: Number(stored.total_compressed_size),
      codec: stored.codec,
    };
    const run = runs.at(-1);
    if (run && first - run[0].first < ROWS_PER_TASK) run.push(chunk);
    else runs.push([chunk]);
    first += chunk.rows;
  }
  return runs;
}
