/** HOOMD-blue's GSD, in versions 1 and 2. What a frame leaves out is as in the first, or else has its default. */
import { inputError } from '../../core/errors.js';
import { spans } from '../../core/math.js';
import { counted, quoted } from '../../core/words.js';
import { packed } from '../../data/column.js';
import { cellOfEdges } from '../../data/frame.js';
import { arrayAt, bytesAt, cutShort } from '../binary.js';
import { frameOf, labelsOf, validBonds, vectorSources } from '../columns.js';
import type { ReadOptions, StoredFrame } from '../format.js';
import type { InputFile } from '../input-file.js';
import type { ScalarType } from '../scalars.js';

const ENTRY_BYTES = 32;
const NAME_BYTES = 64;
// prettier-ignore
const TYPES = [undefined, ['u', 1], ['u', 2], ['u', 4], ['u', 8], ['i', 1], ['i', 2], ['i', 4], ['i', 8], ['f', 4], ['f', 8], ['u', 1]] as const;
const PER_PARTICLE =
  /^(?:particles\/(?!N$|types$|typeid$|type_shapes$|position$|diameter$)|log\/particles\/(?:.*\/)?)(.+)/;
/** The defaults that are not 0. */
const DEFAULTS: Partial<Record<string, number[]>> = {
  'particles/mass': [1],
  'particles/body': [-1],
  'particles/orientation': [1, 0, 0, 0],
};

interface Chunk {
  readonly start: number;
  readonly count: number;
  readonly width: number;
  readonly type: ScalarType;
}

/** Returns each whole frame's chunks, by name. */
async function readIndex(file: InputFile, options: ReadOptions): Promise<Map<string, Chunk>[]> {
  const head = await bytesAt(file, 0, 256, 'its header');
  const [indexStart, entries, namesStart, nameBlocks] = [8, 16, 24, 32].map((at) => Number(head.readBigUInt64LE(at)));
  const schema = head.toString('latin1', 112, 176).replace(/\0[^]*/, '');
  if (schema !== 'hoomd') throw inputError(`its schema is ${quoted(schema)}, and only hoomd's is read`);
  const text = (await bytesAt(file, namesStart, NAME_BYTES * nameBlocks, 'its list of names')).toString('latin1');
  const names =
    head.readUInt16LE(46) < 2
      ? (text.match(/[^]{64}/g) ?? []).map((name) => name.split('\0')[0])
      : text.split('\0', 2 ** 16);
  const index = await bytesAt(file, indexStart, ENTRY_BYTES * entries, 'its index');
  const frames: Map<string, Chunk>[] = [];
  for (let at = 0; at < index.length; at += ENTRY_BYTES) {
    const [frame, count, start] = [0, 8, 16].map((offset) => Number(index.readBigUInt64LE(at + offset)));
    if (start === 0) break;
    const [kind, bytes] = TYPES.at(index[at + 30]) ?? [];
    const width = index.readUInt32LE(at + 24);
    if (!kind || frame > entries || frame < frames.length - 1) throw inputError('its index is damaged');
    if (!(await file.reaches(start + count * width * bytes))) {
      cutShort(frame, options);
      return frames.slice(0, frame);
    }
    while (frames.length <= frame) frames.push(new Map());
    frames[frame].set(names[index.readUInt16LE(at + 28)] ?? '', {
      start,
      count,
      width,
      type: { kind, bytes, isLittleEndian: true },
    });
  }
  return frames;
}

interface Shape {
  readonly type?: unknown;
  readonly diameter?: number;
  /** An ellipsoid's semi-axes. */
  readonly a?: number;
  readonly b?: number;
  readonly c?: number;
}

const parseShape = (json: string) => (JSON.parse(json || '{}') ?? {}) as Shape;

/** Returns a shape's diameter along one of its axes, or undefined if it is neither a sphere nor an ellipsoid. */
function diameterOf({ type, diameter, a, b, c }: Shape, axis?: number): number | undefined {
  if (type === 'Sphere' && typeof diameter === 'number') return diameter;
  const radius = type === 'Ellipsoid' && axis !== undefined ? [a, b, c][axis] : undefined;
  return typeof radius === 'number' ? 2 * radius : undefined;
}

