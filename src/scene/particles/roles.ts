/** Decides which column plays which part, from the user's words and the first frame's columns. */
import { parseColor } from '../../core/color.js';
import { inputError } from '../../core/errors.js';
import { axesAmong, columnAndRow, namedChannels, namedPosition } from '../../data/column-names.js';
import { findField, isNumeric, requireField, withColumnHint, type Field } from '../../data/field.js';
import type { Schema } from '../../data/trajectory.js';
import type { ParticleOptions, TableOptions } from '../../options/particles.js';
import { parseLength } from './length.js';

/** A column that only one style uses. */
export type OwnRole = `own:${string}`;

export type Role =
  | OwnRole
  | 'x'
  | 'y'
  | 'z'
  | 'radius'
  | 'alpha'
  | 'color'
  | 'red'
  | 'green'
  | 'blue'
  | 'element'
  | 'kind'
  | 'altloc'
  | 'ion'
  | 'listed'
  | 'sort'
  | 'id'
  | 'vx'
  | 'vy'
  | 'vz'
  | 'weight';

export type Roles = Readonly<Partial<Record<Role, Field>> & Record<'x' | 'y', Field>>;

/** The field that stands for densities, which are computed from the positions. */
export const DENSITY: Field = { name: 'density', kind: 'number' };

const COUNTERS = /^([Ii][Dd]|.*(_id|ID|[a-z]Id)|[Ii]ndex|[Rr]ow|column1|Unnamed: 0|__index_level_0__)$/;
/** Numbered columns are the axes of a picture only under names like these; ch1 and ch2 are two series. */
const EMBEDDINGS = /[xy]|umap|sne|pc|dim|comp|emb|mds|lon|lat/i;
const CHANNEL_NAMES = [
  ['red', 'green', 'blue'],
  ['r', 'g', 'b'],
  ['diffuse_red', 'diffuse_green', 'diffuse_blue'],
];

/** Returns the first of these columns that exists, with or without a unit after its name, as in "x (mm)". */
function firstOf(fields: readonly Field[], ...names: string[]): Field | undefined {
  const withUnit = (name: string) =>
    fields.find((field) => field.name.toLowerCase().replace(/\s*[([].*[)\]]$/, '') === name);
  return names
    .map((name) => findField(fields, name) ?? withUnit(name))
    .find((field) => field && field.kind !== 'other');
}

/** Returns whether two names are axes of one space, as are x and y, pos_x and pos_y, or umap1 and umap2. */
export function areAxes(a: string, b: string): boolean {
  const stem = (name: string) =>
    name
      .toLowerCase()
      .replace(/^(lon|lng|lat|east|north)\w*/, 'map')
      .replace(/col(umn)?|row|[xyz\d]/g, '#');
  return a !== b && stem(a) === stem(b);
}

/** Returns the schema without its extra columns, such as thousands of genes, except for those that an option names. */
function withNamedExtras(schema: Schema, { x, y, z, color, radius, alpha, sort, area }: ParticleOptions): Schema {
  const names = [
    x,
    y,
    z,
    radius,
    alpha,
    area,
    sort?.replace(/:(desc|asc)$/i, ''),
    color,
    ...(color?.split(',') ?? []),
  ].map((name) => String(name).toLowerCase());
  return {
    ...schema,
    fields: schema.fields.filter(({ name, isExtra }) => !isExtra || names.includes(name.toLowerCase())),
  };
}

type PositionNames = Pick<TableOptions, 'x' | 'y' | 'z'>;

/** Returns the columns for x and y that are given by name, or else that have one of the usual names. */
function findPositions(fields: readonly Field[], names: PositionNames): Partial<Pick<Roles, 'x' | 'y'>> {
  let x =
    names.x === undefined
      ? firstOf(fields, 'x', 'longitude', 'lon', 'long', 'lng', 'easting')
      : requireField(fields, names.x, 'x');
  let y =
    names.y === undefined ? firstOf(fields, 'y', 'latitude', 'lat', 'northing') : requireField(fields, names.y, 'y');
  if (x === y && names.x === undefined) x = undefined;
  if (x === y && names.y === undefined) y = undefined;
  return { x, y };
}

