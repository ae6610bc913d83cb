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

/** The commands that do not hide Dawn's warnings: `doctor` reports on drivers, and the rest open no device. */
const UNSILENCED_COMMANDS = ['diff', 'merge', 'inspect', 'scenes', 'doctor'];

/** Prints an error for the user, and returns the exit status that it calls for. */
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

/**
 * Tells whether Dawn may warn of a software driver or a missing one. A machine with only NVIDIA's driver has neither.
 */
function dawnMayWarn(): boolean {
  const folder = '/usr/share/vulkan/icd.d';
  const manifests = process.env.VK_DRIVER_FILES?.split(':') ?? (existsSync(folder) ? readdirSync(folder) : []);
  return (
    process.platform === 'linux' &&
    !(existsSync('/dev/nvidiactl') && manifests.every((name) => name.includes('nvidia')))
  );
}

/** Makes the command fail if its results could not be written to stdout. */
function watchOutputStreams(): void {
  let hasLostOutput = false;
  process.stdout.on('error', (error: NodeJS.ErrnoException) => {
    // A reader such as `head` may leave early. The files are still wanted.
    if (error.code === 'EPIPE' || hasLostOutput) return;
    hasLostOutput = true;
    explain(writeError('stdout', error));
  });
  process.stderr.on('error', () => undefined);
  process.on('exit', () => {
    if (hasLostOutput) process.exitCode = EXIT.systemFailed;
  });
}

/** Starts recording the timeline that --trace writes to `path`. */
function startTrace(path: string): void {
  requireWritableFile(path);
  TIMELINE.stretches = [{ track: 'run', name: 'start Node', start: 0, end: performance.now() }];
}

/** Runs the command that `argv` names, and sets the exit status. */
async function runCommand(argv: readonly string[]): Promise<void> {
  let tracePath: string | undefined;
  let flushNotices: (() => Promise<unknown>) | undefined;
  const program = buildProgram((status) => (process.exitCode = status));
  program.hook('preAction', async (_, command) => {
    const { out, renderer, trace } = command.opts<DrawFlags>();
    tracePath = trace;
    if (trace !== undefined) startTrace(trace);
    const silencesDawn = renderer !== 'cpu' && !UNSILENCED_COMMANDS.includes(command.name()) && dawnMayWarn();
    if (silencesDawn) flushNotices = (await import('./quiet.js')).silenceDawn();
    if (out === '-') printToStderr();
  });
  try {
    await program.parseAsync(argv);
    if (tracePath !== undefined) await (await import('../output/trace.js')).writeTrace(tracePath);
  } catch (error) {
    process.exitCode = explain(error);
  }
  await flushNotices?.();
}

/**
 * Exits as soon as stdout and stderr are flushed, which spares the wait for threads and the driver to end one by one.
 */
async function exitOnceFlushed(): Promise<void> {
  await Promise.all(
    [process.stdout, process.stderr].map((stream) => new Promise((resolve) => stream.write('', resolve))),
  );
  await setImmediate();
  process.exit();
}

export async function main(argv: readonly string[]): Promise<void> {
  if (addressLimit() < Infinity && !process.execArgv.includes(NO_GUARD_PAGES)) {
    process.exitCode = await (await import('./address-limit.js')).runWithoutGuardPages(argv);
    return;
  }
  // The streams' listener for 'exit' comes first, so that it is not taken for something to tidy.
  watchOutputStreams();
  exitOnSignalsOnceUntidy();
  await runCommand(argv);
  await exitOnceFlushed();
}
