import { setImmediate } from 'node:timers/promises';
import { awaitedLater } from './errors.js';

const LONGEST_BUSY_MS = 50;
let lastPause = 0;

/** Long work on the main thread awaits this as it goes, or Ctrl-C and an abort would not be heard until it ended. */
export async function pause(signal?: AbortSignal): Promise<void> {
  if (performance.now() - lastPause < LONGEST_BUSY_MS) return;
  await setImmediate();
  lastPause = performance.now();
  signal?.throwIfAborted();
}

/** Yields `read(0)`, `read(1)` and so on, until one gives undefined. Up to `lead()` reads are under way at once. */
export async function* readAhead<T>(
  read: (index: number) => Promise<T | undefined>,
  lead: () => number,
): AsyncGenerator<T> {
  const pending: Promise<T | undefined>[] = [];
  for (let next = 0; ;) {
    while (pending.length < Math.max(1, lead())) pending.push(awaitedLater(read(next++)));
    const value = await pending.shift();
    if (value === undefined) return;
    yield value;
  }
}
