/** Runs benchmarks, and compares them with a baseline. */
import { mkdir, rm } from 'node:fs/promises';
import { resolve } from 'node:path';
import type { AdapterInfo } from '../core/adapter.js';
import { inputError } from '../core/errors.js';
import { cpuName, usableCores } from '../core/host.js';
import { packageVersion } from '../core/package.js';
import { scratchFile, writeJson } from '../formats/files.js';
import { requireWritableFile } from '../formats/guards.js';
import { Gpu } from '../gpu/device.js';
import type { BenchOptions } from '../options/gates.js';
import { writeMarkdown } from '../output/markdown.js';
import { changesFrom, readBaseline, requireSameMachine, USUAL_SLOWDOWN } from './baseline.js';
import { copyBandwidth, runBenchmark } from './bench.js';
import { defaultBenchmarks, selectBenchmarks } from './catalog.js';
import { summaryOf } from './for-ci.js';
import { WrongResult } from './benchmark.js';
import type { BenchReport, BenchResult } from './report.js';

export interface BenchListener {
  onStart?(adapter: AdapterInfo, copyBytesPerSecond: number): void;
  onResult?(result: BenchResult): void;
}

/** Throws if an output would replace a scene or the baseline. */
function requireOutputsApart(names: readonly string[], { json, summary, baseline }: BenchOptions): void {
  const inputs = [...names, baseline ?? []].flat().map((path) => resolve(path));
  for (const path of [json ?? [], summary ?? []].flat())
    if (inputs.includes(requireWritableFile(path))) throw inputError(`${path} is an input, and will not be replaced`);
}

export async function runBenchmarks(
  names: readonly string[],
  options: BenchOptions,
  listener: BenchListener = {},
): Promise<BenchReport> {
  const { json, summary, size, peers = false, maxSlowdown = USUAL_SLOWDOWN } = options;
  if (options.maxSlowdown !== undefined && options.baseline === undefined)
    throw inputError('--max-slowdown needs a --baseline');
  const named = selectBenchmarks(names);
  requireOutputsApart(names, options);
  const baseline = options.baseline === undefined ? undefined : await readBaseline(options.baseline);
  const gpu = await Gpu.openAny({ adapter: options.adapter });
  const machine = { adapter: gpu.info, host: { cpu: cpuName(), cores: usableCores() } };
  const inputs = scratchFile();
  try {
    const benchmarks = named.length > 0 ? named : selectBenchmarks(defaultBenchmarks(gpu.info.software));
    if (baseline)
      requireSameMachine(
        baseline,
        machine,
        benchmarks.map(({ name }) => name),
      );
    await mkdir(inputs);
    // A software driver's bandwidth is no floor for its kernels.
    const bandwidth = gpu.info.software ? 0 : await copyBandwidth(gpu);
    listener.onStart?.(gpu.info, 1000 * bandwidth);
    const results: BenchResult[] = [];
    const problems: string[] = [];
    const report = (): BenchReport => {
      const changes = baseline && changesFrom(baseline, results, maxSlowdown);
      const passed = problems.length === 0 && (changes ?? []).every((change) => change.passed);
      return {
        version: 1,
        flurry: packageVersion(),
        ...machine,
        copyBytesPerSecond: 1000 * bandwidth,
        results,
        passed,
        problems,
        ...(changes && { changes }),
      };
    };
    for (const benchmark of benchmarks) {
      const before = baseline?.results.find(({ name }) => name === benchmark.name)?.relative;
      try {
        results.push(
          await runBenchmark(gpu, benchmark, {
            peers,
            bandwidth,
            inputs,
            size,
            mostRelative: before && before * (1 + maxSlowdown),
          }),
        );
        listener.onResult?.(results[results.length - 1]);
      } catch (error) {
        if (!(error instanceof WrongResult)) throw error;
        problems.push(`${benchmark.name} is wrong, so it has no time: ${error.message}`);
      }
      // A long run that is cut short keeps what it has measured.
      if (json !== undefined) await writeJson(json, report());
    }
    if (summary !== undefined) await writeMarkdown(summary, summaryOf(report()));
    return report();
  } finally {
    gpu.dispose();
    await rm(inputs, { recursive: true, force: true });
  }
}
