/** Dates are held as seconds since 1970, in UTC. */

const ISO_DATE = /^(\d{4}-\d\d-\d\d)(?:[T ](\d\d:\d\d(?::\d\d)?)(\.\d+)? ?(Z|UTC|GMT|[-+]\d\d(?::?\d\d)?)?)?$/;

export function parseDate(text: string): number | undefined {
  const match = ISO_DATE.exec(text);
  if (!match) return undefined;
  const [, day, time = '00:00', fraction = '0', zone = 'Z'] = match;
  const milliseconds = Date.parse(`${day}T${time}${zone.replace(/UTC|GMT/, 'Z').replace(/^...$/, '$&:00')}`);
  // JavaScript takes the 30th of February for a day in March.
  const isRolledOver = day.slice(8) > '28' && new Date(day).getUTCDate() !== Number(day.slice(8));
  return Number.isNaN(milliseconds) || isRolledOver ? undefined : milliseconds / 1000 + Number(fraction);
}

/** Without the parts at its end that are zero. */
export function formatDate(seconds: number): string {
  const text = new Date(Math.round(1000 * seconds)).toJSON() as string | null;
  return text?.replace(/(T00:00)?(:00)?(\.000)?Z$/, '').replace('T', ' ') ?? String(seconds);
}

const DAY = 86_400;
/** Clocks change on a quarter of an hour. */
const QUARTER_HOUR = 900;

/** Turns instants into what a clock in `zone` showed at them, in place. A zone is a name such as Europe/Oslo, or an offset. */
export function toWallClock(seconds: Float64Array | Float32Array, zone: string): void {
  const parseOffset = (text: string) => -(parseDate(`1970-01-01 00:00${/[-+]\d\d:?\d\d/.exec(text)?.[0] ?? ''}`) ?? 0);
  const format = /^([-+]|UTC$)/i.test(zone)
    ? undefined
    : new Intl.DateTimeFormat('en', { timeZone: zone, timeZoneName: 'longOffset' });
  const offsets = new Map<number, number>();
  const offsetAt = (time: number) => {
    let offset = offsets.get(time);
    if (offset === undefined) offsets.set(time, (offset = parseOffset(format?.format(1000 * time) ?? zone)));
    return offset;
  };
  for (let i = 0; i < seconds.length; i++) {
    if (!(Math.abs(seconds[i]) < 1e12)) continue;
    const midnight = DAY * Math.floor(seconds[i] / DAY);
    const isSteady = offsetAt(midnight) === offsetAt(midnight + DAY);
    seconds[i] += offsetAt(isSteady ? midnight : QUARTER_HOUR * Math.floor(seconds[i] / QUARTER_HOUR));
  }
}
