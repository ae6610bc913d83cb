/** Arrow's bytes as a table, by way of flechette. Its version is pinned, since its inner modules are used. */
import type { Table } from '@uwdata/flechette';
import { decodeIPC } from '@uwdata/flechette/src/decode/decode-ipc.js';
import { createTable } from '@uwdata/flechette/src/decode/table-from-ipc.js';
import { CompressionType, setCompressionCodec } from '@uwdata/flechette/src/index.js';
import { decompressZstd } from 'hyparquet-compressors';
import lz4 from 'lz4js';
import { inputError } from '../../core/errors.js';
import { viewOf } from '../scalars.js';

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

export function decodeArrow(bytes: ArrayBuffer): Table {
  const encode = (raw: Uint8Array) => raw;
  setCompressionCodec(CompressionType.LZ4_FRAME, { encode, decode: decompressLz4 });
  setCompressionCodec(CompressionType.ZSTD, {
    encode,
    decode: (packed, size) => decompressZstd(packed, new Uint8Array(size)),
  });
  // In a file, unlike a stream, a dictionary may follow the rows that use it. polars puts it there.
  const order = Buffer.from(bytes, 0, 6).toString() === 'ARROW1' && { dictsBeforeRecord: undefined };
  return createTable({ ...decodeIPC(bytes), ...order }, { useBigInt: true });
}
