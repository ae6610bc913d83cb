/** Fits a rule for colours to the whole run. */
import { inLevels, parseColor, toHex, type Color } from '../../core/color.js';
import { inputError } from '../../core/errors.js';
import { compareNaturally } from '../../core/order.js';
import { counted, shortNumber } from '../../core/words.js';
import { areAtomNames, elementsOf } from '../../data/atom-identity.js';
import type { Numbers } from '../../data/column.js';
import { inCategoryOrder, type Field } from '../../data/field.js';
import type { ParticleOptions } from '../../options/particles.js';
import { equalized, type ColorScale } from '../color-scale.js';
import { areAlike, categoryColor, colormap, colorPlaces, GREY, matchPalette, parsePalette } from '../palettes.js';
import type { Coloring } from './colors.js';
import { DENSITY, type Roles } from './roles.js';
import { MAX_NUMBERED_CATEGORIES, type RunSummary } from './summary.js';

/** Whole numbers are categories up to this many, and up to MAX_NUMBERED_CATEGORIES under a name like these. */
const FEW_CATEGORIES = 12;
const CATEGORY_NAMES = /type|cluster|label|class|group|categor|species|leiden|louvain|phase|^mol$/i;

/** The number of default colours that may be skipped for looking like one that the palette gives by name. */
const MOST_SKIPPED = 10;

function plain(description: string, color: Color): Coloring {
  return { description, settled: {}, rule: { kind: 'plain' }, colors: [color] };
}

function usualColor(turn: number): Coloring {
  const color = inLevels(categoryColor(turn));
  return { ...plain(turn === 0 ? 'blue' : toHex(color), color), settled: { color: toHex(color) } };
}

/** Returns what a channel is divided by: its format's full scale, or else the first of 1, 255 and 65535 that suits. */
function fullScale(field: Field, max: number): number {
  if (field.fullScale !== undefined) return field.fullScale;
  if (max <= 2) return 1;
  return max <= 255 ? 255 : Math.max(65535, max);
}

function byChannels(fields: readonly Field[], { ranges }: RunSummary): Coloring {
  const greatest = [ranges.red.max, ranges.green.max, ranges.blue.max];
  // Quantities such as genes are not the channels of one colour, so each has a range of its own.
  const full = greatest.map((max, i) =>
    fields[i].isQuantity ? Math.max(max, 1e-300) : fullScale(fields[0], Math.max(...greatest)),
  );
  const names = fields.map(({ name }) => name);
  return {
    description: `${names.join(', ')}, from 0 to ${[...new Set(full.map((value) => shortNumber(value, 1)))].join(', ')}`,
    settled: names.some((name) => /[,()]/.test(name)) ? {} : { color: names.join() },
    rule: { kind: 'channels', full },
    colors: [[1, 1, 1, 1]],
  };
}

/** Layers with the same key share their colours and their legend. */
export function colorKey({ color, red, green, blue }: Roles, style: ParticleOptions): string {
  const names = [color, red, green, blue].map((field) => field?.name.toLowerCase());
  return JSON.stringify([
    names,
    style.colormap,
    style.palette,
    style.colorScale,
    style.colorRange,
    style.order,
    style.colorTitle,
  ]);
}

/** Returns the noun for what a column's labels are, with its plural if that is irregular. */
function nounFor(labels: readonly string[], isCss: boolean, hasElements: boolean): [one: string, many?: string] {
  if (isCss) return ['CSS colour'];
  if (hasElements) return [areAtomNames(labels) ? 'atom name' : 'element'];
  return ['category', 'categories'];
}

