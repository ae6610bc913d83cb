// The edges that a pass may collapse, and their order by cost.

const DIGIT_BITS = 11;
const DIGITS = 1 << DIGIT_BITS;

/** An edge is the bits of its cost as a float32, which are in the costs' order, and below them its first corner. */
export let edges = new StaticArray<u64>(0);
let sorted = new StaticArray<u64>(0);
let starts = new StaticArray<u32>(0);

export function allocateEdges(most: i32): void {
  edges = new StaticArray<u64>(most);
  sorted = new StaticArray<u64>(most);
  starts = new StaticArray<u32>(DIGITS + 1);
}

export function edgeOf(corner: u32, cost: f32): u64 {
  return ((<u64>reinterpret<u32>(cost)) << 32) | corner;
}

function digitOf(edge: u64, shift: u64): i32 {
  return (<i32>(edge >> shift)) & (DIGITS - 1);
}

/** Finds where the edges with each digit start, once they are sorted by it. */
function countDigits(count: i32, shift: u64): void {
  memory.fill(changetype<usize>(starts), 0, 4 * starts.length);
  for (let i = 0; i < count; i++) starts[digitOf(edges[i], shift) + 1] += 1;
  for (let digit = 1; digit <= DIGITS; digit++) starts[digit] += starts[digit - 1];
}

function sortByDigit(count: i32, shift: u64): void {
  countDigits(count, shift);
  const from = edges;
  const to = sorted;
  for (let i = 0; i < count; i++) {
    const digit = digitOf(from[i], shift);
    to[starts[digit]] = from[i];
    starts[digit] += 1;
  }
  edges = to;
  sorted = from;
}

/** Puts the `wanted` cheapest of `count` edges first, in order. Most of the others are dropped before the sort. */
export function sortCheapest(count: i32, wanted: i32): void {
  const topShift = 64 - DIGIT_BITS;
  countDigits(count, topShift);
  let lastDigit = 0;
  while (starts[lastDigit + 1] < <u32>wanted) lastDigit++;
  let kept = 0;
  for (let i = 0; i < count; i++) {
    const edge = edges[i];
    edges[kept] = edge;
    kept += i32(digitOf(edge, topShift) <= lastDigit);
  }
  for (let shift = 32; shift < 64; shift += DIGIT_BITS) sortByDigit(kept, shift);
}
