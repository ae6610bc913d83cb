/** The records and sizes that the k-d tree's kernels and their host share. */
import { ceilDiv, nextPowerOfTwo } from '../../core/math.js';
import { struct, wgslConstants } from '../../core/struct.js';

export const LEAF_SIZE = 16;
export const MAX_NEIGHBORS = 64;
export const MAX_POINTS = 2 ** 27;
/** In place of an axis. */
export const LEAF = 3;
export const NO_INDEX = 0xffffffff;

/** As a query, `index` is the one point that it must not find. */
export const Point = struct('Point', { position: 'vec3f', index: 'u32' });

/** `link` is 4·(left child) + axis, with the right child next; in a leaf it is 4·count + LEAF, and `split` its first point. */
export const Node = struct('Node', { split: 'u32', link: 'u32' });

/** What prunes a search: the tight box of a node's points and their least index. Planes alone cannot part duplicates. */
export const Bounds = struct('Bounds', { low: 'vec3f', least_index: 'u32', high: 'vec3f' });

/** One level of the tree while it is built. */
export const LevelJob = struct('LevelJob', {
  count: 'u32',
  /** There is a list of the points in order along each axis. They lie `stride` apart. */
  lists: 'u32',
  stride: 'u32',
  /** A node of this level has 2^shift points, unless it is the last. */
  shift: 'u32',
  first_node: 'u32',
  nodes: 'u32',
  /** The list to fill with keys, before there are levels. */
  axis: 'u32',
});

export const SearchJob = struct('SearchJob', {
  /** The squared radius, as the two words of a float64 and as a float32. */
  limit: 'vec2u',
  rough_limit: 'f32',
  dimensions: 'u32',
  queries: 'u32',
  is_listing: 'u32',
  /** For the nearest: where this dispatch's queries start, the rows that the results hold, and the ranks that are kept. */
  first_query: 'u32',
  first_row: 'u32',
  rows: 'u32',
  first_rank: 'u32',
  has_distances: 'u32',
  is_own: 'u32',
});

export interface Level {
  readonly shift: number;
  readonly firstNode: number;
  readonly nodes: number;
}

/** From the root to the leaves. Every node but a level's last is full, so a point's place tells its node. */
export function planLevels(count: number): Level[] {
  // A spare node beside the root keeps each pair of children in one line of cache.
  const levels = [{ shift: Math.log2(nextPowerOfTwo(Math.max(count, LEAF_SIZE))), firstNode: 0, nodes: 2 }];
  for (let last = levels[0]; 2 ** last.shift > LEAF_SIZE; levels.push(last)) {
    last = {
      shift: last.shift - 1,
      firstNode: last.firstNode + last.nodes,
      nodes: 2 * ceilDiv(count, 2 ** last.shift),
    };
  }
  return levels;
}

export function nodeCount(points: number): number {
  return planLevels(points).reduce((total, { nodes }) => total + nodes, 0);
}

export function treeLayout(constants: Record<string, number> = {}): { name: string; code: string } {
  const structs = [Point, Node, Bounds, LevelJob, SearchJob].map(({ wgsl }) => wgsl);
  return {
    name: 'compute/kdtree/layout.ts',
    code: [...structs, wgslConstants({ LEAF_SIZE, LEAF, NO_INDEX, ...constants })].join('\n'),
  };
}
