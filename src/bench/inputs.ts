/** The files that the benchmark's commands read. Each is made once in a run, from a seed. */
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { readAhead } from '../core/pace.js';
import { allocate, onWorker, POOL, task, type Task } from '../core/parallel.js';
import { Random } from '../core/random.js';
import { packed } from '../data/column.js';
import { writeWhole } from '../formats/files.js';
import { npyHeader } from '../formats/npy.js';
import type { BenchContext } from './benchmark.js';

const BLOBS = 12;
export const FRAMES = 30;
const TEXT_ROWS = 2 ** 16;

/** Wraps `make` so that it is called only once in a run of the benchmarks. */
export function once<T>(make: (context: BenchContext) => Promise<T>): (context: BenchContext) => Promise<T> {
  const made = new Map<string, Promise<T>>();
  return (context) => {
    if (!made.has(context.inputs)) made.set(context.inputs, make(context));
    return made.get(context.inputs) as Promise<T>;
  };
}

function file(
  name: string,
  write: (path: string, context: BenchContext) => Promise<void>,
): (context: BenchContext) => Promise<string> {
  return once(async (context) => {
    await write(join(context.inputs, name), context);
    return join(context.inputs, name);
  });
}

/** Ten million points in overlapping blobs, like an embedding. */
export const embedding = once(({ gpu }) => {
  const count = gpu.info.software ? 1e5 : 1e7;
  const random = new Random(1);
  const centres = Array.from({ length: 2 * BLOBS }, () => 20 * random.unit());
  const spread = () => (random.unit() + random.unit() + random.unit() - 1.5) * Math.PI;
  const [x, y] = [allocate(Float64Array, count, true), allocate(Float64Array, count, true)];
  const names = Array.from({ length: BLOBS }, (_, blob) => `cluster ${blob}`);
  const cluster = Array.from({ length: count }, (_, i) => {
    const blob = random.draw() % BLOBS;
    x[i] = centres[2 * blob] + spread();
    y[i] = centres[2 * blob + 1] + spread();
    return names[blob];
  });
  return Promise.resolve({ x, y, cluster });
});

export const embeddingNpy = file('points.npy', async (path, context) => {
  const { x, y } = await embedding(context);
  await writeWhole(path, [npyHeader("'<f8'", [x.length, 2]), packed([x, y])]);
});

/** Spells points as rows of CSV with every digit, as pandas does. */
export const csvRows = task(import.meta.url, 'csvRows', (x: Float64Array, y: Float64Array) =>
  Array.from(x, (value, i) => `${value},${y[i]}\n`).join(''),
);

export const embeddingCsv = file('points.csv', async (path, context) => {
  const { x, y } = await embedding(context);
  const part = async (i: number) => {
    if (i === 0) return 'x,y\n';
    const first = (i - 1) * TEXT_ROWS;
    const end = i * TEXT_ROWS;
    return first < x.length ? onWorker(csvRows, [x.subarray(first, end), y.subarray(first, end)]) : undefined;
  };
  await writeWhole(
    path,
    readAhead(part, () => 2 * POOL.size),
  );
});

/** The embedding as pyarrow writes it: with Snappy, in row groups of 2²⁰. */
export const embeddingParquet = file('points.parquet', async (path, context) => {
  const { x, y, cluster } = await embedding(context);
  const { parquetWriteFile } = await import('hyparquet-writer');
  const columnData = [
    { name: 'x', data: x, type: 'DOUBLE', encoding: 'PLAIN' } as const,
    { name: 'y', data: y, type: 'DOUBLE', encoding: 'PLAIN' } as const,
    { name: 'cluster', data: cluster, type: 'STRING' } as const,
  ];
  parquetWriteFile({ filename: path, columnData, rowGroupSize: 2 ** 20, statistics: false });
});

/** Returns a frame of a cube of atoms that shake about their sites. Each frame lists them in a new order. */
export function atomsOf(side: number, frame: number): { ids: Uint32Array; positions: Float32Array } {
  const random = new Random(1 + frame);
  const ids = new Uint32Array(side ** 3);
  for (let i = 0; i < ids.length; i++) {
    const other = random.draw() % (i + 1);
    ids[i] = ids[other];
    ids[other] = i;
  }
  const positions = new Float32Array(3 * ids.length).map(
    (_, i) => 1.1 * (Math.floor(ids[Math.floor(i / 3)] / side ** (i % 3)) % side) + 0.4 + 0.3 * random.unit(),
  );
  return { ids, positions };
}

export const atomPositions = task(
  import.meta.url,
  'atomPositions',
  (side: number, frame: number) => atomsOf(side, frame).positions,
);

export const dumpFrame = task(import.meta.url, 'dumpFrame', (side: number, frame: number) => {
  const { ids, positions } = atomsOf(side, frame);
  const at = (i: number) => positions[i].toFixed(4);
  const head = `ITEM: TIMESTEP\n${frame}\nITEM: NUMBER OF ATOMS\n${ids.length}\nITEM: BOX BOUNDS pp pp pp\n${`0 ${1.1 * side}\n`.repeat(3)}ITEM: ATOMS id type x y z\n`;
  return new TextEncoder().encode(
    head +
      Array.from(ids, (id, i) => `${id + 1} ${1 + (id % 3)} ${at(3 * i)} ${at(3 * i + 1)} ${at(3 * i + 2)}\n`).join(''),
  );
});

const sideFor = ({ gpu }: BenchContext) => (gpu.info.software ? 15 : 100);

/** Declares a file that holds what `makeFrame` gives for each frame of the cube. */
export function framesFile(
  name: string,
  makeFrame: Task<[number, number], Uint8Array>,
): (context: BenchContext) => Promise<string> {
  return file(name, (path, context) =>
    writeWhole(
      path,
      readAhead(
        async (frame) => (frame < FRAMES ? onWorker(makeFrame, [sideFor(context), frame]) : undefined),
        () => POOL.size,
      ),
    ),
  );
}

export const dump = framesFile('atoms.dump', dumpFrame);

/** A dump that holds the frames of `dump` ten times over. */
export const longDump = file('long.dump', async (path, context) =>
  writeWhole(path, new Array<Buffer>(10).fill(await readFile(await dump(context)))),
);

export const trajectoryNpy = file('atoms.npy', async (path, context) => {
  const side = sideFor(context);
  const frames = await Promise.all(
    Array.from({ length: FRAMES }, (_, frame) => onWorker(atomPositions, [side, frame])),
  );
  await writeWhole(path, [npyHeader("'<f4'", [FRAMES, side ** 3, 3]), ...frames]);
});

/** Ten million points spread evenly in a cube. */
export const cloud = once(({ gpu }) => {
  const random = new Random(1);
  return Promise.resolve(new Float32Array(gpu.info.software ? 3e5 : 3e7).map(() => random.unit()));
});

export const cloudNpy = file('cloud.npy', async (path, context) => {
  const coordinates = await cloud(context);
  await writeWhole(path, [npyHeader("'<f4'", [coordinates.length / 3, 3]), coordinates]);
});
