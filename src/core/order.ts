/** Orders that do not depend on the machine's language. */

/** Runs of digits compare as numbers. */
export function compareNaturally(a: string, b: string): number {
  const key = (text: string) => text.toLowerCase().replace(/\d+/g, (digits) => digits.padStart(24, '0'));
  const compare = (left: string, right: string) => Number(left > right) - Number(left < right);
  return compare(key(a), key(b)) || compare(a, b);
}

const DIGIT_BITS = 16;

/** The indices of `values` from least to greatest, with NaN first and ties in their given order. */
export function stableOrder(values: ArrayLike<number>): Uint32Array {
  const { length } = values;
  const keys = new Float64Array(length);
  let order = new Uint32Array(length);
  let isSorted = true;
  for (let i = 0; i < length; i++) {
    // Adding zero makes −0 equal to 0 in bits too.
    keys[i] = Number.isNaN(values[i]) ? -Infinity : values[i] + 0;
    order[i] = i;
    if (i > 0 && keys[i] < keys[i - 1]) isSorted = false;
  }
  if (isSorted) return order;

  // A radix sort of the floats' bits: a comparing sort takes ten times as long on ten million.
  const digits = new Uint16Array(keys.buffer);
  for (let i = 0; i < length; i++) {
    if (keys[i] < 0) for (let at = 4 * i; at < 4 * i + 4; at++) digits[at] ^= 0xffff;
    else digits[4 * i + 3] ^= 0x8000;
  }
  let spare = new Uint32Array(length);
  for (let place = 0; place < 64 / DIGIT_BITS; place++) {
    const starts = new Uint32Array(2 ** DIGIT_BITS + 1);
    for (let i = 0; i < length; i++) starts[digits[4 * i + place] + 1]++;
    if (starts[digits[place] + 1] === length) continue;
    for (let digit = 1; digit < starts.length; digit++) starts[digit] += starts[digit - 1];
    for (let i = 0; i < length; i++) spare[starts[digits[4 * order[i] + place]]++] = order[i];
    [order, spare] = [spare, order];
  }
  return order;
}
