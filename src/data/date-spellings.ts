/** Dates as people, spreadsheets and databases write them. */
import { parseDate } from '../core/dates.js';

export type DateOrder = 'dmy' | 'mdy';

// prettier-ignore
export const MONTHS = ['january', 'february', 'march', 'april', 'may', 'june', 'july', 'august', 'september', 'october', 'november', 'december'];
/** The first two-digit year of the 1900s. As in POSIX, 69 is 1969 and 68 is 2068. */
const FIRST_SHORT_YEAR = 69;
const MAX_LENGTH = 64;

const WEEKDAY = /^(mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,? +/i;
const TIME =
  /(?:,? +|T| at )(\d\d?):(\d\d)(?::(\d\d)([.,]\d+)?)?\s?(?:([ap])\.?m\.?)? ?(Z|UTC|GMT|[-+]\d\d(?::?\d\d)?)?$/i;
/** A date such as 1/2/2024, which does not say whether the day or the month comes first. */
const EITHER_WAY = /^(\d\d?)([/-])(\d\d?)\2(\d{4}|\d\d)$/;
const FORMS = [
  /^(?<year>\d{4})([-/.])(?<month>\d\d?)\2(?<day>\d\d?)$/,
  /^(?<year>[12]\d{3})[-/](?<month>\d\d)$/,
  /^(?<day>\d\d?)\. ?(?<month>\d\d?)\. ?(?<year>\d{4})$/,
  /^(?<day>\d\d)\.(?<month>\d\d)\.(?<year>\d\d)$/,
  /^(?<day>\d\d?)(?:st|nd|rd|th|\.)?[- /]?(?<month>[a-z]{3,9})\.?,?[- /]?(?<year>\d{4}|\d\d)$/i,
  /^(?<month>[a-z]{3,9})\.?[- ](?<day>\d\d?)(?:st|nd|rd|th)?,?[- ](?<year>\d{4})$/i,
  /^(?<month>[a-z]{3,9})\.?[- ](?<year>\d{4})$/i,
  /^(?<year>\d{4})[- ](?<month>[a-z]{3,9})(?:[- ](?<day>\d\d?))?$/i,
];

const twoDigits = (value: string | number) => String(value).padStart(2, '0');
const dayIn = (text: string) => text.replace(WEEKDAY, '').replace(TIME, '');

function partsOf(day: string, order: DateOrder | undefined): Partial<Record<string, string>> | undefined {
  const [, first, , second, year] = EITHER_WAY.exec(day) ?? [];
  if (year)
    return order && (order === 'dmy' ? { year, month: second, day: first } : { year, month: first, day: second });
  return FORMS.map((form) => form.exec(day)?.groups).find(Boolean);
}

/** Returns the digits that go before a year of two, and nothing for a full year. */
function centuryOf(year: string): string {
  if (year.length > 2) return '';
  return Number(year) < FIRST_SHORT_YEAR ? '20' : '19';
}

/** Returns a date in seconds since 1970. Without `order`, a date such as 1/2/2024 has no value. */
export function parseAnyDate(text: string, order?: DateOrder): number | undefined {
  const standard = parseDate(text);
  if (standard !== undefined || text.length > MAX_LENGTH) return standard;
  const { year, month, day = '1' } = partsOf(dayIn(text), order) ?? {};
  if (year === undefined || month === undefined) return undefined;
  const century = centuryOf(year);
  const monthNumber = /\d/.test(month) ? month : 1 + MONTHS.findIndex((name) => name.startsWith(month.toLowerCase()));
  const [, hour = '0', minute = '00', second = '00', fraction = '', half = '', zone = ''] = TIME.exec(text) ?? [];
  const hours = half ? (Number(hour) % 12) + (/p/i.test(half) ? 12 : 0) : hour;
  const time = `${twoDigits(hours)}:${minute}:${second}${fraction.replace(',', '.')}${zone.toUpperCase()}`;
  return parseDate(`${century}${year}-${twoDigits(monthNumber)}-${twoDigits(day)} ${time}`);
}

/** A clock's reading, after any days as pandas and Python write them. Two numbers alone could be hours or minutes. */
const DURATION =
  /^(?:(?<days>-?\d+) days?,? \+?|(?<sign>-))?(?<hours>\d+):(?<minutes>[0-5]\d):(?<seconds>[0-5]\d(?:[.,]\d+)?)$/;

/** Returns the seconds of a duration, or of a time of day since midnight. */
export function parseDuration(text: string): number | undefined {
  const parts: Partial<Record<string, string>> | undefined = DURATION.exec(text)?.groups;
  if (!parts) return undefined;
  const { days = '0', sign, hours, minutes, seconds = '' } = parts;
  const clock = 3600 * Number(hours) + 60 * Number(minutes) + Number(seconds.replace(',', '.'));
  return 86_400 * Number(days) + (sign ? -clock : clock);
}

/** The commonest form of date. Whatever matches it is valid, so it need not be parsed to be recognised. */
const SURE_DATE = /^\d{4}-(0[1-9]|1[0-2])-(0[1-9]|1\d|2[0-8])([T ]([01]\d|2[0-3]):[0-5]\d:[0-5]\d(\.\d{1,9})?Z?)?$/;

export function isDate(text: string): boolean {
  return SURE_DATE.test(text) || (parseAnyDate(text, 'dmy') ?? parseAnyDate(text, 'mdy')) !== undefined;
}

export function needsOrder(text: string): boolean {
  return text.length <= MAX_LENGTH && EITHER_WAY.test(dayIn(text));
}

/** The one order in which all these dates can be read, if only one can. */
export function orderOfDates(texts: readonly string[]): DateOrder | undefined {
  const open = texts.filter(needsOrder);
  const fitting = (['dmy', 'mdy'] as const).filter((order) =>
    open.every((text) => parseAnyDate(text, order) !== undefined),
  );
  return fitting.length === 1 ? fitting[0] : undefined;
}

export function eitherWayMessage(column: string, example: string): string {
  return `the dates in column "${column}", such as ${example}, may have the day or the month first: say which with --date-order dmy or --date-order mdy`;
}
