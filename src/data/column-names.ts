/** Columns that belong together by their names, such as PosX and PosY, or Points:0 and Points:1. */
import { requireColumnCount } from './column.js';
import { isNumeric, type Field } from './field.js';

/** What is left of a position's name without its axis: a word for position, a unit, both or neither. */
const POSITION =
  /^(pos(ition)?s?|points?|coord(inate)?s?|loc(ation)?|cent(er|re|roid)|xyz)?([nuµcmk]?m|px|pixels?|kpc|mpc|pc|au)?$/i;
const COLOR = /^(diffuse|vertex)?(colou?rs?|rgba?)$/i;

/** A name is split at punctuation, at a digit and at a capital: PosX is pos and x, and xpos is x and pos. */
function wordsOf(name: string): string[] {
  const spaced = name
    .replace(/(?<=[a-z])(?=[A-Z])|(?<=[a-zA-Z])(?=\d)/g, ' ')
    .replace(/^([xyz])(pos|coord)|(pos|coord|^r)([xyz])$/i, '$1$3 $2$4');
  return spaced.toLowerCase().match(/[\p{L}\d]+/gu) ?? [];
}

/** Returns the sets of columns whose names differ only in one of `members`, each with the rest of its name. */
function families(
  fields: readonly Field[],
  members: readonly string[],
): { stem: string; fields: (Field | undefined)[] }[] {
  const found = new Map<string, (Field | undefined)[]>();
  for (const field of fields.filter(isNumeric)) {
    const words = wordsOf(field.name);
    const place = words.findIndex((word) => members.includes(word));
    if (place < 0) continue;
    const stem = words.toSpliced(place, 1).join('');
    const family = found.get(stem) ?? members.map(() => undefined);
    family[members.indexOf(words[place])] ??= field;
    found.set(stem, family);
  }
  return [...found].map(([stem, family]) => ({ stem, fields: family }));
}

/** The numbers that components have when they are counted from 0, and from 1. */
const NUMBERED = [
  ['0', '1', '2'],
  ['1', '2', '3'],
];

/** Finds x, y and perhaps z, under names that say they are a position. */
export function namedPosition(fields: readonly Field[]): (Field | undefined)[] | undefined {
  const lettered = families(fields, ['x', 'y', 'z']).filter(({ stem }) => POSITION.test(stem));
  const numbered = NUMBERED.flatMap((members) => families(fields, members)).filter(
    ({ stem }) => POSITION.exec(stem)?.[1],
  );
  return [...lettered, ...numbered].find(({ fields: [x, y] }) => x && y)?.fields;
}

const MAP_AXES = [
  ['longitude', 'latitude'],
  ['lon', 'lat'],
  ['long', 'lat'],
  ['lng', 'lat'],
];

/**
 * Returns the set of axes that two columns belong to, in its right order, if their names say: x before y, and longitude
 * before latitude.
 */
export function axesAmong(fields: readonly Field[], pair: readonly Field[]): (Field | undefined)[] | undefined {
  const lettered = [['x', 'y', 'z'], ...MAP_AXES].flatMap((members) => families(fields, members));
  // A third component of an embedding is seldom a depth.
  const numbered = NUMBERED.flatMap((members) => families(fields, members.slice(0, 2)));
  return [...lettered, ...numbered].find(({ fields: axes }) => pair.every((field) => axes.slice(0, 2).includes(field)))
    ?.fields;
}

/** Finds the fields of a picture's column and row. Where there are several pairs, the last is usually the finest. */
export function columnAndRow(fields: readonly Field[]): (Field | undefined)[] | undefined {
  const pairs = [
    ['col', 'row'],
    ['column', 'row'],
  ].flatMap((members) => families(fields, members));
  return pairs.findLast(({ fields: [x, y] }) => x && y)?.fields;
}

/** Finds three colour channels: those of the column called `name`, or of any whose name says that it is a colour. */
export function namedChannels(fields: readonly Field[], name?: string): (Field | undefined)[] | undefined {
  const all = [['r', 'g', 'b'], ['red', 'green', 'blue'], ...NUMBERED].flatMap((members) => families(fields, members));
  const isWanted = (stem: string) => (name === undefined ? COLOR.test(stem) : stem === wordsOf(name).join(''));
  return all.find((family) => isWanted(family.stem) && family.fields.every(Boolean))?.fields;
}

const VECTORS = [
  [/^(pos(itions?)?|coord(inate)?s?|points|xyz)$/i, ''],
  [/^(v|vel(ocity|ocities)?)$/i, 'v'],
  [/^(f|forces?)$/i, 'f'],
] as const;

/**
 * Names a vector's components: x, y and z for a position, vx and so on for a velocity or a force, and otherwise
 * name[1], name[2] and so on.
 */
export function componentNames(name: string, width: number): string[] {
  const prefix = width === 2 || width === 3 ? VECTORS.find(([test]) => test.test(name))?.[1] : undefined;
  return Array.from({ length: requireColumnCount(width) }, (_, i) => {
    if (prefix !== undefined) return prefix + 'xyz'[i];
    return width === 1 ? name : `${name}[${i + 1}]`;
  });
}

/** Whether two columns are a longitude and a latitude, by their names. */
export function areDegrees(x: string, y: string): boolean {
  const has = (name: string, words: RegExp) => wordsOf(name).some((word) => words.test(word));
  return has(x, /^(longitude|long?|lng)$/) && has(y, /^(latitude|lat)$/);
}
