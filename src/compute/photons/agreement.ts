/** Whether two runs with different random numbers can be of the same scene. */
import { sum } from '../../core/math.js';
import { Z_95 } from '../../core/statistics.js';
import type { PhotonResults } from './results.js';

const SIGMAS = 5;
/** A rare count is not normal, and may be off by a few more than its spread allows. */
const RARE_COUNTS = 4;
/** Kolmogorov's distance that chance exceeds once in a million. */
const KOLMOGOROV = 2.7;

function distributionsDiffer(a: readonly number[], b: readonly number[], slack: number): boolean {
  const totalA = sum(a);
  const totalB = sum(b);
  const cumulative = (counts: readonly number[], total: number) => {
    let running = 0;
    return counts.map((count) => {
      running += count;
      return running / total;
    });
  };
  const first = cumulative(a, totalA);
  const second = cumulative(b, totalB);
  const limit = KOLMOGOROV * Math.sqrt(1 / totalA + 1 / totalB);
  const leads = (one: number[], other: number[]) =>
    one.some((value, bin) => value - (other.at(bin + slack) ?? 1) > limit);
  return leads(first, second) || leads(second, first);
}

/** Returns a sentence for each way in which the runs disagree. */
export function disagreements(gpu: PhotonResults, cpu: PhotonResults): string[] {
  const problems: string[] = [];
  const compare = (name: string, onGpu: number, onCpu: number, variance: number) => {
    const allowed =
      SIGMAS * Math.sqrt(variance * (1 / gpu.emitted + 1 / cpu.emitted)) +
      RARE_COUNTS / Math.min(gpu.emitted, cpu.emitted);
    if (Math.abs(onGpu - onCpu) > allowed)
      problems.push(`${name} is ${onGpu.toPrecision(4)} on the GPU and ${onCpu.toPrecision(4)} on the CPU`);
  };
  const theirs: Record<string, number> = { ...cpu.outcomes, ...cpu.events };
  for (const [name, count] of Object.entries({ ...gpu.outcomes, ...gpu.events })) {
    const pooled = (count + theirs[name]) / (gpu.emitted + cpu.emitted);
    compare(`the fraction ${name}`, count / gpu.emitted, theirs[name] / cpu.emitted, pooled * (1 - pooled));
  }
  const variance = ({ interval, emitted }: PhotonResults) => emitted * ((interval[1] - interval[0]) / 2 / Z_95) ** 2;
  compare('the efficiency', gpu.efficiency, cpu.efficiency, Math.max(variance(gpu), variance(cpu)));

  const channelCount = 1 + Math.max(gpu.channels.at(-1)?.channel ?? 0, cpu.channels.at(-1)?.channel ?? 0);
  const hitsOf = ({ channels }: PhotonResults) =>
    channels.reduce(
      (hits, reading) => hits.fill(reading.hits, reading.channel, reading.channel + 1),
      new Array<number>(channelCount).fill(0),
    );
  // Rounding can put a sharp peak in the next bin.
  if (distributionsDiffer(gpu.arrivalTimes.counts, cpu.arrivalTimes.counts, 1))
    problems.push('the arrival times differ');
  if (distributionsDiffer(gpu.wavelengths.counts, cpu.wavelengths.counts, 1)) problems.push('the wavelengths differ');
  if (distributionsDiffer(hitsOf(gpu), hitsOf(cpu), 0)) problems.push('the hits fall on different channels');
  return problems;
}
