/** Whole commands on large files as other programs save them. Python writes those, with NumPy and pyarrow. */
import { execFile } from 'node:child_process';
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import { messageOf, systemError } from '../core/errors.js';
import { packageFile } from '../core/package.js';
import { rendererOn } from '../render/renderer.js';
import { createScene } from '../resolve/library.js';
import { pictureBenchmark, reportBenchmark } from './commands.js';
import { once } from './inputs.js';
import type { BenchContext, Benchmark } from './benchmark.js';

function written(name: string): (context: BenchContext) => Promise<string> {
  return once(async ({ gpu, inputs }) => {
    const args = [fileURLToPath(packageFile('bench/inputs.py')), name, ...(gpu.info.software ? ['--small'] : [])];
    await promisify(execFile)('python3', args, { cwd: inputs }).catch((error: unknown) => {
      throw systemError(`these benchmarks need python3 with NumPy and pyarrow: ${messageOf(error).trim()}`);
    });
    return join(inputs, name);
  });
}

const WATER = written('water.xyz');
const SCAN = written('scan.npy');

/**
 * Times drawing a file. The picture is checked against one from the same bytes in a Buffer, which is read on one
 * thread.
 */
function fileBenchmark(
  name: string,
  input: (context: BenchContext) => Promise<string>,
  keys: Record<string, string | true>,
): Benchmark {
  const flags = Object.entries(keys).map(([key, value]) => (value === true ? `--${key}` : `--${key} ${value}`));
  return pictureBenchmark(`process-${name}`, input, flags.join(' '), async (context) =>
    createScene({ input: await readFile(await input(context)), ...keys }, { renderer: rendererOn(context.gpu) }),
  );
}

/**
 * Times meshing a file. The CPU reference would take minutes, so only the mesh's measures are checked; the tests
 * compare small meshes.
 */
function meshBenchmark(name: string, input: (context: BenchContext) => Promise<string>, flags: string): Benchmark {
  const argsFor = async (context: BenchContext, out: string) => [
    ...['isosurface', '--input', await input(context), ...flags.split(' ')],
    ...(name === 'labels' ? [] : ['--mesh', join(out, 'scan.ply')]),
  ];
  return reportBenchmark(`process-${name}`, argsFor, ({ mesh }) => {
    const isSound = mesh && mesh.area > 0 && (name !== 'labels' || mesh.closed);
    return Promise.resolve(isSound ? undefined : 'its mesh is empty, open or not finite');
  });
}

const POINTS = { x: 'x', y: 'y', color: 'name' };

export const LARGE_FILE_BENCHMARKS: readonly Benchmark[] = [
  meshBenchmark('smooth', SCAN, '--iso 600 --smooth 10'),
  meshBenchmark('simplify', SCAN, '--iso 600 --largest --smooth 10 --simplify 0.2'),
  meshBenchmark('labels', written('labels.npy'), '--labels all --smooth 10'),
  fileBenchmark('surface', WATER, { style: 'surface', frames: '1' }),
  fileBenchmark('bonds', WATER, { style: 'ball-and-stick' }),
  fileBenchmark('wrap', WATER, { wrap: true, where: 'species=="O"', style: 'spacefill' }),
  fileBenchmark('gzip', written('water.xyz.gz'), { style: 'discs' }),
  fileBenchmark('gro', written('water.gro'), { style: 'spacefill' }),
  fileBenchmark('mixed-csv', written('mixed.csv'), { ...POINTS, x: 'when', axes: true, legend: true }),
  fileBenchmark('arrow', written('table.arrow'), POINTS),
  fileBenchmark('zstd', written('zstd.parquet'), POINTS),
  fileBenchmark('cartoon', written('protein.pdb'), { align: 'backbone' }),
  fileBenchmark('defects', written('copper.dump'), { where: 'structure!="FCC"', color: 'structure', style: 'solid' }),
  fileBenchmark('lines', written('walks.parquet'), {
    x: 't',
    y: 'value',
    style: 'lines',
    aggregate: 'count',
    size: '2048',
  }),
  fileBenchmark('volume', SCAN, { style: 'volume' }),
  fileBenchmark('jsonl', written('rows.jsonl'), { x: 'x', y: 'y' }),
];
