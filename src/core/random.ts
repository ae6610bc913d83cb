import { requireInteger } from './errors.js';

const MAX_SEED = 2 ** 31 - 2;

export function requireSeed(seed: number): number {
  return requireInteger('the seed', seed, 0, MAX_SEED);
}

/** The stream of glibc's `rand`, so that scenes match those of C and CUDA renderers. */
export class Random {
  /** The last 32 terms of s[i] = s[i − 31] + s[i − 3], as a ring. */
  private readonly terms = new Uint32Array(32);
  private position = 31;

  constructor(seed: number) {
    const { terms } = this;
    terms[0] = requireSeed(seed) || 1;
    for (let i = 1; i < 31; i++) terms[i] = (16807 * terms[i - 1]) % (2 ** 31 - 1);
    for (; this.position < 34; this.position++) terms[this.position & 31] = terms[this.position - 31];
    this.skip(310);
  }

  /** Returns a whole number below 2³¹. */
  draw(): number {
    const { terms } = this;
    const i = this.position & 31;
    this.position = i + 1;
    terms[i] = terms[(i + 1) & 31] + terms[(i + 29) & 31];
    return terms[i] >>> 1;
  }

  skip(draws: number): void {
    for (let i = 0; i < draws; i++) this.draw();
  }

  /** Returns a float32 from 0 to 1, both included. */
  unit(): number {
    return Math.fround(this.draw()) / 2 ** 31;
  }

  /** Returns the numbers from 0 to count − 1, shuffled. */
  permutation(count: number): Uint32Array {
    const order = new Uint32Array(count);
    for (let i = 0; i < count; i++) order[i] = i;
    for (let i = count - 1; i > 0; i--) {
      const other = this.draw() % (i + 1);
      const displaced = order[other];
      order[other] = order[i];
      order[i] = displaced;
    }
    return order;
  }
}

/** Mixes all 32 bits, as wgsl/common/hash.wgsl does. The result is signed. */
export function scramble(value: number): number {
  const once = Math.imul(value ^ (value >>> 16), 0x85ebca6b);
  const twice = Math.imul(once ^ (once >>> 13), 0xc2b2ae35);
  return twice ^ (twice >>> 16);
}

/** Returns all the indices below `total`, or a random one from each of `most` equal runs of them, in rising order. */
export function seededSample(total: number, most: number, seed = 1): number[] {
  const random = new Random(seed);
  const length = Math.min(total, most);
  const startOf = (run: number) => Math.floor((run * total) / length);
  return Array.from({ length }, (_, run) => startOf(run) + (random.draw() % (startOf(run + 1) - startOf(run))));
}
