/** What the tree on the GPU and the tree on the host have in common. */
import { inputError } from '../../core/errors.js';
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

export interface Searcher {
  /** `k` for each query. */
  nearest(queries: Points, k: number): Promise<Neighbors>;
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
