/** Benchmarks that time a whole `render` process, from a user's file to its results. */
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { extractMesh } from '../compute/isosurface/extract.js';
import { cloudOfPacked } from '../compute/kdtree/cloud.js';
import { nearestMismatch } from '../compute/kdtree/reference.js';
import { evenSample } from '../core/math.js';
import { packageFile } from '../core/package.js';
import { readImage } from '../formats/pictures/read.js';
import type { ParticleOptions } from '../options/particles.js';
import { framePath } from '../output/pictures.js';
import { stageMedians, type Report } from '../output/report.js';
import { rendererOn } from '../render/renderer.js';
import { builtInScene } from '../resolve/circle-scenes.js';
import { fileScene, particleScene } from '../resolve/library.js';
import type { Scene } from '../scene/scene.js';
import { measureProcess, readReport, repeatProcess, timeCommand, timeNode } from './files.js';
import {
  cloud,
  cloudNpy,
  dump,
  embedding,
  embeddingCsv,
  embeddingNpy,
  embeddingParquet,
  FRAMES,
  longDump,
  once,
  trajectoryNpy,
} from './inputs.js';
import { gyroidResolution } from './isosurface.js';
import { verify, WrongResult, type BenchContext, type Benchmark } from './benchmark.js';
import { timePython } from './peers.js';
import { detectorPhotons, photonProblems } from './photons.js';
import { dcd, xtc } from './trajectories.js';

const NEIGHBORS = 8;
const SOLID = { style: 'solid' } as const;

/**
 * Times a command that draws. `expected` makes the scene that it should draw, by a route that shares no threads with
 * it.
 */
export function pictureBenchmark(
  name: string,
  input: (context: BenchContext) => Promise<string>,
  flags: string,
  expected: (context: BenchContext) => Promise<Scene>,
): Benchmark {
  return {
    name,
    async measure(context) {
      const args = ['--input', await input(context), ...flags.split(' ').filter(Boolean)];
      return {
        ...(await measureProcess(await expected(context), args, context)),
        peers: await timePython(name, context),
      };
    },
  };
}

function ofEmbedding(options: ParticleOptions = {}): (context: BenchContext) => Promise<Scene> {
  return async (context) => {
    const { x, y, cluster } = await embedding(context);
    return particleScene(
      { x: x.slice(), y: y.slice(), ...(options.color === 'cluster' && { cluster }) },
      { ...options, renderer: rendererOn(context.gpu) },
    );
  };
}

/** Makes a file's scene from a Buffer of its bytes, which is read in order on one thread. */
const ofBytes = (input: (context: BenchContext) => Promise<string>, options: ParticleOptions = {}) =>
  once(async (context) => fileScene(await readFile(await input(context)), options));
const dumpScene = ofBytes(dump);

const NEIGHBORS_COMMAND: Benchmark = {
  name: 'process-neighbors',
  async measure(context) {
    const out = join(context.scratch, 'neighbors.npy');
    const args = ['neighbors', '--input', await cloudNpy(context), '--k', String(NEIGHBORS), '--out', out];
    const samples = await repeatProcess(context, out, () => timeCommand(args));
    const points = cloudOfPacked(await cloud(context), 3);
    const table = new Uint8Array((await readFile(out)).subarray(-4 * NEIGHBORS * points.count));
    const problem = await nearestMismatch(points, { k: NEIGHBORS }, new Int32Array(table.buffer));
    if (problem) throw new WrongResult(problem);
    return { samples, peers: await timePython('process-neighbors', context) };
  },
};

/** Times a command that writes a report. `problemIn` says what is wrong with the last run's results, if anything is. */
export function reportBenchmark(
  name: string,
  argsFor: (context: BenchContext, out: string) => string[] | Promise<string[]>,
  problemIn: (report: Report, context: BenchContext, out: string) => Promise<string | undefined>,
): Benchmark {
  return {
    name,
    async measure(context) {
      const out = join(context.scratch, 'out');
      const args = [...(await argsFor(context, out)), '--out', out];
      const samples = await repeatProcess(context, out, () => timeCommand(args));
      const report = await readReport(out);
      const problem = await problemIn(report, context, out);
      if (problem) throw new WrongResult(problem);
      return { samples, stages: stageMedians(report.timing.stages), hostPeakBytes: report.memory.hostPeakBytes };
    },
  };
}

