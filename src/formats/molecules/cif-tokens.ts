/** Splits the lines of a CIF file into keywords and values, without making a string of each value. */
import { HASH, QUOTE, SPACE } from '../bytes.js';

const [APOSTROPHE, POINT, SEMICOLON, QUESTION, UNDERSCORE] = Buffer.from("'.;?_");

export interface TokenTaker {
  /** Takes a name, loop_ or a block's heading, in lower case. Returns true to end the reading. */
  takeKeyword(word: string): boolean;
  /** Takes a value, which is empty if it is unknown or runs over several lines. */
  takeValue(bytes: Buffer, start: number, end: number): void;
}

/** Returns the place of the quote that ends a value, or −1. Only a quote before a blank does. */
function closingQuote(bytes: Buffer, start: number, end: number): number {
  for (let at = start + 1; at < end; at++) if (bytes[at] === bytes[start] && bytes[at + 1] <= SPACE) return at;
  return -1;
}

function keywordAt(bytes: Buffer, start: number, end: number): string | undefined {
  if (bytes[start] !== UNDERSCORE && !(end - start > 4 && bytes[start + 4] === UNDERSCORE)) return undefined;
  const word = bytes.toString('latin1', start, end).toLowerCase();
  return /^(_|loop_$|data_)/.test(word) ? word : undefined;
}

/** Returns a function for `eachLineOfBytes` that passes each line's tokens to `taker`. */
export function cifTokenizer(taker: TokenTaker): (bytes: Buffer, start: number, end: number) => boolean {
  let isInText = false;
  return (bytes, first, last) => {
    const isFence = bytes[first] === SEMICOLON;
    if (isFence) isInText = !isInText;
    if (isFence && isInText) taker.takeValue(bytes, first, first);
    if (isInText || isFence) return false;
    for (let start = first; start < last && bytes[start] !== HASH; start++) {
      const byte = bytes[start];
      if (byte <= SPACE) continue;
      const close = byte === QUOTE || byte === APOSTROPHE ? closingQuote(bytes, start, last) : -1;
      let end = Math.max(start, close) + 1;
      while (bytes[end] > SPACE) end++;
      const keyword = close < 0 ? keywordAt(bytes, start, end) : undefined;
      if (keyword !== undefined) {
        if (taker.takeKeyword(keyword)) return true;
      } else if (close >= 0) taker.takeValue(bytes, start + 1, close);
      else taker.takeValue(bytes, start, end - start === 1 && (byte === POINT || byte === QUESTION) ? start : end);
      start = end;
    }
    return false;
  };
}
