/** What the tree on the GPU and the tree on the host have in common. */
import { inputError } from '../../core/errors.js';
import { allocate } from '../../core/parallel.js';
import { Point } from './layout.js';

/** Records of `Point`, seen both ways. */
export class Points {
  readonly words: Uint32Array;

  constructor(readonly floats: Float32Array) {
    this.words = new Uint32Array(floats.buffer, floats.byteOffset, floats.length);
  }

  get count(): number {
    return this.floats.length / Point.words;
  }

  indexAt(place: number): number {
    return this.words[place * Point.words + Point.offsets.index];
  }

  slice(first: number, count: number): Points {
    return new Points(this.floats.subarray(first * Point.words, (first + count) * Point.words));
  }

  /** In float64, in which float32 coordinates differ exactly. */
  squaredDistance(place: number, other: Points, otherPlace: number): number {
    let total = 0;
    for (let axis = 0; axis < 3; axis++) {
      const apart = this.floats[place * Point.words + axis] - other.floats[otherPlace * Point.words + axis];
      total += apart * apart;
    }
    return total;
  }
}

export interface Neighbors {
  /** The indices that the points were given in, nearest first, and equally near ones in order. */
  readonly indices: Uint32Array;
  readonly distances: Float32Array;
}

export interface NearestRequest {
  readonly k: number;
  /** Without any, each point is a query, and finds only the others. */
  readonly queries?: Points;
  /** So many of each query's nearest are left out of the results. */
  readonly firstRank?: number;
  /** Without them, `distances` is empty. */
  readonly hasDistances?: boolean;
  readonly signal?: AbortSignal;
}

export function allocateNeighbors(
  { k, firstRank = 0, hasDistances = true }: NearestRequest,
  queries: number,
): Neighbors {
  const length = queries * (k - firstRank);
  return { indices: allocate(Uint32Array, length), distances: allocate(Float32Array, hasDistances ? length : 0) };
}

export interface Searcher {
  nearest(request: NearestRequest): Promise<Neighbors>;
  /** For each query, in any order. Throws if there are more than `most` in all. */
  within(queries: Points, radius: number, most: number): Promise<Uint32Array[]>;
  /** In the order of the leaves. */
  points(): Promise<Points>;
  /** Records of `Node`. */
  nodes(): Promise<Uint32Array>;
  dispose(): void;
}

export function requireRoom(found: number, most: number): void {
  if (found > most)
    throw inputError(`that radius finds over the limit of ${most.toLocaleString('en')} neighbours in all`);
}