const ISOSURFACE_COMMAND = reportBenchmark(
  'process-isosurface',
  ({ gpu }, out) => [
    'isosurface',
    '--scene',
    'gyroid',
    '--resolution',
    String(gyroidResolution(gpu)),
    '--mesh',
    join(out, 'gyroid.ply'),
  ],
  // The file is compared with the library's mesh, which the benchmark `isosurface` compares with the reference.
  async (_, { gpu }, out) => {
    const { positions, indices } = await extractMesh(rendererOn(gpu), {
      builtIn: 'gyroid',
      resolution: gyroidResolution(gpu),
    });
    const faces = (await readFile(join(out, 'gyroid.ply'))).subarray(
      -(8 * positions.length + (13 * indices.length) / 3),
    );
    const isWrong = (corner: number) => {
      const vertex = faces.readInt32LE(8 * positions.length + 13 * Math.floor(corner / 3) + 1 + 4 * (corner % 3));
      return vertex !== indices[corner] || faces.readFloatLE(24 * vertex) !== positions[3 * vertex];
    };
    return evenSample(indices.length, 2 ** 16).some(isWrong) ? 'the file does not hold the mesh' : undefined;
  },
);

const PHOTONS_COMMAND = reportBenchmark(
  'process-photons',
  ({ gpu }) => ['photons', '--scene', 'detector', '--photons', String(detectorPhotons(gpu))],
  async ({ photons }) => (photons ? (await photonProblems(photons)).join('; ') : 'it reported no photons'),
);

/** What every command pays before it has done anything: starting Node, opening the device, and ending. */
const EMPTY_PROCESS: Benchmark = {
  name: 'process-floor',
  async measure(context) {
    const script = `await (await import('${packageFile('dist/gpu/device.js').href}')).Gpu.openAny(); process.exit();`;
    return {
      samples: await repeatProcess(context, join(context.scratch, 'out'), () =>
        timeNode(['--input-type=module', '-e', script]),
      ),
    };
  },
};

export const COMMAND_BENCHMARKS: readonly Benchmark[] = [
  EMPTY_PROCESS,
  pictureBenchmark('process-dump', dump, '', dumpScene),
  pictureBenchmark('process-solid', dump, '--style solid', ofBytes(dump, SOLID)),
  pictureBenchmark('process-last-frame', dump, '--start -1', dumpScene),
  pictureBenchmark('process-trajectory-npy', trajectoryNpy, '', ofBytes(trajectoryNpy)),
  pictureBenchmark('process-dcd', dcd, '--style solid', ofBytes(dcd, SOLID)),
  pictureBenchmark('process-xtc', xtc, '--style solid', ofBytes(xtc, SOLID)),
  ...[0, -1].map((start) =>
    pictureBenchmark(
      `process-xtc-${start ? 'last' : 'first'}`,
      xtc,
      `--view 0,0,110,110 --frames 1 --start ${start}`,
      async (context) => fileScene(await readFile(await xtc(context)), { view: [0, 0, 110, 110] }),
    ),
  ),
  pictureBenchmark('process-csv', embeddingCsv, '--size 2048', ofEmbedding()),
  pictureBenchmark(
    'process-parquet',
    embeddingParquet,
    '--size 2048 --color cluster',
    ofEmbedding({ color: 'cluster' }),
  ),
  pictureBenchmark(
    'process-facets',
    embeddingParquet,
    '--size 2048 --color cluster --facet cluster',
    ofEmbedding({ color: 'cluster', facet: 'cluster' }),
  ),
  pictureBenchmark('process-npy', embeddingNpy, '--size 2048', ofEmbedding()),
  pictureBenchmark('process-where', embeddingNpy, '--size 2048 --where x>y', ofEmbedding({ where: 'x>y' })),
  pictureBenchmark(
    'process-density',
    embeddingParquet,
    '--size 2048 --color density',
    ofEmbedding({ color: 'density' }),
  ),
  pictureBenchmark(
    'process-aggregate',
    embeddingParquet,
    '--size 2048 --aggregate count',
    ofEmbedding({ aggregate: 'count' }),
  ),
  NEIGHBORS_COMMAND,
  ISOSURFACE_COMMAND,
  PHOTONS_COMMAND,
  reportBenchmark(
    'process-check',
    () => ['--scene', 'snowflakes', '--frames', '60', '--check'],
    ({ check }) => Promise.resolve(check?.passed ? undefined : 'its check did not pass'),
  ),
  {
    name: 'process-snowflakes',
    measure: (context) =>
      measureProcess(builtInScene('snowflakes'), ['--scene', 'snowflakes', '--frames', '60'], context),
  },
];

/** The command on a dump with ten times the frames, most of which do not fit the memory budget and are read twice. */
export const LONG_DUMP: Benchmark = {
  name: 'process-dump-300',
  async measure(context) {
    const out = join(context.scratch, 'out');
    const ms = await timeCommand(['--input', await longDump(context), '--out', out]);
    const { frames, memory } = await readReport(out);
    const { maxError } = await verify(
      await dumpScene(context),
      FRAMES - 1,
      await readImage(framePath(out, frames - 1)),
    );
    return { samples: [ms], maxError, hostPeakBytes: memory.hostPeakBytes };
  },
};
