import { existsSync, readdirSync } from 'node:fs';
import { constants } from 'node:os';
import { setImmediate } from 'node:timers/promises';
import { CommanderError } from 'commander';
import { FlurryError } from '../core/errors.js';
import { addressLimit, NO_GUARD_PAGES } from '../core/host.js';
import { TIMELINE } from '../core/timeline.js';
import { writeError } from '../formats/file-errors.js';
import { requireWritableFile } from '../formats/guards.js';
import type { DrawFlags } from './commands.js';
import { EXIT, type ExitStatus } from './exit.js';
import { buildProgram } from './program.js';
import { notice, printToStderr } from './text.js';

function explain(error: unknown): ExitStatus {
  // Commander has already printed its message.
  if (error instanceof CommanderError) return error.exitCode === 0 ? EXIT.done : EXIT.badInput;
  if (error instanceof FlurryError) {
    notice(`error: ${error.message}`);
    return error.kind === 'input' ? EXIT.badInput : EXIT.systemFailed;
  }
  if (error instanceof RangeError && /allocat/i.test(error.message)) {
    notice('error: this machine ran out of memory');
    return EXIT.systemFailed;
  }
  notice(
    `error: Flurry did not expect this; please report it.\n${error instanceof Error ? error.stack : String(error)}`,
  );
  return EXIT.systemFailed;
}

/**
 * A signal ends the process at once, even inside a long computation, for as long as nothing listens for it. So the
 * listeners are added only when something first needs tidying at the end, such as an unfinished file.
 */
function exitOnSignalsOnceUntidy(): void {
  const listen = (event: string) => {
    if (event !== 'exit') return;
    process.off('newListener', listen);
    for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP', 'SIGQUIT'] as const) {
      process.on(signal, () => {
        notice(`\ninterrupted by ${signal}; --resume can finish a folder of frames`);
        process.exit(128 + constants.signals[signal]);
      });
    }
  };
  process.on('newListener', listen);
}

/** Dawn warns of software drivers and of missing ones. A machine that has NVIDIA's driver alone has neither. */
function mayWarn(): boolean {
  const folder = '/usr/share/vulkan/icd.d';
  const manifests = process.env.VK_DRIVER_FILES?.split(':') ?? (existsSync(folder) ? readdirSync(folder) : []);
  return (
    process.platform === 'linux' &&
    !(existsSync('/dev/nvidiactl') && manifests.every((name) => name.includes('nvidia')))
  );
}

export async function main(argv: readonly string[]): Promise<void> {
  if (addressLimit() < Infinity && !process.execArgv.includes(NO_GUARD_PAGES)) {
    process.exitCode = await (await import('./address-limit.js')).runWithoutGuardPages(argv);
    return;
  }
  let hasLostOutput = false;
  process.stdout.on('error', (error: NodeJS.ErrnoException) => {
    // A reader such as `head` may leave early. The files are still wanted.
    if (error.code === 'EPIPE' || hasLostOutput) return;
    hasLostOutput = true;
    explain(writeError('stdout', error));
  });
  process.stderr.on('error', () => undefined);
  process.on('exit', () => hasLostOutput && (process.exitCode = EXIT.systemFailed));

  exitOnSignalsOnceUntidy();

  let tracePath: string | undefined;
  let flushNotices: (() => Promise<unknown>) | undefined;
  const program = buildProgram((status) => (process.exitCode = status)).hook('preAction', async (_, command) => {
    const { out, renderer, trace } = command.opts<DrawFlags>();
    const opensDevice =
      renderer !== 'cpu' && !['diff', 'merge', 'inspect', 'scenes', 'doctor'].includes(command.name());
    if ((tracePath = trace) !== undefined) {
      requireWritableFile(tracePath);
      TIMELINE.stretches = [{ track: 'run', name: 'start Node', start: 0, end: performance.now() }];
    }
    if (opensDevice && mayWarn()) flushNotices = (await import('./quiet.js')).silenceDawn();
    if (out === '-') printToStderr();
  });
  try {
    await program.parseAsync(argv);
    if (tracePath !== undefined) await (await import('../output/trace.js')).writeTrace(tracePath);
  } catch (error) {
    process.exitCode = explain(error);
  }
  await flushNotices?.();
  // Ending now spares the wait for threads and the driver to be taken down one by one.
  await Promise.all(
    [process.stdout, process.stderr].map((stream) => new Promise((resolve) => stream.write('', resolve))),
  );
  await setImmediate();
  process.exit();
}
