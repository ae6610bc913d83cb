import { awaitedLater } from '../../core/errors.js';
import { ceilDiv, spans } from '../../core/math.js';
import { touchPages } from '../../core/parallel.js';
import type { StructValue } from '../../core/struct.js';
import { Buffers } from '../../gpu/buffers.js';
import { CommandQueue } from '../../gpu/commands.js';
import type { Gpu } from '../../gpu/device.js';
import { Kernel, THREADS, type Bindings, type Dispatch } from '../../gpu/kernel.js';
import { TreeBuilder, type TreeBuffers } from './builder.js';
import { Node, nodeCount, Point, SearchJob, treeLayout } from './layout.js';
import {
  allocateNeighbors,
  Points,
  requireRoom,
  type NearestRequest,
  type Neighbors,
  type Searcher,
} from './searcher.js';

/** Results that one dispatch may make, which bounds its time. */
const RESULTS_AT_ONCE = 2 ** 23;
const COUNTS_AT_ONCE = 2 ** 16;
const MAX_RESULT_BYTES = 2 ** 29;

type JobValues = Partial<StructValue<typeof SearchJob.fields>>;

function compileSearch(gpu: Gpu, K: number): Promise<Kernel> {
  return Kernel.compile(gpu, {
    source: `compute/kdtree/${K > 0 ? 'nearest' : 'within'}.wgsl`,
    includes: { tree_layout: treeLayout({ K }) },
  });
}

/** Lets the driver compile while the points are made ready. */
export function compileTreeEarly(gpu: Gpu, k: number): void {
  void awaitedLater(Promise.all([TreeBuilder.create(gpu), compileSearch(gpu, k)]));
}

export class GpuTree implements Searcher {
  private readonly queue: CommandQueue;

  private constructor(
    private readonly owned: Buffers,
    readonly buffers: TreeBuffers,
    private readonly count: number,
    private readonly dimensions: number,
  ) {
    this.queue = new CommandQueue(owned.gpu);
  }

