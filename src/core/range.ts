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
