/** Runs lines of the benchmark on one device. */
import { mkdtemp, rm } from 'node:fs/promises';

import { join } from 'node:path';
import { quantile } from '../core/math.js';
import { Buffers } from '../gpu/buffers.js';
import { Gpu } from '../gpu/device.js';
import { Kernel, THREADS } from '../gpu/kernel.js';
import type { Timing } from './baseline.js';
import { medianAndSpread, timeDispatches, type BenchContext, type Line, type Measurement } from './line.js';
import { CUDA_ON_H100 } from './peers.js';

export interface BenchResult extends Timing, Omit<Measurement, 'leastBytes'> {
  readonly gpuPeakBytes: number;
  readonly hostPeakBytes: number;
  /** The time to move the line's least bytes at the card's copy bandwidth. */
  readonly floorMs?: number;
  /** The faster CUDA program's quoted time, on an H100 only. */
  readonly cudaMs?: number;
}

export function openBenchGpu(adapter?: string): Promise<Gpu> {
  return Gpu.openAny({ adapter });
}

/** Bytes read plus bytes written per millisecond, in a copy too large for any cache. */
export async function copyBandwidth(gpu: Gpu): Promise<number> {
  const bytes = gpu.info.software ? 2 ** 26 : Math.min(2 ** 29, gpu.limits.bindingBytes);
  const buffers = new Buffers(gpu, 'bandwidth');
  const kernel = await Kernel.compile(gpu, { source: 'gpu/copy.wgsl' });
  const bindings = { source: buffers.create('source', bytes), copy: buffers.create('copy', bytes) };
  const dispatch = kernel.dispatch('copy', bytes / 16 / THREADS, bindings);
  const { samples } = await timeDispatches(gpu, [dispatch]);
  buffers.dispose();
  return (2 * bytes) / quantile(samples, 0.5);
}

export async function runLine(
  gpu: Gpu,
  line: Line,
  { bandwidth, ...options }: Pick<BenchContext, 'peers' | 'inputs'> & { bandwidth: number },
): Promise<BenchResult> {
  const scratch = await mkdtemp(join(options.inputs, 'line-'));
  gpu.memory.peakBytes = gpu.memory.bytes;
  let hostPeakBytes = process.memoryUsage.rss();
  const sampler = setInterval(() => (hostPeakBytes = Math.max(hostPeakBytes, process.memoryUsage.rss())), 20);
  try {
    const { leastBytes, ...measurement } = await line.measure({ ...options, gpu, scratch });
    const cuda = /h100/i.test(gpu.info.name) ? CUDA_ON_H100[line.name] : undefined;
    return {
      name: line.name,
      ...medianAndSpread(measurement.samples),
      gpuPeakBytes: gpu.memory.peakBytes,
      hostPeakBytes,
      floorMs: leastBytes && leastBytes / bandwidth,
      cudaMs: cuda && Math.min(cuda.staff, cuda.tiled),
      ...measurement,
    };
  } finally {
    clearInterval(sampler);
    await rm(scratch, { recursive: true, force: true });
  }
}

/** The geometric mean of the speed-ups, when every scene with a CUDA figure has run. */
export function meanSpeedUpOverCuda(results: readonly BenchResult[]): number | undefined {
  const logs = results.flatMap(({ ms, cudaMs }) => (cudaMs ? [Math.log(cudaMs / ms)] : []));
  if (logs.length < Object.keys(CUDA_ON_H100).length) return undefined;
  return Math.exp(logs.reduce((total, log) => total + log) / logs.length);
}
