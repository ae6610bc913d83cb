/**
 * A software driver shares its cores with whatever else the machine does. So each repeat is followed by some fixed work,
 * which the same noise slows as much, and a gate goes by the ratio of the two.
 */
import { quantile } from '../core/math.js';
import { Buffers } from '../gpu/buffers.js';
import { CommandQueue } from '../gpu/commands.js';
import { Kernel, THREADS } from '../gpu/kernel.js';
import { elapsed, repeat, type BenchContext, type Measurement } from './benchmark.js';

const ITEMS = 2 ** 16;
const PAIRS = { least: 24, ms: 1500, mostMs: 20_000 };
/** The share of itself to which the ratio must be known before repeats stop, if there is no gate. */
const PRECISION = 0.015;
/** The number of standard errors by which the ratio must clear a gate's limit, on either side, before repeats stop. */
const CERTAINTY = 3;

/** Returns the mean of the middle half of the ratios' logarithms, with its standard error. */
function estimate(ratios: readonly number[]): { log: number; error: number } {
  const logs = ratios.map(Math.log);
  const [low, high] = [0.25, 0.75].map((share) => quantile(logs, share));
  const middle = logs.filter((log) => log >= low && log <= high);
  return {
    log: middle.reduce((total, log) => total + log) / middle.length,
    error: (0.85 * (high - low)) / Math.sqrt(logs.length),
  };
}

/**
 * Repeats `sample`, which returns its milliseconds, with the fixed work after each call. On a hardware GPU this is
 * `repeat`.
 */
export async function repeatBeside(
  { gpu, mostRelative }: BenchContext,
  repeats: number,
  sample: () => Promise<number>,
): Promise<Pick<Measurement, 'samples' | 'relative'>> {
  if (!gpu.info.software) return { samples: await repeat(repeats, sample) };
  const buffers = new Buffers(gpu, 'yardstick');
  const queue = new CommandQueue(gpu);
  const kernel = await Kernel.compile(gpu, { source: 'gpu/yardstick.wgsl' });
  const dispatch = kernel.dispatch('yardstick', ITEMS / THREADS, { values: buffers.create('values', 32 * ITEMS) });
  const yardstick = async (runs: number) => {
    const batch = queue.batch();
    batch.run(Array.from({ length: runs }, () => dispatch));
    return (await elapsed(() => batch.submit().then(() => gpu.idle()))) / runs;
  };
  await Promise.all([sample(), yardstick(1)]);
  // Both take about as long, so that they lose the same share of their time to other programs.
  const runs = Math.max(
    1,
    Math.round(
      Math.min(await elapsed(sample), await elapsed(sample)) / Math.min(await yardstick(1), await yardstick(1)),
    ),
  );
  const samples: number[] = [];
  const ratios: number[] = [];
  const isDone = (ms: number) => {
    if (samples.length < PAIRS.least || ms < PAIRS.ms) return samples.length >= repeats && ms > PAIRS.mostMs;
    const { log, error } = estimate(ratios);
    return (
      ms > PAIRS.mostMs ||
      (mostRelative ? Math.abs(log - Math.log(mostRelative)) > CERTAINTY * error : error < PRECISION)
    );
  };
  for (const began = performance.now(); !isDone(performance.now() - began);) {
    samples.push(await sample());
    ratios.push(samples[samples.length - 1] / (await yardstick(runs)));
  }
  for (const owner of [buffers, queue]) owner.dispose();
  return { samples, relative: Math.exp(estimate(ratios).log) };
}
