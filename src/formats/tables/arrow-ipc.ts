/** Arrow's bytes as a table, by way of flechette. Its version is pinned, since its inner modules are used. */
import type { Table } from '@uwdata/flechette';
import { decodeIPC, type IpcParts } from '@uwdata/flechette/src/decode/decode-ipc.js';
import { createTable } from '@uwdata/flechette/src/decode/table-from-ipc.js';
import { CompressionType, setCompressionCodec } from '@uwdata/flechette/src/index.js';
import { decompressZstd } from 'hyparquet-compressors';
import lz4 from 'lz4js';
import { inputError } from '../../core/errors.js';
import { viewOf } from '../scalars.js';
import { requireSoundLengths } from './arrow-lengths.js';

const LZ4 = { magic: 0x184d2204, hasBlockSums: 0x10, hasSize: 0x08, isStored: 2 ** 31 };

/** lz4js's own reader of frames looks for a block's checksum on the wrong side of it, and polars writes those. */
function decompressLz4(frame: Uint8Array, size: number): Uint8Array {
  const [view, flags, output] = [viewOf(frame), frame[4], new Uint8Array(size)];
  let written = 0;
  for (let at = flags & LZ4.hasSize ? 15 : 7, word; (word = view.getUint32(at, true)) !== 0;) {
    const block = frame.subarray(at + 4, at + 4 + (word % LZ4.isStored));
    if (word >= LZ4.isStored) output.set(block, written);
    written =
      word >= LZ4.isStored ? written + block.length : lz4.decompressBlock(block, output, 0, block.length, written);
    at += 4 + block.length + (flags & LZ4.hasBlockSums ? 4 : 0);
  }
  if (view.getUint32(0, true) !== LZ4.magic || written !== size) throw inputError('its LZ4 data is damaged');
  return output;
}

/** What is checked of one of flechette's batches. */
interface Batch {
  readonly length: number;
  readonly values?: ArrayLike<unknown> | null;
  readonly offsets?: ArrayLike<number | bigint> | null;
  readonly children?: readonly Batch[] | null;
  readonly type: { readonly typeId: number };
}

/** flechette trusts the lengths and offsets that a file states, and damaged ones would have it fill the memory. */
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

export function decodeArrow(bytes: ArrayBuffer): Table {
  const encode = (raw: Uint8Array) => raw;
  setCompressionCodec(CompressionType.LZ4_FRAME, { encode, decode: decompressLz4 });
  setCompressionCodec(CompressionType.ZSTD, {
    encode,
    decode: (packed, size) => decompressZstd(packed, new Uint8Array(size)),
  });
  // In a file, unlike a stream, a dictionary may follow the rows that use it. polars puts it there.
  const isFile = Buffer.from(bytes, 0, 6).toString() === 'ARROW1';
  const order = isFile && { dictsBeforeRecord: undefined };
  requireSoundLengths(bytes, isFile);
  const parts = decodeIPC(bytes);
  requireSoundDictionaries(parts);
  return soundTable({ ...parts, ...order });
}
