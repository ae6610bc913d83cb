/** The k-d tree on the CPU, with the queries spread over the cores. */
import { spans, type Span } from '../../core/math.js';
import { pause } from '../../core/pace.js';
import { allocate, inOrder, onWorker, overRows, POOL, shared, task, type Task } from '../../core/parallel.js';
import type { Cloud } from './cloud.js';
import { buildOnHost, type HostNodes } from './host-build.js';
import { HostSearch } from './host-search.js';
import { LEAF_SIZE } from './layout.js';
import {
  allocateNeighbors,
  type NearestRequest,
  type Neighbors,
  type Searcher,
  type WithinRequest,
} from './searcher.js';
import type { Space } from './space.js';

/** Fewer queries than this are answered before a thread would have started. */
const LEAST_PARALLEL_QUERIES = 2 ** 15;
/** The queries in a block: few enough that the main thread hears Ctrl-C between blocks. */
const BLOCK_QUERIES = 2 ** 10;
const TASK_QUERIES = 2 ** 13;

/** The queries of a search, and the order in which to answer them. Without a cloud, they are the tree's own points. */
interface Queries {
  readonly cloud?: Cloud;
  readonly order: Uint32Array;
}

export const findNearLeaves = task(
  import.meta.url,
  'findNearLeaves',
  ({ first, end }: Span, tree: HostNodes, queries: Cloud, leaves: Uint32Array) => {
    const search = new HostSearch(tree);
    for (let query = first; query < end; query++) {
      search.aimAt(queries, query);
      leaves[query] = search.nearLeaf() / LEAF_SIZE;
    }
  },
);

/** Orders the queries as the tree's leaves are, so that each finds most of what it needs in the processor's cache. */
async function inLeafOrder(tree: HostNodes, queries: Cloud, isShared: boolean): Promise<Uint32Array> {
  const leaves = allocate(Uint32Array, queries.count, isShared);
  await overRows(findNearLeaves, queries.count, tree, queries, leaves);
  const starts = new Uint32Array(Math.floor(tree.order.length / LEAF_SIZE) + 2);
  for (let query = 0; query < leaves.length; query++) starts[leaves[query] + 1]++;
  for (let leaf = 1; leaf < starts.length; leaf++) starts[leaf] += starts[leaf - 1];
  const order = allocate(Uint32Array, queries.count, isShared);
  for (let query = 0; query < leaves.length; query++) order[starts[leaves[query]]++] = query;
  return order;
}

export const findNearestOnHost = task(
  import.meta.url,
  'findNearestOnHost',
  (
    { first, end }: Span,
    tree: HostNodes,
    { cloud, order }: Queries,
    k: number,
    firstRank: number,
    found: Neighbors,
  ) => {
    const search = new HostSearch(tree);
    const indices = new Uint32Array(k);
    const squares = new Float64Array(k);
    for (let place = first; place < end; place++) {
      search.aimAt(cloud, cloud ? order[place] : place);
      search.findNearest(indices, squares);
      const start = order[place] * (k - firstRank) - firstRank;
      for (let rank = firstRank; rank < k; rank++) {
        found.indices[start + rank] = indices[rank];
        if (found.distances.length > 0) found.distances[start + rank] = Math.sqrt(squares[rank]) / tree.magnifier;
      }
    }
  },
);

/**
 * Advances each query's cursor once for each point within the radius. Given `indices`, it also writes the point at the
 * cursor.
 */
export const findWithinOnHost = task(
  import.meta.url,
  'findWithinOnHost',
  (
    { first, end }: Span,
    tree: HostNodes,
    { cloud, order }: Queries,
    radius: number,
    cursors: Uint32Array,
    indices: Uint32Array | undefined,
  ) => {
    const search = new HostSearch(tree);
    for (let place = first; place < end; place++) {
      const query = order[place];
      search.aimAt(cloud, cloud ? order[place] : place);
      search.findWithin(radius, (index) => {
        if (indices) indices[cursors[query]] = index;
        cursors[query]++;
        return false;
      });
    }
  },
);

export class HostTree implements Searcher {
  readonly data: HostNodes;

  constructor(points: Cloud, { magnifier }: Pick<Space, 'magnifier'>) {
    this.data = buildOnHost(points, magnifier, POOL.size > 1);
  }

  async nearest(request: NearestRequest): Promise<Neighbors> {
    const { k, firstRank = 0 } = request;
    const found = allocateNeighbors(request, this.countOf(request), this.isParallel(request));
    await this.overQueries(findNearestOnHost, request, [k, firstRank, found]);
    return found;
  }

  async countWithin(request: WithinRequest): Promise<Uint32Array> {
    const counts = allocate(Uint32Array, this.countOf(request), this.isParallel(request));
    await this.overQueries(findWithinOnHost, request, [request.radius, counts, undefined]);
    return counts;
  }

  async listWithin(request: WithinRequest, starts: Uint32Array): Promise<Uint32Array> {
    const cursors = allocate(Uint32Array, starts.length, this.isParallel(request));
    cursors.set(starts);
    const indices = allocate(Uint32Array, starts[starts.length - 1], this.isParallel(request));
    await this.overQueries(findWithinOnHost, request, [request.radius, cursors, indices]);
    return indices;
  }

  layout(): Promise<Pick<HostNodes, 'nodes' | 'order'>> {
    return Promise.resolve(this.data);
  }

  dispose(): void {}

  private countOf({ queries }: Pick<NearestRequest, 'queries'>): number {
    return queries?.count ?? this.data.order.length;
  }

  private isParallel(request: Pick<NearestRequest, 'queries'>): boolean {
    return POOL.size > 1 && this.countOf(request) >= LEAST_PARALLEL_QUERIES;
  }

  private async overQueries<Args extends unknown[]>(
    work: Task<[Span, HostNodes, Queries, ...Args], void>,
    request: Pick<NearestRequest, 'queries' | 'signal'>,
    args: Args,
  ): Promise<void> {
    const { queries, signal } = request;
    const spansOf = (size: number) =>
      spans(this.countOf(request), size).map(({ first, count }) => ({ first, end: first + count }));
    const isParallel = this.isParallel(request);
    const cloud = queries && isParallel ? { ...queries, axes: queries.axes.map(shared) } : queries;
    const asked = { cloud, order: cloud ? await inLeafOrder(this.data, cloud, isParallel) : this.data.order };
    if (isParallel) {
      await inOrder(spansOf(TASK_QUERIES).map((span) => onWorker(work, [span, this.data, asked, ...args], signal)));
      return;
    }
    for (const span of spansOf(BLOCK_QUERIES)) {
      await pause(signal);
      work.run(span, this.data, asked, ...args);
    }
  }
}
