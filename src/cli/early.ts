/**
 * Starts the GPU's driver, and threads for large inputs, before the rest of the command has loaded. Each takes about
 * as long as that does. A wrong guess here costs only time.
 */
import { existsSync, readdirSync } from 'node:fs';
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

/** Dawn warns of software drivers and of missing ones. A machine that has NVIDIA's driver alone has neither. */
export function mayWarn(): boolean {
  const folder = '/usr/share/vulkan/icd.d';
  const manifests = process.env.VK_DRIVER_FILES?.split(':') ?? (existsSync(folder) ? readdirSync(folder) : []);
  return (
    process.platform === 'linux' &&
    !(existsSync('/dev/nvidiactl') && manifests.every((name) => name.includes('nvidia')))
  );
}

/** A second call starts nothing more. */
export function startAhead(args: string[]): void {
  const { input = [], renderer, adapter, help, version } = parseArgs({ args, options: FLAGS, strict: false }).values;
  if (args.length === 0 || (help ?? version)) return;
  const usesDefaultGpu = adapter === undefined && !/cpu|ref/i.test(String(renderer));
  if (usesDefaultGpu && !OTHER_COMMANDS.includes(args[0])) preloadDriver();
  startThreadsFor(input.map(String));
}

/** Where Dawn's warnings will be filtered, stderr is opened again first, and no thread may take its descriptor meanwhile. */
export function startEarly(args: string[]): void {
  if (addressLimit() === Infinity && !mayWarn()) startAhead(args);
}
