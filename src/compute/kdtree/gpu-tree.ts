/** The k-d tree on the GPU. */
import { awaitedLater } from '../../core/errors.js';
import { ceilDiv, spans } from '../../core/math.js';
import { allocate, touchPages } from '../../core/parallel.js';
import type { StructValue } from '../../core/struct.js';
import { Buffers } from '../../gpu/buffers.js';
import { CommandQueue } from '../../gpu/commands.js';
import type { Gpu } from '../../gpu/device.js';
import { Kernel, THREADS, type Bindings, type Dispatch } from '../../gpu/kernel.js';
import { TreeBuilder, type TreeBuffers } from './builder.js';
import { partOf, type Cloud } from './cloud.js';
import { Node, nodeCount, Point, SearchJob, treeIncludes } from './layout.js';
import {
  allocateNeighbors,
  type NearestRequest,
  type Neighbors,
  type Searcher,
  type WithinRequest,
} from './searcher.js';
import { MAX_SCALED, recordsOf, type PointRecords, type Space } from './space.js';

/** Results that one dispatch may make, which bounds its time. */
const RESULTS_AT_ONCE = 2 ** 23;
/** Queries are sent in batches of this many, so that the memory of one batch serves a later one. */
const QUERIES_AT_ONCE = 2 ** 20;
const COUNTS_AT_ONCE = 2 ** 16;
const MAX_RESULT_BYTES = 2 ** 29;
/** A query has a `Point`, and in a rounded space three high words and three low ones. */
const QUERY_WORDS = Point.words + 6;

type JobValues = Partial<StructValue<typeof SearchJob.fields>> & { queries: number };
type Rows = Readonly<Record<'first' | 'count', number>>;

const UNUSED_JOB = {
  radius: [0, 0],
  rough_radius: 0,
  is_listing: 0,
  first_query: 0,
  first_row: 0,
  rows: 0,
  first_rank: 0,
  has_distances: 0,
  is_own: 0,
} as const;

/** Compiles the search for the `K` nearest, or by radius if `K` is 0. */
function compileSearch(gpu: Gpu, K: number, isRounded: boolean): Promise<Kernel> {
  const source = `compute/kdtree/${K > 0 ? 'nearest' : 'within'}.wgsl`;
  return Kernel.compile(gpu, { source, includes: treeIncludes(isRounded, { K }) });
}

/** Lets the driver compile while the points are read, before it is known whether float32 holds them. */
export function compileTreeEarly(gpu: Gpu, k: number): void {
  for (const isRounded of [false, true])
    void awaitedLater(Promise.all([TreeBuilder.create(gpu, isRounded), compileSearch(gpu, k, isRounded)]));
}

/** Uploads some rows' records of `Point`, then their high words, then their low ones. */
async function sendQueries(scratch: Buffers, { rough, high, low }: PointRecords, { first, count }: Rows) {
  const parts = [
    rough.subarray(Point.words * first, Point.words * (first + count)),
    ...[high, low].map((words) => words.subarray(3 * first, 3 * (first + count))),
  ];
  const buffer = scratch.create('queries', parts[0].byteLength + 2 * parts[1].byteLength);
  let offset = 0;
  for (const part of parts) {
    await scratch.send(buffer, part, offset);
    offset += part.byteLength;
  }
  return buffer;
}

export class GpuTree implements Searcher {
  private readonly queue: CommandQueue;

  private constructor(
    private readonly owned: Buffers,
    readonly buffers: TreeBuffers,
    private readonly cloud: Cloud,
    private readonly space: Space,
  ) {
    this.queue = new CommandQueue(owned.gpu);
  }

  static async build(gpu: Gpu, cloud: Cloud, space: Space, given?: PointRecords): Promise<GpuTree> {
    const kept = new Buffers(gpu, 'k-d tree');
    const scratch = new Buffers(gpu, 'k-d tree');
    try {
      const [builder, records] = await Promise.all([
        TreeBuilder.create(gpu, space.isRounded),
        given ?? recordsOf(space, cloud, true),
      ]);
      const { tree, dispatches } = await builder.prepare(kept, scratch, records, cloud.axes.length);
      const built = new GpuTree(kept, tree, cloud, space);
      await built.runNow(dispatches);
      return built;
    } catch (error) {
      kept.dispose();
      throw error;
    } finally {
      scratch.dispose();
    }
  }

  /** Sends the queries of some rows, and gives the dispatches that answer them into new buffers. */
  async prepareNearest(
    scratch: Buffers,
    { k, firstRank = 0, hasDistances = true }: Omit<NearestRequest, 'queries'>,
    queries: PointRecords | undefined,
    rows: Rows,
  ): Promise<{ dispatches: Dispatch[] } & Record<keyof Neighbors, GPUBuffer>> {
    const bytes = 4 * (k - firstRank) * rows.count;
    const results = {
      indices: scratch.create('indices', bytes),
      distances: scratch.create('distances', hasDistances ? bytes : 0),
    };
    // In the order of the leaves, neighbouring threads search the same part of the tree.
    const asked = queries ? await sendQueries(scratch, queries, rows) : this.buffers.points;
    const job = {
      first_row: rows.first,
      rows: rows.count,
      first_rank: firstRank,
      has_distances: Number(hasDistances),
      is_own: Number(!queries),
    };
    const steps = spans(queries ? rows.count : this.cloud.count, Math.floor(RESULTS_AT_ONCE / Math.max(k, 8)));
    const dispatches = steps.map(({ first, count }) =>
      this.search(k, scratch, { ...results, queries: asked }, { ...job, first_query: first, queries: count }),
    );
    return { ...results, dispatches: await Promise.all(dispatches) };
  }

