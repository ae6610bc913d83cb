/** The records and sizes that the k-d tree's kernels and their host share. */
import { ceilDiv, nextPowerOfTwo } from '../../core/math.js';
import { struct, wgslConstants } from '../../core/struct.js';
import type { Includes } from '../../gpu/shader.js';

export const LEAF_SIZE = 16;
export const MAX_NEIGHBORS = 64;
export const MAX_POINTS = 2 ** 27;
/** The code that a leaf has in place of an axis. */
export const LEAF = 3;
export const NO_INDEX = 0xffffffff;

/** A point or a query. A query's `index` is the one point that it must not find. */
export const Point = struct('Point', { position: 'vec3f', index: 'u32' });

/**
 * In an inner node, `link` is 4·(left child) + axis, with the right child next, and `point` is the index of a point on
 * the splitting plane. In a leaf, `link` is 4·count + LEAF, and `point` is the place of its first point.
 */
export const Node = struct('Node', { point: 'u32', link: 'u32' });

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
  /** The list to fill with keys, before there are levels. A float64 is sorted by its low word, and then by its high one. */
  axis: 'u32',
  is_high_word: 'u32',
});

export const SearchJob = struct('SearchJob', {
  /** The radius as the two words of a float64, in the units of exact distances, and as a scaled float32. */
  radius: 'vec2u',
  rough_radius: 'f32',
  scale_exponent: 'f32',
  points: 'u32',
  dimensions: 'u32',
  queries: 'u32',
  is_listing: 'u32',
  /**
   * A search for the nearest uses the rest: where this dispatch's queries start, the rows of the results, and the ranks
   * kept.
   */
  first_query: 'u32',
  first_row: 'u32',
  rows: 'u32',
  first_rank: 'u32',
  has_distances: 'u32',
  is_own: 'u32',
});

export interface TreeLevel {
  readonly shift: number;
  readonly firstNode: number;
  readonly nodes: number;
}

/**
 * Lists the levels from the root to the leaves. Every node but a level's last is full, so a point's place tells its
 * node.
 */
export function planLevels(count: number): TreeLevel[] {
  // A spare node beside the root keeps each pair of children in one line of cache.
  const levels = [{ shift: Math.log2(nextPowerOfTwo(Math.max(count, LEAF_SIZE))), firstNode: 0, nodes: 2 }];
  let last = levels[0];
  while (2 ** last.shift > LEAF_SIZE) {
    last = {
      shift: last.shift - 1,
      firstNode: last.firstNode + last.nodes,
      nodes: 2 * ceilDiv(count, 2 ** last.shift),
    };
    levels.push(last);
  }
  return levels;
}

export function nodeCount(points: number): number {
  return planLevels(points).reduce((total, { nodes }) => total + nodes, 0);
}

export function treeIncludes(isRounded: boolean, constants: Record<string, number> = {}): Includes {
  const structs = [Point, Node, Bounds, LevelJob, SearchJob].map(({ wgsl }) => wgsl);
  const values = wgslConstants({ LEAF_SIZE, LEAF, NO_INDEX, IS_ROUNDED: Number(isRounded), ...constants });
  return {
    tree_layout: { name: 'compute/kdtree/layout.ts', code: [...structs, values].join('\n') },
    distances: `compute/kdtree/distances_${isRounded ? 'float64' : 'float32'}.wgsl`,
  };
}
