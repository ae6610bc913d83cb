/** Reads a volume, and finds what its samples are like. */
import { measuredRange, sortedSample } from '../../compute/isosurface/threshold.js';
import { copyValues } from '../../core/copy.js';
import { inputError } from '../../core/errors.js';
import { sortedQuantile, type Span } from '../../core/math.js';
import { allocate, overRows, task } from '../../core/parallel.js';
import { add, combine, dot, reciprocalBasis, subtract, vector, type Vector } from '../../core/vector.js';
import { looksLabelled, spacedAxes, valueRange, type Samples, type Volume } from '../../data/volume.js';
import type { TransferOptions } from '../../options/volumes.js';
import type { Share } from '../../scene/pass.js';
import type { Sources } from '../../scene/sources.js';
import type { LevelGrid } from '../../scene/volumes/levels.js';
import { TABLE_SIZE } from '../../scene/volumes/source.js';
import { openVolume } from '../volumes.js';

export interface Surveyed {
  readonly name: string;
  readonly volume: Volume & LevelGrid;
  readonly warnings: readonly string[];
  /** The ranges of all the samples, and of those that are no padding. */
  readonly whole: readonly [number, number];
  readonly range: readonly [number, number];
  readonly quantile: (fraction: number) => number;
  /** A segmentation's labels, other than 0. A volume whose samples measure something has none. */
  readonly labels?: readonly number[];
  /** The values look like Hounsfield units. */
  readonly isCt: boolean;
  /** What has been done to its coordinates, in words. */
  readonly choices?: Readonly<Record<string, string>>;
}

export const rangeOfSpan = task(import.meta.url, 'rangeOfSpan', ({ first, end }: Span, samples: Samples) =>
  valueRange(samples.subarray(first, end)),
);

export const labelsInSpan = task(import.meta.url, 'labelsInSpan', ({ first, end }: Span, samples: Samples) => {
  const labels = new Set<number>();
  for (let i = first; i < end && labels.size < TABLE_SIZE; i++)
    if (i === first || samples[i] !== samples[i - 1]) labels.add(samples[i]);
  return [...labels];
});

async function labelsIn(samples: Samples): Promise<number[]> {
  const labels = new Set<number>();
  for (const found of await overRows(labelsInSpan, samples.length, samples)) {
    for (const label of found) if (label !== 0 && Number.isFinite(label)) labels.add(label);
    if (labels.size >= TABLE_SIZE - 1)
      throw inputError(`it has over the limit of ${TABLE_SIZE - 2} labels: --color-scale linear takes them for values`);
  }
  return [...labels].sort((a, b) => a - b);
}

const notHounsfield = (name: string, [low, high]: readonly number[]) =>
  `a preset is for Hounsfield units, where air is −1000, and ${name} runs from ${low} to ${high}: --color-range sets a window`;

export async function surveyVolume(options: TransferOptions, sources: Sources): Promise<Surveyed> {
  const opened = await openVolume(options, sources);
  const given = opened.volume as Volume & { warnings?: readonly string[] };
  const { colorScale, colorRange, colormap, preset } = options;
  const measures = await sources.once(['samples', { input: given }], async () => {
    const isShared = given.samples.buffer instanceof SharedArrayBuffer;
    const samples = isShared
      ? given.samples
      : allocate<Samples>(given.samples.constructor as Float32ArrayConstructor, given.samples.length);
    if (!isShared) copyValues(given.samples, samples);
    const ends = await overRows(rangeOfSpan, samples.length, samples);
    const whole = ends.reduce(([low, high], [min, max]) => [Math.min(low, min), Math.max(high, max)]);
    if (whole[0] > whole[1]) throw inputError(`${opened.name} has nothing to draw: every sample is missing`);
    const range = measuredRange(samples, whole);
    return { samples, whole, range, sorted: sortedSample(samples, range) };
  });
  const { samples, whole, range, sorted } = measures;
  const volume = {
    ...given,
    samples,
    axes: given.axes ?? spacedAxes([1, 1, 1]),
    origin: given.origin ?? ([0, 0, 0] as const),
  };
  const isMeasure = (colorScale ?? colorRange ?? colormap ?? preset) !== undefined;
  const areLabels =
    colorScale === 'category' ||
    (!isMeasure && (given.segments !== undefined || (whole[0] === 0 && looksLabelled(volume))));
  return {
    name: opened.name,
    volume,
    warnings: [...(given.warnings ?? []), ...(preset && whole[0] >= 0 ? [notHounsfield(opened.name, whole)] : [])],
    whole,
    range,
    quantile: (fraction) => (sorted.length > 0 ? sortedQuantile(sorted, fraction) : range[0]),
    labels: areLabels ? await labelsIn(samples) : undefined,
    isCt: given.space !== undefined && range[0] <= -900 && range[0] >= -1100 && range[1] > 300,
  };
}

/** The voxel that is nearest to a point of the world. */
export function voxelNear({ size, samples, axes, origin }: LevelGrid, point: Vector): Pick<Share, 'index' | 'values'> {
  const rows = reciprocalBasis(axes);
  const voxel = vector((axis) =>
    Math.min(Math.max(Math.round(dot(rows[axis], subtract(point, origin))), 0), size[axis] - 1),
  );
  const [i, j, k] = voxel;
  const [x, y, z] = add(origin, combine(axes, voxel));
  const index = (k * size[1] + j) * size[0] + i;
  return { index, values: { i, j, k, x, y, z, value: Number.isFinite(samples[index]) ? samples[index] : null } };
}

/** The corners of the outermost voxels. */
export function outerCorners({ size, axes, origin }: LevelGrid): Vector[] {
  return Array.from({ length: 8 }, (_, corner) => {
    const voxel = vector((axis) => ((corner >> axis) & 1) * size[axis] - 0.5);
    return add(origin, combine(axes, voxel));
  });
}