/**
 * Guesses whichever of x and y was not found, from the columns of numbers. `axes` is set if the two belong to a set of
 * axes, which may have a third.
 */
function guessPositions(
  { fields, withoutPositions }: Schema,
  { x, y }: Partial<Pick<Roles, 'x' | 'y'>>,
  doubt: (warning: string) => void,
): Pick<Roles, 'x' | 'y'> & { axes?: readonly (Field | undefined)[] } {
  const numeric = fields.filter((field) => isNumeric(field) && field !== x && field !== y);
  const measured = numeric.filter(({ name }) => !COUNTERS.test(name));
  const spare = measured.length >= Number(!x) + Number(!y) ? measured : numeric;
  const isPair = (i: number) =>
    i + 1 < spare.length && areAxes(spare[i].name, spare[i + 1].name) && EMBEDDINGS.test(spare[i + 1].name);
  const pairStart = x || y ? -1 : spare.findIndex((_, i) => isPair(i));
  const lacksBoth = !x && !y;
  const named = lacksBoth ? (namedPosition(fields) ?? (pairStart < 0 ? columnAndRow(fields) : undefined)) : undefined;
  if (withoutPositions !== undefined && lacksBoth && !named)
    throw inputError(withColumnHint(fields, '', withoutPositions));
  const first = spare.slice(Math.max(0, pairStart)).slice(0, 2);
  const axes = named ?? (lacksBoth && first.length === 2 ? axesAmong(fields, first) : undefined);
  if (axes) [x, y] = axes;
  const rival =
    named || pairStart < 0
      ? undefined
      : spare.find((field, i) => isPair(i) && !areAxes(field.name, spare[pairStart].name) && i !== pairStart);
  const isGuess = !(x && y) && pairStart < 0 && spare.length > Number(!x) + Number(!y);
  spare.splice(0, Math.max(0, pairStart));
  x ??= spare.shift();
  y ??= spare.shift();
  if (!x || !y)
    throw inputError(
      withColumnHint(fields, '', 'two columns of numbers, or of dates such as 2024-01-31, are needed for x and y'),
    );

  if (rival)
    doubt(`${x.name} and ${y.name} were taken for x and y, and not the pair from ${rival.name} on: --x and --y choose`);
  if (isGuess)
    doubt(`no names say which columns are x and y, so ${x.name} and ${y.name} were taken: --x and --y choose others`);
  return { x, y, axes };
}

/** Chooses the columns for x, y and z. `doubt` is told of a guess that the names do not settle. */
export function choosePositions(
  schema: Schema,
  given: TableOptions,
  doubt: (warning: string) => void,
): Pick<Roles, 'x' | 'y' | 'z'> {
  const candidates = withNamedExtras(schema, given);
  const { fields, defaults } = candidates;
  const names = { x: given.x ?? defaults?.x, y: given.y ?? defaults?.y, z: given.z ?? defaults?.z };
  const { x, y, axes } = guessPositions(candidates, findPositions(fields, names), doubt);
  if (names.z !== undefined)
    return { x, y, z: /^none$/i.test(names.z) ? undefined : requireField(fields, names.z, 'z') };
  // A z column belongs with x and y, and not with a plot of two other columns.
  const areXAndY = (/^x\b/i.test(x.name) && /^y\b/i.test(y.name)) || (axes && /^x[^a-z]/i.test(x.name));
  const z = axes?.at(2) ?? (areXAndY ? firstOf(fields, 'z') : undefined);
  return { x, y, z: isNumeric(z) ? z : undefined };
}

