/**
 * Starts NVIDIA's Vulkan driver on a thread of its own. That is most of the time that Dawn takes to give a device,
 * and is done once in a process, so the main thread can spend it on the input.
 */
import { existsSync } from 'node:fs';
import { Worker } from 'node:worker_threads';

const MANIFESTS = ['/usr/share/vulkan/icd.d/nvidia_icd.json', '/etc/vulkan/icd.d/nvidia_icd.json'];
const MOST_EXIT_WAIT_MS = 10_000;

/**
 * The thread's code. It stays alive with its adapter, or the driver would be unloaded. It ignores failures, which the
 * main thread will meet itself.
 */
const THREAD = `const { parentPort, workerData: { dawn, ended } } = require('node:worker_threads');
  parentPort.on('message', () => undefined);
  import(dawn)
    .then(async ({ create }) => (globalThis.adapter = await (globalThis.instance = create(['backend=vulkan'])).requestAdapter()))
    .catch(() => undefined)
    .then(() => parentPort.postMessage(Atomics.notify(ended.fill(1), 0)));`;

let preloading: Promise<void> | undefined;

/**
 * Starts the drivers whose manifests' names match `pattern`. Others are left out, or they would print their warnings
 * twice.
 */
export function loadOnThread(pattern: string): void {
  const ended = new Int32Array(new SharedArrayBuffer(4));
  process.env.VK_LOADER_DRIVERS_SELECT = pattern;
  const workerData = { dawn: import.meta.resolve('webgpu'), ended };
  const thread = new Worker(THREAD, { eval: true, execArgv: [], workerData });
  // Ending a thread that is inside Dawn aborts the process.
  const wait = () => Atomics.wait(ended, 0, 0, MOST_EXIT_WAIT_MS);
  process.on('exit', wait);
  preloading = new Promise((resolve) => thread.on('message', resolve).on('error', resolve)).then(() => {
    delete process.env.VK_LOADER_DRIVERS_SELECT;
    process.off('exit', wait);
    thread.unref();
  });
}

/** Starts NVIDIA's driver, if it will be used, while the command loads its modules and makes its scene. */
export function preloadDriver({ renderer, adapter }: { renderer?: string; adapter?: string }): void {
  const { VK_DRIVER_FILES, VK_ICD_FILENAMES, VK_LOADER_DRIVERS_SELECT } = process.env;
  if (preloading || renderer === 'cpu' || (adapter ?? VK_LOADER_DRIVERS_SELECT) !== undefined) return;
  const manifests = (VK_DRIVER_FILES ?? VK_ICD_FILENAMES)?.split(':') ?? MANIFESTS;
  if (existsSync('/dev/nvidiactl') && manifests.some((path) => /nvidia[^/]*$/.test(path) && existsSync(path)))
    loadOnThread('*nvidia*');
}

/** Resolves once any preloading has ended. Nothing else may load Dawn before that. */
export async function whenPreloaded(): Promise<void> {
  await preloading;
}
