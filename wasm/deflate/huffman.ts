// Huffman's code for the symbols of one block of deflate.

export const SYMBOLS = 286;
/** Deflate allows 15, but four codes of 14 bits are packed in one word. */
const LONGEST_CODE = 14;

/** The caller sets how often each symbol comes. Entries from SYMBOLS on are the tree's inner nodes. */
export const weights = new StaticArray<u32>(2 * SYMBOLS);
/** Each symbol's number of bits, or 0 if it never comes. For an inner node, the entry is its depth. */
export const lengths = new StaticArray<u32>(2 * SYMBOLS);
/** Each symbol's bits, in the order in which they are written. */
export const codes = new StaticArray<u32>(SYMBOLS);
const parents = new StaticArray<i32>(2 * SYMBOLS);
/** The nodes that are still to be joined, from the heaviest. */
const queue = new StaticArray<i32>(SYMBOLS);

function enqueue(node: i32, queued: i32): void {
  let place = queued;
  for (; place > 0 && weights[queue[place - 1]] <= weights[node]; place--) queue[place] = queue[place - 1];
  queue[place] = node;
}

/** Fills `lengths`, and returns the longest code's length. At least two symbols must have weight. */
function findLengths(): u32 {
  let queued = 0;
  for (let symbol = 0; symbol < SYMBOLS; symbol++) if (weights[symbol] > 0) enqueue(symbol, queued++);
  let node = SYMBOLS;
  for (; queued > 1; node++) {
    const lightest = queue[--queued];
    const next = queue[--queued];
    weights[node] = weights[lightest] + weights[next];
    parents[lightest] = node;
    parents[next] = node;
    enqueue(node, queued++);
  }
  let longest: u32 = 0;
  lengths[--node] = 0;
  while (--node >= 0) {
    lengths[node] = weights[node] > 0 ? lengths[parents[node]] + 1 : 0;
    longest = max(longest, lengths[node]);
  }
  return longest;
}

export function reversed(code: u32, length: u32): u32 {
  let bits: u32 = 0;
  for (let bit: u32 = 0; bit < length; bit++) bits = (bits << 1) | ((code >> bit) & 1);
  return bits;
}

/** Fills `lengths` and `codes`. Where a code is too long, the weights are evened out and it is done again. */
export function findCodes(): void {
  while (findLengths() > <u32>LONGEST_CODE)
    for (let symbol = 0; symbol < SYMBOLS; symbol++) weights[symbol] = (weights[symbol] + 3) / 4;
  for (let length: u32 = 1, next: u32 = 0; length <= <u32>LONGEST_CODE; length++, next *= 2)
    for (let symbol = 0; symbol < SYMBOLS; symbol++)
      if (lengths[symbol] == length) codes[symbol] = reversed(next++, length);
}
