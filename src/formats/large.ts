/** Decides whether input is worth reading on all cores. */
import { statSync } from 'node:fs';
import { sum } from '../core/math.js';
import { POOL } from '../core/parallel.js';

/** The size below which starting threads costs more than they save. */
const LEAST_PARALLEL_BYTES = 2 ** 24;

function sizeOf(source: string | Uint8Array): number {
  try {
    return typeof source === 'string' ? statSync(source).size : source.length;
  } catch {
    // Opening the file will say what is wrong.
    return 0;
  }
}

/** Starts the worker threads if the files are large, so that they load while this thread does. */
export function startThreadsFor(sources: readonly (string | Uint8Array)[]): { bytes: number; isLarge: boolean } {
  const bytes = sum(sources.map(sizeOf));
  if (bytes >= LEAST_PARALLEL_BYTES) POOL.start();
  return { bytes, isLarge: bytes >= LEAST_PARALLEL_BYTES };
}
