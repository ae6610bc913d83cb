/** Fits a rule for colours to the whole run. */
import { parseColor, type Color } from '../../core/color.js';
import { inputError } from '../../core/errors.js';
import { counted, shortNumber } from '../../core/words.js';
import { areAtomNames, elementsOf } from '../../data/atom-identity.js';
import type { Numbers } from '../../data/column.js';
import { inCategoryOrder, inColorOrder, type Field } from '../../data/field.js';
import type { ParticleOptions } from '../../options/particles.js';
import { equalized } from '../color-scale.js';
import { categoryColor, colormap, DEFAULT_COLOR, GREY, matchPalette, parsePalette } from '../palettes.js';
import type { Coloring } from './colors.js';
import { DENSITY, type Roles } from './roles.js';
import { MAX_NUMBERED_CATEGORIES, type RunSummary } from './summary.js';

/** Whole numbers are categories up to this many, and up to MAX_NUMBERED_CATEGORIES under a name like these. */
const FEW_CATEGORIES = 12;
const CATEGORY_NAMES = /type|cluster|label|class|group|categor|species|leiden|louvain|phase|^mol$/i;

/** The usual colours are passed over where they look like one that a name has, among the first so many. */
const MOST_SKIPPED = 10;

const areAlike = (a: Color, b: Color) => Math.hypot(a[0] - b[0], a[1] - b[1], a[2] - b[2]) < 0.25;

function plain(description: string, color: Color): Coloring {
  return { description, rule: { kind: 'plain' }, colors: [color] };
}

/** What a channel is divided by: 1, 255 or 65535, whichever first holds its values. */
function fullScale(field: Field, max: number): number {
  return field.fullScale ?? (max <= 2 ? 1 : max <= 255 ? 255 : Math.max(65535, max));
}

function byChannels(fields: readonly Field[], { ranges }: RunSummary): Coloring {
  const full = fullScale(fields[0], Math.max(ranges.red.max, ranges.green.max, ranges.blue.max));
  return {
    description: `${fields.map(({ name }) => name).join(', ')}, from 0 to ${full}`,
    rule: { kind: 'channels', full },
    colors: [[1, 1, 1, 1]],
  };
}

export async function byCategory(
  field: Field,
  isElements: boolean,
  summary: RunSummary,
  style: ParticleOptions,
): Promise<Coloring> {
  const stored = new Map(field.categories?.map(([label, color]) => [label, color]));
  const labels = ((style.palette ?? style.aggregate) === undefined ? inColorOrder : inCategoryOrder)(
    field,
    summary.categories.labels,
  );
  // A word such as "bad" parses as hex digits; and a category that happens to be called white would vanish.
  const isCss = labels.every(
    (label) =>
      !/^[\da-f]+$/i.test(label) && (/colou?r/i.test(field.name) || !/^white$/i.test(label)) && parseColor(label),
  );
  const mapped = style.colormap === undefined ? undefined : await colormap(style.colormap, labels.length);
  const elements = isElements ? elementsOf(labels) : [];
  const palette = style.palette === undefined ? undefined : await parsePalette(style.palette);
  const { named, warnings } = matchPalette(palette, labels);
  const list = palette?.list ?? [];
  let used = 0;
  const nextColor = (): Color => {
    const color = categoryColor(used++);
    return used <= MOST_SKIPPED && [...named.values()].some((other) => areAlike(color, other)) ? nextColor() : color;
  };
  const colorOf = (label: string, i: number): Color => {
    const own =
      named.get(label) ??
      list.at(i % list.length) ??
      mapped?.[i] ??
      parseColor(stored.get(label) ?? '') ??
      (isCss ? parseColor(label) : elements[i]?.color);
    // Clustering programs call their noise −1.
    return own ?? (label === '-1' && labels[1] === '0' && i === 0 ? GREY : nextColor());
  };
  const colors = new Map(labels.map((label, i) => [label, colorOf(label, i)]));

  const [kind, kinds] = isCss
    ? ['CSS colour']
    : elements.some(Boolean)
      ? [areAtomNames(labels) ? 'atom name' : 'element']
      : ['category', 'categories'];
  return {
    description: `${field.name}, as ${counted(labels.length, kind, kinds)}`,
    legend: {
      title: field.name,
      swatches: [...colors, ...(summary.uncolored > 0 ? [['missing', GREY] as const] : [])],
    },
    rule: { kind: 'categories', labels },
    colors: [...colors.values()],
    warnings,
  };
}

async function byQuantity(field: Field, { ranges, sample }: RunSummary, style: ParticleOptions): Promise<Coloring> {
  const isLog = style.colorScale === 'log';
  const found = isLog ? ranges.positiveColor : ranges.color;
  // The densities in a lattice differ only by the rounding of its coordinates.
  const isEven = field === DENSITY && found.extent < 1e-3 * found.max;
  const [low, high] = style.colorRange ?? [isEven ? found.max : found.min, found.max];
  if (ranges.color.isEmpty) return plain(`grey, since ${field.name} has no values`, GREY);
  if (isLog && !(low > 0 && low <= high)) throw inputError(`a log scale needs values of ${field.name} above 0`);
  const name = style.colormap ?? 'viridis';
  const ramp = await colormap(name);
  const equalizing =
    style.colorScale === 'equalize' ? equalized(sample?.columns.color as Numbers, low, high) : undefined;

  return {
    description: `${field.name}, through ${name} from ${shortNumber(low, high - low)} to ${shortNumber(high, high - low)}${isLog ? ' on a log scale' : equalizing ? ', equalised' : ''}`,
    legend: { title: field.name, ramp, low, high, scale: isLog ? 'log' : field.isDate ? 'date' : 'linear', equalizing },
    rule: { kind: 'quantity', low, high, isLog, equalizing },
    colors: ramp,
  };
}

export async function chooseColoring(roles: Roles, summary: RunSummary, style: ParticleOptions): Promise<Coloring> {
  const { color: field, red, green, blue } = roles;
  const isQuantity = (style.colorScale ?? 'category') !== 'category' || style.colorRange !== undefined;
  if (!field && (isQuantity || (style.colormap ?? style.palette) !== undefined))
    throw inputError('a colour map, palette, scale or range needs a column to colour by');
  if (red && green && blue) return byChannels([red, green, blue], summary);
  if (field === DENSITY) return byQuantity(field, summary, { ...style, colorScale: style.colorScale ?? 'log' });
  if (!field)
    return style.color === undefined
      ? plain('blue', DEFAULT_COLOR)
      : plain(style.color, parseColor(style.color) ?? GREY);
  if (summary.hasTextColors && isQuantity)
    throw inputError(`column "${field.name}" holds text, so it has no scale or range`);

  const most = CATEGORY_NAMES.test(field.name) ? MAX_NUMBERED_CATEGORIES : FEW_CATEGORIES;
  const looksNumbered =
    summary.hasWholeColors &&
    summary.categories.labels.length <= most &&
    !isQuantity &&
    style.colormap === undefined &&
    !field.isDate;
  if (summary.hasTextColors || style.colorScale === 'category' || looksNumbered || style.palette !== undefined) {
    return byCategory(field, field === roles.element, summary, style);
  }
  return byQuantity(field, summary, style);
}
