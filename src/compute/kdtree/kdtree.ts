import { inputError, requireInteger } from '../../core/errors.js';
import { Lease } from '../../core/lease.js';
import { evenSample } from '../../core/math.js';
import { unshared } from '../../core/parallel.js';
import type { Backend } from '../../gpu/backend.js';
import { checkOptions } from '../../options/check.js';
import { TREE_OPTIONS } from '../../options/neighbors.js';
import { withDefaults } from '../../options/option.js';
import { GpuTree } from './gpu-tree.js';
import { HostTree } from './host-tree.js';
import { LEAF, MAX_NEIGHBORS, MAX_POINTS } from './layout.js';
import { bruteNearest } from './reference.js';
import type { NearestRequest, Neighbors, Points, Searcher } from './searcher.js';
import { cloudOfPacked, MAX_SCALED, Space, type Cloud, type Coordinates } from './space.js';

const MAX_FOUND = 2 ** 28;

export interface NeighborLists extends Neighbors {
  /** Query i's neighbours run from `starts[i]` up to `starts[i + 1]`. */
  readonly starts: Uint32Array;
}

/** The root is node 0. */
export interface KdNodes {
  /** 0, 1 or 2, or −1 for a leaf. */
  readonly axes: Int8Array;
  /** No point on the left is above the plane, and none on the right is below it. */
  readonly planes: Float64Array;
  /** The left child, with the right one next to it. */
  readonly children: Uint32Array;
  /** For each node, where its points start in `order` and how many they are. Inner nodes have zeros unless asked. */
  readonly ranges: Uint32Array;
  /** The points' given indices, in the order of the leaves. */
  readonly order: Uint32Array;
}

/** Queries are packed like the points. Without any, each point is a query and finds only the others. */
export interface KdTree {
  /** `k` neighbours for each query in turn, with `k` up to 64. */
  nearest(k: number, queries?: Coordinates): Promise<Neighbors>;
  /** All the neighbours at `radius` or less. */
  within(radius: number, queries?: Coordinates): Promise<NeighborLists>;
  nodes(options?: { ranges?: boolean }): Promise<KdNodes>;
  dispose(): void;
  /** @internal `nearest`, with more choices. Its arrays may be in shared memory. */
  search(request: Omit<NearestRequest, 'queries'> & { queries?: Cloud }): Promise<Neighbors>;
  /** @internal The first of some evenly spread points whose neighbours are not those that brute force finds. */
  findFault(found: Neighbors, k: number, pointsChecked: number, queries?: Points): string | undefined;
  /** @internal Queries as the tree rounds them. */
  pointsOf(queries: Cloud): Promise<Points>;
  /** @internal About what share of the points rounding has moved by over 1% of the way to their nearest. */
  blurredShare(found: Neighbors, k: number): number;
}

function sortedLists(lists: readonly Uint32Array[], given: Points, queries: Points, scale: number): NeighborLists {
  const starts = new Uint32Array(lists.length + 1);
  lists.forEach(({ length }, query) => (starts[query + 1] = starts[query] + length));
  const found = {
    starts,
    indices: new Uint32Array(starts[lists.length]),
    distances: new Float32Array(starts[lists.length]),
  };
  lists.forEach((list, query) => {
    const ranked = Array.from(list, (index) => ({ index, square: given.squaredDistance(index, queries, query) }));
    ranked
      .sort((a, b) => a.square - b.square || a.index - b.index)
      .forEach(({ index, square }, i) => {
        found.indices[starts[query] + i] = index;
        found.distances[starts[query] + i] = Math.sqrt(square) / scale;
      });
  });
  return found;
}

function unpackNodes(words: Uint32Array, ordered: Points, space: Space, withRanges: boolean): KdNodes {
  const count = words.length / 2;
  const splits = new Float32Array(words.buffer, words.byteOffset);
  const nodes = {
    axes: new Int8Array(count),
    planes: new Float64Array(count),
    children: new Uint32Array(count),
    ranges: new Uint32Array(2 * count),
  };
  const { ranges } = nodes;
  for (let node = count - 1; node >= 0; node--) {
    const [axis, link] = [words[2 * node + 1] % 4, words[2 * node + 1] >>> 2];
    nodes.axes[node] = axis === LEAF ? -1 : axis;
    if (axis === LEAF) {
      ranges.set([words[2 * node], link], 2 * node);
      continue;
    }
    nodes.planes[node] = splits[2 * node] / space.scale + space.origin[axis];
    nodes.children[node] = link;
    if (withRanges) ranges.set([ranges[2 * link], ranges[2 * link + 1] + ranges[2 * link + 3]], 2 * node);
  }
  return { ...nodes, order: new Uint32Array(ordered.count).map((_, place) => ordered.indexAt(place)) };
}

