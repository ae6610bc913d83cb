/** LAZ's chunks, which laz-perf decodes one apart from another, on all cores. */
import { createLazPerf, type LazPerf } from 'laz-perf';
import { inputError } from '../../core/errors.js';
import { spans } from '../../core/math.js';
import { pause } from '../../core/pace.js';
import { inOrder, onWorker, task } from '../../core/parallel.js';
import { counted } from '../../core/words.js';
import type { Numbers } from '../../data/column.js';
import { bytesAt } from '../binary.js';
import { ByteReader, wholeFile } from '../bytes.js';
import { readStored, type FileVersion } from '../file-version.js';
import type { ReadOptions } from '../format.js';
import { InputFile } from '../input-file.js';
import { allocateNumbers, fillNumbers, type NumberSlot } from '../tables/records.js';
import { decodeChunkTable } from './laz-table.js';

interface Points {
  readonly start: number;
  readonly count: number;
  readonly format: number;
  readonly stride: number;
}

const LEAST_PARALLEL_POINTS = 2 ** 18;
const POINTS_AT_ONCE = 4096;
/** No real chunk has more points than this in a byte. */
const MOST_POINTS_A_BYTE = 256;
const VARIABLE = 2 ** 32 - 1;

/** The part of Emscripten's module that is used. */
type Decoder = Pick<LazPerf, 'ChunkDecoder'> & {
  HEAPU8: Uint8Array;
  _malloc(bytes: number): number;
  _free(at: number): void;
};

let loading: Promise<Decoder> | undefined;

export const decodeLazChunk = task(
  import.meta.url,
  'decodeLazChunk',
  async (
    source: FileVersion | Uint8Array,
    start: number,
    length: number,
    { format, stride }: Points,
    slots: readonly NumberSlot[],
    columns: readonly Numbers[],
  ) => {
    loading ??= (createLazPerf as (options: object) => Promise<Decoder>)({ printErr: () => undefined });
    const laz = await loading;
    const packed = laz._malloc(length);
    const records = laz._malloc(POINTS_AT_ONCE * stride);
    const decoder = new laz.ChunkDecoder();
    laz.HEAPU8.set(readStored(source, start, length), packed);
    try {
      decoder.open(format, stride, packed);
      for (const { first, count } of spans(columns[0].length, POINTS_AT_ONCE)) {
        for (let i = 0; i < count; i++) decoder.getPoint(records + i * stride);
        const bytes = Buffer.from(laz.HEAPU8.buffer, records, count * stride);
        slots.forEach((slot, i) => fillNumbers(bytes, slot, stride, columns[i].subarray(first, first + count)));
      }
    } catch {
      loading = undefined;
      throw inputError('a chunk of its compressed points is damaged');
    }
    decoder.delete();
    for (const at of [packed, records]) laz._free(at);
  },
  'read',
);

async function findChunks(
  file: InputFile,
  points: Points,
  chunkSize: number,
): Promise<{ first: number; count: number; start: number; length: number }[]> {
  const offsetAt = async (at: number) => Number((await bytesAt(file, at, 8, 'its points')).readBigInt64LE());
  const stated = await offsetAt(points.start);
  // A writer that could not seek back puts the offset at the end.
  const tableStart = stated === -1 ? await offsetAt(file.size - 8) : stated;
  const total = (await bytesAt(file, tableStart, 8, 'its points')).readUInt32LE(4);
  if (total > file.size / points.stride) throw inputError('its table of chunks is damaged');
  const table = await new ByteReader(file, { start: tableStart + 8 }).peek(16 * total + 16);
  let first = 0;
  let start = points.start + 8;
  const chunks = decodeChunkTable(table, total, chunkSize === VARIABLE).map(
    ({ count = Math.min(chunkSize, points.count - first), length }) => {
      const chunk = { first, count, start, length };
      first += count;
      start += length;
      return chunk;
    },
  );
  const isSound = chunks.every(
    ({ count, length }) => count >= 0 && length >= 0 && count <= MOST_POINTS_A_BYTE * length,
  );
  if (!isSound || first !== points.count || start > tableStart)
    throw inputError(`its chunks do not hold its ${counted(points.count, 'point')}`);
  return chunks.filter(({ count }) => count > 0);
}

/** Returns a function that reads some columns of a run of points, from the start of the chunk that holds the first. */
export async function openLaz(
  input: InputFile,
  points: Points,
  description: Buffer | undefined,
  { signal }: ReadOptions,
): Promise<(slots: readonly NumberSlot[], rows: { first: number; count: number }) => Promise<Numbers[]>> {
  if (!description || description.length < 34) throw inputError('it does not say how it is compressed');
  const isOld = description.readUInt16LE(0) < 2 || (description.length >= 40 && description.readUInt16LE(38) < 2);
  if (isOld || [4, 5, 9, 10].includes(points.format))
    throw inputError(
      `${isOld ? 'its early kind of LAZ' : 'LAZ with waveforms'} is not read: unpack it with laszip -i FILE -o a.las`,
    );
  const file = input.gzip ? new InputFile(new Uint8Array(await wholeFile(input))) : input;
  const chunks = await findChunks(file, points, description.readUInt32LE(12));
  return async (slots, { first: wanted, count: rows }) => {
    const from = chunks.findLast(({ first }) => first <= wanted)?.first ?? 0;
    const version = rows >= LEAST_PARALLEL_POINTS ? file.version : undefined;
    const columns = slots.map((slot) => allocateNumbers(slot, rows, version !== undefined));
    const decode = async ({ first, count, start, length }: (typeof chunks)[number]) => {
      const rest = [
        start,
        length,
        points,
        slots,
        columns.map((values) => values.subarray(first - from, first - from + count)),
      ] as const;
      await (version
        ? onWorker(decodeLazChunk, [version, ...rest], signal)
        : pause(signal).then(() => decodeLazChunk.run(file.version ?? (file.source as Uint8Array), ...rest)));
      file.countRead(length);
    };
    const needed = chunks.filter(({ first }) => first >= from && first < from + rows && slots.length > 0);
    if (version) await inOrder(needed.map(decode));
    else for (const chunk of needed) await decode(chunk);
    return columns;
  };
}
