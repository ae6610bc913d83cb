import { inputError } from '../core/errors.js';
import { didYouMean } from '../core/suggest.js';
import { listScenes, sceneOf } from '../resolve/circle-scenes.js';
import { findScene } from '../scene/circles/built-in/catalog.js';
import { aggregateBenchmark, BILLION_ROWS } from './aggregates.js';
import { COMMAND_BENCHMARKS, LONG_DUMP } from './commands.js';
import { cpuBenchmark } from './cpu.js';
import { drawingBenchmark } from './drawing.js';
import { pngBenchmark } from './files.js';
import { FLOCK_COMMAND, FLOCK_STEP } from './flock.js';
import { ISOSURFACE } from './isosurface.js';
import { KD_BUILD, KD_QUERY } from './kdtree.js';
import { LARGE_FILE_BENCHMARKS } from './large-files.js';
import type { Benchmark } from './benchmark.js';
import { COUNTED_LINES } from './lines.js';
import { userSceneBenchmark } from './user-scene.js';
import { CUDA_ON_H100 } from './peers.js';
import { PHOTONS } from './photons.js';
import { REDUCE, SORT } from './primitives.js';
import { solidBenchmark } from './solids.js';
import { evenDust, mixedSizes } from './stress-scenes.js';
import { STRUCTURE } from './structure.js';
import { VIEWER_DRAG } from './viewer.js';
import { VOLUME } from './volume.js';

const sceneBenchmark = (name: string) => drawingBenchmark(sceneOf(findScene(name)));

const GROUPS: Readonly<Record<string, readonly Benchmark[]>> = {
  circles: [
    ...[...Object.keys(CUDA_ON_H100), 'dust10M', 'cluster10M'].map(sceneBenchmark),
    drawingBenchmark(mixedSizes('mixed5M', { sorted: false })),
    drawingBenchmark(mixedSizes('mixed5M-sorted', { sorted: true })),
  ],
  solids: [solidBenchmark('solid1M', 100), solidBenchmark('solid10M', 216)],
  aggregates: [aggregateBenchmark('count100M', 1e8, false), aggregateBenchmark('smooth10M', 1e7, true), COUNTED_LINES],
  files: [pngBenchmark('snowflakes'), pngBenchmark('fireworks')],
  commands: [...COMMAND_BENCHMARKS, FLOCK_COMMAND, VIEWER_DRAG],
  large: LARGE_FILE_BENCHMARKS,
  // This group is a short run of two commands that draw a table.
  particles: COMMAND_BENCHMARKS.filter(({ name }) => /^process-(npy|csv)$/.test(name)),
  cpu: Object.keys(CUDA_ON_H100).map(cpuBenchmark),
  systems: [REDUCE, SORT, ISOSURFACE, KD_BUILD, KD_QUERY, STRUCTURE, VOLUME, FLOCK_STEP, PHOTONS],
  scaling: [
    ...[4, 5, 6, 7, 8].map((power) => drawingBenchmark(evenDust(`count-1e${power}`, 10 ** power, 1 / 1024))),
    ...[512, 1024, 2048, 4096, 8192].map((side) =>
      drawingBenchmark(evenDust(`size-${side}`, 1e7, 1 / side), { width: side, height: side }),
    ),
    drawingBenchmark(sceneOf(findScene('dust10M')), { width: 3840, height: 2160 }, 'dust10M-4k'),
    LONG_DUMP,
    BILLION_ROWS,
  ],
};

const DEFAULT_ON_HARDWARE = ['circles', 'solids', 'aggregates', 'files', 'commands', 'systems'];
const DEFAULT_ON_SOFTWARE = ['rgb', 'pattern', 'rand10k', 'snowsingle', 'png-fireworks'];

export function defaultBenchmarks(software: boolean): string[] {
  return software ? DEFAULT_ON_SOFTWARE : DEFAULT_ON_HARDWARE;
}

/** Finds benchmarks by name. A name is a benchmark, a group, `all`, any built-in scene, or a scene file or WGSL. */
export function selectBenchmarks(names: readonly string[]): Benchmark[] {
  const all = Object.values(GROUPS).flat();
  const choices = new Map<string, readonly Benchmark[]>([
    ...[...listScenes().map(({ name }) => sceneBenchmark(name)), ...all].map(
      (benchmark) => [benchmark.name, [benchmark]] as const,
    ),
    ...Object.entries({ ...GROUPS, all }),
  ]);
  const benchmarks = names.flatMap((name) => {
    if (/\.(json|wgsl)$/i.test(name)) return userSceneBenchmark(name);
    const choice = [...choices].find(([known]) => known.toLowerCase() === name.toLowerCase());
    if (choice) return choice[1];
    const known = [...choices.keys()];
    throw inputError(
      `there is no benchmark called "${name}".${didYouMean(name, known)} They are: ${known.join(', ')}.`,
    );
  });
  return [...new Set(benchmarks)];
}
