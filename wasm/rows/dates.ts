// Reads dates in their usual spelling. The host reads all others.
import { MINUS, QUOTE, SPACE } from './layout';
import { powerAt } from './numbers';

/** Reads two digits. Anything else gives a value so large that it spoils the whole date. */
function twoDigits(at: usize): i32 {
  const tens = <u32>load<u8>(at) - 48;
  const ones = <u32>load<u8>(at, 1) - 48;
  return tens < 10 && ones < 10 ? 10 * tens + ones : 10000;
}

/**
 * Returns the seconds since 1970 of a date such as 2024-01-31, with perhaps a time to the second, a fraction and a Z.
 * Any other spelling gives NaN.
 */
export function isoDate(first: usize, last: usize): f64 {
  const isQuoted = load<u8>(first) == QUOTE && load<u8>(last - 1) == QUOTE;
  const start = first + <usize>isQuoted;
  let end = last - <usize>isQuoted;
  if (end < start + 10 || load<u8>(start, 4) != MINUS || load<u8>(start, 7) != MINUS) return NaN;
  const year = 100 * twoDigits(start) + twoDigits(start + 2);
  const month = twoDigits(start + 5);
  const day = twoDigits(start + 8);
  const isLeap = year % 4 == 0 && (year % 100 != 0 || year % 400 == 0);
  const length = month == 2 ? 28 + <i32>isLeap : 30 + ((month + (month >> 3)) & 1);
  if (year < 1000 || year > 9999 || month < 1 || month > 12 || day < 1 || day > length) return NaN;
  // Years that start in March have their leap day last.
  const years = year - <i32>(month < 3);
  const days = 365 * years + years / 4 - years / 100 + years / 400 + (153 * ((month + 9) % 12) + 2) / 5 + day - 719469;
  if (end == start + 10) return 86400.0 * days;

  if (load<u8>(end - 1) == 90) end--;
  const between = load<u8>(start, 10);
  if (end < start + 19 || (between != SPACE && between != 84) || load<u8>(start, 13) != 58 || load<u8>(start, 16) != 58)
    return NaN;
  const hour = twoDigits(start + 11);
  const minute = twoDigits(start + 14);
  const second = twoDigits(start + 17);
  if (hour > 23 || minute > 59 || second > 59) return NaN;
  if (end > start + 19 && (load<u8>(start, 19) != 46 || end == start + 20 || end > start + 29)) return NaN;
  let fraction: u32 = 0;
  for (let at = start + 20; at < end; at++) {
    if (<u32>load<u8>(at) - 48 > 9) return NaN;
    fraction = 10 * fraction + load<u8>(at) - 48;
  }
  const whole = 86400.0 * days + (3600 * hour + 60 * minute + second);
  return fraction == 0 ? whole : whole + <f64>fraction / load<f64>(powerAt(<i32>(end - start) - 20));
}
