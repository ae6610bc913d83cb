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
import { pictureLine, reportLine } from './commands.js';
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

/** The picture is checked against one from the same bytes in a Buffer, which is read on one thread. */
function fileLine(
  name: string,
  input: (context: BenchContext) => Promise<string>,
  keys: Record<string, string | true>,
): Benchmark {
  const flags = Object.entries(keys).map(([key, value]) => (value === true ? `--${key}` : `--${key} ${value}`));
  return pictureLine(`process-${name}`, input, flags.join(' '), async (context) =>
    createScene({ input: await readFile(await input(context)), ...keys }, { renderer: rendererOn(context.gpu) }),
  );
}

/** The CPU would take minutes over these meshes, so the tests hold small ones to it. */
function meshLine(name: string, input: (context: BenchContext) => Promise<string>, flags: string): Benchmark {
  const argsFor = async (context: BenchContext, out: string) => [
    ...['isosurface', '--input', await input(context), ...flags.split(' ')],
    ...(name === 'labels' ? [] : ['--mesh', join(out, 'scan.ply')]),
  ];
  return reportLine(`process-${name}`, argsFor, ({ mesh }) => {
    const isSound = mesh && mesh.area > 0 && (name !== 'labels' || mesh.closed);
    return Promise.resolve(isSound ? undefined : 'its mesh is empty, open or not finite');
  });
}

const POINTS = { x: 'x', y: 'y', color: 'name' };

export const LARGE_FILE_LINES: readonly Benchmark[] = [
  meshLine('smooth', SCAN, '--iso 600 --smooth 10'),
  meshLine('simplify', SCAN, '--iso 600 --largest --smooth 10 --simplify 0.2'),
  meshLine('labels', written('labels.npy'), '--labels all --smooth 10'),
  fileLine('surface', WATER, { style: 'surface', frames: '1' }),
  fileLine('bonds', WATER, { style: 'ball-and-stick' }),
  fileLine('wrap', WATER, { wrap: true, where: 'species=="O"', style: 'spacefill' }),
  fileLine('gzip', written('water.xyz.gz'), { style: 'discs' }),
  fileLine('gro', written('water.gro'), { style: 'spacefill' }),
  fileLine('mixed-csv', written('mixed.csv'), { ...POINTS, x: 'when', axes: true, legend: true }),
  fileLine('arrow', written('table.arrow'), POINTS),
  fileLine('zstd', written('zstd.parquet'), POINTS),
  fileLine('cartoon', written('protein.pdb'), { align: 'backbone' }),
  fileLine('defects', written('copper.dump'), { where: 'structure!="FCC"', color: 'structure', style: 'solid' }),
  fileLine('lines', written('walks.parquet'), { x: 't', y: 'value', style: 'lines', aggregate: 'count', size: '2048' }),
  fileLine('volume', SCAN, { style: 'volume' }),
  fileLine('jsonl', written('rows.jsonl'), { x: 'x', y: 'y' }),
];
