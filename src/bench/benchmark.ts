/** What a benchmark is, and how its repeats become a figure. */
import type { Image, Size } from '../core/image.js';
import { quantile } from '../core/math.js';
import { CommandQueue } from '../gpu/commands.js';
import type { Gpu } from '../gpu/device.js';
import type { Dispatch } from '../gpu/kernel.js';
import { ReferenceScene } from '../render/check.js';
import { settleLayout } from '../render/settle.js';
import type { Scene } from '../scene/scene.js';

export interface BenchContext {
  readonly gpu: Gpu;
  /** Whether to time other programs on the same work too. */
  readonly peers: boolean;
  /** An empty folder, removed after the benchmark. */
  readonly scratch: string;
  /** A folder for the inputs that benchmarks share, removed after the run. */
  readonly inputs: string;
  /** The size of scenes, where the user gives one. */
  readonly size?: Size;
  /** The `relative` time above which a gate fails. */
  readonly mostRelative?: number;
}

export interface Measurement {
  /** The milliseconds of each repeat, with the warm-up left out. */
  readonly samples: number[];
  /** The time as a multiple of that of some fixed work beside it. It is measured only on a software driver. */
  readonly relative?: number;
  /** The picture's size, where the user may choose it. */
  readonly size?: string;
  /** The largest error that the check of the picture found, in levels. */
  readonly maxError?: number;
  readonly stages?: Record<string, number>;
  /** The bytes that any renderer must read and write. */
  readonly leastBytes?: number;
  /** The milliseconds that other programs took in this run. */
  readonly peers?: Record<string, number>;
  readonly fileBytes?: { ours: number; pngjs?: number };
  /** The peak memory of the process that did the work, if that was not this one. */
  readonly hostPeakBytes?: number;
}

export interface Benchmark {
  readonly name: string;
  readonly measure: (context: BenchContext) => Promise<Measurement>;
}

/** A wrong result, which has no time worth reporting. */
export class WrongResult extends Error {}

export function medianAndSpread(samples: readonly number[]): { ms: number; spread: number } {
  return { ms: quantile(samples, 0.5), spread: quantile(samples, 0.75) - quantile(samples, 0.25) };
}

export async function elapsed(work: () => unknown): Promise<number> {
  const began = performance.now();
  await work();
  return performance.now() - began;
}

/** A GPU that has been idle, as it is during a check, can take over half a second to reach its full clock. */
const WARM_UP_MS = 1000;

/** Repeats are steady when their middle half spans this share of their median. */
const STEADY = 0.08;
const MOST_EXTRA_MS = 4000;

function isSteady(samples: readonly number[]): boolean {
  const { ms, spread } = medianAndSpread(samples);
  return spread <= STEADY * ms;
}

/**
 * Warms up with `sample`, then calls it `repeats` times, and for a while longer if the figures are not steady. All of
 * them count.
 */
export async function repeat(repeats: number, sample: () => Promise<number>): Promise<number[]> {
  const samples: number[] = [];
  for (const began = performance.now(); performance.now() - began < WARM_UP_MS;) await sample();
  for (let i = 0; i < repeats; i++) samples.push(await sample());
  for (const began = performance.now(); !isSteady(samples) && performance.now() - began < MOST_EXTRA_MS;)
    samples.push(await sample());
  return samples;
}

/** Quick work is run more often, so that the first submission and the last wait weigh little. */
export const SHORTEST_REPEAT_MS = 50;

/** Measures the wall time of a run of `dispatches`, with one wait after many. Each run first zeroes `cleared`. */
export async function timeDispatches(
  gpu: Gpu,
  dispatches: readonly Dispatch[],
  cleared: readonly GPUBuffer[] = [],
): Promise<Pick<Measurement, 'samples' | 'stages'>> {
  const queue = new CommandQueue(gpu);
  let runs = 1;
  const runAll = () => {
    for (let run = 0; run < runs; run++) {
      const batch = queue.batch();
      for (const buffer of cleared) batch.clear(buffer);
      batch.run(dispatches);
      void batch.submit();
    }
    return gpu.idle();
  };
  const samples = await repeat(gpu.info.software ? 2 : 5, async () => {
    const ms = await elapsed(runAll);
    const count = runs;
    if (ms < SHORTEST_REPEAT_MS) runs *= 2;
    return ms / count;
  });
  const timed = queue.batch({ timed: true });
  for (const buffer of cleared) timed.clear(buffer);
  timed.run(dispatches);
  const stages = await timed.submit();
  queue.dispose();
  return { samples, stages };
}

/** Returns the layer or source that a scene's only pass draws. */
export function dataOf({ panels }: Scene): object {
  return panels[0].passes[0].pass.owner;
}

/** Throws unless `actual` is the scene's frame. */
export async function verify(
  scene: Scene,
  frame: number,
  actual: Image,
): Promise<{ maxError: number; referenceMs: number }> {
  const layout = await settleLayout(undefined, scene, { width: actual.width, height: actual.height }, {});
  const reference = await ReferenceScene.open(scene);
  try {
    const began = performance.now();
    const { maxError, problem } = await reference.check(frame, layout, actual);
    if (problem) throw new WrongResult(`frame ${frame}: ${problem}`);
    return { maxError, referenceMs: performance.now() - began };
  } finally {
    reference.dispose();
  }
}
