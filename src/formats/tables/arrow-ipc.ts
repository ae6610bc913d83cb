/** Arrow's bytes as a table, by way of flechette. Its version is pinned, since its inner modules are used. */
import type { Table } from '@uwdata/flechette';
import { decodeIPC, type IpcField, type IpcParts, type IpcRecord } from '@uwdata/flechette/src/decode/decode-ipc.js';
import { createTable } from '@uwdata/flechette/src/decode/table-from-ipc.js';
import { CompressionType, setCompressionCodec } from '@uwdata/flechette/src/index.js';
import { inputError } from '../../core/errors.js';
import { readStored, type FileVersion } from '../file-version.js';
import { unpackLz4Frame } from '../lz4.js';
import { loadZstd } from '../zstd.js';
import { requireSoundLengths } from './arrow-lengths.js';

/** The parts of a flechette batch that are checked. */
interface Batch {
  readonly length: number;
  readonly values?: ArrayLike<unknown> | null;
  readonly offsets?: ArrayLike<number | bigint> | null;
  readonly children?: readonly Batch[] | null;
  readonly type: { readonly typeId: number };
}

/**
 * Throws if a batch's lengths or offsets are damaged. flechette trusts them, and damaged ones would have it fill the
 * memory.
 */
function requireSound({ length, values, offsets, children, type }: Batch): void {
  const inner = children?.at(0)?.length ?? values?.length ?? 0;
  // Unions and list views have offsets that need not rise, one for each value.
  if (offsets && length > 0 && ![14, 25, 26].includes(type.typeId)) {
    for (let i = 0; i < length; i++)
      if (!(offsets[i] >= 0 && offsets[i] <= offsets[i + 1] && offsets[i + 1] <= inner))
        throw inputError("it is damaged: a column's offsets lie outside its values");
  } else if (values && 8 * values.length < length) {
    throw inputError('it is damaged: a column has fewer values than rows');
  }
  children?.forEach(requireSound);
}

function soundTable(parts: IpcParts): Table {
  const table = createTable(parts, { useBigInt: true });
  for (const column of table.children) (column.data as unknown as Batch[]).forEach(requireSound);
  return table;
}

/** A table unpacks its dictionaries as it is made, so each is first checked as a table of its own. */
function requireSoundDictionaries({ schema, dictionaries }: IpcParts): void {
  const fields = [...(schema?.fields ?? [])];
  for (const { type } of fields) fields.push(...(type.children ?? []));
  for (const { id, data, body } of dictionaries) {
    const type = fields.find((field) => field.type.dictionary && field.type.id === id)?.type.dictionary;
    if (type) soundTable({ schema: { ...schema, fields: [{ type }] }, dictionaries: [], records: [{ ...data, body }] });
  }
}

/**
 * The number of buffers that a type has in a batch, by Arrow's number for the type. Types that are not listed have two.
 */
const BUFFERS: Partial<Record<number, number>> = { 1: 0, 4: 3, 5: 3, 13: 1, 16: 1, 19: 3, 20: 3, 22: 0, 25: 3, 26: 3 };
const UNION = 14;
const VIEWS = [23, 24];
/** From this version on, a union has no buffer of nulls. */
const VERSION_5 = 4;

/** Where a column starts in each of a batch's lists. */
interface Cursor {
  nodes: number;
  regions: number;
  variadic: number;
}

function passOver({ type }: IpcField, record: IpcRecord, version: number, cursor: Cursor): void {
  cursor.nodes++;
  cursor.regions +=
    type.typeId === UNION ? 1 + Number(type.mode) + Number(version < VERSION_5) : (BUFFERS[type.typeId] ?? 2);
  if (VIEWS.includes(type.typeId)) cursor.regions += record.variadic[cursor.variadic++];
  for (const child of type.children ?? []) passOver(child, record, version, cursor);
}

/** An open file, of which only the descriptions and the dictionaries have been read. */
export class ArrowFile {
  readonly fields: readonly IpcField[];
  /** The rows of each batch. */
  readonly lengths: readonly number[];
  private readonly starts = new Map<IpcRecord, Cursor[]>();

