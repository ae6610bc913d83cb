/** What this process may use of its machine. */
import { existsSync, readFileSync } from 'node:fs';
import { availableParallelism, cpus, totalmem } from 'node:os';

export function cpuName(): string {
  return cpus().at(0)?.model.trim() ?? 'CPU';
}

/** Returns a container's quota of cores, which Node 20 does not see. */
function cgroupCores(): number {
  for (const files of [['cpu.max'], ['cpu/cpu.cfs_quota_us', 'cpu/cpu.cfs_period_us']]) {
    try {
      const [quota, period] = files.flatMap((file) => readFileSync(`/sys/fs/cgroup/${file}`, 'utf8').trim().split(' '));
      return Number(quota) > 0 ? Math.ceil(Number(quota) / Number(period)) : Infinity;
    } catch {
      // The system has the other version of cgroups, or none.
    }
  }
  return Infinity;
}

export const NO_GUARD_PAGES = '--disable-wasm-trap-handler';
/**
 * The bytes of address space to allow for each thread's heap, code and WebAssembly memories, and for the main thread
 * with the GPU's driver.
 */
const ADDRESSES = { first: 2 ** 32, thread: 2 ** 30 };

/** Returns the bytes of address space that `ulimit -v` allows. */
export function addressLimit(): number {
  const limits = existsSync('/proc/self/limits') ? readFileSync('/proc/self/limits', 'utf8') : '';
  return Number(/^Max address space\s+(\d+)/m.exec(limits)?.[1] ?? Infinity);
}

let cores: number | undefined;

/** The least of the affinity mask, a container's quota, a Slurm task's share, FLURRY_THREADS, and what `ulimit -v` has room for. */
export function usableCores(): number {
  const { SLURM_CPUS_PER_TASK, FLURRY_THREADS } = process.env;
  const stated = [SLURM_CPUS_PER_TASK, FLURRY_THREADS].map(Number).filter((count) => count >= 1);
  const fitting = () => Math.max(1, (addressLimit() - ADDRESSES.first) / ADDRESSES.thread);
  return (cores ??= Math.floor(Math.min(availableParallelism(), cgroupCores(), fitting(), ...stated)));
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