/** A tree over points packed as x, y, z, x, y, z and so on, or with two coordinates each. */
export async function buildKdTree(
  renderer: Backend,
  coordinates: Coordinates,
  options: { dimensions?: 2 | 3 } = {},
): Promise<KdTree> {
  const { dimensions } = withDefaults(TREE_OPTIONS, checkOptions(TREE_OPTIONS, options));
  requireInteger('the number of points', coordinates.length / dimensions, 1, MAX_POINTS);
  return treeOfCloud(renderer, cloudOfPacked(coordinates, dimensions));
}

/** @internal */
export async function treeOfCloud(renderer: Backend, cloud: Cloud): Promise<KdTree> {
  const { count, axes, stride } = cloud;
  const dimensions = axes.length;
  const space = await Space.around(cloud);
  const given = await space.points(cloud, 'point');
  const searcher: Searcher = renderer.gpu
    ? await GpuTree.build(renderer.gpu, given, dimensions)
    : new HostTree(given, dimensions);

  const lease = new Lease('the tree', () => searcher.dispose());
  const search: KdTree['search'] = lease.guard(async ({ queries, ...request }) => {
    const { k, firstRank = 0 } = request;
    requireInteger('k', k, 1, MAX_NEIGHBORS);
    if (k > count - (queries ? 0 : 1)) throw inputError(`${count} points are too few for ${k} neighbours`);
    if ((queries ?? cloud).count * (k - firstRank) > 4 * MAX_FOUND)
      throw inputError('over the limit of 2³⁰ neighbours in all were asked for');
    const found = await searcher.nearest({ ...request, queries: queries && (await space.points(queries, 'query')) });
    const { distances } = found;
    for (let i = 0; i < distances.length; i++) distances[i] /= space.scale;
    return found;
  });
  return {
    search,
    async nearest(k, queries) {
      const { indices, distances } = await search({ k, queries: queries && cloudOfPacked(queries, dimensions) });
      return { indices: unshared(indices), distances: unshared(distances) };
    },
    within: lease.guard(async (radius, queries) => {
      if (!(radius >= 0)) throw inputError(`the radius must be from 0 up, not ${radius}`);
      const asked = queries ? await space.points(cloudOfPacked(queries, dimensions), 'query') : given;
      const lists = await searcher.within(asked, Math.min(radius * space.scale, 2 * MAX_SCALED), MAX_FOUND);
      return sortedLists(lists, given, asked, space.scale);
    }),
    nodes: lease.guard(async ({ ranges = false } = {}) =>
      unpackNodes(await searcher.nodes(), await searcher.points(), space, ranges),
    ),
    dispose: () => lease.end(),
    blurredShare({ indices }, k) {
      const sample = evenSample(count, 4096);
      const isBlurred = (point: number) => {
        const at = (index: number, axis: number) => axes[axis][index * stride];
        const distance = Math.hypot(...space.origin.map((_, axis) => at(point, axis) - at(indices[point * k], axis)));
        return distance > 0 && space.roundingOf(cloud, point) > 0.01 * distance;
      };
      return sample.filter(isBlurred).length / sample.length;
    },
    pointsOf: (queries) => space.points(queries, 'query'),
    findFault({ indices }, k, pointsChecked, queries = given) {
      for (const point of evenSample(queries.count, pointsChecked)) {
        const [expected, actual] = [
          bruteNearest(given, queries, point, k),
          indices.subarray(point * k, (point + 1) * k),
        ];
        if (actual.some((index, place) => index !== expected[place]))
          return `point ${point} has the neighbours ${actual.join(' ')}, and brute force finds ${expected.join(' ')}`;
      }
      return undefined;
    },
  };
}
