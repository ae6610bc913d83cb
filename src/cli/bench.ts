import { mkdirSync } from 'node:fs';
import { resolve } from 'node:path';
import { readBaseline, slowdowns, type Baseline } from '../bench/baseline.js';
import { copyBandwidth, meanSpeedUpOverCuda, openBenchGpu, runLine, type BenchResult } from '../bench/bench.js';
import { defaultNames, selectLines } from '../bench/catalog.js';
import { WrongResult } from '../bench/line.js';
import { inputError } from '../core/errors.js';
import { cpuName, usableCores } from '../core/host.js';
import { packageVersion } from '../core/package.js';
import { figure } from '../core/words.js';
import { scratchFile, writeJson } from '../formats/files.js';
import type { BenchFlags } from './commands.js';
import { EXIT, type ExitStatus } from './exit.js';
import { notice, print, table } from './text.js';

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
  return table(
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
  return table([['name', 'peer', 'ms', 'of ours', ''], ...rows], 'llrrl');
}

function compare(baseline: Baseline, results: readonly BenchResult[]): ExitStatus {
  const unmatched = results.filter(({ name }) => !baseline.results.some((before) => before.name === name));
  if (unmatched.length === results.length) throw inputError('the baseline has none of these lines');
  if (unmatched.length > 0) notice(`not in the baseline: ${unmatched.map(({ name }) => name).join(', ')}`);
  const slower = slowdowns(baseline, results);
  for (const { now, before } of slower)
    print(`${now.name} has slowed from ${figure(before.ms)} to ${figure(now.ms)} ms`);
  if (slower.length === 0) print('Nothing has slowed against the baseline.');
  return slower.length > 0 ? EXIT.different : EXIT.done;
}

export async function bench(names: string[], flags: BenchFlags): Promise<ExitStatus> {
  const named = selectLines(names);
  const baseline = flags.baseline === undefined ? undefined : await readBaseline(flags.baseline);
  if (flags.json !== undefined && flags.baseline !== undefined && resolve(flags.json) === resolve(flags.baseline))
    throw inputError(`${flags.json} is an input, and will not be replaced`);
  const gpu = await openBenchGpu(flags.adapter);
  const adapter = gpu.info;
  const results: BenchResult[] = [];
  const inputs = scratchFile();
  mkdirSync(inputs);
  let isAnyWrong = false;
  let bandwidth = 0;
  async function save(): Promise<void> {
    const host = { cpu: cpuName(), cores: usableCores() };
    if (flags.json !== undefined)
      await writeJson(flags.json, {
        version: 1,
        flurry: packageVersion(),
        adapter,
        host,
        copyBytesPerSecond: 1000 * bandwidth,
        results,
      });
  }
  try {
    if (baseline && baseline.adapter.name !== adapter.name) {
      throw inputError(`the baseline was measured on ${baseline.adapter.name}, and this is ${adapter.name}`);
    }
    bandwidth = await copyBandwidth(gpu);
    print(`${adapter.name} (${adapter.driver}), copying at ${figure(bandwidth / 1e6)} GB/s`);
    if (adapter.software) print("This is a software driver, so the run is a small one and its times are not a GPU's.");
    for (const line of named.length > 0 ? named : selectLines(defaultNames(adapter.software))) {
      try {
        const result = await runLine(gpu, line, { peers: flags.peers ?? false, bandwidth, inputs });
        results.push(result);
        notice(`${line.name}: ${figure(result.ms)} ms`);
        // A long run that is cut short keeps its lines.
        await save();
      } catch (error) {
        if (!(error instanceof WrongResult)) throw error;
        print(`${line.name} is wrong, so it has no time: ${error.message}`);
        isAnyWrong = true;
      }
    }
  } finally {
    gpu.dispose();
  }

  print(resultsTable(results));
  const speedUp = meanSpeedUpOverCuda(results);
  if (results.some(({ cudaMs }) => cudaMs))
    print('The CUDA times are a quoted baseline for the H100, not measured in this run.');
  if (speedUp) print(`Geometric mean over the course's scenes: ${times(speedUp)} the faster CUDA program.`);
  if (flags.peers) print(`\n${peersTable(results)}`);
  await save();
  const status = baseline ? compare(baseline, results) : EXIT.done;
  return isAnyWrong ? EXIT.different : status;
}