export async function byCategory(
  field: Field,
  isElements: boolean,
  summary: RunSummary,
  style: ParticleOptions,
): Promise<Coloring> {
  const stored = new Map(field.categories?.map(([label, color]) => [label, color]));
  const labels = inCategoryOrder(field, summary.categories.labels, style.order);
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
  // Clustering programs call their noise −1, and simulations count their types from 1.
  const isNoise = (label: string) => label === '-1' && labels.every((other) => /^(-1|\d+)$/.test(other));
  const known = [...new Set([...labels, ...summary.knownLabels])]
    .filter((label) => !isNoise(label))
    .sort(compareNaturally);
  const isTaken = (place: number) =>
    place < MOST_SKIPPED && [...named.values()].some((other) => areAlike(categoryColor(place), other));
  const places = colorPlaces(known, /type|^mol$|^label$/i.test(field.name) ? 1 : 0, isTaken);
  const colorOf = (label: string, i: number): Color => {
    const chosen =
      named.get(label) ??
      list.at(i % list.length) ??
      mapped?.[i] ??
      (stored.get(label) === undefined ? undefined : parseColor(stored.get(label) ?? '')) ??
      (isCss ? parseColor(label) : elements[i]?.color);
    return inLevels(chosen ?? (isNoise(label) ? GREY : categoryColor(places.get(label) ?? 0)));
  };
  const colors = new Map(labels.map((label, i) => [label, colorOf(label, i)]));

  const [kind, kinds] = nounFor(labels, isCss, elements.some(Boolean));
  return {
    description: `${field.name}, as ${counted(labels.length, kind, kinds)}`,
    settled: {
      colorScale: 'category',
      ...(!isCss && { palette: Object.fromEntries([...colors].map(([label, color]) => [label, toHex(color)])) }),
    },
    legend: {
      key: '',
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
  const scale: ColorScale =
    style.colorScale === 'equalize'
      ? equalized(sample?.columns.color as Numbers, low, high)
      : { kind: isLog ? 'log' : 'linear', low, high };
  const manner = { linear: '', log: ' on a log scale', equalize: ', equalised' }[scale.kind];
  return {
    description: `${field.name}, through ${name} from ${shortNumber(low, high - low)} to ${shortNumber(high, high - low)}${manner}`,
    settled: { colormap: name, colorScale: scale.kind, ...(low < high && { colorRange: [low, high] }) },
    legend: { key: '', title: field.name, ramp, scale, isDate: field.isDate, zone: field.zone },
    rule: { kind: 'quantity', scale },
    colors: ramp,
  };
}

/** `turn` chooses among the usual colours, for a layer that has no column to colour by and no colour of its own. */
export async function chooseColoring(
  roles: Roles,
  summary: RunSummary,
  style: ParticleOptions,
  turn = 0,
): Promise<Coloring> {
  const { color: field, red, green, blue } = roles;
  const isQuantity = (style.colorScale ?? 'category') !== 'category' || style.colorRange !== undefined;
  if (!field && (isQuantity || (style.colormap ?? style.palette) !== undefined))
    throw inputError('a colour map, palette, scale or range needs a column to colour by');
  if (red && green && blue) return byChannels([red, green, blue], summary);
  if (field === DENSITY || (field?.isDerived && field.name === DENSITY.name))
    return byQuantity(field, summary, { ...style, colorScale: style.colorScale ?? 'log' });
  if (!field) return style.color === undefined ? usualColor(turn) : plain(style.color, parseColor(style.color) ?? GREY);
  if (summary.hasTextColors && isQuantity)
    throw inputError(`column "${field.name}" holds text, so it has no scale or range`);

  const most = CATEGORY_NAMES.test(field.name) ? MAX_NUMBERED_CATEGORIES : FEW_CATEGORIES;
  const looksNumbered =
    summary.hasWholeColors &&
    summary.categories.labels.length <= most &&
    !isQuantity &&
    style.colormap === undefined &&
    !field.isDate &&
    !field.isQuantity;
  if (summary.hasTextColors || style.colorScale === 'category' || looksNumbered || style.palette !== undefined) {
    return byCategory(field, field === roles.element, summary, style);
  }
  return byQuantity(field, summary, style);
}