  private constructor(
    private readonly source: FileVersion | Uint8Array,
    private readonly parts: IpcParts,
  ) {
    this.fields = parts.schema?.fields ?? [];
    this.lengths = parts.records.map(({ length }) => length);
  }

  static async open(source: FileVersion | Uint8Array): Promise<ArrowFile> {
    // The system gives no memory to the pages that are never filled.
    const bytes = source instanceof Uint8Array ? source : new Uint8Array(source.size);
    const fetch = (start: number, length: number) => {
      if (bytes !== source) bytes.set(readStored(source, start, Math.min(length, bytes.length - start)), start);
    };
    fetch(0, 8);
    const isFile = Buffer.from(bytes.subarray(0, 6)).toString() === 'ARROW1';
    requireSoundLengths(bytes.buffer as ArrayBuffer, isFile, fetch);
    const parts = decodeIPC(bytes.buffer as ArrayBuffer);
    const encode = (raw: Uint8Array) => raw;
    setCompressionCodec(CompressionType.LZ4_FRAME, { encode, decode: unpackLz4Frame });
    const batches = [...parts.records, ...parts.dictionaries.map(({ data }) => data)];
    if (batches.some(({ compression }) => compression?.codec === CompressionType.ZSTD))
      setCompressionCodec(CompressionType.ZSTD, { encode, decode: await loadZstd() });
    for (const { body } of parts.dictionaries) fetch(body.byteOffset, body.length);
    requireSoundDictionaries(parts);
    // In a file, unlike a stream, a dictionary may follow the rows that use it. polars puts it there.
    return new ArrowFile(source, isFile ? { ...parts, dictsBeforeRecord: undefined } : parts);
  }

  /** Returns a table of one column, from some batches. Only that column's bytes are read. */
  column(place: number, batches: readonly number[]): Table {
    const { schema, records, dictsBeforeRecord } = this.parts;
    const ids = new Set<number | undefined>();
    const fields = [this.fields[place]];
    for (const { type } of fields) {
      ids.add(type.dictionary && type.id);
      fields.push(...(type.children ?? type.dictionary?.children ?? []));
    }
    const dictionariesAmong = (count?: number) =>
      this.parts.dictionaries.slice(0, count).filter(({ id }) => ids.has(id));
    return soundTable({
      schema: { ...schema, fields: [this.fields[place]] },
      dictionaries: dictionariesAmong(),
      records: batches.map((batch) => this.partOf(records[batch], place)),
      dictsBeforeRecord:
        dictsBeforeRecord && batches.map((batch) => dictionariesAmong(dictsBeforeRecord[batch]).length),
    });
  }

  private startsIn(record: IpcRecord): Cursor[] {
    const cursor = { nodes: 0, regions: 0, variadic: 0 };
    const starts = [{ ...cursor }];
    for (const field of this.fields) {
      passOver(field, record, this.parts.schema?.version ?? VERSION_5, cursor);
      starts.push({ ...cursor });
    }
    return starts;
  }

  private partOf(record: IpcRecord, place: number): IpcRecord {
    const starts = this.starts.get(record) ?? this.startsIn(record);
    this.starts.set(record, starts);
    const [from, to] = starts.slice(place);
    const regions = record.regions.slice(from.regions, to.regions);
    const filled = regions.filter(({ length }) => length > 0);
    const end = Math.max(0, ...filled.map(({ offset, length }) => offset + length));
    const start = Math.min(end, ...filled.map(({ offset }) => offset));
    if (start < 0 || end > record.body.length) throw inputError('it is damaged: a column lies outside its batch');
    const stored = readStored(this.source, record.body.byteOffset + start, end - start);
    return {
      ...record,
      nodes: record.nodes.slice(from.nodes, to.nodes),
      variadic: record.variadic.slice(from.variadic, to.variadic),
      regions: regions.map(({ offset, length }) => ({ offset: length > 0 ? offset - start : 0, length })),
      body: new Uint8Array(stored.buffer, stored.byteOffset, stored.length),
    };
  }
}