  async nearest(request: NearestRequest): Promise<Neighbors> {
    const { k, queries, firstRank = 0, signal } = request;
    const total = (queries ?? this.cloud).count;
    const found = allocateNeighbors(request, total);
    touchPages([found.indices, found.distances]);
    const width = k - firstRank;
    const mostWords = Math.min(this.queue.gpu.limits.bindingBytes, MAX_RESULT_BYTES) / 4;
    const mostRows = Math.min(mostWords / width, ...(queries ? [mostWords / QUERY_WORDS, QUERIES_AT_ONCE] : []));
    const batches = spans(total, Math.floor(mostRows));
    const recordsFor = (batch: number, spare?: PointRecords) =>
      queries && batch < batches.length
        ? awaitedLater(recordsOf(this.space, partOf(queries, batches[batch]), false, spare))
        : undefined;
    let next = recordsFor(0);
    for (const [batch, rows] of batches.entries()) {
      const records = await next;
      await this.withScratch(async (scratch) => {
        const asked = records ? { first: 0, count: rows.count } : rows;
        const { dispatches, ...results } = await this.prepareNearest(scratch, request, records, asked);
        // The threads make the next batch while the GPU searches for this one.
        next = recordsFor(batch + 1, records);
        for (const dispatch of dispatches) {
          signal?.throwIfAborted();
          await this.runNow([dispatch]);
        }
        for (const name of ['indices', 'distances'] as const) {
          const target = found[name].subarray(width * rows.first, width * (rows.first + rows.count));
          await this.queue.readInto(results[name], target);
        }
      });
    }
    const { distances } = found;
    for (let i = 0; i < distances.length; i++) distances[i] /= this.space.scale;
    return found;
  }

  async countWithin({ queries, radius, signal }: WithinRequest): Promise<Uint32Array> {
    const records = await recordsOf(this.space, queries ?? this.cloud, !queries);
    const counts = new Uint32Array((queries ?? this.cloud).count);
    for (const rows of spans(counts.length, COUNTS_AT_ONCE)) {
      signal?.throwIfAborted();
      await this.visitWithin(records, rows, radius, counts.subarray(rows.first, rows.first + rows.count));
    }
    return counts;
  }

  async listWithin({ queries, radius, signal }: WithinRequest, starts: Uint32Array): Promise<Uint32Array> {
    const records = await recordsOf(this.space, queries ?? this.cloud, !queries);
    const total = starts.length - 1;
    const indices = allocate(Uint32Array, starts[total]);
    for (let first = 0, end = 1; first < total; first = end++) {
      signal?.throwIfAborted();
      const last = Math.min(total, first + RESULTS_AT_ONCE / 8);
      while (end < last && starts[end + 1] - starts[first] <= RESULTS_AT_ONCE) end++;
      const cursors = starts.slice(first, end).map((start) => start - starts[first]);
      const rows = { first, count: end - first };
      await this.visitWithin(records, rows, radius, cursors, indices.subarray(starts[first], starts[end]));
    }
    return indices;
  }

  async layout(): Promise<{ nodes: Uint32Array; order: Uint32Array }> {
    const { count } = this.cloud;
    const nodes = new Uint32Array(
      (await this.queue.read(this.buffers.nodes, 4 * Node.words * nodeCount(count))).buffer,
    );
    const points = new Uint32Array((await this.queue.read(this.buffers.points)).buffer);
    return {
      nodes,
      order: new Uint32Array(count).map((_, place) => points[Point.words * place + Point.offsets.index]),
    };
  }

  dispose(): void {
    this.owned.dispose();
    this.queue.dispose();
  }

  private async runNow(dispatches: readonly Dispatch[]): Promise<void> {
    const batch = this.queue.batch();
    batch.run(dispatches);
    await batch.submit();
    await this.queue.gpu.idle();
  }

  /** Counts each query's points into `cursors`; or, given where each one's list starts, fills `listed`. */
  private visitWithin(queries: PointRecords, rows: Rows, radius: number, cursors: Uint32Array, listed?: Uint32Array) {
    const { scale, isRounded } = this.space;
    const scaled = Math.min(radius * scale, 2 * MAX_SCALED);
    const [low, high] = new Uint32Array(Float64Array.of(isRounded ? scaled / scale : scaled).buffer);
    const job = {
      radius: [low, high],
      rough_radius: scaled,
      queries: rows.count,
      rows: rows.count,
      is_listing: Number(listed !== undefined),
    } as const;
    return this.withScratch(async (scratch) => {
      const bindings = {
        cursors: scratch.upload('cursors', cursors),
        indices: scratch.create('indices', listed?.byteLength ?? 0),
        queries: await sendQueries(scratch, queries, rows),
      };
      const batch = this.queue.batch();
      batch.run([await this.search(0, scratch, bindings, job)]);
      await batch.submit();
      await this.queue.readInto(listed ? bindings.indices : bindings.cursors, listed ?? cursors);
    });
  }

  private async search(K: number, scratch: Buffers, bindings: Bindings, values: JobValues): Promise<Dispatch> {
    const { cloud, space } = this;
    const tree = { dimensions: cloud.axes.length, points: cloud.count, scale_exponent: Math.log2(space.scale) };
    const job = scratch.uniform('job', SearchJob.pack({ ...UNUSED_JOB, ...values, ...tree }));
    const kernel = await compileSearch(scratch.gpu, K, space.isRounded);
    return kernel.dispatch('search', ceilDiv(values.queries, THREADS), { ...this.buffers, ...bindings, job });
  }

  private withScratch<T>(work: (scratch: Buffers) => Promise<T>): Promise<T> {
    const scratch = new Buffers(this.queue.gpu, 'search');
    return work(scratch).finally(() => scratch.dispose());
  }
}
