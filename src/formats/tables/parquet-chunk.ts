/** Decodes one column of Parquet row groups. hyparquet's version is pinned, since its inner modules are used. */
import { brotliDecompressSync, crc32, gunzipSync } from 'node:zlib';
import type { CompressionCodec, Compressors, SchemaElement } from 'hyparquet';
import { parquetHeader, readPage } from 'hyparquet/src/column.js';
import { convert, DEFAULT_PARSERS } from 'hyparquet/src/convert.js';
import { decompressPage } from 'hyparquet/src/datapage.js';
import { readVarInt } from 'hyparquet/src/thrift.js';
import { copyValues } from '../../core/copy.js';
import { inputError } from '../../core/errors.js';
import { task } from '../../core/parallel.js';
import { LabelSet, type Numbers } from '../../data/column.js';
import { readStored, type FileVersion } from '../file-version.js';
import { viewOf } from '../scalars.js';
import { loadZstd } from '../zstd.js';

export interface ColumnPlan {
  readonly root: SchemaElement;
  readonly element: SchemaElement;
  readonly ticksPerSecond: number;
}

/** One column of one row group: its rows in the table, and its bytes in the file. */
export interface Chunk {
  readonly first: number;
  readonly rows: number;
  readonly start: number;
  readonly bytes: number;
  readonly codec: CompressionCodec;
}

const PARSERS = {
  ...DEFAULT_PARSERS,
  timestampFromMilliseconds: (ticks: bigint) => Number(ticks) / 1e3,
  timestampFromMicroseconds: (ticks: bigint) => Number(ticks) / 1e6,
  timestampFromNanoseconds: (ticks: bigint) => Number(ticks) / 1e9,
  jsonFromBytes: (bytes: Uint8Array): unknown => DEFAULT_PARSERS.stringFromBytes(bytes),
  dateFromDays: (days: number) => days * 86400,
};

let snappy: Compressors['SNAPPY'];

/** Loads one codec. Loading them all would take each worker longer than its share of most files. */
async function compressorsFor(codec: CompressionCodec): Promise<Compressors> {
  const within = (length: number) => ({ maxOutputLength: Math.max(1, length) });
  if (codec === 'UNCOMPRESSED') return {};
  if (codec === 'SNAPPY') return { SNAPPY: (snappy ??= (await import('hysnappy')).snappyUncompressor()) };
  if (codec === 'ZSTD') return { ZSTD: await loadZstd() };
  if (codec === 'GZIP') return { GZIP: (input, length) => gunzipSync(input, within(length)) };
  if (codec === 'BROTLI') return { BROTLI: (input, length) => brotliDecompressSync(input, within(length)) };
  return (await import('hyparquet-compressors')).compressors;
}

type Reader = Parameters<typeof readPage>[0];
type Header = Parameters<typeof readPage>[1];
type Decoder = Parameters<typeof readPage>[2];

/**
 * Returns the size of a page's definition levels if they are one run that says that no value is missing, and otherwise
 * 0.
 */
function bytesOfFullLevels(page: Uint8Array, rows: number): number {
  const reader = { view: viewOf(page), offset: 4 };
  const isFull = page.length > 5 && readVarInt(reader) === 2 * rows && page[reader.offset] === 1;
  return isFull ? 4 + reader.view.getUint32(0, true) : 0;
}

/**
 * Reads a page's values. Most writers let any column have nulls, and hyparquet would expand every row's definition
 * level, so the levels of a page with no nulls are skipped.
 */
function readValues(reader: Reader, header: Header, decoder: Decoder, dictionary?: Numbers | Int32Array) {
  const { element, schemaPath, codec, compressors } = decoder;
  if (!header.data_page_header || element.repetition_type !== 'OPTIONAL')
    return readPage(reader, header, decoder, dictionary, 0).data ?? [];
  const stored = new Uint8Array(
    reader.view.buffer,
    reader.view.byteOffset + reader.offset,
    header.compressed_page_size,
  );
  reader.offset += stored.length;
  const page = decompressPage(stored, header.uncompressed_page_size, codec, compressors);
  const skipped = bytesOfFullLevels(page, header.data_page_header.num_values);
  const rest = page.subarray(skipped);
  const required = { ...schemaPath[1], element: { ...element, repetition_type: 'REQUIRED' as const } };
  return (
    readPage(
      { view: viewOf(rest), offset: 0 },
      { ...header, compressed_page_size: rest.length, uncompressed_page_size: rest.length },
      { ...decoder, codec: 'UNCOMPRESSED', schemaPath: skipped > 0 ? [schemaPath[0], required] : schemaPath },
      dictionary,
      0,
    ).data ?? []
  );
}

