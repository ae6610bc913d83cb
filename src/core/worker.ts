/** A thread of the pool. It runs tasks one after another, and answers in that order. */
import { parentPort, workerData } from 'node:worker_threads';
import { FlurryError } from './errors.js';
import { collectGarbage, type Task } from './parallel.js';
import type { Reply, Request } from './worker-pool.js';

let collections = 0;
let previous: Promise<unknown> = typeof workerData === 'string' ? import(workerData) : Promise.resolve();

async function perform(request: Request): Promise<Reply> {
  if (request.collections > collections) collectGarbage();
  collections = request.collections;
  try {
    const exported = (await import(request.module)) as Record<string, Task<unknown[], unknown>>;
    return { result: await exported[request.name].run(...request.args) };
  } catch (error) {
    return { error, kind: error instanceof FlurryError ? error.kind : undefined };
  }
}

parentPort?.on('message', (request: Request) => {
  previous = previous.then(async () => parentPort?.postMessage(await perform(request)));
});
