import { WorkerPool } from '../../core/worker-pool.js';
import type { encodePng } from './zlib-encoder.js';

/** Runs `encodePng` off the main thread: a task is its arguments. */
export function zlibPool(): WorkerPool<Parameters<typeof encodePng>, Uint8Array> {
  return new WorkerPool('render/png/zlib-worker.js');
}
