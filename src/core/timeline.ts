/** What ran when, for --trace. Nothing is recorded until a command asks. */

export interface TimedStretch {
  /** Stretches of one track stand together. */
  readonly track: string;
  readonly name: string;
  /** Milliseconds from the start of the process, or on a GPU's own clock. */
  readonly start: number;
  readonly end: number;
}

export const TIMELINE: {
  stretches?: TimedStretch[];
  /** What to add to a GPU's clock. A batch has ended before it is seen to, so the least such gap is the best guess. */
  gpuOffset: number;
} = { gpuOffset: Infinity };

export const GPU_TRACK = 'GPU';

export function record(track: string, name: string, start: number, end = performance.now()): void {
  TIMELINE.stretches?.push({ track, name, start, end });
}

export function timed<T>(track: string, name: string, work: () => Promise<T>): Promise<T> {
  const start = performance.now();
  return TIMELINE.stretches ? work().finally(() => record(track, name, start)) : work();
}
