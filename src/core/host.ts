/** What this process may use of its machine. */
import { readFileSync } from 'node:fs';
import { availableParallelism, cpus, totalmem } from 'node:os';

export function cpuName(): string {
  return cpus().at(0)?.model.trim() ?? 'CPU';
}

/** A container's quota, which Node 20 does not see. */
function cgroupCores(): number {
  for (const files of [['cpu.max'], ['cpu/cpu.cfs_quota_us', 'cpu/cpu.cfs_period_us']]) {
    try {
      const [quota, period] = files.flatMap((file) => readFileSync(`/sys/fs/cgroup/${file}`, 'utf8').trim().split(' '));
      return Number(quota) > 0 ? Math.ceil(Number(quota) / Number(period)) : Infinity;
    } catch {
      // The other version of cgroups, or none.
    }
  }
  return Infinity;
}

let cores: number | undefined;

/** The least of the affinity mask, a container's quota, a Slurm task's share and FLURRY_THREADS. */
export function usableCores(): number {
  const { SLURM_CPUS_PER_TASK, FLURRY_THREADS } = process.env;
  const stated = [SLURM_CPUS_PER_TASK, FLURRY_THREADS].map(Number).filter((count) => count >= 1);
  return (cores ??= Math.floor(Math.min(availableParallelism(), cgroupCores(), ...stated)));
}

export function usableMemory(): number {
  return Math.min(totalmem(), process.constrainedMemory() || Infinity);
}
