/** One pass over the whole run, so that the view and the colours can be fitted once and nothing flickers. */
import { Random } from '../../core/random.js';
import { bulkWithin, Range } from '../../core/range.js';
import { isLabels, LabelSet, type Column } from '../../data/column.js';
import { cameraAxes, type Camera } from '../camera.js';
import { pickParticles, type Particles } from './particles.js';

const SAMPLE_SIZE = 2 ** 16;
/** More distinct numbers than this are a quantity, unless the user says otherwise. */
export const MAX_NUMBERED_CATEGORIES = 256;

/** Widens the ranges along a camera's right and up. */
export function addSeen([across, upward]: readonly Range[], { columns: { x, y, z } }: Particles, camera: Camera): void {
  if (!z) return;
  const { right, up } = cameraAxes(camera);
  across.addProjected([x, y, z], right);
  upward.addProjected([x, y, z], up);
}

const RANGED = ['x', 'y', 'z', 'radius', 'alpha', 'red', 'green', 'blue'] as const;

export class RunSummary {
  frames = 0;
  dropped = 0;
  mostParticles = 0;
  /** Particles whose colour column has no value. */
  uncolored = 0;
  /** Those whose value is 0 or less, which a log scale cannot show. */
  notPositive = 0;
  readonly ranges = Object.fromEntries(
    [...RANGED, 'color', 'positiveColor'].map((name) => [name, new Range()]),
  ) as Record<(typeof RANGED)[number] | 'color' | 'positiveColor', Range>;
  /** Along the right and the up of `camera`. */
  readonly seen = [new Range(), new Range()];
  /** The colour column's distinct values, as text. A column of numbers stops adding once it has too many. */
  readonly categories = new LabelSet();
  hasStep = false;
  hasTime = false;
  hasTextColors = false;
  hasWholeColors = true;
  /** Some of the fullest frame's particles, from which sizes and opacities are judged. */
  sample: Particles | undefined;

  constructor(
    readonly camera: Camera,
    private readonly wantsCategories: boolean,
  ) {}

  add(particles: Particles): void {
    const { columns, count } = particles;
    const { ranges } = this;
    this.frames++;
    this.hasStep ||= particles.step !== undefined;
    this.hasTime ||= particles.time !== undefined;
    this.dropped += particles.dropped;
    for (const role of RANGED) if (columns[role]) ranges[role].add(columns[role]);
    addSeen(this.seen, particles, this.camera);
    if (columns.color) this.addColors(columns.color);
    if (count > this.mostParticles) {
      this.mostParticles = count;
      this.sample = sampleOf(particles);
    }
  }

  /** The range of most of a role's values, if a few others lie so far beyond it that it is lost among them. */
  bulkOf(role: 'x' | 'y' | 'z' | 'color'): Range | undefined {
    const column = this.sample?.columns[role];
    return column && !isLabels(column) ? bulkWithin(this.ranges[role], column) : undefined;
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
  return { ...particles, count, columns: pickParticles(particles.columns, rows) };
}
