/** Colour maps for quantities, and distinct colours for categories. */
import { fromHex, parseColor, type Color } from '../core/color.js';
import { inputError } from '../core/errors.js';
import { scramble } from '../core/random.js';
import { closestName, didYouMean } from '../core/suggest.js';
import { quoted } from '../core/words.js';
import { colorAt } from './color-scale.js';

const COLORMAP_STEPS = 1024;
export const DEFAULT_COLOR = fromHex(0x2f6db5);
export const GREY = fromHex(0xb4b4b4);

/** Ten hues that stay apart at the size of a dot. */
const PALETTE = [0x2f6db5, 0xf08a24, 0x35a04a, 0xd63a3a, 0x8e5cc2, 0x1fb5c4, 0xe36fb8, 0xb5b521, 0x8c5a44, 0x4d5a66];
/** The colours of matplotlib's tab20, which d3 lacks. */
const TAB20 =
  '1f77b4 aec7e8 ff7f0e ffbb78 2ca02c 98df8a d62728 ff9896 9467bd c5b0d5 8c564b c49c94 e377c2 f7b6d2 7f7f7f c7c7c7 bcbd22 dbdb8d 17becf 9edae5'
    .split(' ')
    .map((digits) => `#${digits}`);
/** Colours that are nearer than this in red, green and blue look alike. */
const LEAST_GAP = 0.25;
const GOLDEN_ANGLE = 137.508;
/** A comma inside brackets is part of a colour. */
const OUTER_COMMAS = /,(?![^(]*\))/;

export function categoryColor(index: number): Color {
  if (index < PALETTE.length) return fromHex(PALETTE[index]);
  const lightness = [0.74, 0.5, 0.62][index % 3];
  return parseColor(`oklch(${lightness} 0.14 ${(index * GOLDEN_ANGLE) % 360})`) ?? GREY;
}

const distanceOf = (a: Color, b: Color) => Math.hypot(a[0] - b[0], a[1] - b[1], a[2] - b[2]);

export const areAlike = (a: Color, b: Color) => distanceOf(a, b) < LEAST_GAP;

/** Gives each label a number that follows from it alone, where all are numbered, lettered, or true and false. */
function numbersOf(labels: readonly string[], first: number): number[] | undefined {
  if (labels.every((label) => /^(true|false)$/i.test(label))) return labels.map((label) => Number(/^t/i.test(label)));
  if (labels.every((label) => /^[A-Za-z]$/.test(label))) return labels.map((label) => parseInt(label, 36) - 10);
  const parts = labels.map((label) => /^(\D*)(\d{1,9})$/.exec(label));
  const isSeries = parts.every((part) => part && part[1] === parts[0]?.[1]);
  if (!isSeries) return undefined;
  return parts.map((part) => (Number(part?.[2]) < first ? PALETTE.length - 1 : Number(part?.[2]) - first));
}

const hashOf = (label: string) => Buffer.from(label).reduce((hash, byte) => scramble(hash ^ byte), 0) >>> 0;

/**
 * Gives each label's place among the usual colours. It follows from the label and not from which others there are, so that
 * a category keeps its colour from file to file. Of labels that want one place, the later ones take the first free places.
 * `first` is the number of the category that gets the first colour, and `isTaken` rules places out.
 */
export function colorPlaces(
  labels: readonly string[],
  first: number,
  isTaken: (place: number) => boolean,
): Map<string, number> {
  const wanted = numbersOf(labels, first) ?? labels.map((label) => hashOf(label) % PALETTE.length);
  const places = new Map<string, number>();
  const used = new Set<number>();
  const isFree = (place: number) => !used.has(place) && !isTaken(place);
  const give = (label: string, place: number) => {
    places.set(label, place);
    used.add(place);
  };
  const gapFromUsed = (place: number) =>
    Math.min(...[...used].map((other) => distanceOf(categoryColor(place), categoryColor(other))));

  // A colour beyond the palette may look like another. With few categories, a free one of the palette then replaces it.
  const areFew = labels.length <= PALETTE.length;
  const isBeyond = (i: number) => areFew && wanted[i] >= PALETTE.length;
  for (const [i, label] of labels.entries()) if (!isBeyond(i) && isFree(wanted[i])) give(label, wanted[i]);
  for (const [i, label] of labels.entries()) {
    if (!isBeyond(i)) continue;
    const farthest = [...PALETTE.keys()].filter(isFree).sort((a, b) => gapFromUsed(b) - gapFromUsed(a));
    give(label, gapFromUsed(wanted[i]) >= LEAST_GAP ? wanted[i] : (farthest.at(0) ?? wanted[i]));
  }
  let next = 0;
  for (const label of labels.filter((each) => !places.has(each))) {
    while (!isFree(next)) next++;
    give(label, next);
  }
  return places;
}

