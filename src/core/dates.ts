/** Dates are held as seconds since 1970, in UTC. A zone, such as Europe/Oslo or +01:00, says only how they are written. */
import { inputError } from './errors.js';

const ISO_DATE = /^(\d{4}-\d\d-\d\d)(?:[T ](\d\d:\d\d(?::\d\d)?)(\.\d+)? ?(Z|UTC|GMT|[-+]\d\d(?::?\d\d)?)?)?$/;
const DAY = 86_400;
/** JavaScript's dates end a little beyond this many seconds from 1970. */
const MOST_SECONDS = 8e12;

const zoneFormats = new Map<string, Intl.DateTimeFormat>();

function formatOf(zone: string): Intl.DateTimeFormat {
  try {
    const format =
      zoneFormats.get(zone) ?? new Intl.DateTimeFormat('en', { timeZone: zone, timeZoneName: 'longOffset' });
    zoneFormats.set(zone, format);
    return format;
  } catch (error) {
    throw inputError(
      `the time zone ${zone} is not known: convert the column to UTC, or to a zone such as Europe/Oslo`,
      error,
    );
  }
}

/** Returns how far a zone's clock is ahead of UTC at an instant, as text such as -04:00. */
function offsetText(instant: number, zone: string): string {
  const text = /^[-+]/.test(zone)
    ? zone
    : Math.abs(instant) < MOST_SECONDS
      ? formatOf(zone).format(1000 * instant)
      : '';
  return /[-+]\d\d:?\d\d/.exec(text)?.[0] ?? '+00:00';
}

/** Returns the seconds by which a zone's clock is ahead of UTC at an instant. */
export function offsetAt(instant: number, zone?: string): number {
  return zone === undefined ? 0 : 0 - (parseDate(`1970-01-01 00:00${offsetText(instant, zone)}`) ?? 0);
}

/** Returns the instant at which a zone's clock first shows a time. For an hour that it skips, that is an hour later. */
export function instantOf(shown: number, zone?: string): number {
  const byEarlierOffset = shown - offsetAt(shown - DAY, zone);
  const byLaterOffset = shown - offsetAt(shown + DAY, zone);
  const shows = (instant: number) => instant + offsetAt(instant, zone) === shown;
  return shows(byLaterOffset) && !shows(byEarlierOffset) ? byLaterOffset : byEarlierOffset;
}

/** A text that states no offset is a time on the clock of `zone`. */
export function parseDate(text: string, zone?: string): number | undefined {
  const match = ISO_DATE.exec(text);
  if (!match) return undefined;
  const [, day, time = '00:00', fraction = '0', stated = ''] = match;
  const offset = (stated || 'Z').replace(/UTC|GMT/, 'Z').replace(/^...$/, '$&:00');
  const seconds = Date.parse(`${day}T${time}${offset}`) / 1000;
  // JavaScript takes the 30th of February for a day in March.
  const isRolledOver = day.slice(8) > '28' && new Date(day).getUTCDate() !== Number(day.slice(8));
  if (Number.isNaN(seconds) || isRolledOver) return undefined;
  return (stated || zone === undefined ? seconds : instantOf(seconds, zone)) + Number(fraction);
}

/** Leaves out the parts at the end that are zero. A time that the zone's clock shows for the second time gets its offset. */
export function formatDate(instant: number, zone?: string): string {
  const shown = instant + offsetAt(instant, zone);
  const whole = new Date(Math.round(1000 * shown)).toJSON() as string | null;
  if (whole === null) return String(instant);
  const text = whole.replace(/(:00)?(\.000)?Z$/, '').replace('T', ' ');
  const isRepeated = zone !== undefined && Math.abs(instantOf(shown, zone) - instant) > 1;
  return isRepeated ? text + offsetText(instant, zone) : text.replace(/ 00:00$/, '');
}
