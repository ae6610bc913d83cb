/** One pass over the whole run, so that the view and the colours can be fitted once and nothing flickers. */
import type { CameraAxes } from '../core/camera.js';
import { Random } from '../core/random.js';
import type { Vector } from '../core/vector.js';
import { isLabels, LabelSet, type Column, type Numbers } from '../formats/tables/table.js';
import { pickRows, type Particles } from './frames.js';

const SAMPLE_SIZE = 2 ** 16;
/** More distinct numbers than this are a quantity, unless the user says otherwise. */
export const MAX_NUMBERED_CATEGORIES = 256;

export class Range {
  min = Infinity;
  max = -Infinity;

  get isEmpty(): boolean {
    return this.min > this.max;
  }

  get extent(): number {
    return this.isEmpty ? 0 : this.max - this.min;
  }

  get middle(): number {
    return this.isEmpty ? 0 : this.min / 2 + this.max / 2;
  }

  /** Takes in the finite values above `floor`. */
  add(values: Numbers, floor = -Infinity): this {
    let { min, max } = this;
    for (let i = 0; i < values.length; i++) {
      const value = values[i];
      if (value < min && value > floor) min = value;
      if (value > max && value > floor && value < Infinity) max = value;
    }
    [this.min, this.max] = [min, max];
    return this;
  }

  addProjected(x: Numbers, y: Numbers, z: Numbers, [a, b, c]: Vector): void {
    let { min, max } = this;
    for (let i = 0; i < x.length; i++) {
      const value = a * x[i] + b * y[i] + c * z[i];
      if (value < min) min = value;
      if (value > max) max = value;
    }
    [this.min, this.max] = [min, max];
  }
}

const RANGED = ['x', 'y', 'z', 'radius', 'alpha', 'red', 'green', 'blue'] as const;

export class Survey {
  frames = 0;
  dropped = 0;
  mostParticles = 0;
  /** Particles whose colour column has no value. */
  uncolored = 0;
  /** Those whose value is 0 or less, which a log scale cannot show. */
  notPositive = 0;
  readonly ranges = Object.fromEntries(
    [...RANGED, 'color', 'positiveColor', 'right', 'up'].map((name) => [name, new Range()]),
  ) as Record<(typeof RANGED)[number] | 'color' | 'positiveColor' | 'right' | 'up', Range>;
  /** The colour column's distinct values, as text. A column of numbers stops adding once it has too many. */
  readonly categories = new LabelSet();
  hasTextColors = false;
  hasWholeColors = true;
  /** Some of the fullest frame's particles, from which sizes and opacities are judged. */
  sample: Particles | undefined;

  constructor(
    private readonly axes: CameraAxes,
    private readonly wantsCategories: boolean,
  ) {}

  add(particles: Particles): void {
    const { columns, count } = particles;
    const { ranges } = this;
    this.frames++;
    this.dropped += particles.dropped;
    for (const role of RANGED) if (columns[role]) ranges[role].add(columns[role]);
    if (columns.z) {
      for (const axis of ['right', 'up'] as const)
        ranges[axis].addProjected(columns.x, columns.y, columns.z, this.axes[axis]);
    }
    if (columns.color) this.addColors(columns.color);
    if (count > this.mostParticles) {
      this.mostParticles = count;
      this.sample = sampleOf(particles);
    }
  }

  private addColors(column: Column): void {
    const { categories } = this;
    if (isLabels(column)) {
      const isUsed = new Uint8Array(column.labels.length);
      for (const code of column.codes) {
        if (code < 0) this.uncolored++;
        else isUsed[code] = 1;
      }
      column.labels.forEach((label, code) => isUsed[code] && categories.codeOf(label));
      this.hasTextColors = true;
      return;
    }
    this.ranges.color.add(column);
    this.ranges.positiveColor.add(column, 0);
    const distinct = new Set<number>();
    for (let i = 0; i < column.length; i++) {
      const value = column[i];
      if (value <= 0) this.notPositive++;
      if (!Number.isFinite(value)) this.uncolored++;
      else if (this.wantsCategories || (this.hasWholeColors && categories.labels.length <= MAX_NUMBERED_CATEGORIES)) {
        if (distinct.has(value)) continue;
        distinct.add(value);
        categories.codeOf(String(value));
        this.hasWholeColors &&= Number.isInteger(value);
      }
    }
  }
}

/** One particle from each of equal runs of rows: a fixed stride would pick a pattern out of a lattice. */
function sampleOf(particles: Particles): Particles {
  const random = new Random(1);
  const count = Math.min(particles.count, SAMPLE_SIZE);
  const stride = particles.count / count;
  const rows = new Uint32Array(count).map((_, i) => Math.floor(i * stride) + (random.draw() % Math.floor(stride)));
  return { ...particles, count, columns: pickRows(particles.columns, rows) };
}
