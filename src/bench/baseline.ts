/** Sets a run against an earlier one. */
import { inputError } from '../core/errors.js';
import { readError } from '../formats/file-errors.js';
import { readText } from '../formats/files.js';

export interface Timing {
  readonly name: string;
  readonly ms: number;
  readonly spread: number;
}

export interface Baseline {
  readonly adapter: { readonly name: string };
  readonly results: readonly Timing[];
}

/** Runs differ by more than their own repeats do, so a spread near zero is not believed. */
const LEAST_NOISE = 0.1;

export async function readBaseline(path: string): Promise<Baseline> {
  const text = await readText(path);
  try {
    const { adapter, results } = (JSON.parse(text) ?? {}) as Partial<Baseline>;
    const isFigure = (figure: Partial<Timing> | null) => Number.isFinite(figure?.ms) && Number.isFinite(figure?.spread);
    if (typeof adapter?.name === 'string' && results instanceof Array && results.every(isFigure))
      return { adapter, results };
    throw inputError('it was not written by `render bench --json`');
  } catch (error) {
    throw readError(path, error);
  }
}

/** The earlier figure of each line that has slowed by more than 10% and by more than both spreads together. */
export function slowdowns(baseline: Baseline, results: readonly Timing[]): { now: Timing; before: Timing }[] {
  return results.flatMap((now) => {
    const before = baseline.results.find(({ name }) => name === now.name);
    if (!before) return [];
    return now.ms - before.ms > Math.max(LEAST_NOISE * before.ms, before.spread + now.spread) ? [{ now, before }] : [];
  });
}