/** Returns `steps` colours from one end of a map to the other. */
export async function colormap(name: string, steps = COLORMAP_STEPS): Promise<Color[]> {
  const parts = name.split(OUTER_COMMAS);
  if (parts.length > 1) {
    const stops = parts.map((part) => {
      const color = parseColor(part);
      if (color) return color;
      throw inputError(`${quoted(part)} in the colour map is not a CSS colour`);
    });
    return Array.from({ length: steps }, (_, i) => colorAt(stops, steps > 1 ? i / (steps - 1) : 0.5));
  }
  const maps = Object.entries(await import('d3-scale-chromatic'))
    .filter(([key]) => key.startsWith('interpolate'))
    .map(([key, map]) => ({ known: key.slice('interpolate'.length), map: map as (fraction: number) => string }));
  const base = name.replace(/_r$/i, '');
  const found = maps.find(({ known }) => known.toLowerCase() === base.toLowerCase());
  if (!found) {
    const names = maps.map(({ known }) => known.toLowerCase());
    throw inputError(`there is no colour map "${name}".${didYouMean(base, names)} They are: ${names.join(', ')}`);
  }
  const colors = Array.from(
    { length: steps },
    (_, i) => parseColor(found.map(steps > 1 ? i / (steps - 1) : 0.5)) ?? GREY,
  );
  return base === name ? colors : colors.reverse();
}

/** The colours that a user has chosen for categories: some by name, or all in turn. */
interface Palette {
  readonly named: ReadonlyMap<string, Color>;
  readonly list: readonly Color[];
}

/** In a palette, this name stands for all categories that have no colour by name. */
const THE_REST = '*';

export async function parsePalette(given: string | Readonly<Record<string, string>>): Promise<Palette> {
  const schemes = Object.entries(await import('d3-scale-chromatic')).filter(
    ([key, value]) => key.startsWith('scheme') && typeof (value as unknown[])[0] === 'string',
  );
  const sets = new Map<string, readonly (string | number)[]>([
    ...schemes.map(([key, colors]) => [key.slice(6).toLowerCase(), colors as string[]] as const),
    ['tab10', TAB20.filter((_, i) => i % 2 === 0)],
    ['tab20', TAB20],
    ['flurry', Array.from({ length: 256 }, (_, place) => place)],
  ]);
  const result = { named: new Map<string, Color>(), list: [] as Color[] };
  const pairOf = (part: string | number): [string | undefined, string | number] => {
    const match = /^(.*)=([^=]*)$/.exec(String(part));
    return match ? [match[1].trim(), match[2]] : [undefined, part];
  };
  const pairs =
    typeof given === 'string'
      ? (sets.get(given.toLowerCase()) ?? given.split(OUTER_COMMAS)).map(pairOf)
      : Object.entries(given);
  for (const [name, spelling] of pairs) {
    const color = typeof spelling === 'number' ? categoryColor(spelling) : parseColor(spelling.trim());
    if (!color)
      throw inputError(
        `${quoted(String(spelling))} in the palette is not a CSS colour, or one of the sets ${[...sets.keys()].join(', ')}`,
      );
    if (name !== undefined && name !== THE_REST) result.named.set(name.normalize(), color);
    else result.list.push(color);
  }
  return result;
}

/**
 * Gives a palette's named colours to the categories that are spelled so, or else that differ only in case. A name that
 * fits none is no error, since it may be for another file.
 */
export function matchPalette(
  palette: Palette | undefined,
  labels: readonly string[],
): { named: Map<string, Color>; warnings: string[] } {
  const { named: given = new Map<string, Color>(), list = [] } = palette ?? {};
  const present = new Set(labels);
  const loose = new Map(
    [...given].flatMap(([name, color]) => (present.has(name) ? [] : [[name.toLowerCase(), color] as const])),
  );
  const named = new Map(
    labels.flatMap((label) => {
      const color = given.get(label) ?? loose.get(label.toLowerCase());
      return color ? [[label, color] as const] : [];
    }),
  );
  const others = labels.filter((label) => !named.has(label));
  const lowered = new Set(labels.map((label) => label.toLowerCase()));
  // Short or numbered names all resemble each other, so they are not taken for typos.
  const typos = [...loose.keys()].flatMap((name) => {
    const meant = !lowered.has(name) && /^\D{4,}$/.test(name) && closestName(name, others);
    return meant ? [`no category is called ${quoted(name)}, as in the palette. Did you mean ${meant}?`] : [];
  });
  const repeats = list.length > 1 && others.length > list.length;
  return {
    named,
    warnings: [
      ...typos,
      ...(repeats ? [`the palette has ${list.length} colours for ${others.length} categories, so some share one`] : []),
    ],
  };
}
