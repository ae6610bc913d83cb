/** Reads the usual spelling of a number straight from its bytes, for formats whose values are not in rows of cells. */

const MINUS = 45;
const POINT = 46;
const ZERO = 48;
/** A float64 holds every whole number of so many digits, and each of these, so one division rounds correctly. */
const POWERS_OF_TEN = Array.from({ length: 16 }, (_, power) => 10 ** power);

/** NaN for anything but a few digits, with perhaps a minus and a point. */
export function plainDecimal(bytes: Uint8Array, start: number, end: number): number {
  const isNegative = bytes[start] === MINUS;
  const first = isNegative ? start + 1 : start;
  let digits = 0;
  let point = -1;
  for (let at = first; at < end; at++) {
    const digit = bytes[at] - ZERO;
    if (digit >= 0 && digit <= 9) digits = 10 * digits + digit;
    else if (bytes[at] === POINT && point < 0) point = at;
    else return NaN;
  }
  const count = end - first - Number(point >= 0);
  if (count <= 0 || count >= POWERS_OF_TEN.length) return NaN;
  return (isNegative ? -digits : digits) / POWERS_OF_TEN[point < 0 ? 0 : end - 1 - point];
}