function chooseColors(schema: Schema, style: ParticleOptions, element?: Field): Partial<Roles> {
  const { fields, nature } = withNamedExtras(schema, style);
  const { color = schema.defaults?.color } = style;
  const triple =
    CHANNEL_NAMES.map((names) => names.map((name) => findField(fields, name))).find((found) =>
      found.every(isNumeric),
    ) ?? namedChannels(fields);
  const channels = ([red, green, blue]: readonly (Field | undefined)[]) => ({ red, green, blue });
  if (color === undefined) {
    const named =
      firstOf(fields, 'color', 'colour') ??
      element ??
      (nature === 'atoms' ? firstOf(fields, 'type', 'typelabel') : undefined);
    return triple ? channels(triple) : { color: named };
  }
  const column = findField(fields, color);
  // Beside green and blue, "red" is far more likely to mean the colour.
  if (column && !(triple?.includes(column) && parseColor(color)))
    return { color: requireField(fields, color, 'the colour') };
  if (/^density$/i.test(color)) return { color: DENSITY };
  if (triple && /^rgb$/i.test(color)) return channels(triple);
  if (/^[^,()]+(,[^,()]+){2}$/.test(color))
    return channels(color.split(',').map((name) => requireField(fields, name, 'a channel')));
  // Among genes, CD4 is not the hex digits of a colour.
  if (parseColor(color) && !(/^[\da-f]+$/i.test(color) && schema.fields.some(({ isQuantity }) => isQuantity)))
    return {};
  const prefixed = namedChannels(fields, color);
  if (prefixed) return channels(prefixed);
  throw inputError(withColumnHint(schema.fields, color, `"${color}" is neither a CSS colour nor a column`));
}

export function orderingRoles(schema: Schema, style: ParticleOptions): Pick<Roles, 'sort' | 'id'> {
  const { fields } = withNamedExtras(schema, style);
  const name = style.sort?.replace(/:(desc|asc)$/i, '');
  if (/^none$/i.test(name ?? '')) return {};
  return {
    sort: name === undefined ? undefined : requireField(fields, name, 'sorting'),
    id: [firstOf(fields, 'id')].find((field) => field?.kind === 'number'),
  };
}

export function chooseRoles(schema: Schema, style: ParticleOptions, doubt: (warning: string) => void): Roles {
  const { fields, nature } = withNamedExtras(schema, style);
  const numbersIn = (...names: string[]) => [firstOf(fields, ...names)].find((field) => field?.kind === 'number');
  const measure = (what: string, given: number | string | undefined, ...names: string[]) => {
    if (given === undefined) return numbersIn(...names);
    return parseLength(what, given) ? undefined : requireField(fields, String(given), what);
  };
  const radiusField = () => {
    if (style.area !== undefined) return requireField(fields, style.area, 'the area');
    if (style.radii !== undefined) return undefined;
    return measure('the radius', style.radius, 'radius', ...(nature === 'atoms' ? ['diameter'] : []));
  };
  const named = nature === 'atoms' ? firstOf(fields, 'element', 'species') : firstOf(fields, 'element');
  const element = named?.kind === 'text' ? named : undefined;
  const velocity = (axis: string) => numbersIn(...['v', 'v_', 'vel_', 'velocity_'].map((stem) => stem + axis));
  return {
    ...choosePositions(schema, style, doubt),
    ...chooseColors(schema, style, element),
    element,
    // These columns are used when bonds are guessed.
    ...(schema.needsElements &&
      element && { altloc: findField(fields, 'altloc'), ion: numbersIn('ion'), listed: numbersIn('listed') }),
    kind: style.radii === undefined ? undefined : (element ?? firstOf(fields, 'type', 'typelabel', 'species')),
    radius: radiusField(),
    alpha: measure('the opacity', style.alpha, ...(nature === 'points' ? ['alpha'] : [])),
    ...orderingRoles(schema, style),
    ...(style.step !== undefined && { vx: velocity('x'), vy: velocity('y'), vz: velocity('z') }),
  };
}
