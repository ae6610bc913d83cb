// Deflate with runs as its only matches, in AssemblyScript. src/render/png/deflate.ts is its host, and makes the codes.

const SHORTEST_RUN = 4;
const LONGEST_RUN = 258;

/** For each byte and each length of run: how often it comes, and later its bits with their number in the top byte. */
export const TABLE: usize = 1024;
export const INPUT: usize = TABLE + 4 * (256 + LONGEST_RUN + 1) + 4;

/** How many bytes from `at` repeat the one before them. */
function runAt(at: usize, end: usize): usize {
  const most = min<usize>(LONGEST_RUN, end - at);
  const repeated = <u64>load<u8>(at - 1) * 0x0101010101010101;
  let length: usize = 0;
  while (length < most && load<u64>(at + length) == repeated) length += 8;
  return min(most, length + <usize>(ctz(load<u64>(at + length) ^ repeated) >> 3));
}

/** Turns bytes into tokens of 16 bits, each a byte or 256 plus a run's length, and counts them. Returns where they end. */
export function tokenize(length: usize, tokens: usize): usize {
  memory.fill(TABLE, 0, INPUT - TABLE);
  const end = INPUT + length;
  for (let at = INPUT; at < end; tokens += 2) {
    const isRun = load<u32>(at) == load<u32>(at - 1) && at > INPUT && at + SHORTEST_RUN <= end;
    const run = isRun ? runAt(at, end) : 1;
    const token = isRun ? run + 256 : <usize>load<u8>(at);
    store<u16>(tokens, <u16>token);
    store<u32>(4 * token, load<u32>(4 * token, TABLE) + 1, TABLE);
    at += run;
  }
  return tokens;
}

/** Writes the tokens' bits from bit number `first` of the memory at `out`, and returns the number of the next. */
export function pack(tokens: usize, end: usize, out: usize, first: u32): u32 {
  let at = out + (first >> 3);
  let count = <u64>(first & 7);
  let bits = <u64>load<u8>(at);
  for (; tokens < end; tokens += 2) {
    const code = <u64>load<u32>(4 * <usize>load<u16>(tokens), TABLE);
    bits |= (code & 0xffffff) << count;
    count += code >> 24;
    store<u64>(at, bits);
    at += <usize>(count >> 3);
    bits >>= count & 56;
    count &= 7;
  }
  return 8 * <u32>(at - out) + <u32>count;
}

/** Adds the input to an Adler sum. */
export function adler(length: usize, before: u32): u32 {
  let low = before & 0xffff;
  let high = before >> 16;
  for (let at = INPUT, end = INPUT + length; at < end; low %= 65521, high %= 65521)
    for (const stop = min(end, at + 5552); at < stop; at++) high += low += load<u8>(at);
  return (high << 16) | low;
}
