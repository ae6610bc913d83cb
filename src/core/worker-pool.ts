import { availableParallelism } from 'node:os';
import { parentPort, Worker, type Transferable } from 'node:worker_threads';
import { systemError } from './errors.js';
import { packageFile } from './package.js';

interface Job<Task, Result> {
  task: Task;
  resolve: (result: Result) => void;
  reject: (error: unknown) => void;
}

/** Runs tasks on up to one thread a core. Threads start on demand, and idle ones do not keep the process alive. */
export class WorkerPool<Task, Result> {
  readonly size = availableParallelism();
  private readonly waiting: Job<Task, Result>[] = [];
  private readonly running = new Map<Worker, Job<Task, Result>>();
  private readonly idle: Worker[] = [];

  /** `script` is a path under dist/ whose module calls `serveTasks`. */
  constructor(private readonly script: string) {}

  run(task: Task): Promise<Result> {
    return new Promise((resolve, reject) => {
      this.waiting.push({ task, resolve, reject });
      this.startNext();
    });
  }

  dispose(): void {
    const closed = systemError('the work was cancelled');
    for (const job of [...this.waiting.splice(0), ...this.running.values()]) job.reject(closed);
    for (const worker of [...this.idle.splice(0), ...this.running.keys()]) void worker.terminate();
    this.running.clear();
  }

  private startNext(): void {
    const job = this.running.size < this.size ? this.waiting.shift() : undefined;
    if (!job) return;
    const worker = this.idle.pop() ?? this.spawn();
    this.running.set(worker, job);
    worker.ref();
    worker.postMessage(job.task);
  }

  private spawn(): Worker {
    // The parent's flags, such as a TypeScript loader or --input-type, do not apply to compiled scripts.
    const worker = new Worker(packageFile(`dist/${this.script}`), { execArgv: [] });
    worker.on('message', (result: Result) => {
      this.running.get(worker)?.resolve(result);
      if (this.running.delete(worker)) this.idle.push(worker);
      worker.unref();
      this.startNext();
    });
    worker.on('error', (error) => {
      this.running.get(worker)?.reject(systemError(`a worker thread failed: ${error.message}`, error));
      this.running.delete(worker);
      this.startNext();
    });
    return worker;
  }
}

/** The worker's side of a pool. `buffersOf` names what to hand over without a copy. */
export function serveTasks<Result>(
  perform: (task: never) => Result,
  buffersOf: (result: Result) => ArrayBufferLike[] = () => [],
): void {
  parentPort?.on('message', (task) => {
    const result = perform(task as never);
    parentPort?.postMessage(result, buffersOf(result) as Transferable[]);
  });
}