const isFloats = (values: unknown) => values instanceof Float64Array || values instanceof Float32Array;

// V8 compiles each of these for the few kinds of array that it meets, where one loop for all would be slow.
function copyCodes(page: ArrayLike<number | null>, codes: Int32Array): void {
  for (let i = 0; i < codes.length; i++) codes[i] = page[i] ?? -1;
}

function copyNumbers(page: ArrayLike<number | null>, numbers: Numbers): void {
  for (let i = 0; i < numbers.length; i++) numbers[i] = page[i] ?? NaN;
}

/** Fills the chunks' rows of `values`. Text is stored as codes into the labels that it returns. */
export const decodeChunks = task(
  import.meta.url,
  'decodeChunks',
  async (
    source: FileVersion | Uint8Array,
    { root, element, ticksPerSecond }: ColumnPlan,
    chunks: readonly Chunk[],
    values: Numbers | Int32Array,
  ) => {
    const set = new LabelSet();
    const isText = values instanceof Int32Array;
    const valueOf = (value: unknown) => {
      if (!isText) return Number(value ?? NaN) / ticksPerSecond;
      if (value == null || value === '') return -1;
      const text =
        value instanceof Uint8Array ? Buffer.from(value).toString('hex') : (value as string | boolean).toString();
      return set.codeOf(text);
    };
    const leaf = { element, children: [], count: 1, path: [element.name] };
    const schemaPath = [{ element: root, children: [leaf], count: 2, path: [] }, leaf];

    for (const { first, rows, start, bytes: length, codec } of chunks) {
      const bytes = readStored(source, start, length);
      const reader = { view: viewOf(bytes), offset: 0 };
      const decoder = {
        pathInSchema: leaf.path,
        type: element.type ?? 'BYTE_ARRAY',
        element,
        schemaPath,
        codec,
        parsers: PARSERS,
        compressors: await compressorsFor(codec),
      };
      let dictionary: Numbers | Int32Array | undefined;
      for (let row = first; row < first + rows;) {
        const header = parquetHeader(reader);
        if (
          header.crc !== undefined &&
          crc32(bytes.subarray(reader.offset, reader.offset + header.compressed_page_size)) !== header.crc >>> 0
        )
          throw inputError(
            `a page's checksum is wrong in column "${element.name}", from row ${row}, so the file is damaged`,
          );
        const page = readValues(reader, header, decoder, dictionary);
        // Converting the dictionary once makes each page that uses it a list of finished numbers.
        if (header.type === 'DICTIONARY_PAGE') {
          const entries = convert(page, decoder) as ArrayLike<unknown>;
          if (isText) dictionary = Int32Array.from(entries, valueOf);
          else dictionary = isFloats(entries) ? entries : Float64Array.from(entries, valueOf);
          continue;
        }
        if (page.length === 0 && header.compressed_page_size <= 0)
          throw inputError(`column "${element.name}" is cut short`);
        const isFinished =
          dictionary !== undefined &&
          (header.data_page_header ?? header.data_page_header_v2)?.encoding.endsWith('_DICTIONARY');
        const count = Math.min(page.length, first + rows - row);
        const target = values.subarray(row, row + count);
        if (!isText && isFloats(page)) copyValues(page.subarray(0, count), target);
        else if (isFinished && isText) copyCodes(page as ArrayLike<number | null>, target as Int32Array);
        else if (isFinished) copyNumbers(page as ArrayLike<number | null>, target as Numbers);
        else for (let i = 0; i < count; i++) target[i] = valueOf(page[i]);
        row += count;
      }
    }
    return set.labels;
  },
  'read',
);
