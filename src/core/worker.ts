/** A thread of the pool. It runs tasks one after another, and answers in that order. */
import { parentPort } from 'node:worker_threads';
import { FlurryError } from './errors.js';
import { collectGarbage, loadTask, runInBlocks } from './parallel.js';
import type { Reply, Request } from './worker-pool.js';

let collections = 0;
let previous: Promise<unknown> = Promise.resolve();

async function perform(request: Request): Promise<Reply> {
  if (request.collections > collections) collectGarbage();
  collections = request.collections;
  try {
    const work = await loadTask(request);
    const { rows, args } = request;
    const began = performance.timeOrigin + performance.now();
    const result = rows ? runInBlocks(work, rows, [...args]) : await work.run(...args);
    return { result, began, ended: performance.timeOrigin + performance.now() };
  } catch (error) {
    return { error, kind: error instanceof FlurryError ? error.kind : undefined };
  }
}

parentPort?.on('message', (request: Request | string) => {
  if (typeof request === 'string') void import(request);
  else previous = previous.then(async () => parentPort?.postMessage(await perform(request)));
});
