import { inputError } from '../core/errors.js';
import { checkOptions } from '../options/check.js';
import { BENCH_OPTIONS, type BenchOptions } from '../options/gates.js';
import type { BenchReport } from './report.js';

/**
 * Does what `render bench` does, and returns what its --json writes. A name is a built-in benchmark, a scene file or
 * WGSL.
 */
export async function benchmark(
  names: readonly string[],
  given: Omit<BenchOptions, 'export'> = {},
): Promise<BenchReport> {
  const options = checkOptions(BENCH_OPTIONS, given);
  if (options.export) throw inputError('only the command prints an export');
  return (await import('./run.js')).runBenchmarks([names].flat(), options);
}
