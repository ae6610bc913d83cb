/** One pass over the whole run, so that the view and the colours can be fitted once and nothing flickers. */
import { evenSample, type Span } from '../../core/math.js';
import { overRows, task } from '../../core/parallel.js';
import { Random } from '../../core/random.js';
import { bulkWithin, countUnusable, Range, rangesAlong } from '../../core/range.js';
import { arrayOf, isLabels, LabelSet, pickRows, type Numbers } from '../../data/column.js';
import type { Cell } from '../../data/frame.js';
import { cameraAxes, type Camera } from '../camera.js';
import type { ParticleFrames, Particles } from './particles.js';

const SAMPLE_SIZE = 2 ** 16;
/** With more layers than this, each takes a smaller sample, since all samples are examined on one thread. */
const MANY = { layers: 4, sampleSize: 2 ** 14 };
/** More distinct numbers than this are a quantity, unless the user says otherwise. */
export const MAX_NUMBERED_CATEGORIES = 256;
/** Values that span less than one part in this many of a colour map all look alike. */
const FAR_COLORS = 128;
const RANGED = ['x', 'y', 'z', 'radius', 'alpha', 'red', 'green', 'blue', 'weight'] as const;

type RangeName = (typeof RANGED)[number] | 'color' | 'positiveColor' | 'negativeColor' | 'positiveWeight';

/** What some rows of one frame add to a summary. */
interface Measures {
  readonly ranges: Partial<Record<RangeName, Range>>;
  readonly seen: readonly Range[];
  readonly uncolored: number;
  readonly notPositive: number;
  /** The colour column's distinct codes or numbers. */
  readonly distinct: readonly number[];
}

/**
 * Counts the rows with no usable colour, and lists the distinct values. It stops listing numbers once they cannot be
 * categories, unless it `wantsAll`.
 */
function measureColors(values: Numbers | Int32Array, wantsAll: boolean): Omit<Measures, 'ranges' | 'seen'> {
  const distinct = new Set<number>();
  // `recent` caches the last value that was added for each pattern of ten low bits, so that most rows skip the Set.
  const recent = new Float64Array(1024).fill(NaN);
  const isText = values instanceof Int32Array;
  let uncolored = isText ? 0 : countUnusable(values, -Infinity);
  const notPositive = isText ? 0 : countUnusable(values, 0) - uncolored;
  for (let i = 0, { length } = values; i < length; i++) {
    const value = values[i];
    const slot = value & 1023;
    if (recent[slot] === value || !Number.isFinite(value)) continue;
    if (isText && value < 0) uncolored++;
    else {
      recent[slot] = value;
      distinct.add(value);
    }
    if (!isText && !wantsAll && (!Number.isInteger(value) || distinct.size > MAX_NUMBERED_CATEGORIES)) break;
  }
  return { uncolored, notPositive, distinct: [...distinct] };
}

function negativesOf(values: Numbers, min: number): Range {
  let max = min;
  for (let i = 0; i < values.length; i++) if (values[i] > max && values[i] < 0) max = values[i];
  return new Range(min, max);
}

type Measured = Partial<Record<(typeof RANGED)[number], Numbers>> & { color?: Numbers | Int32Array };

export const measureSpan = task(
  import.meta.url,
  'measureSpan',
  ({ first, end }: Span, whole: Measured, camera: Camera, wantsCategories: boolean): Measures => {
    const columns = Object.fromEntries(
      Object.entries(whole).map(([role, values]) => [role, values.subarray(first, end)]),
    ) as Measured;
    const { x, y, z, color = new Int32Array(0) } = columns;
    const ranges: Measures['ranges'] = {};
    const { right, up } = cameraAxes(camera);
    const along = x && y && z ? rangesAlong([x, y, z], [right, up]) : [];
    RANGED.forEach((role, i) => {
      const values = columns[role];
      if (values) ranges[role] = i < 3 && z ? along[i] : new Range().add(values);
    });
    if (columns.weight) ranges.positiveWeight = new Range().add(columns.weight, 0);
    if (!(color instanceof Int32Array)) {
      ranges.color = new Range().add(color);
      ranges.positiveColor = ranges.color.min > 0 ? ranges.color : new Range().add(color, 0);
      if (ranges.color.min < 0) ranges.negativeColor = negativesOf(color, ranges.color.min);
    }
    return { ranges, seen: along.slice(3), ...measureColors(color, wantsCategories) };
  },
  'rowwise',
);

export class RunSummary {
  frames = 0;
  mostParticles = 0;
  allParticles = 0;
  /** The number of particles whose colour column has no value. */
  uncolored = 0;
  /** The number of rows whose value is 0 or less, which a log scale cannot show. */
  notPositive = 0;
  readonly ranges = Object.fromEntries(
    [...RANGED, 'color', 'positiveColor', 'negativeColor', 'positiveWeight'].map((name) => [name, new Range()]),
  ) as Record<RangeName, Range>;
  /** The ranges along the right and the up of `camera`. */
  readonly seen = [new Range(), new Range()];
  /** The colour column's distinct values, as text. A column of numbers stops adding once it has too many. */
  readonly categories = new LabelSet();
  /** The colour column's labels, with those of any rows that were left out, where they are few enough to list. */
  readonly knownLabels = new Set<string>();
  /** The first cell and the largest. */
  readonly cells: Cell[] = [];
  hasTextColors = false;
  hasWholeColors = true;
  /** The summary covers the first frame alone, since the flags leave nothing to fit. */
  isPartial = false;
  /** Some of the fullest frame's particles, from which sizes and opacities are judged. */
  sample: Particles | undefined;
  private readonly bulks = new Map<string, Range | undefined>();

