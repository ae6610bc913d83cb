/** What a column is called and what it holds, and how a user's word finds it. */
import { inputError } from '../core/errors.js';
import { compareNaturally } from '../core/order.js';
import { didYouMean } from '../core/suggest.js';

const MAX_NAMES_SHOWN = 24;

export interface Field {
  readonly name: string;
  /** The file's name for the column, where that differs. Only this exact spelling finds it. */
  readonly storedName?: string;
  /** `mixed` is whole numbers with some words among them, and can be read either way. */
  readonly kind: 'number' | 'text' | 'mixed' | 'other';
  /** Whether the column is computed from the file's own columns. */
  readonly isDerived?: boolean;
  /** Whether the column is one of thousands, such as a gene, and so is used only when it is named. */
  readonly isExtra?: boolean;
  /** Whether the column is a 0 or 1 that Flurry has worked out, which is not listed among a row's values. */
  readonly isMark?: boolean;
  /** The column is a quantity even where its values are a few whole numbers, as a gene's counts are. */
  readonly isQuantity?: boolean;
  /** Pictures leave out the rows in which this column is not 0, unless an option names it. The text says what such a row is. */
  readonly hides?: string;
  /** The column is the same in every frame. */
  readonly isConstant?: boolean;
  /** The order of the column's categories, with any CSS colours that the file gives them. */
  readonly categories?: readonly (readonly [label: string, color?: string])[];
  /** The numbers are seconds since 1970. */
  readonly isDate?: boolean;
  /** The time zone whose clock shows those dates, where it is not UTC. */
  readonly zone?: string;
  /** The value of full intensity, where the file's type says. */
  readonly fullScale?: number;
}

export function isNumeric(field: Field | undefined): field is Field {
  return field?.kind === 'number' || field?.kind === 'mixed';
}

/** Finds a field by its exact name, or else in any letter case, or else by its place, as column3. */
export function findField(fields: readonly Field[], name: string): Field | undefined {
  const plain = (text: string) => text.trim().normalize().toLowerCase();
  const wanted = plain(name);
  const place = /^column([1-9]\d*)$/.exec(wanted);
  const exact = fields.filter((field) => field.name === name || field.storedName === name);
  const alike = exact.length > 0 ? exact : fields.filter((field) => plain(field.name) === wanted);
  if (alike.length > 1) {
    throw inputError(
      `${alike.length} columns are called "${name}": choose one by its place, such as column${fields.indexOf(alike[0]) + 1}`,
    );
  }
  return alike.at(0) ?? (place ? fields.at(Number(place[1]) - 1) : undefined);
}

/** Returns `problem`, followed by a suggestion for `name` and the list of columns. */
export function withColumnHint(fields: readonly Field[], name: string, problem: string): string {
  const names = fields.map((field) => field.name);
  const list = names.slice(0, MAX_NAMES_SHOWN).join(', ') + (names.length > MAX_NAMES_SHOWN ? ', …' : '');
  return `${problem}.${name && didYouMean(name, names)} The columns are: ${list}`;
}

export function requireField(fields: readonly Field[], name: string, purpose: string): Field {
  const field = findField(fields, name);
  if (!field) throw inputError(withColumnHint(fields, name, `there is no column "${name}" for ${purpose}`));
  if (field.kind === 'other')
    throw inputError(`column "${field.name}" holds lists or records, and cannot be ${purpose}`);
  return field;
}

/** Returns the number that a label starts with, such as −2 in "(-2, 0]" or 0.5 in "0.5 mg", or else NaN. */
function leadingNumber(label: string): number {
  return Number(/^[[($€£]?(-?(?:\d*\.?\d+(?:e[-+]?\d+)?|inf\b))/.exec(label)?.[1].replace('inf', 'Infinity'));
}

const CALENDARS = [
  'january february march april may june july august september october november december'.split(' '),
  'monday tuesday wednesday thursday friday saturday sunday'.split(' '),
];

/** The labels in the calendar's order if all are months, or all are days of the week, and otherwise none. */
function calendarOrder(labels: readonly string[]): string[] {
  const placeIn = (names: readonly string[], label: string) =>
    names.findIndex((name) => label.length >= 3 && name.startsWith(label.toLowerCase().replace(/\.$/, '')));
  const names = CALENDARS.find((calendar) => labels.every((label) => placeIn(calendar, label) >= 0));
  return names ? labels.toSorted((a, b) => placeIn(names, a) - placeIn(names, b)) : [];
}

/**
 * Sorts labels in the user's order, or else the file's or the calendar's, or else by the numbers that they start with,
 * or else naturally.
 */
export function inCategoryOrder(
  { categories }: Field,
  labels: readonly string[],
  asked: string | readonly string[] = [],
): string[] {
  const named = (typeof asked === 'string' ? asked.split(',').map((name) => name.trim()) : asked).map(
    (name) =>
      labels.find((label) => label === name) ?? labels.find((label) => label.toLowerCase() === name.toLowerCase()),
  );
  const listed = new Set([...named, ...(categories?.map(([label]) => label) ?? calendarOrder(labels))]);
  const places = new Map([...listed].map((label, place) => [label, place]));
  return labels
    .map((label) => ({ label, place: places.get(label) ?? places.size, value: leadingNumber(label) }))
    .sort(
      (a, b) =>
        a.place - b.place ||
        Number(Number.isNaN(a.value)) - Number(Number.isNaN(b.value)) ||
        a.value - b.value ||
        compareNaturally(a.label, b.label),
    )
    .map(({ label }) => label);
}
