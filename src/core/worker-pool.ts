import { Worker } from 'node:worker_threads';
import { FlurryError, messageOf, systemError, type ErrorKind } from './errors.js';
import { usableCores } from './host.js';
import { packageFile } from './package.js';

/** Idle threads end after this long, which also frees any shared memory that they have seen. */
const IDLE_MS = 10_000;
/** One task waits behind each running one, so that a thread need not wait for this one to answer. */
const TASKS_PER_THREAD = 2;
const QUIET_MS = 6;

export interface Request {
  readonly module: string;
  readonly name: string;
  readonly args: readonly unknown[];
  /** How often the main thread has collected shared memory. A worker does so too when this has risen. */
  readonly collections: number;
}

export type Reply = { readonly result: unknown } | { readonly error: unknown; readonly kind?: ErrorKind };

interface Job {
  readonly request: Request;
  readonly signal?: AbortSignal;
  readonly resolve: (result: unknown) => void;
  readonly reject: (error: unknown) => void;
}

/** Runs tasks on up to one thread a core. Threads start on demand, and idle ones do not keep the process alive. */
export class WorkerPool {
  readonly size = usableCores();
  /** Set while more frames pass through than are kept, whose memory must then be freed as they go. */
  isStreaming = false;
  private readonly waiting: Job[] = [];
  /** Each thread's jobs, in the order that it answers them. */
  private readonly threads = new Map<Worker, Job[]>();
  private idleTimer: NodeJS.Timeout | undefined;
  private onBacklog: (() => void) | undefined;

  get isBusy(): boolean {
    return this.waiting.length > 0;
  }

  /** Starts every thread now, with a module that they will need, so that they load while this one does other work. */
  start(module: string): void {
    while (this.threads.size < this.size) this.spawn(module);
  }

  run(request: Request, signal?: AbortSignal): Promise<unknown> {
    return new Promise((resolve, reject) => {
      this.waiting.push({ request, signal, resolve, reject });
      this.handOut(TASKS_PER_THREAD);
      this.onBacklog?.();
    });
  }

  /** Resolves once tasks named so are waiting and no more are arriving, having given them all to the threads. This one is then free to block. */
  whenBacklogged(names: readonly string[]): Promise<void> {
    return new Promise((resolve) => {
      let timer: NodeJS.Timeout | undefined;
      this.onBacklog = () => {
        if (!names.includes(this.waiting.at(-1)?.request.name ?? '')) return;
        clearTimeout(timer);
        timer = setTimeout(() => {
          this.onBacklog = undefined;
          this.handOut(Infinity);
          resolve();
        }, QUIET_MS);
      };
    });
  }

  private handOut(most: number): void {
    while (this.waiting.length > 0) {
      let [worker, jobs] = [...this.threads].reduce<[Worker?, Job[]?]>(
        (best, each) => (!best[1] || each[1].length < best[1].length ? each : best),
        [],
      );
      if (jobs?.length !== 0 && this.threads.size < this.size) [worker, jobs] = this.spawn();
      if (!worker || !jobs || jobs.length >= most) return;
      const [job] = this.waiting.splice(0, 1);
      try {
        job.signal?.throwIfAborted();
        worker.postMessage(job.request);
        jobs.push(job);
        worker.ref();
      } catch (error) {
        job.reject(error);
      }
    }
  }

  private spawn(module?: string): [Worker, Job[]] {
    // The parent's flags, such as a TypeScript loader or --input-type, do not apply to compiled scripts.
    const worker = new Worker(packageFile('dist/core/worker.js'), { execArgv: [], workerData: module });
    const jobs: Job[] = [];
    this.threads.set(worker, jobs);
    worker.on('message', (reply: Reply) => {
      const job = jobs.shift();
      if ('result' in reply) job?.resolve(reply.result);
      else job?.reject(reply.kind ? new FlurryError(reply.kind, messageOf(reply.error)) : reply.error);
      if (jobs.length === 0) worker.unref();
      this.handOut(TASKS_PER_THREAD);
      (this.idleTimer ??= setTimeout(() => this.endIdleThreads(), IDLE_MS).unref()).refresh();
    });
    worker.on('error', (error) => {
      this.threads.delete(worker);
      for (const job of jobs) job.reject(systemError(`a worker thread failed: ${error.message}`, error));
      this.handOut(TASKS_PER_THREAD);
    });
    worker.unref();
    return [worker, jobs];
  }

  private endIdleThreads(): void {
    for (const [worker, jobs] of this.threads)
      if (jobs.length === 0 && this.threads.delete(worker)) void worker.terminate();
  }
}
