import { copyValues } from './copy.js';
import { evenSample, type Span } from './math.js';
import { overRows, task } from './parallel.js';
import type { Vector } from './vector.js';
import { instantiate } from './wasm.js';

interface RangeKernel extends Record<'BLOCK' | 'RESULTS' | 'VALUES', { value: number }> {
  readonly memory: WebAssembly.Memory;
  measure(block: number, count: number, floor: number): void;
  project(count: number, a: number, b: number, c: number): void;
}

type Values = Float32Array | Float64Array;

let loaded: RangeKernel | undefined;

/**
 * Copies up to three columns into wasm/ranges.ts a block at a time, and calls `take` for each. That is ten times as
 * quick as a loop here.
 */
function inBlocks(
  columns: readonly Values[],
  take: (kernel: RangeKernel, count: number, results: Float64Array) => void,
): void {
  if (!loaded) {
    loaded = instantiate('ranges') as RangeKernel;
    loaded.memory.grow(1);
  }
  const { buffer } = loaded.memory;
  const size = loaded.BLOCK.value;
  const [results, blocks] = [loaded.RESULTS, loaded.VALUES].map(({ value }) => new Float64Array(buffer, value));
  for (let first = 0; first < columns[0].length; first += size) {
    const count = Math.min(size, columns[0].length - first);
    columns.forEach((values, block) => {
      copyValues(values.subarray(first, first + count), blocks, block * size);
      if (count % 2 === 1) blocks[block * size + count] = values[first + count - 1];
    });
    take(loaded, count, results);
  }
}

/** Counts the values that are missing, infinite, or not above `floor`. */
export function countUnusable(values: Values, floor: number): number {
  let total = 0;
  inBlocks([values], (kernel, count, results) => {
    kernel.measure(0, count, floor);
    total += results[2];
  });
  return total;
}

/** The least and the greatest of some numbers. */
export class Range {
  constructor(
    public min = Infinity,
    public max = -Infinity,
  ) {}

  get isEmpty(): boolean {
    return this.min > this.max;
  }

  get extent(): number {
    return this.isEmpty ? 0 : this.max - this.min;
  }

  /** Half the extent, which unlike the whole cannot overflow. */
  get half(): number {
    return this.isEmpty ? 0 : this.max / 2 - this.min / 2;
  }

  get middle(): number {
    return this.isEmpty ? 0 : this.min / 2 + this.max / 2;
  }

  join({ min, max }: Pick<Range, 'min' | 'max'>): this {
    this.min = Math.min(this.min, min);
    this.max = Math.max(this.max, max);
    return this;
  }

  /** Widens the range to include the finite values above `floor`. */
  add(values: Values, floor = -Infinity): this {
    inBlocks([values], (kernel, count, results) => {
      kernel.measure(0, count, floor);
      this.join({ min: results[0], max: results[1] });
    });
    return this;
  }
}

/** The ranges of some points along x, y and z, and then along each of some directions. */
export function rangesAlong(axes: readonly Values[], directions: readonly Vector[]): Range[] {
  const ranges = [...axes, ...directions].map(() => new Range());
  inBlocks(axes, (kernel, count, results) => {
    ranges.forEach((range, i) => {
      if (i < axes.length) kernel.measure(i, count, -Infinity);
      else kernel.project(count, ...directions[i - axes.length]);
      range.join({ min: results[0], max: results[1] });
    });
  });
  return ranges;
}

/** A range this many times that of nearly all its values is set by outliers, such as fill values. */
const FAR = 1e4;
/** The most gaps to cut at. Data has few kinds of fill value, each beyond a gap of its own. */
const MAX_GAPS = 4;
/** A value within this many extents of the bulk is no outlier. */
const NEAR = 100;

/**
 * Returns the range of the majority of some sorted values, if a gap `far` times that wide separates it from the rest.
 */
function majorityOf(sorted: Float64Array, far: number): Range | undefined {
  let kept = sorted;
  let majority: Range | undefined;
  for (let gaps = 0; gaps < MAX_GAPS; gaps++) {
    const gapAt = (i: number) => kept[i] / 2 - kept[i - 1] / 2;
    let widest = 1;
    for (let i = 2; i < kept.length; i++) if (gapAt(i) > gapAt(widest)) widest = i;
    const gap = gapAt(widest);
    kept = 2 * widest > kept.length ? kept.subarray(0, widest) : kept.subarray(widest);
    if (2 * kept.length <= sorted.length) break;
    const range = new Range(kept[0], kept[kept.length - 1]);
    if (range.half > 0 && gap > far * range.half) majority = range;
  }
  return majority;
}

/** The range that some values would have without their outliers, if `whole` is `far` times as wide as most of them. */
export function bulkWithin(whole: Range, values: ArrayLike<number>, far = FAR): Range | undefined {
  const sorted = Float64Array.from(evenSample(values.length, 1024), (i) => values[i])
    .filter(Number.isFinite)
    .sort();
  if (sorted.length < 4) return undefined;
  const cut = Math.ceil(sorted.length / 50);
  const inner = new Range(sorted[cut], sorted[sorted.length - 1 - cut]);
  const bulk = inner.half > 0 && whole.half > far * inner.half ? inner : majorityOf(sorted, far);
  if (!bulk) return undefined;
  const low = bulk.min - NEAR * bulk.extent;
  const high = bulk.max + NEAR * bulk.extent;
  for (let i = 0; i < values.length; i++) {
    if (values[i] < bulk.min && values[i] > low) bulk.min = values[i];
    if (values[i] > bulk.max && values[i] < high) bulk.max = values[i];
  }
  return bulk;
}

export const measureRange = task(
  import.meta.url,
  'measureRange',
  ({ first, end }: Span, values: Float32Array | Float64Array) => new Range().add(values.subarray(first, end)),
);

export async function rangeOf(values: Float32Array | Float64Array): Promise<Range> {
  return (await overRows(measureRange, values.length, values)).reduce((whole, part) => whole.join(part), new Range());
}
