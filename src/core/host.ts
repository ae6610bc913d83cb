/** What this process may use of its machine. */
import { existsSync, readFileSync } from 'node:fs';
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

/** The most memory that this process has held, in bytes. */
export function peakMemory(): number {
  // On Linux, maxRSS starts from the peak of the parent process, and VmHWM does not.
  const status = existsSync('/proc/self/status') ? readFileSync('/proc/self/status', 'utf8') : '';
  return 1024 * Number(/^VmHWM:\s*(\d+) kB/m.exec(status)?.[1] ?? process.resourceUsage().maxRSS);
}
