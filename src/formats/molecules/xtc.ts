/** GROMACS's compressed trajectory. Each header gives its frame's length, so frames are found without unpacking any. */
import { inputError } from '../../core/errors.js';
import { roundUp } from '../../core/math.js';
import { allocate, onWorker, task } from '../../core/parallel.js';
import { vector } from '../../core/vector.js';
import { counted } from '../../core/words.js';
import type { Numbers } from '../../data/column.js';
import { cellOfEdges } from '../../data/frame.js';
import { arrayAt, bytesAt, cutShort, FLOAT32_BE } from '../binary.js';
import { ByteReader } from '../bytes.js';
import { frameOf, spellTime, vectorSources } from '../columns.js';
import { readStored, type FileVersion } from '../file-version.js';
import type { ReadOptions, StoredFrame } from '../format.js';
import type { InputFile } from '../input-file.js';
import { IN_ANGSTROMS } from './atoms.js';
import { unpackPositions, type Packing } from './xtc-packing.js';

/** The numbers that start a frame. After the second, which is for very large systems, the frame's length has 64 bits. */
const MAGICS = [1995, 2023];
/** Up to this many atoms are stored as plain floats. */
const MOST_UNPACKED = 9;
const LEAST_PARALLEL_ATOMS = 2 ** 12;

export const readPacked = task(
  import.meta.url,
  'readPacked',
  (source: FileVersion | Uint8Array, start: number, length: number, packing: Packing, axes: Float32Array[]) =>
    unpackPositions(readStored(source, start, length), packing, axes),
  'read',
);

async function positionsAt(
  file: InputFile,
  start: number,
  length: number,
  count: number,
  packing: Packing,
  options: ReadOptions,
): Promise<Numbers[]> {
  // No atom takes under two bits.
  if (count > 4 * length) throw inputError(`a frame of ${length} bytes cannot hold ${counted(count, 'atom')}`);
  const version = options.isLarge && count >= LEAST_PARALLEL_ATOMS ? file.version : undefined;
  const axes = [0, 1, 2].map(() => allocate(Float32Array, count, version !== undefined));
  if (version) await onWorker(readPacked, [version, start, length, packing, axes], options.signal);
  else unpackPositions(await bytesAt(file, start, length, 'a frame'), packing, axes);
  file.countRead(length);
  return axes;
}

/** Returns the offset of a frame's positions from the start of its header, and their length in bytes. */
function extentOfPositions(head: Buffer, magic: number, count: number): { offset: number; length: number } {
  if (count <= MOST_UNPACKED) return { offset: 56, length: 12 * count };
  if (magic === MAGICS[1]) return { offset: 96, length: Number(head.readBigUInt64BE(88)) };
  return { offset: 92, length: head.readUInt32BE(88) };
}

export async function* findFrames(file: InputFile, options: ReadOptions): AsyncGenerator<StoredFrame> {
  for (let at = 0, whole = 0; await file.reaches(at + 1); whole++) {
    const stored = await new ByteReader(file, { start: at, end: at + 96 }).peek(96);
    const head = Buffer.concat([stored], 96);
    const [magic, count, step] = [0, 4, 8].map((offset) => head.readUInt32BE(offset));
    if (stored.length >= 56 && (!MAGICS.includes(magic) || head.readUInt32BE(52) !== count))
      throw inputError(`frame ${whole} does not start as an XTC frame does`);
    const isPlain = count <= MOST_UNPACKED;
    const { offset: headerBytes, length } = extentOfPositions(head, magic, count);
    const start = at + headerBytes;
    at = start + roundUp(length, 4);
    if (!(await file.reaches(at))) {
      cutShort(whole, options);
      return;
    }
    const [least, most] = [60, 72].map((offset) => vector((axis) => head.readInt32BE(offset + 4 * axis)));
    const packing = { unit: 10 / head.readFloatBE(56), least, most, smallBits: head.readInt32BE(84) };
    const load = () =>
      isPlain
        ? arrayAt(file, start, { count, width: 3, type: FLOAT32_BE, scale: 10 }, options)
        : positionsAt(file, start, length, count, packing, options);
    const cell = cellOfEdges(Array.from({ length: 9 }, (_, i) => 10 * head.readFloatBE(16 + 4 * i)));
    const about = {
      format: 'XTC',
      nature: 'atoms',
      hasFixedRows: true,
      notes: [IN_ANGSTROMS],
      count,
      cell,
      step: String(step),
      time: spellTime(head.readFloatBE(12)),
    } as const;
    yield frameOf(about, vectorSources('position', 3, load));
  }
}
