/** Dates are held as seconds since 1970, in UTC. */

const ISO_DATE = /^(\d{4}-\d\d-\d\d)(?:[T ](\d\d:\d\d(?::\d\d)?)(\.\d+)? ?(Z|UTC|[-+]\d\d:?\d\d)?)?$/;

export function isDate(text: string): boolean {
  return ISO_DATE.test(text);
}

export function parseDate(text: string): number | undefined {
  const match = ISO_DATE.exec(text);
  if (!match) return undefined;
  const [, day, time = '00:00', fraction = '0', zone = 'Z'] = match;
  const milliseconds = Date.parse(`${day}T${time}${zone.replace('UTC', 'Z')}`);
  return Number.isNaN(milliseconds) ? undefined : milliseconds / 1000 + Number(fraction);
}

/** Without the parts at its end that are zero. */
export function formatDate(seconds: number): string {
  const text = new Date(Math.round(1000 * seconds)).toJSON() as string | null;
  return text?.replace(/(T00:00)?(:00)?(\.000)?Z$/, '').replace('T', ' ') ?? String(seconds);
}
