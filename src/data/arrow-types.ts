/** Arrow's types, with what pandas adds to them. Parquet files carry the same description. */
import { inputError } from '../core/errors.js';
import type { Numbers } from './column.js';

export interface ArrowType {
  readonly typeId: number;
  readonly dictionary?: ArrowType;
  /** Whether a dictionary is ordered, as flechette and apache-arrow spell it. */
  readonly ordered?: boolean;
  readonly isOrdered?: boolean;
  readonly scale?: number;
  /** A float's precision, where 1 is float32. */
  readonly precision?: number;
  /** The unit of a time or a duration: 0 to 3 for seconds, milliseconds, microseconds and nanoseconds. */
  readonly unit?: number;
  readonly timezone?: string | null;
  readonly children?: readonly ArrowField[] | null;
}

export interface ArrowField {
  readonly name: string;
  readonly type: ArrowType;
  readonly metadata?: ReadonlyMap<string, string> | null;
}

/** The type numbers of Arrow's Schema.fbs. */
export const TYPE = {
  int: 2,
  float: 3,
  utf8: 5,
  bool: 6,
  decimal: 7,
  date: 8,
  time: 9,
  timestamp: 10,
  list: 12,
  struct: 13,
  fixedList: 16,
  duration: 18,
  largeUtf8: 20,
  largeList: 21,
  utf8View: 24,
};

/** Returns the ticks in a second for a duration or a time of day, and 1 for any other type. */
export function ticksPerSecond({ typeId, unit = 0 }: ArrowType): number {
  return typeId === TYPE.duration || typeId === TYPE.time ? 1000 ** unit : 1;
}

export function isOrdered(type: ArrowType): boolean {
  return type.ordered ?? type.isOrdered ?? false;
}

/** Returns the settings of the pandas extension type `name`, if the field has that type. */
export function pandasType({ metadata }: ArrowField, name: string): Partial<Record<string, string>> | undefined {
  if (metadata?.get('ARROW:extension:name') !== `pandas.${name}`) return undefined;
  return JSON.parse(metadata.get('ARROW:extension:metadata') ?? '{}') as Record<string, string>;
}

const DAY = 86_400;
const SECONDS: Partial<Record<string, number>> = {
  ...{ D: DAY, h: 3600, H: 3600, min: 60, T: 60, s: 1, S: 1 },
  ...{ ms: 1e-3, L: 1e-3, us: 1e-6, U: 1e-6, ns: 1e-9, N: 1e-9 },
};
const MONTH_COUNTS: Partial<Record<string, number>> = { M: 1, Q: 3, Y: 12, A: 12 };

/** Returns a function that gives the start of a period, which pandas stores as a count of such periods since 1970. */
function periodStart(frequency: string): (ordinal: number) => number {
  const [unit, ending = 'DEC'] = frequency.replace(/^\d+/, '').split('-');
  const length = SECONDS[unit];
  const months = MONTH_COUNTS[unit];
  if (length !== undefined) return (ordinal) => ordinal * length;
  // A fiscal year is numbered by the calendar year in which it ends.
  const shift = 'JANFEBMARAPRMAYJUNJULAUGSEPOCTNOVDEC'.indexOf(ending) / 3 - 11;
  if (months !== undefined) return (ordinal) => Date.UTC(1970, ordinal * months + shift) / 1000;
  // Week 1 of those that end on a Sunday starts on Monday, 29 December 1969.
  const weekday = 'SUNMONTUEWEDTHUFRISAT'.indexOf(ending) / 3;
  if (unit === 'W') return (ordinal) => DAY * (7 * ordinal - 10 + Math.max(0, weekday));
  // Business day 0 is a Thursday.
  if (unit === 'B') return (ordinal) => DAY * (ordinal + 2 * Math.floor((ordinal + 3) / 5));
  return () => {
    throw inputError(`periods of ${frequency} are not read: turn them into dates with .dt.to_timestamp()`);
  };
}

/** Turns a field's stored periods into the dates on which they start, in place. Other fields stay as they are. */
export function withPeriodStarts(values: Numbers, field: ArrowField): Numbers {
  const frequency = pandasType(field, 'period')?.freq;
  if (frequency !== undefined) values.set(values.map(periodStart(frequency)));
  return values;
}

/** The part of a `Field` that names a timestamp's zone, unless that is UTC. */
export function zoneOf({ type }: ArrowField): { zone?: string } {
  const { timezone } = type.dictionary ?? type;
  return timezone && !/^(UTC|\+00:?00)$/i.test(timezone) ? { zone: timezone } : {};
}
