/** Reads the usual spelling of a number straight from its bytes, for formats whose values are not in rows of cells. */

const MINUS = 45;
const PLUS = 43;
const POINT = 46;
const ZERO = 48;
const SMALL_E = 101;
const CASE_BIT = 32;
/** A float64 holds every whole number of so many digits, and each of these powers, so one division or product rounds correctly. */
const MOST_DIGITS = 15;
const POWERS_OF_TEN = Array.from({ length: 23 }, (_, power) => Number(`1e${power}`));

/** Parses a few digits with perhaps a minus and a point, times ten to the `exponent`. Returns NaN for anything else. */
export function plainDecimal(bytes: Uint8Array, start: number, end: number, exponent = 0): number {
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
  const power = exponent - (point < 0 ? 0 : end - 1 - point);
  if (count <= 0 || count > MOST_DIGITS || Math.abs(power) >= POWERS_OF_TEN.length) return NaN;
  const signed = isNegative ? -digits : digits;
  return power > 0 ? signed * POWERS_OF_TEN[power] : signed / POWERS_OF_TEN[Math.abs(power)];
}

/** Parses what `plainDecimal` does, with perhaps an exponent as C and Fortran print it, such as E-05. */
export function scientificDecimal(bytes: Uint8Array, start: number, end: number): number {
  const mark = end - 4;
  if (mark <= start || (bytes[mark] | CASE_BIT) !== SMALL_E) return plainDecimal(bytes, start, end);
  const sign = bytes[mark + 1];
  const tens = bytes[mark + 2] - ZERO;
  const ones = bytes[mark + 3] - ZERO;
  if ((sign !== MINUS && sign !== PLUS) || tens < 0 || tens > 9 || ones < 0 || ones > 9) return NaN;
  return plainDecimal(bytes, start, mark, (sign === MINUS ? -1 : 1) * (10 * tens + ones));
}
