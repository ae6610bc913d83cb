import { inputError, requireInteger } from '../../core/errors.js';
import { spans } from '../../core/math.js';
import { statisticsOf, type Statistics } from '../../core/statistics.js';
import type { Backend } from '../../gpu/backend.js';
import { Buffers } from '../../gpu/buffers.js';
import { CommandQueue } from '../../gpu/commands.js';
import { Usage } from '../../gpu/flags.js';
import { exponentFor, Reduction, type ValueWindow } from '../../gpu/primitives/reduce.js';

/** The segments in a batch: few enough that their moments stay well within the smallest binding. */
const SEGMENTS_AT_ONCE = 2 ** 20;

type Floats = Float32Array | Float64Array | GPUBuffer;

function lengthOf(data: Floats): number {
  if (data instanceof Float32Array || data instanceof Float64Array) return data.length;
  if ('usage' in data && data.usage & Usage.STORAGE) return Math.floor(data.size / 4);
  throw inputError('the data must be a Float32Array, a Float64Array, or a GPUBuffer with STORAGE usage');
}

/**
 * Statistics of each segment of some floats. Segment i runs from `bounds[i]` up to `bounds[i + 1]`.
 * A GPUBuffer, from the renderer's device, is read where it lies.
 */
export async function segmentStatistics(
  renderer: Backend,
  data: Floats,
  bounds: ArrayLike<number>,
): Promise<Statistics[]> {
  const { gpu } = renderer;
  const length = lengthOf(data);
  const segments = Array.from({ length: bounds.length - 1 }, (_, i) => {
    const first = requireInteger(`bound ${i}`, bounds[i], 0, length);
    return { first, count: requireInteger(`bound ${i + 1}`, bounds[i + 1], first, length) - first };
  });
  // Kernels have no float64, and sending its values would take longer than adding them here.
  if (!gpu || data instanceof Float64Array) {
    if (!(data instanceof Float32Array || data instanceof Float64Array))
      throw inputError('a GPUBuffer needs a renderer on its device');
    return segments.map(({ first, count }) => statisticsOf(data.subarray(first, first + count)));
  }

  const buffers = new Buffers(gpu, 'statistics');
  const queue = new CommandQueue(gpu);
  const windowOf: ValueWindow = ({ first, count }) =>
    data instanceof Float32Array
      ? { buffer: buffers.upload('values', data.subarray(first, first + count)) }
      : { buffer: data, offset: 4 * first, size: 4 * count };
  const results = new Array<Statistics>(segments.length).fill(statisticsOf(new Float32Array(0)));
  const reduce = async (chosen: readonly number[], exponent: number) => {
    const reduction = await Reduction.create(gpu, exponent);
    for (const { first, count } of spans(chosen.length, SEGMENTS_AT_ONCE)) {
      const plan = reduction.prepare(
        buffers,
        chosen.slice(first, first + count).map((i) => segments[i]),
        windowOf,
      );
      const batch = queue.batch();
      batch.run(plan.dispatches);
      const collect = plan.download(batch);
      await batch.submit();
      collect().forEach((result, i) => {
        // Scaling may have lost a tiny extreme, which the first pass has exactly.
        const { min, max } = exponent === 0 ? result : results[chosen[first + i]];
        results[chosen[first + i]] = { ...result, min, max };
      });
      buffers.dispose();
    }
  };
  try {
    const filled = [...segments.keys()].filter((i) => segments[i].count > 0);
    await reduce(filled, 0);
    const exponents = results.map(exponentFor);
    for (const exponent of new Set(exponents.filter(Boolean)))
      await reduce(
        filled.filter((i) => exponents[i] === exponent),
        exponent,
      );
    return results;
  } finally {
    buffers.dispose();
    queue.dispose();
  }
}

/** Statistics of some floats, or of the first `count` of them. */
export async function statistics(
  renderer: Backend,
  data: Floats,
  { count = lengthOf(data) } = {},
): Promise<Statistics> {
  return (await segmentStatistics(renderer, data, [0, count]))[0];
}
