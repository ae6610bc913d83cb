/** Numbers in sentences. */

/** Formats a count with commas between thousands. This avoids toLocaleString, which takes 10 ms to load its tables. */
export function grouped(count: number): string {
  return String(count).replace(/(?<=^\d+)(?=(\d{3})+$)/g, ',');
}

export function counted(count: number, noun: string, plural = `${noun}s`): string {
  return `${grouped(count)} ${count === 1 ? noun : plural}`;
}

/** Formats a value with four significant digits, or with as many as tell it from a number `apart` away. */
export function shortNumber(value: number, apart = value): string {
  const more = Math.ceil(Math.log10(Math.abs(value / (apart || value)))) || 0;
  return String(Number(value.toPrecision(Math.min(15, 4 + Math.max(0, more)))));
}

/** Formats a value with about three significant digits and no exponent. */
export function figure(value: number): string {
  if (value >= 100) return value.toFixed(0);
  return value >= 0.001 ? value.toPrecision(3) : value.toFixed(4);
}

/** Quotes a user's text for a message, and shortens it if it is long. */
export function quoted(text: string): string {
  return JSON.stringify(text.length > 40 ? `${text.slice(0, 40)}…` : text);
}

/** The fewest digits that give the same float32 back. */
export function spellFloat32(value: number): string {
  let digits = 1;
  while (Math.fround(Number(value.toPrecision(digits))) !== value) digits++;
  return String(Number(value.toPrecision(digits)));
}
