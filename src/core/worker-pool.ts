import { Worker } from 'node:worker_threads';
import { FlurryError, messageOf, systemError, type ErrorKind } from './errors.js';
import { usableCores } from './host.js';
import type { Span } from './math.js';
import { compiledFile } from './package.js';
import { record } from './timeline.js';

/** Idle threads end after this long, which also frees any shared memory that they have seen. */
const IDLE_MS = 10_000;
/** One task waits behind each running one, so that a thread need not wait for this one to answer. */
const TASKS_PER_THREAD = 2;
/** The tasks that a thread is given before this one blocks: enough to keep it busy while the device opens. */
const TASKS_WHILE_BLOCKED = 24;
const QUIET_MS = 6;
/** The limit on threads at the start. Threads slow each other as they start and end, so only longer work gets more. */
const AT_FIRST = { threads: 12, ms: 2000 };

export interface Request {
  readonly module: string;
  readonly name: string;
  /**
   * What the task does: reads a file, scans one to find what to read, or writes only to arrays with a value for each
   * row.
   */
  readonly role?: 'read' | 'scan' | 'rowwise';
  readonly args: readonly unknown[];
  /** The rows to run the task on, a block at a time. If they are absent, it runs once. */
  readonly rows?: Span;
  /** How often the main thread has collected shared memory. A worker does so too when this has risen. */
  readonly collections: number;
}

/** `began` and `ended` are milliseconds since 1970. */
export type Reply =
  | { readonly result: unknown; readonly began: number; readonly ended: number }
  | { readonly error: unknown; readonly kind?: ErrorKind };

interface Job {
  readonly request: Request;
  readonly signal?: AbortSignal;
  readonly resolve: (result: unknown) => void;
  readonly reject: (error: unknown) => void;
}

/** Runs tasks on up to one thread a core. Threads start on demand, and idle ones do not keep the process alive. */
export class WorkerPool {
  /**
   * True once a frame has been drawn, or an input is too large to keep. Each frame's memory must then be freed after
   * use.
   */
  isStreaming = false;
  private readonly waiting: Job[] = [];
  /** Each thread's jobs, in the order that it answers them. */
  private readonly threads = new Map<Worker, Job[]>();
  private idleTimer: NodeJS.Timeout | undefined;
  private onChange: (() => void) | undefined;
  private began = Infinity;

  /** The most threads that may run at present. */
  get size(): number {
    return Math.min(usableCores(), performance.now() - this.began < AT_FIRST.ms ? AT_FIRST.threads : Infinity);
  }

  get hasThreads(): boolean {
    return this.threads.size > 0;
  }

  get isBusy(): boolean {
    return this.waiting.length > 0;
  }

  /** Starts every thread now, so that they load, with any modules that they will need, while this one does other work. */
  start(...modules: string[]): void {
    while (this.size > 1 && this.threads.size < this.size) this.spawn();
    for (const worker of this.threads.keys()) for (const module of modules) worker.postMessage(module);
  }

  /** Starts a thread for every core, for work that is known to be long. */
  startAll(): void {
    this.began = -Infinity;
    this.start();
  }

  run(request: Request, signal?: AbortSignal): Promise<unknown> {
    return new Promise((resolve, reject) => {
      this.waiting.push({ request, signal, resolve, reject });
      this.handOut(TASKS_PER_THREAD);
      if (request.role && request.role !== 'rowwise') this.onChange?.();
    });
  }

  /**
   * Resolves once reads are under way and no more are arriving. The threads then have a backlog, so this one may block.
   */
  whenReading(): Promise<void> {
    return new Promise((resolve) => {
      const timer = setTimeout(() => {
        const roles = [this.waiting, ...this.threads.values()].flat().map(({ request }) => request.role);
        if (roles.includes('scan') || !roles.includes('read') || !this.onChange) return;
        this.onChange = undefined;
        this.handOut(TASKS_WHILE_BLOCKED);
        resolve();
      }, QUIET_MS).unref();
      this.onChange = () => timer.refresh();
    });
  }

  endIdleThreads(): void {
    for (const [worker, jobs] of this.threads) {
      if (jobs.length > 0) continue;
      this.threads.delete(worker);
      void worker.terminate();
    }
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

  private spawn(): [Worker, Job[]] {
    this.began = Math.min(this.began, performance.now());
    // The parent's flags, such as a TypeScript loader or --input-type, do not apply to compiled scripts.
    // V8 would reserve 512 MiB of addresses for each thread's code.
    const options = { execArgv: [], resourceLimits: { codeRangeSizeMb: 64 } };
    const worker = new Worker(new URL('worker.js', compiledFile(import.meta.url)), options);
    const jobs: Job[] = [];
    this.threads.set(worker, jobs);
    worker.on('message', (reply: Reply) => {
      const job = jobs.shift();
      if ('result' in reply && job)
        record(
          `thread ${worker.threadId}`,
          job.request.name,
          reply.began - performance.timeOrigin,
          reply.ended - performance.timeOrigin,
        );
      if ('result' in reply) job?.resolve(reply.result);
      else job?.reject(reply.kind ? new FlurryError(reply.kind, messageOf(reply.error)) : reply.error);
      if (jobs.length === 0) worker.unref();
      if (job?.request.role === 'scan') this.onChange?.();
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
}
