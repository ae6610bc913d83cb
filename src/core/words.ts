/** Numbers in sentences. */

/** With commas between thousands. toLocaleString takes 10 ms to load its tables. */
export function grouped(count: number): string {
  return String(count).replace(/(?<=^\d+)(?=(\d{3})+$)/g, ',');
}

export function counted(count: number, noun: string, plural = `${noun}s`): string {
  return `${grouped(count)} ${count === 1 ? noun : plural}`;
}

/** Four significant digits, or as many as tell it from a number `apart` away. */
export function shortNumber(value: number, apart = value): string {
  const more = Math.ceil(Math.log10(Math.abs(value / (apart || value)))) || 0;
  return String(Number(value.toPrecision(Math.min(15, 4 + Math.max(0, more)))));
}

/** Three significant digits, without an exponent. */
export function figure(value: number): string {
  return value >= 100 ? value.toFixed(0) : value >= 0.001 ? value.toPrecision(3) : value.toFixed(4);
}

/** A user's text as it may appear in a message. */
export function quoted(text: string): string {
  return JSON.stringify(text.length > 40 ? `${text.slice(0, 40)}…` : text);
}

/** The fewest digits that give the same float32 back. */
export function spellFloat32(value: number): string {
  let digits = 1;
  while (Math.fround(Number(value.toPrecision(digits))) !== value) digits++;
  return String(Number(value.toPrecision(digits)));
}