/** Returns the cell of HOOMD's three lengths and three tilts, which is centred on the origin. */
function cellOfBox([lx = 1, ly = 1, depth = 1, xy = 0, xz = 0, yz = 0]: readonly number[], dimensions: number) {
  const isFlat = dimensions === 2 || depth === 0;
  const lz = depth || 1;
  return cellOfEdges(
    [lx, 0, 0, xy * ly, ly, 0, xz * lz, yz * lz, lz],
    [-(lx + xy * ly + xz * lz) / 2, -(ly + yz * lz) / 2, -lz / 2],
    [true, true, !isFlat],
  );
}

export async function* findFrames(file: InputFile, options: ReadOptions): AsyncGenerator<StoredFrame> {
  const frames = await readIndex(file, options);
  const read = (chunk: Chunk) => arrayAt(file, chunk.start, chunk, options);
  const extras = new Map(
    frames.flatMap((chunks) =>
      [...chunks].filter(([name]) => PER_PARTICLE.test(name)).map(([name, { width }]) => [name, width] as const),
    ),
  );
  const shortName = (name: string) => PER_PARTICLE.exec(name)?.[1] ?? name;
  // Logs of the same name go by their owners too, as LJ.energies.
  const columnName = (name: string) =>
    name.startsWith('log/') &&
    [...extras.keys()].some((other) => other !== name && shortName(other) === shortName(name))
      ? name.split('/').slice(-2).join('.')
      : shortName(name);
  const columns = [...extras].map(([name, width]) => ({ name, width, column: columnName(name) }));
  for (const chunks of frames) {
    const chunkOf = (name: string) => chunks.get(name) ?? frames[0].get(name);
    const small = async (name: string) => {
      const chunk = chunkOf(name);
      return chunk && chunk.count * chunk.width <= 6 ? (await read(chunk)).flatMap((values) => [...values]) : [];
    };
    const [[count = 0], [step = 0], [dimensions = 3], box] = await Promise.all(
      ['particles/N', 'configuration/step', 'configuration/dimensions', 'configuration/box'].map(small),
    );
    if (count > 0 && chunkOf('particles/position')?.count !== count && count > file.size)
      throw inputError(`it has no positions for ${counted(count, 'particle')}`);
    const array = async (name: string, width: number, usual: readonly number[] = []) => {
      const chunk = chunkOf(name);
      return chunk?.count === count && chunk.width === width
        ? read(chunk)
        : Array.from({ length: width }, (_, i) => new Float32Array(count).fill(usual.at(i) ?? 0));
    };
    const texts = async (name: string) => {
      const chunk = chunkOf(name);
      if (!chunk) return undefined;
      const text = await bytesAt(file, chunk.start, chunk.count * chunk.width, 'its types');
      return spans(text.length, chunk.width).map(
        ({ first, count: length }) => text.toString('utf8', first, first + length).split('\0')[0],
      );
    };
    const typeIds = async () => (await array('particles/typeid', 1))[0];
    const types = async () => labelsOf(await typeIds(), (await texts('particles/types')) ?? ['A']);
    // A type's shape overrules its particles' diameters.
    const shapes = (await texts('particles/type_shapes'))?.map(parseShape) ?? [];
    const diameters = async (axis?: number) => {
      const sizes = shapes.map((shape) => diameterOf(shape, axis));
      const [stored] = await array('particles/diameter', 1, [1]);
      return sizes.some(Boolean) ? (await typeIds()).map((type, row) => sizes[type] ?? stored[row]) : stored;
    };
    const bonds = async () => {
      const chunk = chunkOf('bonds/group');
      const [stated = 0] = await small('bonds/N');
      return chunk?.width === 2 && chunk.count === stated ? validBonds(packed(await read(chunk)), count) : undefined;
    };
    const cell = cellOfBox(box, dimensions);
    yield frameOf({ format: 'GSD', nature: 'atoms', hasAllBonds: true, count, cell, step: String(step), bonds }, [
      ...vectorSources('position', 3, () => array('particles/position', 3)),
      { name: 'type', kind: 'text', load: types },
      { name: 'diameter', kind: 'number', load: () => diameters() },
      ...(shapes.some(({ type }) => type === 'Ellipsoid') ? ['shapex', 'shapey', 'shapez'] : []).map(
        (name, axis) => ({ name, kind: 'number', load: () => diameters(axis) }) as const,
      ),
      ...columns.flatMap(({ name, width, column }) =>
        vectorSources(column, width, () => array(name, width, DEFAULTS[name])),
      ),
    ]);
  }
}
