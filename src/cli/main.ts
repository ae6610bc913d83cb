import { constants } from 'node:os';
import { CommanderError } from 'commander';
import { FlurryError } from '../core/errors.js';
import { EXIT, type ExitStatus } from './exit.js';
import { buildProgram } from './program.js';
import { notice } from './text.js';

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

export async function main(argv: readonly string[]): Promise<void> {
  for (const signal of ['SIGINT', 'SIGTERM'] as const) {
    process.on(signal, () => {
      notice(`\ninterrupted by ${signal}; --resume can finish a folder of frames`);
      process.exit(128 + constants.signals[signal]);
    });
  }
  // A reader such as `head` may leave early. The files are still wanted.
  for (const stream of [process.stdout, process.stderr]) stream.on('error', () => undefined);
  try {
    await buildProgram((status) => (process.exitCode = status)).parseAsync(argv);
  } catch (error) {
    process.exitCode = explain(error);
  }
}
