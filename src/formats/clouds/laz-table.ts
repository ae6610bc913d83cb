/** LAZ's table of chunks, which laz-perf does not expose: differences of 32-bit numbers under an adaptive range coder. */
import { clamp, sum } from '../../core/math.js';

const LEAST_LENGTH = 2 ** 24;
/** The bits of a difference that are modelled. The rest are stored as they are. */
const MODELLED_BITS = 8;

/** The odds of each symbol, in `scale` parts, which are revised at growing intervals. */
class Model {
  readonly starts: number[] = [];
  readonly scale: number;
  private readonly counts: number[];
  private total: number;
  private interval: number;
  private left: number;

  constructor(
    symbols: number,
    private readonly isBit = false,
  ) {
    this.counts = new Array<number>(symbols).fill(1);
    this.total = symbols;
    this.scale = isBit ? 2 ** 13 : 2 ** 15;
    this.left = this.interval = isBit ? 4 : (symbols + 6) >> 1;
    this.revise();
  }

  note(symbol: number): void {
    this.counts[symbol]++;
    if (--this.left > 0) return;
    const { counts, isBit } = this;
    this.total += this.interval;
    if (this.total > this.scale) {
      const [zeros, all] = [counts[0], this.total].map((count) => (count + 1) >> 1);
      counts.forEach((count, i) => (counts[i] = isBit ? [zeros, Math.max(1, all - zeros)][i] : (count + 1) >> 1));
      this.total = sum(counts);
    }
    this.revise();
    this.left = this.interval = Math.min((5 * this.interval) >> 2, isBit ? 64 : (counts.length + 6) << 3);
  }

  private revise(): void {
    const share = Math.floor(2 ** 31 / this.total);
    for (let i = 0, before = 0; i < this.counts.length; i++) {
      this.starts[i] = Math.floor((share * before * this.scale) / 2 ** 31);
      before += this.counts[i];
    }
  }
}

class RangeDecoder {
  private value = 0;
  private length = 2 ** 32 - 1;
  private at = 0;

  constructor(private readonly bytes: Uint8Array) {
    while (this.at < 4) this.value = 256 * this.value + (bytes.at(this.at++) ?? 0);
  }

  symbol(model: Model): number {
    const step = Math.floor(this.length / model.scale);
    const symbol = Math.max(
      0,
      model.starts.findLastIndex((start) => start * step <= this.value),
    );
    const low = model.starts[symbol] * step;
    const high = symbol + 1 < model.starts.length ? model.starts[symbol + 1] * step : this.length;
    this.narrow(low, high - low);
    model.note(symbol);
    return symbol;
  }

  bits(count: number): number {
    if (count > 19) return this.bits(16) + 2 ** 16 * this.bits(count - 16);
    const step = Math.floor(this.length / 2 ** count);
    const value = Math.floor(this.value / step);
    this.narrow(value * step, step);
    return value;
  }

  private narrow(low: number, length: number): void {
    this.value -= low;
    for (this.length = Math.max(1, length); this.length < LEAST_LENGTH; this.length *= 256)
      this.value = 256 * this.value + (this.bytes.at(this.at++) ?? 0);
  }
}

/** Returns the signed difference that a code of so many bits stands for. The upper half of the codes are positive. */
function differenceOf(code: number, bits: number): number {
  if (bits === 32) return 2 ** 31;
  if (bits === 0) return code;
  return code >= 2 ** (bits - 1) ? code + 1 : code - (2 ** bits - 1);
}

/** Returns each chunk's length in bytes, and its count of points if those vary. */
export function decodeChunkTable(
  bytes: Uint8Array,
  total: number,
  hasCounts: boolean,
): { count?: number; length: number }[] {
  const decoder = new RangeDecoder(bytes);
  const sizes = [new Model(33), new Model(33)];
  const details = Array.from({ length: 32 }, (_, bits) => new Model(2 ** clamp(bits, 1, MODELLED_BITS), bits === 0));
  const last = [0, 0];
  const next = (kind: number) => {
    const bits = decoder.symbol(sizes[kind]);
    const plain = Math.max(0, bits - MODELLED_BITS);
    const code = bits === 32 ? 0 : decoder.symbol(details[bits]) * 2 ** plain + (plain > 0 ? decoder.bits(plain) : 0);
    last[kind] = (last[kind] + differenceOf(code, bits)) | 0;
    return last[kind];
  };
  return Array.from({ length: total }, () => ({ count: hasCounts ? next(0) : undefined, length: next(1) }));
}
