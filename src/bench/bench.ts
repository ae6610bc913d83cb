/** Runs a benchmark on one device. */
import { mkdtemp, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { quantile } from '../core/math.js';
import { Buffers } from '../gpu/buffers.js';
import type { Gpu } from '../gpu/device.js';
import { Kernel, THREADS } from '../gpu/kernel.js';
import type { BenchResult } from './report.js';
import { medianAndSpread, timeDispatches, type BenchContext, type Benchmark } from './benchmark.js';
import { CUDA_ON_H100 } from './peers.js';

/** Measures the bytes read plus written per millisecond, in a copy too large for any cache. */
export async function copyBandwidth(gpu: Gpu): Promise<number> {
  const bytes = Math.min(2 ** 29, gpu.limits.bindingBytes);
  const buffers = new Buffers(gpu, 'bandwidth');
  const kernel = await Kernel.compile(gpu, { source: 'gpu/copy.wgsl' });
  const bindings = { source: buffers.create('source', bytes), copy: buffers.create('copy', bytes) };
  const dispatch = kernel.dispatch('copy', bytes / 16 / THREADS, bindings);
  const { samples } = await timeDispatches(gpu, [dispatch]);
  buffers.dispose();
  return (2 * bytes) / quantile(samples, 0.5);
}

export async function runBenchmark(
  gpu: Gpu,
  benchmark: Benchmark,
  { bandwidth, ...options }: Omit<BenchContext, 'gpu' | 'scratch'> & { bandwidth: number },
): Promise<BenchResult> {
  const scratch = await mkdtemp(join(options.inputs, 'benchmark-'));
  gpu.memory.peakBytes = gpu.memory.bytes;
  let hostPeakBytes = process.memoryUsage.rss();
  const sampler = setInterval(() => (hostPeakBytes = Math.max(hostPeakBytes, process.memoryUsage.rss())), 20);
  try {
    const { leastBytes, ...measurement } = await benchmark.measure({ ...options, gpu, scratch });
    const cuda = /h100/i.test(gpu.info.name) && !options.size ? CUDA_ON_H100[benchmark.name] : undefined;
    return {
      name: benchmark.name,
      ...medianAndSpread(measurement.samples),
      gpuPeakBytes: gpu.memory.peakBytes,
      hostPeakBytes,
      floorMs: leastBytes && bandwidth ? leastBytes / bandwidth : undefined,
      cudaMs: cuda && Math.min(cuda.staff, cuda.tiled),
      ...measurement,
    };
  } finally {
    clearInterval(sampler);
    await rm(scratch, { recursive: true, force: true });
  }
}

/** Returns the geometric mean of the speed-ups, or undefined unless every scene with a CUDA figure has run. */
export function meanSpeedUpOverCuda(results: readonly BenchResult[]): number | undefined {
  const logs = results.flatMap(({ ms, cudaMs }) => (cudaMs ? [Math.log(cudaMs / ms)] : []));
  if (logs.length < Object.keys(CUDA_ON_H100).length) return undefined;
  return Math.exp(logs.reduce((total, log) => total + log) / logs.length);
}
