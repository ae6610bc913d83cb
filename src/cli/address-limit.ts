/**
 * Lets the command run under `ulimit -v`, where Node's ten gigabytes of addresses for each WebAssembly memory do not
 * fit.
 */
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { constants } from 'node:os';
import { addressLimit, NO_GUARD_PAGES } from '../core/host.js';

/** Runs the command again in a Node that checks WebAssembly's bounds in code, and gives its exit status. */
export async function runWithoutGuardPages(argv: readonly string[]): Promise<number> {
  // glibc would reserve 64 MiB for each thread's own heap.
  const env = { MALLOC_ARENA_MAX: '2', ...process.env };
  // A WebAssembly memory reserves its largest size at once, and a command has several.
  const pages = Math.floor(Math.min(2 ** 32, addressLimit() / 8) / 2 ** 16);
  const flags = [NO_GUARD_PAGES, `--wasm-max-mem-pages=${pages}`, ...process.execArgv];
  const child = spawn(argv[0], [...flags, ...argv.slice(1)], { stdio: 'inherit', env });
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP', 'SIGQUIT'] as const)
    process.on(signal, () => child.kill(signal));
  const [status, signal] = (await once(child, 'exit')) as [number | null, NodeJS.Signals];
  return status ?? 128 + constants.signals[signal];
}
