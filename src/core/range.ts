import { evenSample } from './math.js';
import { overRows, task, type Span } from './parallel.js';
import type { Vector } from './vector.js';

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
    [this.min, this.max] = [Math.min(this.min, min), Math.max(this.max, max)];
    return this;
  }

  /** Takes in the finite values above `floor`. */
  add(values: Float32Array | Float64Array, floor = -Infinity): this {
    let { min, max } = this;
    for (let i = 0; i < values.length; i++) {
      const value = values[i];
      if (value < min && value > floor) min = value;
      if (value > max && value > floor && value < Infinity) max = value;
    }
    [this.min, this.max] = [min, max];
    return this;
  }

  /** Takes in how far some points lie along a direction. */
  addProjected([x, y, z]: readonly (Float32Array | Float64Array)[], [a, b, c]: Vector): this {
    let { min, max } = this;
    for (let i = 0; i < x.length; i++) {
      const value = a * x[i] + b * y[i] + c * z[i];
      if (value < min) min = value;
      if (value > max) max = value;
    }
    [this.min, this.max] = [min, max];
    return this;
  }
}

/** A range this many times that of nearly all its values is set by outliers, such as fill values. */
const FAR = 1e4;

/** The range of all but the outer fiftieths of some values, if `whole` dwarfs it. */
export function bulkWithin(whole: Range, values: ArrayLike<number>): Range | undefined {
  const sorted = Float64Array.from(evenSample(values.length, 1024), (i) => values[i])
    .filter(Number.isFinite)
    .sort();
  const cut = Math.ceil(sorted.length / 50);
  const bulk = new Range(sorted[cut], sorted[sorted.length - 1 - cut]);
  return sorted.length > 3 && bulk.half > 0 && whole.half > FAR * bulk.half ? bulk : undefined;
}

export const measureRange = task(
  import.meta.url,
  'measureRange',
  ({ first, end }: Span, values: Float32Array | Float64Array) => new Range().add(values.subarray(first, end)),
);

export async function rangeOf(values: Float32Array | Float64Array): Promise<Range> {
  return (await overRows(measureRange, values.length, values)).reduce((whole, part) => whole.join(part), new Range());
}
