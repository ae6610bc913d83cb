/** Gives each particle its colour, by a rule fitted to the whole run. */
import { Circle, COLOR } from '../circles/layout.js';
import type { Color } from '../circles/look.js';
import { inputError } from '../core/errors.js';
import { clamp } from '../core/math.js';
import { compareNaturally } from '../core/order.js';
import { shortNumber } from '../core/words.js';
import { isLabels, type Column, type Field } from '../formats/tables/table.js';
import { parseColor } from './css.js';
import { findElement } from './elements.js';
import type { Particles } from './frames.js';
import { categoryColor, colormap, DEFAULT_COLOR, GREY } from './palettes.js';
import type { Roles } from './roles.js';
import type { ParticleStyle } from './style.js';
import { MAX_NUMBERED_CATEGORIES, type Survey } from './survey.js';

/** Whole numbers are categories up to this many, and up to MAX_NUMBERED_CATEGORIES under a name like these. */
const FEW_CATEGORIES = 12;
const CATEGORY_NAMES = /type|cluster|label|class|group|categor|species|leiden|louvain|phase|^mol$/i;

export type Key =
  | { readonly title: string; readonly swatches: readonly (readonly [string, Color])[] }
  | {
      readonly title: string;
      readonly ramp: readonly Color[];
      readonly low: number;
      readonly high: number;
      readonly isLog: boolean;
    };

export interface Coloring {
  readonly description: string;
  /** What a legend shows. */
  readonly key?: Key;
  /** Writes colours and their own opacities into records of `Circle`. */
  fill(columns: Particles['columns'], circles: Float32Array): void;
}

function put(circles: Float32Array, index: number, color: Color): void {
  const at = index * Circle.words + COLOR;
  circles[at] = color[0];
  circles[at + 1] = color[1];
  circles[at + 2] = color[2];
  circles[at + 3] = color[3];
}

function plain(description: string, color: Color): Coloring {
  return {
    description,
    fill({ x }, circles) {
      for (let i = 0; i < x.length; i++) put(circles, i, color);
    },
  };
}

/** What a channel is divided by: 1, 255 or 65535, whichever first holds its values. */
function fullScale(field: Field, max: number): number {
  return field.fullScale ?? (max <= 2 ? 1 : max <= 255 ? 255 : Math.max(65535, max));
}

function byChannels(fields: readonly Field[], { ranges }: Survey): Coloring {
  const full = fullScale(fields[0], Math.max(ranges.red.max, ranges.green.max, ranges.blue.max));
  return {
    description: `${fields.map(({ name }) => name).join(', ')}, from 0 to ${full}`,
    fill({ x, red, green, blue }, circles) {
      const level = (value = NaN) => clamp(value / full, 0, 2);
      for (let i = 0; i < x.length; i++) {
        const color = [level(red?.[i]), level(green?.[i]), level(blue?.[i]), 1] as const;
        put(circles, i, Number.isNaN(color[0] + color[1] + color[2]) ? GREY : color);
      }
    },
  };
}

async function byCategory(field: Field, isElements: boolean, survey: Survey, style: ParticleStyle): Promise<Coloring> {
  const labels = survey.categories.labels.toSorted((a, b) => Number(a) - Number(b) || compareNaturally(a, b));
  const isCss = labels.every(
    (label) => (/^colou?r$/i.test(field.name) ? /^[#a-z]/i : /^#/).test(label) && parseColor(label),
  );
  const mapped = style.colormap === undefined ? undefined : await colormap(style.colormap, labels.length);
  let used = 0;
  const colorOf = (label: string, i: number): Color => {
    const own = mapped?.[i] ?? (isCss ? parseColor(label) : isElements ? findElement(label)?.color : undefined);
    // Clustering programs call their noise −1.
    return own ?? (label === '-1' && labels[1] === '0' && i === 0 ? GREY : categoryColor(used++));
  };
  const colors = new Map(labels.map((label, i) => [label, colorOf(label, i)]));
  const byNumber = new Map([...colors].map(([label, color]) => [Number(label), color]));
  byNumber.delete(NaN);
  const kind = isCss ? 'CSS colours' : isElements ? 'elements' : 'categories';
  return {
    description: `${field.name}, as ${labels.length} ${kind}`,
    key: { title: field.name, swatches: [...colors, ...(survey.uncolored > 0 ? [['missing', GREY] as const] : [])] },
    fill({ x, color }, circles) {
      if (color && isLabels(color)) {
        const byCode = [GREY, ...color.labels.map((label) => colors.get(label) ?? GREY)];
        for (let i = 0; i < x.length; i++) put(circles, i, byCode[color.codes[i] + 1]);
      } else {
        for (let i = 0; i < x.length; i++) put(circles, i, byNumber.get(color?.[i] ?? NaN) ?? GREY);
      }
    },
  };
}

async function byQuantity(field: Field, { ranges }: Survey, style: ParticleStyle): Promise<Coloring> {
  const isLog = style.colorScale === 'log';
  const found = isLog ? ranges.positiveColor : ranges.color;
  const [low, high] = style.colorRange ?? [found.min, found.max];
  if (isLog && !(low > 0 && low <= high)) throw inputError(`a log scale needs values of ${field.name} above 0`);
  if (low > high) return plain(`grey, since ${field.name} has no values`, GREY);
  const name = style.colormap ?? 'viridis';
  const ramp = await colormap(name);
  const scale = (value: number) => (isLog ? Math.log(Math.max(value, low)) : value);
  const [start, span] = [scale(low), scale(high) - scale(low)];
  const numbers = (column?: Column) => (column && !isLabels(column) ? column : undefined);
  return {
    description: `${field.name}, through ${name} from ${shortNumber(low)} to ${shortNumber(high)}${isLog ? ' on a log scale' : ''}`,
    key: { title: field.name, ramp, low, high, isLog },
    fill({ x, color }, circles) {
      const values = numbers(color);
      for (let i = 0; i < x.length; i++) {
        const value = values ? values[i] : NaN;
        const fraction = span > 0 ? clamp((scale(value) - start) / span, 0, 1) : 0.5;
        put(circles, i, Number.isFinite(value) ? ramp[Math.round(fraction * (ramp.length - 1))] : GREY);
      }
    },
  };
}

export async function chooseColoring(roles: Roles, survey: Survey, style: ParticleStyle): Promise<Coloring> {
  const { color: field, red, green, blue } = roles;
  const isQuantity = (style.colorScale ?? 'category') !== 'category' || style.colorRange !== undefined;
  if (!field && (isQuantity || style.colormap !== undefined))
    throw inputError('a colour map, scale or range needs a column to colour by');
  if (red && green && blue) return byChannels([red, green, blue], survey);
  if (!field)
    return style.color === undefined
      ? plain('blue', DEFAULT_COLOR)
      : plain(style.color, parseColor(style.color) ?? GREY);
  if (survey.hasTextColors && isQuantity)
    throw inputError(`column "${field.name}" holds text, so it has no scale or range`);

  const most = CATEGORY_NAMES.test(field.name) ? MAX_NUMBERED_CATEGORIES : FEW_CATEGORIES;
  const looksNumbered =
    survey.hasWholeColors && survey.categories.labels.length <= most && !isQuantity && style.colormap === undefined;
  if (survey.hasTextColors || style.colorScale === 'category' || looksNumbered) {
    return byCategory(field, field === roles.element, survey, style);
  }
  return byQuantity(field, survey, style);
}
