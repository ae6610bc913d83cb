/** Orders that do not depend on the machine's language. */

/** Compares two texts so that runs of digits are ordered as numbers. */
export function compareNaturally(a: string, b: string): number {
  const key = (text: string) => text.toLowerCase().replace(/\d+/g, (digits) => digits.padStart(24, '0'));
  const compare = (left: string, right: string) => Number(left > right) - Number(left < right);
  return compare(key(a), key(b)) || compare(a, b);
}

const LEAST_RADIX_SORTED = 4096;
const DIGIT_BITS = 16;

// Each loop has a function of its own: V8 would otherwise compile the whole anew on reaching each.

/** Fills `keys` with the values and `order` with their indices. Returns whether the values are already sorted. */
function fillKeys(values: ArrayLike<number>, keys: Float64Array, order: Uint32Array): boolean {
  let isSorted = true;
  for (let i = 0; i < keys.length; i++) {
    // Adding zero makes −0 equal to 0 in bits too.
    keys[i] = Number.isNaN(values[i]) ? -Infinity : values[i] + 0;
    order[i] = i;
    if (i > 0 && keys[i] < keys[i - 1]) isSorted = false;
  }
  return isSorted;
}

/** Makes the bits of float64s rise as their values do. */
function flipSigns(words: Int32Array): void {
  for (let at = 0; at < words.length; at += 2) {
    const sign = words[at + 1] >> 31;
    words[at] ^= sign;
    words[at + 1] ^= sign | (1 << 31);
  }
}

function countDigits(digits: Uint16Array, place: number, counts: Uint32Array): void {
  for (let at = place; at < digits.length; at += 4) counts[digits[at]]++;
}

function accumulate(counts: Uint32Array): void {
  for (let i = 1; i < counts.length; i++) counts[i] += counts[i - 1];
}

function scatter(digits: Uint16Array, place: number, starts: Uint32Array, from: Uint32Array, to: Uint32Array): void {
  for (let i = 0; i < from.length; i++) to[starts[digits[4 * from[i] + place]]++] = from[i];
}

/** The indices of `values` from least to greatest, with NaN first and ties in their given order. */
export function stableOrder(values: ArrayLike<number>): Uint32Array {
  const { length } = values;
  const keys = new Float64Array(length);
  let order = new Uint32Array(length);
  if (fillKeys(values, keys, order)) return order;

  // The radix sort's tables would take longer to clear than a few values take to compare.
  if (length < LEAST_RADIX_SORTED)
    return order.sort((a, b) => (keys[a] < keys[b] ? -1 : keys[a] > keys[b] ? 1 : a - b));

  // A radix sort of the floats' bits: a comparing sort takes ten times as long on ten million.
  flipSigns(new Int32Array(keys.buffer));
  const digits = new Uint16Array(keys.buffer);
  let spare = new Uint32Array(length);
  for (let place = 0; place < 64 / DIGIT_BITS; place++) {
    const starts = new Uint32Array(2 ** DIGIT_BITS + 1);
    countDigits(digits, place, starts.subarray(1));
    if (starts[digits[place] + 1] === length) continue;
    accumulate(starts);
    scatter(digits, place, starts, order, spare);
    [order, spare] = [spare, order];
  }
  return order;
}

/** Returns each row's place in an order. */
export function placesIn(order: Uint32Array): Uint32Array {
  const places = new Uint32Array(order.length);
  for (let place = 0; place < order.length; place++) places[order[place]] = place;
  return places;
}

export function isRising(values: ArrayLike<number>): boolean {
  for (let i = 1; i < values.length; i++) if (!(values[i - 1] <= values[i])) return false;
  return true;
}
