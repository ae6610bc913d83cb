import { setImmediate } from 'node:timers/promises';

const LONGEST_BUSY_MS = 50;
let lastPause = 0;

/** Long work on the main thread awaits this as it goes, or Ctrl-C and an abort would not be heard until it ended. */
export async function pause(signal?: AbortSignal): Promise<void> {
  if (performance.now() - lastPause < LONGEST_BUSY_MS) return;
  await setImmediate();
  lastPause = performance.now();
  signal?.throwIfAborted();
}
