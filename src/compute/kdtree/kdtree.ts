/** The library's k-d tree, on whichever renderer there is. */
import { inputError, requireInteger } from '../../core/errors.js';
import { Lease } from '../../core/lease.js';
import { allocate, unshared } from '../../core/parallel.js';
import type { Backend } from '../../gpu/backend.js';
import { checkOptions } from '../../options/check.js';
import { TREE_OPTIONS } from '../../options/neighbors.js';
import { withDefaults } from '../../options/option.js';
import { cloudOfPacked, type Cloud, type Coordinates } from './cloud.js';
import { GpuTree } from './gpu-tree.js';
import { HostTree } from './host-tree.js';
import { LEAF, MAX_NEIGHBORS, MAX_POINTS, Node } from './layout.js';
import { overruleByBruteForce } from './reference.js';
import type { NearestRequest, Neighbors, Searcher, WithinRequest } from './searcher.js';
import { checkQueries, spaceAround } from './space.js';
import { findWithin, type NeighborLists } from './within.js';

const MOST_NEAREST = 2 ** 30;

/** A tree's nodes, as an array for each property. The root is node 0. */
export interface KdNodes {
  /** The axis that each node splits: 0, 1 or 2, or −1 for a leaf. */
  readonly axes: Int8Array;
  /** The coordinate of each split. No point on the left is above it, and none on the right is below it. */
  readonly planes: Float64Array;
  /** The left child, with the right one next to it. */
  readonly children: Uint32Array;
  /**
   * Two numbers for each node: where its points start in `order`, and their count. Inner nodes have zeros unless asked.
   */
  readonly ranges: Uint32Array;
  /** The points' given indices, in the order of the leaves. */
  readonly order: Uint32Array;
}

/**
 * A k-d tree. Queries are packed like the points. If there are none, each point is a query and finds only the others.
 */
export interface KdTree {
  /** Finds `k` neighbours for each query in turn, with `k` up to 64. */
  nearest(k: number, queries?: Coordinates): Promise<Neighbors>;
  /** Finds all the neighbours at `radius` or less. */
  within(radius: number, queries?: Coordinates): Promise<NeighborLists>;
  nodes(options?: { ranges?: boolean }): Promise<KdNodes>;
  dispose(): void;
  /** @internal Does `nearest`, with more choices. The result's arrays may be in shared memory. */
  search(request: NearestRequest): Promise<Neighbors>;
  /** @internal Does `within`, with more choices. The result's arrays may be in shared memory. */
  searchWithin(request: WithinRequest): Promise<NeighborLists>;
  /** @internal Counts each query's neighbours within the radius, without listing them. */
  countWithin(request: WithinRequest): Promise<Uint32Array>;
}

async function unpackNodes(searcher: Searcher, cloud: Cloud, withRanges: boolean): Promise<KdNodes> {
  const { nodes, order } = await searcher.layout();
  const count = nodes.length / Node.words;
  const axes = new Int8Array(count);
  const planes = new Float64Array(count);
  const children = new Uint32Array(count);
  const ranges = new Uint32Array(2 * count);
  for (let node = count - 1; node >= 0; node--) {
    const [point, link] = nodes.subarray(Node.words * node);
    const axis = link % 4;
    const target = link >>> 2;
    axes[node] = axis === LEAF ? -1 : axis;
    if (axis === LEAF) {
      ranges.set([point, target], 2 * node);
      continue;
    }
    planes[node] = cloud.axes[axis][point * cloud.stride];
    children[node] = target;
    if (withRanges) ranges.set([ranges[2 * target], ranges[2 * target + 1] + ranges[2 * target + 3]], 2 * node);
  }
  return { axes, planes, children, ranges, order: order.slice() };
}

/** Builds a tree over points packed as x, y, z, x, y, z and so on, or with two coordinates each. */
export async function buildKdTree(
  renderer: Backend,
  coordinates: Coordinates,
  options: { dimensions?: 2 | 3 } = {},
): Promise<KdTree> {
  const { dimensions } = withDefaults(TREE_OPTIONS, checkOptions(TREE_OPTIONS, options));
  requireInteger('the number of points', coordinates.length / dimensions, 1, MAX_POINTS);
  // The copy lets the caller change its array while the tree lives.
  const Type = coordinates instanceof Float32Array ? Float32Array : Float64Array;
  const copy = allocate<Coordinates>(Type, coordinates.length);
  copy.set(coordinates);
  return treeOfCloud(renderer, cloudOfPacked(copy, dimensions));
}

/** @internal */
export async function treeOfCloud({ gpu, isReference }: Backend, cloud: Cloud): Promise<KdTree> {
  const space = await spaceAround(cloud);
  const searcher: Searcher = gpu ? await GpuTree.build(gpu, cloud, space) : new HostTree(cloud, space);
  /** A tree of float32 points has no float64 words, so one that has them is built if any queries need it. */
  let roundedSearcher: Promise<Searcher> | undefined;

  async function searcherFor(queries: Cloud | undefined): Promise<Searcher> {
    const isRounded = queries !== undefined && (await checkQueries(space, queries));
    if (!gpu || !isRounded || space.isRounded) return searcher;
    return (roundedSearcher ??= GpuTree.build(gpu, cloud, { ...space, isRounded }));
  }

  const lease = new Lease('the tree', () => {
    searcher.dispose();
    roundedSearcher?.then((tree) => tree.dispose()).catch(() => undefined);
  });
  const search: KdTree['search'] = lease.guard(async (request) => {
    const { k, queries, firstRank = 0 } = request;
    requireInteger('k', k, 1, MAX_NEIGHBORS);
    if (k > cloud.count - (queries ? 0 : 1)) throw inputError(`${cloud.count} points are too few for ${k} neighbours`);
    if ((queries ?? cloud).count * (k - firstRank) > MOST_NEAREST)
      throw inputError('over the limit of 2³⁰ neighbours in all were asked for');
    const found = await (await searcherFor(queries)).nearest(request);
    if (isReference) await overruleByBruteForce(cloud, request, found);
    return found;
  });
  const searchWithin: KdTree['searchWithin'] = lease.guard(async (request) => {
    if (!(request.radius >= 0)) throw inputError(`the radius must be from 0 up, not ${request.radius}`);
    return findWithin(await searcherFor(request.queries), cloud, space.magnifier, request);
  });
  const cloudOf = (queries?: Coordinates) => queries && cloudOfPacked(queries, cloud.axes.length);
  return {
    search,
    searchWithin,
    countWithin: lease.guard(async (request) => (await searcherFor(request.queries)).countWithin(request)),
    async nearest(k, queries) {
      const { indices, distances } = await search({ k, queries: cloudOf(queries) });
      return { indices: unshared(indices), distances: unshared(distances) };
    },
    async within(radius, queries) {
      const { starts, indices, distances } = await searchWithin({ radius, queries: cloudOf(queries) });
      return { starts: unshared(starts), indices: unshared(indices), distances: unshared(distances) };
    },
    nodes: lease.guard(({ ranges = false } = {}) => unpackNodes(searcher, cloud, ranges)),
    dispose: () => lease.end(),
  };
}
