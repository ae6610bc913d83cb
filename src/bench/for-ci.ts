/** A benchmark's results as CI services read them. */
import { quantile } from '../core/math.js';
import { figure } from '../core/words.js';
import { asCode, asText, markdownTable } from '../output/markdown.js';
import type { BenchReport, Change } from './report.js';

/**
 * Returns the results in Bencher's metric format, whose latency is in nanoseconds, or as github-action-benchmark's
 * customSmallerIsBetter.
 */
export function exported({ results, adapter }: BenchReport, service: 'bencher' | 'github'): unknown {
  if (service === 'github')
    return results.map(({ name, ms, spread }) => ({
      name,
      unit: 'ms',
      value: ms,
      range: `± ${figure(spread / 2)}`,
      extra: adapter.name,
    }));
  return Object.fromEntries(
    results.map(({ name, ms, samples }) => [
      name,
      {
        latency: {
          value: 1e6 * ms,
          lower_value: 1e6 * quantile(samples, 0.25),
          upper_value: 1e6 * quantile(samples, 0.75),
        },
      },
    ]),
  );
}

export function describeChange({ slowdown }: Change): string {
  return `${Math.abs(100 * slowdown).toFixed(1)}% ${slowdown > 0 ? 'slower' : 'faster'}`;
}

export function summaryOf({ results, changes, problems, passed, adapter }: BenchReport): string[] {
  const rows = results.map(({ name, ms }) => {
    const change = changes?.find((candidate) => candidate.name === name);
    const against = change
      ? [figure(change.baselineMs), `${change.passed ? '' : '❌ '}${describeChange(change)}`]
      : ['', 'new'];
    return [asCode(name), figure(ms), ...(changes ? against : [])];
  });
  return [
    `### ${passed ? '✅' : '❌'} Benchmarks on ${asText(adapter.name)}${adapter.software ? ', a software driver' : ''}`,
    ...problems.map(asText),
    markdownTable(['Benchmark', 'ms', ...(changes ? ['Baseline, ms', 'Change'] : [])], rows),
  ];
}
