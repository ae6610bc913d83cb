/** Runs exported functions on the process's one pool of threads, over arrays in shared memory. */
import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';
import { copyValues } from './copy.js';
import { awaitedLater } from './errors.js';
import { ceilDiv, roundUp, spans, type Span } from './math.js';
import { compiledFile } from './package.js';
import { WorkerPool, type Request } from './worker-pool.js';

/** Below this many rows, starting threads costs more than they save. */
const LEAST_PARALLEL_ROWS = 2 ** 19;
const LEAST_SPAN_ROWS = 2 ** 17;
/** Shared memory is collected after this much has been allocated. A run that keeps its frames has little to free. */
const COLLECT_EVERY_BYTES = { streaming: 2 ** 28, otherwise: 2 ** 30 };

/** A function that a worker can find again, by loading the module that declares it. */
export interface Task<Args extends unknown[], Result> {
  readonly module: string;
  readonly name: string;
  readonly run: (...args: Args) => Result;
  readonly role?: Request['role'];
}

const TASKS = new Map<string, Task<never, unknown>>();

/** Declares a task. `url` is the module's `import.meta.url`, and `name` must be unique. */
export function task<Args extends unknown[], Result>(
  url: string,
  name: string,
  run: (...args: Args) => Result,
  role?: Request['role'],
): Task<Args, Result> {
  const declared = { module: compiledFile(url), name, run, role };
  TASKS.set(name, declared);
  return declared;
}

export async function loadTask({ module, name }: Request): Promise<Task<unknown[], unknown>> {
  if (!TASKS.has(name)) await import(module);
  return TASKS.get(name) as Task<unknown[], unknown>;
}

export const POOL = new WorkerPool();

export async function onWorker<Args extends unknown[], Result>(
  { module, name, role }: Task<Args, Result>,
  args: Args,
  signal?: AbortSignal,
): Promise<Awaited<Result>> {
  return (await POOL.run({ module, name, role, args, collections }, signal)) as Awaited<Result>;
}

let collections = 0;
let uncollectedBytes = 0;
let collect: (() => void) | undefined;

/**
 * Collects garbage on this thread. V8 does not count shared memory, and frees it only once every thread that has seen
 * it collects.
 */
export function collectGarbage(): void {
  if (!collect) setFlagsFromString('--expose-gc');
  (collect ??= runInNewContext('gc') as () => void)();
}

/** Allocates a zeroed array, which by default is shared if it is large enough for threads to work on. */
export function allocate<T>(
  Type: { new (buffer: ArrayBuffer): T; BYTES_PER_ELEMENT: number },
  length: number,
  isShared = length >= LEAST_PARALLEL_ROWS,
): T {
  const bytes = length * Type.BYTES_PER_ELEMENT;
  if (isShared && uncollectedBytes > COLLECT_EVERY_BYTES[POOL.isStreaming ? 'streaming' : 'otherwise']) {
    collections++;
    uncollectedBytes = 0;
    collectGarbage();
  }
  if (isShared) uncollectedBytes += bytes;
  return new Type(isShared ? (new SharedArrayBuffer(bytes) as unknown as ArrayBuffer) : new ArrayBuffer(bytes));
}

/** Returns the array itself if it is in shared memory, and otherwise a copy that is. */
export function shared<T extends Float32Array | Float64Array | Int32Array | Uint32Array>(values: T): T {
  if (values.buffer instanceof SharedArrayBuffer) return values;
  const copy = allocate(values.constructor as Float64ArrayConstructor, values.length, true);
  copyValues(values, copy);
  return copy as T;
}

/**
 * Copies an array out of shared memory, if it is there, for the library's caller: many functions refuse shared memory.
 */
export function unshared<T extends { buffer: ArrayBufferLike; slice(): T }>(values: T): T {
  return values.buffer instanceof SharedArrayBuffer ? values.slice() : values;
}

/**
 * Whether a value can be sent to workers. A large array that is not shared would be copied, and their writes to it
 * lost.
 */
function canShare(value: unknown): boolean {
  if (ArrayBuffer.isView(value)) return value.buffer instanceof SharedArrayBuffer || value.byteLength < LEAST_SPAN_ROWS;
  if (typeof value !== 'object' || value === null) return true;
  const members = value instanceof Map ? [...(value as Map<unknown, unknown>).values()] : Object.values(value);
  return members.length < LEAST_SPAN_ROWS / 16 && members.every(canShare);
}

/** The rows in one call of a task. V8 optimises a function that is called often far better than one long loop. */
export const BLOCK_ROWS = 2 ** 15;

export function runInBlocks<Args extends unknown[], Result>(
  { run }: Task<[Span, ...Args], Result>,
  { first, end }: Span,
  args: Args,
): Result[] {
  return spans(end - first, BLOCK_ROWS).map((block) =>
    run({ first: first + block.first, end: first + block.first + block.count }, ...args),
  );
}

/** Runs a task on each BLOCK_ROWS of `count` rows, and gives the results in order. Few rows stay on this thread. */
export async function overRows<Args extends unknown[], Result>(
  work: Task<[Span, ...Args], Result>,
  count: number,
  ...args: Args
): Promise<Result[]> {
  if (count === 0) return [work.run({ first: 0, end: 0 }, ...args)];
  // Once the threads have started, fewer rows are worth sending. That is safe only for a rowwise task, whose results
  // are large enough for `canShare` to notice if they are not shared.
  const least = work.role === 'rowwise' && POOL.hasThreads ? LEAST_SPAN_ROWS : LEAST_PARALLEL_ROWS;
  if (count < least || POOL.size < 2 || !canShare(args)) return runInBlocks(work, { first: 0, end: count }, args);
  // Where other frames are keeping the threads busy, cutting this one up would only add messages.
  const parts = POOL.isBusy ? 1 : POOL.size;
  const cuts = spans(count, Math.max(LEAST_SPAN_ROWS, roundUp(ceilDiv(count, parts), BLOCK_ROWS)));
  const { module, name, role } = work;
  const results = await inOrder(
    cuts.map(({ first, count: length }) =>
      POOL.run({ module, name, role, args, collections, rows: { first, end: first + length } }),
    ),
  );
  return results.flat() as Result[];
}

/** Awaits all the promises, and then throws the first failure in the list's order, as one thread would. */
export async function inOrder<T>(promises: readonly Promise<T>[]): Promise<T[]> {
  await Promise.allSettled(promises);
  const results: T[] = [];
  for (const promise of promises) results.push(await promise);
  return results;
}

const PAGE_BYTES = 4096;
const TOUCHED_BYTES = 2 ** 23;

export const touchSpan = task(import.meta.url, 'touchSpan', (bytes: Uint8Array) => {
  for (let at = 0; at < bytes.length; at += PAGE_BYTES) Atomics.or(bytes, at, 0);
});

/** Has the workers ask the system for the pages of large shared arrays, which is most of the cost of filling them. It changes no value. */
export function touchPages(arrays: readonly ArrayBufferView[]): void {
  for (const { buffer, byteOffset, byteLength } of arrays) {
    if (!(buffer instanceof SharedArrayBuffer) || byteLength < 2 * TOUCHED_BYTES || POOL.size < 3) continue;
    for (const { first, count } of spans(byteLength, TOUCHED_BYTES))
      void awaitedLater(onWorker(touchSpan, [new Uint8Array(buffer, byteOffset + first, count)]));
  }
}
