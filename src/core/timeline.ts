/** What ran when, for --trace. Nothing is recorded until a command asks. */

export interface TimedStretch {
  /** The row of the trace on which the stretch is shown. */
  readonly track: string;
  readonly name: string;
  /** Milliseconds from the start of the process, or on a GPU's own clock. */
  readonly start: number;
  readonly end: number;
}

export const TIMELINE: {
  stretches?: TimedStretch[];
  /**
   * The offset from a GPU's clock to the process's. A batch ends before the host sees it end, so the least gap seen is
   * the best guess.
   */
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