  constructor(
    readonly camera: Camera,
    private readonly wantsCategories: boolean,
    private readonly layerCount = 1,
  ) {}

  async addRun(frames: ParticleFrames, signal?: AbortSignal): Promise<this> {
    for await (const { particles, found } of frames.each((frame) => this.measure(frame), signal))
      this.add(particles, found);
    return this;
  }

  measure({ columns, count }: Particles): Promise<Measures[]> {
    const measured = [...RANGED, 'color' as const].flatMap((role) => {
      const column = columns[role];
      return column ? [[role, arrayOf(column)] as const] : [];
    });
    return overRows(measureSpan, count, Object.fromEntries(measured), this.camera, this.wantsCategories);
  }

  add(particles: Particles, parts: readonly Measures[]): void {
    const {
      columns: { color },
      count,
    } = particles;
    const labels = color && isLabels(color) ? color.labels : undefined;
    const lengthOf = (cell?: Cell) => Math.hypot(...(cell?.edges.flat() ?? []));
    if (particles.cell && lengthOf(particles.cell) > lengthOf(this.cells.at(-1)))
      this.cells.splice(1, 1, particles.cell);
    this.bulks.clear();
    this.frames++;
    this.allParticles += count;
    this.hasTextColors ||= labels !== undefined;
    if (labels && labels.length <= MAX_NUMBERED_CATEGORIES) for (const label of labels) this.knownLabels.add(label);
    for (const { ranges, seen, uncolored, notPositive, distinct } of parts) {
      for (const [name, range] of Object.entries(ranges)) this.ranges[name as RangeName].join(range);
      seen.forEach((range, axis) => this.seen[axis].join(range));
      this.uncolored += uncolored;
      this.notPositive += notPositive;
      for (const value of distinct) {
        const mayBeCategories = this.hasWholeColors && this.categories.labels.length <= MAX_NUMBERED_CATEGORIES;
        if (!labels && !this.wantsCategories && !mayBeCategories) break;
        this.categories.codeOf(labels?.[value] ?? String(value));
        this.hasWholeColors &&= Number.isInteger(value);
      }
    }
    if (count <= this.mostParticles) return;
    this.mostParticles = count;
    this.sample = sampleOf(particles, this.layerCount > MANY.layers ? MANY.sampleSize : SAMPLE_SIZE);
  }

  /** Joins the summaries of layers that share their colours, into one that the colours can be fitted to. */
  static ofColors(all: readonly RunSummary[], needsSample: boolean): RunSummary {
    if (all.length === 1) return all[0];
    const joined = new RunSummary(all[0].camera, true);
    const most = Math.max(...all.map(({ mostParticles }) => mostParticles));
    const values: number[][] = [];
    for (const {
      ranges,
      categories,
      knownLabels,
      sample,
      mostParticles,
      uncolored,
      hasTextColors,
      hasWholeColors,
    } of all) {
      for (const [name, range] of Object.entries(ranges)) joined.ranges[name as RangeName].join(range);
      for (const label of categories.labels) joined.categories.codeOf(label);
      for (const label of knownLabels) joined.knownLabels.add(label);
      joined.uncolored += uncolored;
      joined.hasTextColors ||= hasTextColors;
      joined.hasWholeColors &&= hasWholeColors;
      const color = sample?.columns.color;
      if (!needsSample || !sample || !color || isLabels(color)) continue;
      values.push(
        evenSample(color.length, Math.ceil((Math.min(most, SAMPLE_SIZE / all.length) * mostParticles) / most)).map(
          (row) => color[row],
        ),
      );
      joined.sample = sample;
    }
    joined.sample &&= {
      ...joined.sample,
      columns: { ...joined.sample.columns, color: Float64Array.from(values.flat()) },
    };
    return joined;
  }

  /** Returns the range of most of a role's values, if a few others lie so far beyond it that it is lost among them. */
  bulkOf(role: 'x' | 'y' | 'z' | 'color'): Range | undefined {
    const column = this.sample?.columns[role];
    if (!this.bulks.has(role))
      this.bulks.set(
        role,
        column && !isLabels(column)
          ? bulkWithin(this.ranges[role], column, role === 'color' ? FAR_COLORS : undefined)
          : undefined,
      );
    return this.bulks.get(role);
  }
}

/**
 * Picks one particle at random from each of equal runs of rows. A fixed stride would pick a pattern out of a lattice.
 */
function sampleOf(particles: Particles, most: number): Particles {
  const random = new Random(1);
  const count = Math.min(particles.count, most);
  const stride = particles.count / count;
  const rows = new Uint32Array(count);
  for (let i = 0; i < count; i++) rows[i] = Math.floor(i * stride) + (random.draw() % Math.floor(stride));
  const columns = Object.entries(particles.columns).map(([role, column]) => [role, pickRows(column, rows)] as const);
  return { ...particles, count, source: undefined, columns: Object.fromEntries(columns) as Particles['columns'] };
}
