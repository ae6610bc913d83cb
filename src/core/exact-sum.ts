/** A sum of float64 numbers, or of their products, that rounds nothing until it is read. */

const float = new Float64Array(1);
const floatBits = new BigUint64Array(float.buffer);
const LEAST_NORMAL = 2 ** -1022;

/** mantissa·2^exponent */
interface Scaled<T> {
  readonly mantissa: T;
  readonly exponent: number;
}

function decompose(value: number): Scaled<bigint> {
  float[0] = Math.abs(value);
  const field = Number(floatBits[0] >> 52n);
  const size = BigInt.asUintN(52, floatBits[0]) + (field > 0 ? 1n << 52n : 0n);
  return { mantissa: value < 0 ? -size : size, exponent: Math.max(field, 1) - 1075 };
}

/** Flushes a subnormal value to 0 and clamps an infinite one to the largest float64, as the kernels do. */
export function withinFloat64(value: number): number {
  return Math.abs(value) < LEAST_NORMAL ? 0 : Math.max(-Number.MAX_VALUE, Math.min(value, Number.MAX_VALUE));
}

function compose({ mantissa, exponent }: Scaled<number>): number {
  // No one power of two reaches from one end of float64 to the other.
  const half = Math.trunc(Math.max(-2000, Math.min(exponent, 2000)) / 2);
  return mantissa === 0 ? 0 : withinFloat64(mantissa * 2 ** half * 2 ** Math.min(exponent - half, 1000));
}

/** A sum is plain data, so that it can pass between threads. */
export interface ExactSum {
  mantissa: bigint;
  exponent: number;
}

export function emptySum(): ExactSum {
  return { mantissa: 0n, exponent: 0 };
}

/** Adds value·factor. Both must be finite. */
export function addExactly(sum: ExactSum, value: number, factor = 1): void {
  if (value === 0 || factor === 0) return;
  const a = decompose(value);
  const b = factor === 1 ? { mantissa: 1n, exponent: 0 } : decompose(factor);
  const exponent = a.exponent + b.exponent;
  if (exponent < sum.exponent) {
    sum.mantissa <<= BigInt(sum.exponent - exponent);
    sum.exponent = exponent;
  }
  sum.mantissa += (a.mantissa * b.mantissa) << BigInt(exponent - sum.exponent);
}

/** Rounds the mantissa to 53 bits, ties to even. The exponent has no limit. */
function rounded({ mantissa, exponent }: ExactSum): Scaled<number> {
  const size = mantissa < 0n ? -mantissa : mantissa;
  const dropped = BigInt(Math.max(0, 4 * size.toString(16).length - 64));
  const kept = size >> dropped;
  // The lowest bit tells rounding that something was dropped.
  const marked = kept << dropped === size ? kept : kept | 1n;
  return { mantissa: Number(mantissa < 0n ? -marked : marked), exponent: exponent + Number(dropped) };
}

export function valueOfSum(sum: ExactSum): number {
  return compose(rounded(sum));
}

/** The quotient of the two sums, each rounded first. It is right even where they are too large for float64. */
export function ratioOfSums(top: ExactSum, bottom: ExactSum): number {
  const a = rounded(top);
  const b = rounded(bottom);
  return compose({ mantissa: a.mantissa / b.mantissa, exponent: a.exponent - b.exponent });
}
