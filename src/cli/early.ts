/**
 * Starts the GPU's driver, and threads for large inputs, before the rest of the command has loaded. Each takes about
 * as long as that does. A wrong guess here costs only time.
 */
import { parseArgs } from 'node:util';
import { addressLimit } from '../core/host.js';
import { startThreadsFor } from '../formats/large.js';
import { preloadDriver } from '../gpu/preload.js';

/** These commands open no device, or open it in a way of their own. */
const OTHER_COMMANDS = ['bench', 'diff', 'doctor', 'help', 'inspect', 'merge', 'pick', 'scenes', 'view'];

const FLAGS = {
  input: { type: 'string', short: 'i', multiple: true },
  renderer: { type: 'string', short: 'r' },
  adapter: { type: 'string' },
  help: { type: 'boolean', short: 'h' },
  version: { type: 'boolean', short: 'V' },
} as const;

export function startEarly(args: string[]): void {
  if (args.length === 0 || addressLimit() < Infinity) return;
  const { input = [], renderer, adapter, help, version } = parseArgs({ args, options: FLAGS, strict: false }).values;
  if (help ?? version) return;
  const usesDefaultGpu = adapter === undefined && !/cpu|ref/i.test(String(renderer));
  if (usesDefaultGpu && !OTHER_COMMANDS.includes(args[0])) preloadDriver();
  startThreadsFor(input.map(String));
}
