/** A file's run of numbers as a volume's samples. */
import { copyBytes } from '../../core/copy.js';
import { inputError } from '../../core/errors.js';
import { spans, sum } from '../../core/math.js';
import { allocate, inOrder, onWorker, task } from '../../core/parallel.js';
import type { Vector } from '../../core/vector.js';
import { quoted } from '../../core/words.js';
import { requireVolumeSize, valueRange, type Samples, type Volume, type WorldSpace } from '../../data/volume.js';
import type { ByteReader } from '../bytes.js';
import { readStored, type FileVersion } from '../file-version.js';
import { scalarReader, viewOf, type ScalarType } from '../scalars.js';

const STEP = 2 ** 18;
/** The least number of samples that are worth threads. Fewer are converted before a thread would have started. */
const LEAST_SHARED = 2 ** 23;
const BYTES_PER_TASK = 2 ** 23;
const MOST_LISTED = 12;

export interface VolumeFile extends WorldSpace, Required<Omit<Volume, keyof WorldSpace>> {
  readonly format: string;
  /** How the file stores a sample, such as int16. */
  readonly type: string;
  readonly warnings: readonly string[];
}

/** Returns warnings if float32, in which meshes are made and stored, is too coarse for a volume. */
export function roundingWarnings({ type, samples, axes, origin }: VolumeFile): string[] {
  const [min, max] = /32|64/.test(type) && type !== 'float32' ? valueRange(samples) : [0, 0];
  const isCoarse = (size: number, detail: number) => detail > 0 && size * 2 ** -24 > detail / 256;
  const warnings: string[] = [];
  if (isCoarse(Math.max(-min, max), max - min))
    warnings.push('its values differ so little for their size that float32 blurs them: subtract their offset');
  if (isCoarse(Math.max(...origin.map(Math.abs)), Math.min(...axes.map((axis) => Math.hypot(...axis)))))
    warnings.push(
      "its origin is so far out that a mesh's float32 vertices are rounded coarsely, and some triangles may collapse: move the origin nearer to zero",
    );
  return warnings;
}

/** Chooses which of a file's volumes to read. `names` say what each is, where a number alone would not. */
export function chooseAmong(
  count: number,
  group: string | undefined,
  names?: readonly string[],
): { index: number; warnings: string[] } {
  const listed =
    names && count <= MOST_LISTED ? names.map((name, i) => `${i} (${name})`).join(', ') : `0 to ${count - 1}`;
  if (group === undefined)
    return {
      index: 0,
      warnings: count > 1 ? [`it holds ${count} volumes, and the first was read: --group chooses among ${listed}`] : [],
    };
  const index = /^\d+$/.test(group)
    ? Number(group)
    : (names?.findIndex((name) => name.toLowerCase() === group.toLowerCase()) ?? -1);
  if (index >= 0 && index < count) return { index, warnings: [] };
  throw inputError(
    `it has no volume ${quoted(group)}: ${count > 1 ? `--group chooses among ${listed}` : 'it holds just one'}`,
  );
}

export function typeName({ kind, bytes }: ScalarType): string {
  return `${{ f: 'float', i: 'int', u: 'uint' }[kind]}${8 * bytes}`;
}

/** Fills an array with a file's bytes from `offset`, and returns how many there were. */
export const readStretch = task(
  import.meta.url,
  'readStretch',
  (version: FileVersion, offset: number, { buffer, byteOffset, length }: Uint8Array) =>
    readStored(version, offset, length, Buffer.from(buffer, byteOffset, length)).length,
  'read',
);

/** Reads samples as they are stored, on all cores, since most of the time goes to the system's filling of new pages. */
async function readOnWorkers(reader: ByteReader, version: FileVersion, { buffer, byteLength }: Samples): Promise<void> {
  const { offset } = reader;
  const parts = spans(byteLength, BYTES_PER_TASK).map(({ first, count }) =>
    onWorker(readStretch, [version, offset + first, new Uint8Array(buffer, first, count)]),
  );
  if (sum(await inOrder(parts)) < byteLength) throw inputError('it has changed since it was first read');
  reader.seek(offset + byteLength);
}

/** The types that the kernels read stay as they are. All others, and any that are scaled, become float32. */
export async function readSamples(
  reader: ByteReader,
  size: Vector,
  type: ScalarType,
  { slope = 1, intercept = 0 } = {},
): Promise<Samples> {
  const count = requireVolumeSize(size);
  const read = scalarReader(type);
  if (!read) throw inputError(`samples of type ${typeName(type)} cannot be read`);
  const isScaled = slope !== 1 || intercept !== 0;
  const kept = { uint8: Uint8Array, int16: Int16Array, uint16: Uint16Array, float32: Float32Array }[typeName(type)];
  const isAsStored = kept && !isScaled && (type.isLittleEndian || type.bytes === 1);
  const Type = ((!isScaled && kept) || Float32Array) as Float32ArrayConstructor;
  const samples = allocate<Samples>(Type, count, count >= LEAST_SHARED);
  const { version } = reader.file;
  if (isAsStored && count >= LEAST_SHARED && version && reader.offset + samples.byteLength <= version.size) {
    await readOnWorkers(reader, version, samples);
    return samples;
  }

  for (let first = 0; first < count; first += STEP) {
    const part = samples.subarray(first, first + STEP);
    const bytes = await reader.take(part.length * type.bytes);
    if (bytes.length < part.length * type.bytes) {
      throw inputError(
        `it is cut short: ${first + Math.floor(bytes.length / type.bytes)} of ${size.join('×')} samples`,
      );
    }
    const view = viewOf(bytes);
    if (isAsStored) copyBytes(bytes, new Uint8Array(part.buffer, part.byteOffset, part.byteLength));
    else for (let i = 0; i < part.length; i++) part[i] = slope * read(view, i * type.bytes) + intercept;
  }
  // Only at its end does a gzip stream show that it was damaged.
  await reader.peek(1);
  return samples;
}
