/** What the tree on the GPU and the tree on the CPU have in common. Both give the answers of brute force in float64. */
import { allocate } from '../../core/parallel.js';
import type { Cloud } from './cloud.js';

export interface Neighbors {
  /** The indices that the points were given in, nearest first, and equally near ones in order. */
  readonly indices: Uint32Array;
  readonly distances: Float32Array;
}

export interface NearestRequest {
  readonly k: number;
  /** If there are no queries, each point is a query and finds only the others. */
  readonly queries?: Cloud;
  /** The results leave out this many of each query's nearest. */
  readonly firstRank?: number;
  /** If this is false, the result's `distances` is empty. */
  readonly hasDistances?: boolean;
  readonly signal?: AbortSignal;
}

export interface WithinRequest extends Pick<NearestRequest, 'queries' | 'signal'> {
  readonly radius: number;
}

export function allocateNeighbors(
  { k, firstRank = 0, hasDistances = true }: NearestRequest,
  queries: number,
  isShared?: boolean,
): Neighbors {
  const length = queries * (k - firstRank);
  return {
    indices: allocate(Uint32Array, length, isShared),
    distances: allocate(Float32Array, hasDistances ? length : 0, isShared),
  };
}

export interface Searcher {
  nearest(request: NearestRequest): Promise<Neighbors>;
  /** The number of points within the radius of each query. */
  countWithin(request: WithinRequest): Promise<Uint32Array>;
  /** Lists the points within the distance, in any order. Query i's go from `starts[i]` up to `starts[i + 1]`. */
  listWithin(request: WithinRequest, starts: Uint32Array): Promise<Uint32Array>;
  /** Records of `Node`, and the points' indices in the order of the leaves. */
  layout(): Promise<{ nodes: Uint32Array; order: Uint32Array }>;
  dispose(): void;
}
