/** Sets a run against an earlier one. */
import { inputError } from '../core/errors.js';
import { counted } from '../core/words.js';
import { readError } from '../formats/file-errors.js';
import { readText } from '../formats/files.js';
import type { BenchReport, BenchResult, Change } from './report.js';

type Timing = Pick<BenchResult, 'name' | 'ms' | 'spread' | 'relative' | 'size'>;
type Machine = Pick<BenchReport, 'adapter'> & Partial<Pick<BenchReport, 'host'>>;

export interface Baseline extends Machine {
  readonly results: readonly Timing[];
}

export const USUAL_SLOWDOWN = 0.1;

/** The names of the benchmarks that depend on the processor, whatever the adapter is. */
const ON_HOST = /^(process|png|cpu|view)|\.json$/i;

export async function readBaseline(path: string): Promise<Baseline> {
  const text = await readText(path);
  try {
    const { version, adapter, host, results } = (JSON.parse(text) ?? {}) as Partial<Baseline & { version: number }>;
    const isFigure = (figure: Partial<Timing> | null) => Number.isFinite(figure?.ms) && Number.isFinite(figure?.spread);
    if (Number(version) > 1) throw inputError('a later release of Flurry wrote it');
    if (typeof adapter?.name === 'string' && results instanceof Array && results.every(isFigure))
      return { adapter, host, results };
    throw inputError('it was not written by `render bench --json`');
  } catch (error) {
    throw readError(path, error);
  }
}

/**
 * Throws if the baseline has none of these benchmarks, or is from another machine, whose times say nothing of a change.
 */
export function requireSameMachine(baseline: Baseline, now: Machine, names: readonly string[]): void {
  const needsHost = baseline.host !== undefined && (now.adapter.software || names.some((name) => ON_HOST.test(name)));
  const describe = ({ adapter, host }: Machine) =>
    adapter.name + (needsHost && host ? ` with ${counted(host.cores, 'core')} of ${host.cpu}` : '');
  if (describe(baseline) !== describe(now))
    throw inputError(
      `the baseline was measured on ${describe(baseline)}, and this is ${describe(now)}: measure it again here`,
    );
  if (!baseline.results.some(({ name }) => names.includes(name)))
    throw inputError('the baseline has none of these benchmarks');
}

/**
 * Compares results with the baseline's. Without `relative` times, a slowdown fails only if it also exceeds both spreads
 * together.
 */
export function changesFrom(
  { results: earlier }: Pick<Baseline, 'results'>,
  results: readonly Timing[],
  most = USUAL_SLOWDOWN,
): Change[] {
  return results.flatMap((now) => {
    const before = earlier.find(({ name }) => name === now.name);
    if (!before) return [];
    if ((before.size ?? now.size) !== now.size)
      throw inputError(`the baseline has ${now.name} at ${before.size}, and this run at ${now.size}`);
    const ratio = now.relative && before.relative && now.relative / before.relative;
    const slowdown = (ratio ?? now.ms / before.ms) - 1;
    const isNoise = !ratio && now.ms - before.ms <= before.spread + now.spread;
    return { name: now.name, baselineMs: before.ms, slowdown, passed: slowdown <= most || isNoise };
  });
}
