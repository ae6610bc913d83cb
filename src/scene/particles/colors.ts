/** Applies a colouring to a frame's particles. */
import type { Color } from '../../core/color.js';
import { clamp, type Span } from '../../core/math.js';
import { allocate, overRows, task } from '../../core/parallel.js';
import { isLabels, type Numbers } from '../../data/column.js';
import type { Keys } from '../../options/option.js';
import { fractionOf, type ColorScale } from '../color-scale.js';
import type { Legend } from '../overlay/legend.js';
import { GREY } from '../palettes.js';
import type { Particles } from './particles.js';

/** How a row's numbers become its colour, as plain data that a worker can be given. */
export type ColorRule =
  | { readonly kind: 'plain' }
  | { readonly kind: 'channels'; readonly full: readonly number[] }
  | { readonly kind: 'categories'; readonly labels: readonly string[] }
  | { readonly kind: 'quantity'; readonly scale: ColorScale };

export interface Coloring {
  readonly description: string;
  /** The keys that give these colours with no guess. */
  readonly settled: Keys;
  readonly legend?: Legend;
  readonly rule: ColorRule;
  /** The one colour, those of the categories, or the ramp. */
  readonly colors: readonly Color[];
  readonly warnings?: readonly string[];
}

/** A particle's colour is `palette[picks[row] + 1]`, or else the first, times any `channels`. */
export interface Colors {
  readonly palette: readonly Color[];
  readonly picks?: Int32Array;
  readonly channels?: Float32Array[];
}

function fillChannels(
  { first, end }: Span,
  full: readonly number[],
  [red, green, blue]: readonly Numbers[],
  channels: readonly Float32Array[],
): void {
  [red, green, blue].forEach((values, channel) => {
    const levels = channels[channel];
    for (let i = first; i < end; i++)
      levels[i] = Number.isNaN(red[i] + green[i] + blue[i]) ? GREY[0] : clamp(values[i] / full[channel], 0, 2);
  });
}

function pickCategories({ first, end }: Span, labels: readonly string[], values: Numbers, picks: Int32Array): void {
  const byNumber = new Map(labels.map((label, i) => [Number(label), i]));
  byNumber.delete(NaN);
  const small = new Int32Array(1024).map((_, value) => byNumber.get(value) ?? -1);
  for (let i = first; i < end; i++)
    picks[i] = (values[i] & 1023) === values[i] ? small[values[i] & 1023] : (byNumber.get(values[i]) ?? -1);
}

function pickSteps({ first, end }: Span, scale: ColorScale, steps: number, values: Numbers, picks: Int32Array): void {
  const floor = scale.kind === 'log' ? 0 : -Infinity;
  for (let i = first; i < end; i++)
    picks[i] = values[i] > floor && values[i] < Infinity ? Math.round(fractionOf(scale, values[i]) * (steps - 1)) : -1;
}

type Filling = [rule: ColorRule, steps: number, sources: Numbers[], targets: Omit<Colors, 'palette'>];

export const fillColors = task(
  import.meta.url,
  'fillColors',
  (span: Span, ...[rule, steps, sources, { picks, channels }]: Filling) => {
    if (rule.kind === 'channels' && channels) fillChannels(span, rule.full, sources, channels);
    if (rule.kind === 'categories' && picks) pickCategories(span, rule.labels, sources[0], picks);
    if (rule.kind === 'quantity' && picks) pickSteps(span, rule.scale, steps, sources[0], picks);
  },
);

/** Returns the colours, and the work that has yet to fill their arrays. */
function planColors(
  { rule, colors }: Coloring,
  { count, columns: { color, red, green, blue } }: Particles,
): [Colors, Filling?] {
  if (rule.kind === 'plain') return [{ palette: colors }];
  if (rule.kind === 'channels' && red && green && blue) {
    const channels = [red, green, blue].map(() => allocate(Float32Array, count));
    return [{ palette: colors, channels }, [rule, 0, [red, green, blue], { channels }]];
  }
  if (rule.kind === 'categories' && color && isLabels(color)) {
    const byLabel = new Map(rule.labels.map((label, i) => [label, colors[i]]));
    return [{ palette: [GREY, ...color.labels.map((label) => byLabel.get(label) ?? GREY)], picks: color.codes }];
  }
  if (rule.kind === 'channels' || !color || isLabels(color)) return [{ palette: [GREY] }];
  const picks = allocate(Int32Array, count);
  return [{ palette: [GREY, ...colors], picks }, [rule, colors.length, [color], { picks }]];
}

export async function colorsOf(coloring: Coloring, particles: Particles): Promise<Colors> {
  const [colors, filling] = planColors(coloring, particles);
  if (filling) await overRows(fillColors, particles.count, ...filling);
  return colors;
}

/** Returns the colours of a few particles, computed on this thread. */
export function sampleColors(coloring: Coloring, sample: Particles): Colors {
  const [colors, filling] = planColors(coloring, sample);
  if (filling) fillColors.run({ first: 0, end: sample.count }, ...filling);
  return colors;
}
