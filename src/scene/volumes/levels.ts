/** A volume as the renderers take it: each sample as a level of 16 bits, and the range of the levels in each brick. */
import { ceilDiv, type Span } from '../../core/math.js';
import { allocate, overRows, task } from '../../core/parallel.js';
import type { Basis, Vector } from '../../core/vector.js';
import type { Samples } from '../../data/volume.js';

/** The side of a brick. Its range includes the first samples of the next ones. */
export const BRICK = 8;
export const TOP_LEVEL = 65535;

/** A value is `low` + (level − 1)·`unit`; or its level is 1 more than its place among `labels`. Level 0 is no value. */
export type Scale = { readonly low: number; readonly unit: number } | { readonly labels: readonly number[] };

export interface LevelGrid {
  readonly size: Vector;
  readonly samples: Samples;
  readonly axes: Basis;
  readonly origin: Vector;
}

export interface Levels extends Omit<LevelGrid, 'samples'> {
  readonly levels: Uint16Array;
  /** Each brick's least level, plus 2¹⁶ times its greatest. */
  readonly bricks: Uint32Array;
  /** Labels are never interpolated. */
  readonly areLabels: boolean;
  readonly hasGaps: boolean;
}

/**
 * Returns a scale for a range of values. Its unit is a power of two, so that whole numbers stay exact if there are
 * enough levels.
 */
export function scaleOver(min: number, max: number): Scale {
  const unit = 2 ** Math.ceil(Math.log2((max - min || Math.abs(max) || 1) / (TOP_LEVEL - 2)));
  return { low: unit * Math.floor(min / unit), unit };
}

/** Turns a span of samples into levels, and returns whether any that is not a label has no value. */
export const fillLevels = task(
  import.meta.url,
  'fillLevels',
  ({ first, end }: Span, samples: Samples, scale: Scale, levels: Uint16Array) => {
    let hasGaps = false;
    if ('labels' in scale) {
      const known = new Map(scale.labels.map((label, place) => [label, place + 1]));
      for (let i = first; i < end; i++)
        levels[i] = i > first && samples[i] === samples[i - 1] ? levels[i - 1] : (known.get(samples[i]) ?? 0);
      return hasGaps;
    }
    const factor = 1 / scale.unit;
    const offset = 1.5 - scale.low * factor;
    for (let i = first; i < end; i++) {
      const level = samples[i] * factor + offset;
      if (level - level !== 0) hasGaps = true;
      else levels[i] = level < 1 ? 1 : level > TOP_LEVEL ? TOP_LEVEL : level;
    }
    return hasGaps;
  },
);

/** Finds the range of levels in each brick of a span. The span counts samples, as if every brick were full. */
export const fillBricks = task(
  import.meta.url,
  'fillBricks',
  (span: Span, levels: Uint16Array, [width, height, depth]: Vector, bricks: Uint32Array) => {
    const across = ceilDiv(width, BRICK);
    const down = ceilDiv(height, BRICK);
    for (let brick = ceilDiv(span.first, BRICK ** 3); brick < ceilDiv(span.end, BRICK ** 3); brick++) {
      const left = BRICK * (brick % across);
      const top = BRICK * (Math.floor(brick / across) % down);
      const front = BRICK * Math.floor(brick / across / down);
      const length = Math.min(BRICK + 1, width - left);
      let least = TOP_LEVEL;
      let most = 0;
      for (let z = front; z <= front + BRICK && z < depth; z++) {
        for (let y = top; y <= top + BRICK && y < height; y++) {
          for (let at = (z * height + y) * width + left, end = at + length; at < end; at++) {
            const level = levels[at];
            if (level < least) least = level;
            if (level > most) most = level;
          }
        }
      }
      bricks[brick] = least | (most << 16);
    }
  },
);

export async function levelsOf({ samples, size, axes, origin }: LevelGrid, scale: Scale): Promise<Levels> {
  const levels = allocate(Uint16Array, samples.length, true);
  const gaps = await overRows(fillLevels, samples.length, samples, scale, levels);
  const bricks = allocate(
    Uint32Array,
    size.reduce((count, side) => count * ceilDiv(side, BRICK), 1),
    true,
  );
  await overRows(fillBricks, BRICK ** 3 * bricks.length, levels, size, bricks);
  return { size, axes, origin, levels, bricks, areLabels: 'labels' in scale, hasGaps: gaps.includes(true) };
}
