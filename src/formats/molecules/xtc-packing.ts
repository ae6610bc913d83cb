/**
 * XTC's packing of positions. Each is three whole numbers, stored as one number of mixed radix. An atom within the
 * frame's bounds may be followed by a run of near ones, each a small step from the last, and the size of a step adapts.
 */
import { inputError } from '../../core/errors.js';
import type { Vector } from '../../core/vector.js';

export interface Packing {
  /** The length that a stored 1 stands for. */
  readonly unit: number;
  readonly least: Vector;
  readonly most: Vector;
  /** The bits that a step takes at first. */
  readonly smallBits: number;
}

const LEAST_SMALL_BITS = 9;
/** The radix of a step of so many bits: about the cube root of 2 to that power, with the format's own irregularities. */
// prettier-ignore
const RADICES = [0, 0, 0, 0, 0, 0, 0, 0, 0, 8, 10, 12, 16, 20, 25, 32, 40, 50, 64, 80, 101, 128, 161, 203, 256, 322, 406, 512, 645, 812, 1024, 1290, 1625, 2048, 2580, 3250,
  4096, 5060, 6501, 8192, 10321, 13003, 16384, 20642, 26007, 32768, 41285, 52015, 65536, 82570, 104031, 131072, 165140, 208063, 262144, 330280, 416127, 524287, 660561,
  832255, 1048576, 1321122, 1664510, 2097152, 2642245, 3329021, 4194304, 5284491, 6658042, 8388607, 10568983, 13316085, 16777216];
const damaged = () => inputError("a frame's packed positions are damaged");

class BitReader {
  /** The numbers that `triple` read last. */
  readonly digits = new Float64Array(3);
  place = 0;

  constructor(private readonly bytes: Uint8Array) {}

  /** Reads up to 8 bits, the most significant first. */
  bits(count: number): number {
    const at = this.place >>> 3;
    const pair = (this.bytes[at] << 8) | (at + 1 < this.bytes.length ? this.bytes[at + 1] : 0);
    const value = (pair >> (16 - (this.place & 7) - count)) & ((1 << count) - 1);
    this.place += count;
    return value;
  }

  long(count: number): number {
    let value = 0;
    for (let left = count; left > 0; left -= 8) value = value * (1 << Math.min(8, left)) + this.bits(Math.min(8, left));
    return value;
  }

  /**
   * Reads one number of mixed radix into `digits`. Its bytes come least significant first, and it is divided in two
   * halves, since it may have 72 bits.
   */
  triple(count: number, middleRadix: number, lastRadix: number): void {
    let low = 0;
    let high = 0;
    for (let done = 0, weight = 1; done < count; done += 8, weight = done === 24 ? 1 : 256 * weight) {
      if (done < 24) low += weight * this.bits(Math.min(8, count - done));
      else high += weight * this.bits(Math.min(8, count - done));
    }
    const upper = Math.floor(high / lastRadix);
    const rest = (high - upper * lastRadix) * 2 ** 24 + low;
    const lower = Math.floor(rest / lastRadix);
    const quotient = upper * 2 ** 24 + lower;
    this.digits[2] = rest - lower * lastRadix;
    this.digits[0] = Math.floor(quotient / middleRadix);
    this.digits[1] = quotient - this.digits[0] * middleRadix;
  }
}

const bitLength = (value: bigint) => value.toString(2).length;

export function unpackPositions(
  bytes: Uint8Array,
  { unit, least, most, smallBits: firstBits }: Packing,
  [xs, ys, zs]: readonly Float32Array[],
): void {
  const sizes = most.map((high, axis) => high - least[axis] + 1);
  if (!(unit > 0 && unit < Infinity && Math.min(...sizes) > 0)) throw damaged();
  // Very wide bounds have their numbers stored apart.
  const apart = Math.max(...sizes) >= 2 ** 24 ? sizes.map((size) => Math.min(32, bitLength(BigInt(size)))) : undefined;
  const largeBits = bitLength(sizes.reduce((product, size) => product * BigInt(size), 1n));
  const reader = new BitReader(bytes);
  const { digits } = reader;
  const last = new Float64Array(3);
  let smallBits = firstBits;
  let run = 0;
  const put = (atom: number) => {
    xs[atom] = unit * last[0];
    ys[atom] = unit * last[1];
    zs[atom] = unit * last[2];
  };
  const unpackRun = (atom: number): number => {
    if (apart) for (let axis = 0; axis < 3; axis++) digits[axis] = reader.long(apart[axis]);
    else reader.triple(largeBits, sizes[1], sizes[2]);
    for (let axis = 0; axis < 3; axis++) last[axis] = least[axis] + digits[axis];
    let change = 0;
    if (reader.bits(1) === 1) {
      const code = reader.bits(5);
      change = (code % 3) - 1;
      run = Math.floor(code / 3);
    }
    if (atom + run >= xs.length || (run > 0 && !(smallBits >= LEAST_SMALL_BITS && smallBits < RADICES.length)))
      throw damaged();
    // The first two of a run change places, which puts a water's oxygen between its hydrogens.
    put(run > 0 ? atom + 1 : atom);
    for (let step = 0; step < run; step++) {
      const radix = RADICES[smallBits];
      reader.triple(smallBits, radix, radix);
      for (let axis = 0; axis < 3; axis++) last[axis] += digits[axis] - (radix >> 1);
      put(step === 0 ? atom : atom + 1 + step);
    }
    smallBits += change;
    return atom + 1 + run;
  };
  for (let atom = 0; atom < xs.length;) atom = unpackRun(atom);
  if (reader.place > 8 * bytes.length) throw damaged();
}
