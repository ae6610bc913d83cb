import { meanSpeedUpOverCuda } from '../bench/bench.js';
import { describeChange, exported } from '../bench/for-ci.js';
import type { BenchReport, BenchResult } from '../bench/report.js';
import { runBenchmarks } from '../bench/run.js';
import { figure } from '../core/words.js';
import type { BenchFlags } from './commands.js';
import { EXIT, type ExitStatus } from './exit.js';
import { notice, print, printJson, textTable } from './text.js';

const times = (ratio: number) => `${figure(ratio)}×`;

function resultsTable(results: readonly BenchResult[]): string {
  const rows = results.map(({ name, ms, spread, floorMs, cudaMs, gpuPeakBytes, hostPeakBytes, stages = {} }) => [
    name,
    figure(ms),
    figure(spread),
    floorMs ? times(ms / floorMs) : '',
    cudaMs ? times(cudaMs / ms) : '',
    gpuPeakBytes ? (gpuPeakBytes / 1e6).toFixed(0) : '',
    (hostPeakBytes / 1e6).toFixed(0),
    Object.entries(stages)
      .map(([stage, stageMs]) => `${stage} ${figure(stageMs)}`)
      .join(', '),
  ]);
  return textTable(
    [['name', 'ms', 'spread', 'of floor', 'vs CUDA', 'GPU MB', 'host MB', 'stages, ms'], ...rows],
    'lrrrrrrl',
  );
}

function peersTable(results: readonly BenchResult[]): string {
  const rows = results.flatMap(({ name, ms, peers = {}, fileBytes }) =>
    Object.entries(peers).map(([peer, peerMs]) => [
      name,
      peer,
      figure(peerMs),
      times(peerMs / ms),
      peer === 'pngjs' && fileBytes?.pngjs ? `our file is ${times(fileBytes.ours / fileBytes.pngjs)} the size` : '',
    ]),
  );
  return textTable([['name', 'peer', 'ms', 'of ours', ''], ...rows], 'llrrl');
}

function describeChanges({ results, changes }: BenchReport): string[] {
  if (!changes) return [];
  const lines = results.map(({ name, ms }) => {
    const change = changes.find((candidate) => candidate.name === name);
    if (!change) return `${name} is not in the baseline`;
    return change.passed
      ? `${name} is ${describeChange(change)}`
      : `${name} has slowed from ${figure(change.baselineMs)} to ${figure(ms)} ms: it is ${describeChange(change)}`;
  });
  return changes.every(({ passed }) => passed) ? [...lines, 'Nothing has slowed beyond the limit.'] : lines;
}

export async function bench(names: string[], flags: BenchFlags): Promise<ExitStatus> {
  // An export has stdout to itself.
  const say = flags.export ? notice : print;
  const report = await runBenchmarks(names, flags, {
    onStart: ({ name, driver, software }, copied) =>
      say(
        `${name} (${driver})${software ? "\nThis is a software driver, so the run is a small one and its times are not a GPU's." : `, copying at ${figure(copied / 1e9)} GB/s`}`,
      ),
    onResult: ({ name, ms }) => notice(`${name}: ${figure(ms)} ms`),
  });
  const { results } = report;
  const speedUp = meanSpeedUpOverCuda(results);
  say([resultsTable(results), ...report.problems].join('\n'));
  if (results.some(({ cudaMs }) => cudaMs))
    say('The CUDA times are a quoted baseline for the H100, not measured in this run.');
  if (speedUp) say(`Geometric mean over the course's scenes: ${times(speedUp)} the faster CUDA program.`);
  if (flags.peers) say(`\n${peersTable(results)}`);
  for (const line of describeChanges(report)) say(line);
  if (flags.export) printJson(exported(report, flags.export));
  return report.passed ? EXIT.done : EXIT.different;
}
