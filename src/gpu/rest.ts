/** While work is pending, Dawn polls on every turn of the event loop, which takes a whole core from a software driver. */

/** A rest is this share of the time since a wait last began or ended, so short work is hardly delayed. */
const REST_SHARE = 1 / 32;
const LONGEST_REST_MS = 0.5;
/** The system cannot sleep for less. */
const SHORTEST_REST_MS = 0.05;
const NEVER_SET = new Int32Array(new SharedArrayBuffer(4));

let waits = 0;
let changedAt = 0;
let isScheduled = false;

function rest(): void {
  isScheduled = waits > 0;
  if (!isScheduled) return;
  const ms = Math.min(REST_SHARE * (performance.now() - changedAt), LONGEST_REST_MS);
  if (ms >= SHORTEST_REST_MS) Atomics.wait(NEVER_SET, 0, 0, ms);
  setImmediate(rest);
}

function countWaits(change: number): void {
  waits += change;
  changedAt = performance.now();
  if (!isScheduled) rest();
}

/** Has this thread sleep a little on each turn of the event loop, until the work has ended. */
export function restDuring<T>(work: Promise<T>): Promise<T> {
  countWaits(1);
  return work.finally(() => countWaits(-1));
}