  static async build(gpu: Gpu, given: Points, dimensions: number): Promise<GpuTree> {
    const [kept, scratch] = [new Buffers(gpu, 'k-d tree'), new Buffers(gpu, 'k-d tree')];
    try {
      const [builder, points] = await Promise.all([TreeBuilder.create(gpu), scratch.load('points', given.floats)]);
      const { tree, dispatches } = builder.prepare(kept, scratch, points, given.count, dimensions);
      const built = new GpuTree(kept, tree, given.count, dimensions);
      const batch = built.queue.batch();
      batch.run(dispatches);
      await batch.submit();
      await gpu.idle();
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
    { k, queries, firstRank = 0, hasDistances = true }: NearestRequest,
    rows: { first: number; count: number },
  ): Promise<{ dispatches: Dispatch[] } & Record<keyof Neighbors, GPUBuffer>> {
    const bytes = 4 * (k - firstRank) * rows.count;
    const results = {
      indices: scratch.create('indices', bytes),
      distances: scratch.create('distances', hasDistances ? bytes : 0),
    };
    // In the order of the leaves, neighbouring threads search the same part of the tree.
    const asked = queries
      ? await scratch.load('queries', queries.slice(rows.first, rows.count).floats)
      : this.buffers.points;
    const job = {
      first_row: rows.first,
      rows: rows.count,
      first_rank: firstRank,
      has_distances: Number(hasDistances),
      is_own: Number(!queries),
    };
    const steps = spans(queries ? rows.count : this.count, Math.floor(RESULTS_AT_ONCE / Math.max(k, 8)));
    const dispatches = steps.map(({ first, count }) =>
      this.search(k, scratch, { ...results, queries: asked }, { ...job, first_query: first, queries: count }),
    );
    return { ...results, dispatches: await Promise.all(dispatches) };
  }

  async nearest(request: NearestRequest): Promise<Neighbors> {
    const { gpu } = this.queue;
    const total = request.queries?.count ?? this.count;
    const found = allocateNeighbors(request, total);
    touchPages([found.indices, found.distances]);
    const width = request.k - (request.firstRank ?? 0);
    const rowBytes = 4 * Math.max(width, Point.words);
    for (const rows of spans(total, Math.floor(Math.min(gpu.limits.bindingBytes, MAX_RESULT_BYTES) / rowBytes))) {
      await this.withScratch(async (scratch) => {
        const { dispatches, ...results } = await this.prepareNearest(scratch, request, rows);
        for (const dispatch of dispatches) {
          request.signal?.throwIfAborted();
          const batch = this.queue.batch();
          batch.run([dispatch]);
          await batch.submit();
          await gpu.idle();
        }
        for (const name of ['indices', 'distances'] as const)
          await this.queue.readInto(
            results[name],
            found[name].subarray(width * rows.first, width * (rows.first + rows.count)),
          );
      });
    }
    return found;
  }

  async within(queries: Points, radius: number, most: number): Promise<Uint32Array[]> {
    const lists: Uint32Array[] = [];
    let total = 0;
    for (const part of spans(queries.count, COUNTS_AT_ONCE)) {
      const counts = await this.visitWithin(queries.slice(part.first, part.count), radius);
      requireRoom((total += counts.reduce((sum, count) => sum + count, 0)), most);
      for (let next = 0; next < counts.length;) {
        const [first, starts] = [next, [0]];
        do starts.push(starts[next - first] + counts[next]);
        while (++next < counts.length && starts[next - first] + counts[next] <= RESULTS_AT_ONCE);
        const indices = await this.visitWithin(queries.slice(part.first + first, next - first), radius, starts);
        for (let i = 0; i < next - first; i++) lists.push(indices.subarray(starts[i], starts[i + 1]));
      }
    }
    return lists;
  }

  async points(): Promise<Points> {
    return new Points(new Float32Array((await this.queue.read(this.buffers.points)).buffer)).slice(0, this.count);
  }

  async nodes(): Promise<Uint32Array> {
    return new Uint32Array((await this.queue.read(this.buffers.nodes, 4 * Node.words * nodeCount(this.count))).buffer);
  }

  dispose(): void {
    this.owned.dispose();
    this.queue.dispose();
  }

  /** Each query's count; or, given where each list starts and the last ends, the lists. */
  private visitWithin(queries: Points, radius: number, starts?: readonly number[]): Promise<Uint32Array> {
    return this.withScratch(async (scratch) => {
      const cursors = scratch.upload('cursors', new Uint32Array(starts ?? new Uint32Array(queries.count)));
      const listed = starts?.at(-1) ?? 0;
      const indices = scratch.create('indices', 4 * listed);
      const [low, high] = new Uint32Array(Float64Array.of(radius * radius).buffer);
      const job = {
        limit: [low, high],
        rough_limit: radius * radius,
        queries: queries.count,
        is_listing: Number(starts !== undefined),
      } as const;
      const dispatch = await this.search(
        0,
        scratch,
        { cursors, indices, queries: scratch.upload('queries', queries.floats) },
        job,
      );
      const batch = this.queue.batch();
      batch.run([dispatch]);
      const result = batch.download(starts ? indices : cursors, new Uint8Array(4 * (starts ? listed : queries.count)));
      await batch.submit();
      return new Uint32Array(result.buffer);
    });
  }

  /** A `K` of 0 searches by radius. */
  private async search(
    K: number,
    scratch: Buffers,
    bindings: Bindings,
    values: JobValues & { queries: number },
  ): Promise<Dispatch> {
    const unused = {
      limit: [0, 0],
      rough_limit: 0,
      is_listing: 0,
      first_query: 0,
      first_row: 0,
      rows: 0,
      first_rank: 0,
      has_distances: 0,
      is_own: 0,
    } as const;
    const job = scratch.uniform('job', SearchJob.pack({ ...unused, ...values, dimensions: this.dimensions }));
    return (await compileSearch(scratch.gpu, K)).dispatch('search', ceilDiv(values.queries, THREADS), {
      ...this.buffers,
      ...bindings,
      job,
    });
  }

  private withScratch<T>(work: (scratch: Buffers) => Promise<T>): Promise<T> {
    const scratch = new Buffers(this.queue.gpu, 'search');
    return work(scratch).finally(() => scratch.dispose());
  }
}
