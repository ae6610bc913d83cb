import { ceilDiv, spans } from '../../core/math.js';
import { Buffers } from '../../gpu/buffers.js';
import { CommandQueue } from '../../gpu/commands.js';
import type { Gpu } from '../../gpu/device.js';
import { Kernel, THREADS, type Dispatch } from '../../gpu/kernel.js';
import { TreeBuilder, type TreeBuffers } from './builder.js';
import { Node, nodeCount, SearchJob, treeLayout } from './layout.js';
import { Points, requireRoom, type Neighbors, type Searcher } from './searcher.js';

/** Results that one dispatch may make, which bounds both its time and its buffers. */
const RESULTS_AT_ONCE = 2 ** 23;
const COUNTS_AT_ONCE = 2 ** 16;

export class GpuTree implements Searcher {
  private readonly queue: CommandQueue;
  private readonly kernels = new Map<number, Promise<Kernel>>();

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
      const builder = await TreeBuilder.create(gpu);
      const { tree, dispatches } = builder.prepare(
        kept,
        scratch,
        scratch.upload('points', given.floats),
        given.count,
        dimensions,
      );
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

  /** Sends the queries, and gives the dispatch that answers them into new buffers. */
  async prepareNearest(
    scratch: Buffers,
    queries: Points,
    k: number,
  ): Promise<{ dispatch: Dispatch } & Record<keyof Neighbors, GPUBuffer>> {
    const results = {
      indices: scratch.create('indices', 4 * k * queries.count),
      distances: scratch.create('distances', 4 * k * queries.count),
    };
    return { ...results, dispatch: await this.search(k, scratch, queries, results) };
  }

  async nearest(queries: Points, k: number): Promise<Neighbors> {
    const found = { indices: new Uint32Array(queries.count * k), distances: new Float32Array(queries.count * k) };
    for (const { first, count } of spans(queries.count, Math.floor(RESULTS_AT_ONCE / Math.max(k, 8)))) {
      await this.withScratch(async (scratch) => {
        const { dispatch, ...results } = await this.prepareNearest(scratch, queries.slice(first, count), k);
        const batch = this.queue.batch();
        batch.run([dispatch]);
        for (const name of ['indices', 'distances'] as const)
          batch.download(results[name], new Uint8Array(found[name].buffer, 4 * k * first, 4 * k * count));
        await batch.submit();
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
      const dispatch = await this.search(
        0,
        scratch,
        queries,
        { cursors, indices },
        radius * radius,
        starts !== undefined,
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
    queries: Points,
    results: Record<string, GPUBuffer>,
    limit = 0,
    isListing = false,
  ): Promise<Dispatch> {
    const kernel =
      this.kernels.get(K) ??
      Kernel.compile(scratch.gpu, {
        source: `compute/kdtree/${K > 0 ? 'nearest' : 'within'}.wgsl`,
        includes: { tree_layout: treeLayout({ K }) },
      });
    this.kernels.set(K, kernel);
    const [low, high] = new Uint32Array(Float64Array.of(limit).buffer);
    const job = SearchJob.pack({
      limit: [low, high],
      rough_limit: limit,
      dimensions: this.dimensions,
      queries: queries.count,
      is_listing: Number(isListing),
    });
    const bindings = {
      ...this.buffers,
      ...results,
      job: scratch.uniform('job', job),
      queries: scratch.upload('queries', queries.floats),
    };
    return (await kernel).dispatch('search', ceilDiv(queries.count, THREADS), bindings);
  }

  private withScratch<T>(work: (scratch: Buffers) => Promise<T>): Promise<T> {
    const scratch = new Buffers(this.queue.gpu, 'search');
    return work(scratch).finally(() => scratch.dispose());
  }
}
