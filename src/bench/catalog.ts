import { inputError } from '../core/errors.js';
import { didYouMean } from '../core/suggest.js';
import { listScenes, sceneOf } from '../resolve/circle-scenes.js';
import { findScene } from '../scene/circles/built-in/catalog.js';
import { aggregateLine, BILLION_ROWS } from './aggregates.js';
import { COMMAND_LINES, LONG_DUMP } from './commands.js';
import { cpuLine } from './cpu.js';
import { drawingLine } from './drawing.js';
import { pngLine } from './files.js';
import { FLOCK_COMMAND, FLOCK_STEP } from './flock.js';
import { ISOSURFACE } from './isosurface.js';
import { KD_BUILD, KD_QUERY } from './kdtree.js';
import { LARGE_FILE_LINES } from './large-files.js';
import type { Benchmark } from './benchmark.js';
import { LINES } from './lines.js';
import { ownSceneLine } from './own-scene.js';
import { CUDA_ON_H100 } from './peers.js';
import { PHOTONS } from './photons.js';
import { REDUCE, SORT } from './primitives.js';
import { solidLine } from './solids.js';
import { evenDust, mixedSizes } from './stress-scenes.js';
import { STRUCTURE } from './structure.js';
import { VIEW_LINE } from './viewer.js';
import { VOLUME } from './volume.js';

const sceneLine = (name: string) => drawingLine(sceneOf(findScene(name)));

const GROUPS: Readonly<Record<string, readonly Benchmark[]>> = {
  circles: [
    ...[...Object.keys(CUDA_ON_H100), 'dust10M', 'cluster10M'].map(sceneLine),
    drawingLine(mixedSizes('mixed5M', { sorted: false })),
    drawingLine(mixedSizes('mixed5M-sorted', { sorted: true })),
  ],
  solids: [solidLine('solid1M', 100), solidLine('solid10M', 216)],
  aggregates: [aggregateLine('count100M', 1e8, false), aggregateLine('smooth10M', 1e7, true), LINES],
  files: [pngLine('snowflakes'), pngLine('fireworks')],
  commands: [...COMMAND_LINES, FLOCK_COMMAND, VIEW_LINE],
  large: LARGE_FILE_LINES,
  // A released manual names this group, so it must keep working.
  particles: COMMAND_LINES.filter(({ name }) => /^process-(npy|csv)$/.test(name)),
  cpu: Object.keys(CUDA_ON_H100).map(cpuLine),
  systems: [REDUCE, SORT, ISOSURFACE, KD_BUILD, KD_QUERY, STRUCTURE, VOLUME, FLOCK_STEP, PHOTONS],
  scaling: [
    ...[4, 5, 6, 7, 8].map((power) => drawingLine(evenDust(`count-1e${power}`, 10 ** power, 1 / 1024))),
    ...[512, 1024, 2048, 4096, 8192].map((side) =>
      drawingLine(evenDust(`size-${side}`, 1e7, 1 / side), { width: side, height: side }),
    ),
    drawingLine(sceneOf(findScene('dust10M')), { width: 3840, height: 2160 }, 'dust10M-4k'),
    LONG_DUMP,
    BILLION_ROWS,
  ],
};

const DEFAULT_ON_HARDWARE = ['circles', 'solids', 'aggregates', 'files', 'commands', 'systems'];
const DEFAULT_ON_SOFTWARE = ['rgb', 'pattern', 'rand10k', 'snowsingle', 'png-fireworks'];

export function defaultBenchmarks(software: boolean): string[] {
  return software ? DEFAULT_ON_SOFTWARE : DEFAULT_ON_HARDWARE;
}

/** A name is a line, a group of lines, `all`, any built-in scene, or a scene file or WGSL. */
export function selectLines(names: readonly string[]): Benchmark[] {
  const all = Object.values(GROUPS).flat();
  const choices = new Map<string, readonly Benchmark[]>([
    ...[...listScenes().map(({ name }) => sceneLine(name)), ...all].map((line) => [line.name, [line]] as const),
    ...Object.entries({ ...GROUPS, all }),
  ]);
  const lines = names.flatMap((name) => {
    if (/\.(json|wgsl)$/i.test(name)) return ownSceneLine(name);
    const choice = [...choices].find(([known]) => known.toLowerCase() === name.toLowerCase());
    if (choice) return choice[1];
    const known = [...choices.keys()];
    throw inputError(
      `there is no benchmark called "${name}".${didYouMean(name, known)} They are: ${known.join(', ')}.`,
    );
  });
  return [...new Set(lines)];
}
