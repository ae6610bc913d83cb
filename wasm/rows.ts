// Cuts rows of text into cells and reads their numbers, in AssemblyScript. src/formats/text/row-parser.ts is its host.

/** For any cell that is not a plain number: its value, or its label's code. */
declare function meaningOf(start: usize, end: usize, column: i32): f64;
/** For a line that starts with #. */
declare function isComment(start: usize, end: usize): bool;
/** Throws. */
declare function refuseRow(cells: i32): void;
/** Throws. */
declare function refuseLength(): void;

const TAB: u8 = 9;
const LF: u8 = 10;
const CR: u8 = 13;
const SPACE: u8 = 32;
const QUOTE: u8 = 34;
const HASH: u8 = 35;
const PLUS: u8 = 43;
const MINUS: u8 = 45;

const MAX_COLUMNS = 4096;
const MAX_LINE_BYTES: usize = 1 << 20;
const MAX_POWER = 250;
/** Where a row is not all short numbers, the next ones probably are not either. */
const ROWS_BETWEEN_TRIES = 16;
/** A remembered cell has its owner, its length and column, its meaning, and up to 48 bytes. */
const MEMORY_SLOTS = 2048;
const SLOT_BYTES = 64;
const SLOT_TEXT = 16;

export const VALUE_COUNT = 1 << 17;
export const TEXT_BYTES = 1 << 23;

/** For each column: 0 if it is not wanted, else 1 + where its values start, negated for text. */
export const COLUMNS: usize = 1024;
const POWERS: usize = COLUMNS + 4 * MAX_COLUMNS;
const WHOLE_POWERS: usize = POWERS + 16 * (2 * MAX_POWER + 1);
/** For each length of a short number and each place of its mark: the shuffle that sets its digits at the right. */
const SHUFFLES: usize = WHOLE_POWERS + 8 * 20;
/** V8 would make a vector constant anew at each use, and keeps one that was loaded in a register. */
const VECTORS: usize = SHUFFLES + 16 * 16 * 16;
const REMEMBERED: usize = VECTORS + 16 * 5;
export const VALUES: usize = REMEMBERED + MEMORY_SLOTS * SLOT_BYTES;
export const TEXT: usize = VALUES + 8 * VALUE_COUNT;

let owner = 0;
let columnCount = 0;
let separator: u8 = 0;
/** −1 where it is also the separator, and so is a mark only inside quotes. */
let mark = 0;
let allowsSurplus = false;
let hasCounts = false;
let readsDates = false;
let position: usize = 0;
let lines = 0;
let innerLines = 0;

/** What rounding takes from the product a·b, by Dekker's splitting. */
function productError(a: f64, b: f64): f64 {
  const aHigh = 134217729 * a - (134217729 * a - a);
  const bHigh = 134217729 * b - (134217729 * b - b);
  return aHigh * bHigh - a * b + aHigh * (b - bHigh) + (a - aHigh) * bHigh + (a - aHigh) * (b - bHigh);
}

function powerAt(power: i32): usize {
  return POWERS + 16 * (MAX_POWER + power);
}

function storePower(power: i32, high: f64, low: f64): void {
  store<f64>(powerAt(power), high + low);
  store<f64>(powerAt(power), low - (high + low - high), 8);
}

/** Powers of ten as sums of two doubles, good to about 2⁻⁹⁶. */
export function start(): void {
  memory.grow(<i32>((TEXT + TEXT_BYTES) >> 16) + 2);
  storePower(0, 1, 0);
  for (let power = 1; power <= MAX_POWER; power++) {
    const large = load<f64>(powerAt(power - 1));
    storePower(power, 10 * large, productError(large, 10) + 10 * load<f64>(powerAt(power - 1), 8));
    const small = load<f64>(powerAt(1 - power));
    const tenth = small / 10;
    storePower(-power, tenth, (small - 10 * tenth - productError(tenth, 10) + load<f64>(powerAt(1 - power), 8)) / 10);
  }
  for (let power = 0, value: u64 = 1; power < 20; power++, value *= 10) store<u64>(WHOLE_POWERS + 8 * power, value);
  for (let length = 0; length < 16; length++) {
    for (let point = 0; point <= length; point++) {
      for (let lane = 15, from = length - 1; lane >= 0; lane--, from--) {
        if (from == point) from--;
        store<i8>(SHUFFLES + 16 * (16 * length + point) + lane, <i8>from);
      }
    }
  }
  v128.store(VECTORS, i8x16.splat(48));
  v128.store(VECTORS, i8x16.splat(9), 16);
  v128.store(VECTORS, i16x8.splat((10 << 8) + 1), 32);
  v128.store(VECTORS, i32x4.splat((1 << 16) + 100), 48);
  v128.store(VECTORS, i32x4.splat((1 << 16) + 10000), 64);
}

/** `number` tells one reader's remembered cells from another's. */
export function configure(
  number: i32,
  columns: i32,
  separatorByte: u8,
  markByte: u8,
  surplus: bool,
  counts: bool,
  dates: bool,
): void {
  owner = number;
  columnCount = columns;
  separator = separatorByte;
  mark = markByte == separatorByte ? -1 : <i32>markByte;
  allowsSurplus = surplus;
  hasCounts = counts;
  readsDates = dates;
  position = TEXT;
  lines = 0;
}

export function bytesTaken(): usize {
  return position - TEXT;
}

export function linesTaken(): i32 {
  return lines;
}

/** mantissa·10^power, correctly rounded; or NaN where two doubles cannot tell which way it rounds. */
function scaled(mantissa: u64, power: i32, isCut: bool): f64 {
  const high = <f64>mantissa;
  const low = <f64>(<i64>(mantissa - <u64>high));
  const factor = load<f64>(powerAt(power));
  const product = high * factor;
  const rest = productError(high, factor) + high * load<f64>(powerAt(power), 8) + low * factor;
  const doubt = product * (isCut ? 2e-18 : 1e-24);
  return product + (rest + doubt) == product + (rest - doubt) ? product + rest : NaN;
}

/** Stores a plain decimal number at `target`, and returns where it ends. Returns `start` for anything else. */
function scanNumber(start: usize, target: usize): usize {
  const sign = load<u8>(start);
  const first = start + <usize>((<i32>(sign == MINUS)) | (<i32>(sign == PLUS)));
  let at = first;
  let fraction: usize = 0;
  let mantissa: u64 = 0;
  let dropped = 0;
  while (true) {
    // Up to eight digits at once.
    let digits = load<u64>(at) ^ 0x3030303030303030;
    const count = <i32>(ctz(((digits + 0x7676767676767676) | digits) & 0x8080808080808080) >> 3);
    if (count > 0 && mantissa < load<u64>(WHOLE_POWERS + 8 * (19 - count))) {
      digits <<= 64 - 8 * count;
      digits = (digits * 10 + (digits >> 8)) & 0x00ff00ff00ff00ff;
      digits = (digits * 100 + (digits >> 16)) & 0x0000ffff0000ffff;
      mantissa = mantissa * load<u64>(WHOLE_POWERS + 8 * count) + ((digits * 10000 + (digits >> 32)) & 0xffffffff);
    } else {
      for (let i = 0; i < count; i++) {
        if (mantissa < 1000000000000000000) mantissa = 10 * mantissa + ((digits >> (8 * i)) & 15);
        else dropped++;
      }
    }
    at += count;
    if (count == 8) continue;
    if (fraction != 0 || <i32>load<u8>(at) != mark) break;
    fraction = ++at;
  }
  if (at - first == <usize>(fraction != 0)) return start;
  let power = dropped - (fraction != 0 ? <i32>(at - fraction) : 0);
  if ((load<u8>(at) | 32) == 101) {
    const direction = load<u8>(++at);
    if (direction == MINUS || direction == PLUS) at++;
    const exponentAt = at;
    let exponent = 0;
    for (; <u32>load<u8>(at) - 48 < 10 && exponent < 1000; at++) exponent = 10 * exponent + load<u8>(at) - 48;
    if (at == exponentAt) return start;
    power += direction == MINUS ? -exponent : exponent;
  }
  let value: f64;
  if (mantissa >> 53 == 0 && <u32>(power + 22) <= 22) value = <f64>(<i64>mantissa) / load<f64>(powerAt(-power));
  else if (abs(power) > MAX_POWER || isNaN((value = scaled(mantissa, power, dropped > 0)))) return start;
  store<u64>(target, reinterpret<u64>(value) | ((<u64>(sign == MINUS)) << 63));
  return at;
}

/** Far from any real value, so that one cell which is no digit spoils the whole date. */
function twoDigits(at: usize): i32 {
  const tens = <u32>load<u8>(at) - 48;
  const ones = <u32>load<u8>(at, 1) - 48;
  return tens < 10 && ones < 10 ? 10 * tens + ones : 10000;
}

/** The seconds of 2024-01-31, with perhaps a time to the second, a fraction and a Z; or NaN for any other spelling. */
function isoDate(first: usize, last: usize): f64 {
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

/** Most cells that are not numbers repeat, and are then known by their bytes without making a string. */
function rememberedMeaning(start: usize, end: usize, column: i32): f64 {
  const length = end - start;
  if (length > <usize>(SLOT_BYTES - SLOT_TEXT)) return meaningOf(start, end, column);
  const key = <i32>length * MAX_COLUMNS + column;
  let hash = <u32>column;
  for (let at = start; at < end; at++) hash = 31 * hash + load<u8>(at);
  const slot = REMEMBERED + SLOT_BYTES * (hash % MEMORY_SLOTS);
  let isKnown = load<i32>(slot) == owner && load<i32>(slot, 4) == key;
  for (let i: usize = 0; isKnown && i < length; i++) isKnown = load<u8>(slot + i, SLOT_TEXT) == load<u8>(start + i);
  if (!isKnown) {
    store<f64>(slot, meaningOf(start, end, column), 8);
    store<i32>(slot, owner);
    store<i32>(slot, key, 4);
    memory.copy(slot + SLOT_TEXT, start, length);
  }
  return load<f64>(slot, 8);
}

function isLineEnd(byte: u8): bool {
  return byte == LF || byte == CR;
}

function endsCell(byte: u8): bool {
  return byte == separator || byte == LF || byte == CR || (byte == TAB && separator == SPACE);
}

function skipBlanks(start: usize): usize {
  let at = start;
  while (load<u8>(at) == SPACE || (load<u8>(at) == TAB && separator != TAB)) at++;
  return at;
}

/** As RFC 4180 quotes cells. 0 if its quotes do not close by `end`. */
function cellEnd(start: usize, end: usize): usize {
  let at = start;
  // A doubled quote closes the quotes and opens them again.
  while (load<u8>(at) == QUOTE) {
    for (at++; at < end && load<u8>(at) != QUOTE; at++) if (load<u8>(at) == LF) innerLines++;
    if (at++ >= end) return 0;
  }
  while (!endsCell(load<u8>(at))) at++;
  return at;
}

function afterLineEnd(at: usize): usize {
  return at + (load<u8>(at) == CR && load<u8>(at + 1) == LF ? 2 : 1);
}

/**
 * Takes rows from number `first` on, for as long as each cell is a number of under 16 bytes with no exponent, which
 * is twice as quick as `parse` alone. Exported only so that it is not inlined there, where registers are short.
 */
export function takeShortNumbers(end: usize, first: i32, most: i32): i32 {
  const zeros = v128.load(VECTORS), nines = v128.load(VECTORS, 16), marks = i8x16.splat(<i8>mark); // prettier-ignore
  const byTen = v128.load(VECTORS, 32), byHundred = v128.load(VECTORS, 48), byMyriad = v128.load(VECTORS, 64); // prettier-ignore
  const last: usize = 4 * (columnCount - 1);
  let at = position;
  let row = first;
  for (; at < end && row < most; row++) {
    for (let column: usize = 0; ; column += 4) {
      while (load<u8>(at) == SPACE) at++;
      const bytes = v128.load(at);
      const values = i8x16.sub(bytes, zeros);
      const areDigits = i8x16.le_u(values, nines);
      const digits = i8x16.bitmask(areDigits);
      const points = i8x16.bitmask(i8x16.eq(bytes, marks));
      const sign = <i32>(load<u8>(at) == MINUS);
      const length = ctz(~(digits | (points & -points) | sign));
      const wanted = load<i32>(column, COLUMNS);
      if (length == 16) return row;
      if (ctz(digits) >= length) return row;
      if (wanted < 0) return row;
      if (wanted > 0) {
        const point = min(ctz(points), length);
        const ones = i8x16.swizzle(v128.and(values, areDigits), v128.load(16 * (16 * length + point), SHUFFLES));
        const fours = i32x4.dot_i16x8_s(i16x8.shr_u(i16x8.mul(ones, byTen), 8), byHundred);
        const eights = i32x4.dot_i16x8_s(i16x8.narrow_i32x4_u(fours, fours), byMyriad);
        const mantissa = <i64>i32x4.extract_lane(eights, 0) * 100000000 + i32x4.extract_lane(eights, 1);
        const value = <f64>mantissa / load<f64>(powerAt(max(length - point - 1, 0)));
        store<u64>(8 * (wanted + row), reinterpret<u64>(value) | ((<u64>sign) << 63), VALUES - 8);
      }
      at += length;
      if (column == last) break;
      if (load<u8>(at++) != separator) return row;
    }
    if (load<u8>(at) != LF) {
      if (separator == SPACE) at = skipBlanks(at);
      if (load<u8>(at) == CR) at++;
      if (load<u8>(at) != LF) return row;
    }
    if (at - position > MAX_LINE_BYTES) return row;
    position = min(++at, end);
    lines++;
  }
  return row;
}

/** Takes up to `most` rows from text that ends with a line end, and stops early at one whose quotes run on past it. */
export function parse(length: usize, most: i32): i32 {
  const end = TEXT + length;
  const isSpaced = separator == SPACE;
  let rows = 0;
  let nextTry = columnCount > 1 && mark >= 0 ? 0 : most;
  while (position < end && rows < most) {
    if (rows >= nextTry) {
      const before = rows;
      rows = takeShortNumbers(end, rows, most);
      nextTry = rows + (rows > before ? 1 : ROWS_BETWEEN_TRIES);
      continue;
    }
    let at = skipBlanks(position);
    if (load<u8>(at) == HASH) {
      let stop = at;
      while (!isLineEnd(load<u8>(stop))) stop++;
      if (isComment(at, stop)) at = stop;
    }
    let cells = 0;
    let filledCells = 0;
    innerLines = 0;
    while (!((isSpaced || cells == 0) && isLineEnd(load<u8>(at)))) {
      const wanted = cells < columnCount ? load<i32>(COLUMNS + 4 * cells) : 0;
      const target = VALUES + 8 * (abs(wanted) - 1 + rows);
      let stop = wanted > 0 ? scanNumber(at, target) : at;
      if (stop == at || !endsCell(load<u8>(stop))) {
        stop = cellEnd(at, end);
        if (stop == 0) return rows;
        if (stop - position > MAX_LINE_BYTES) refuseLength();
        const date = wanted > 0 && readsDates ? isoDate(at, stop) : NaN;
        if (wanted != 0) store<f64>(target, isNaN(date) ? rememberedMeaning(at, stop, cells) : date);
      }
      cells++;
      if (stop - at > 2 || (stop > at && load<u8>(at) != QUOTE)) filledCells = cells;
      at = stop;
      if (isLineEnd(load<u8>(at))) break;
      at = skipBlanks(at + 1);
    }
    if (at - position > MAX_LINE_BYTES) refuseLength();
    if (filledCells > 0 && !(cells == 1 && hasCounts)) {
      if (cells < columnCount || (filledCells > columnCount && !allowsSurplus)) refuseRow(cells);
      rows++;
    }
    position = min(afterLineEnd(at), end);
    lines += 1 + innerLines;
  }
  return rows;
}

/**
 * Counts the lines that start from `from` up to `to`, and those of them that are neither blank nor a comment.
 * VALUES gets the two counts and the first line's start. The byte before `from` must be there.
 */
export function countLines(from: usize, to: usize): void {
  let count = 0;
  let filled = 0;
  let first: usize = 0;
  for (let block = TEXT + from - 1; block < TEXT + to - 1; block += 16) {
    const bytes = v128.load(block);
    const feeds = i8x16.eq(bytes, i8x16.splat(LF));
    const returns = v128.andnot(i8x16.eq(bytes, i8x16.splat(CR)), i8x16.eq(v128.load(block, 1), i8x16.splat(LF)));
    for (let ends = i8x16.bitmask(v128.or(feeds, returns)); ends != 0; ends &= ends - 1) {
      let at = block + ctz(ends) + 1;
      if (at >= TEXT + to) break;
      if (count++ == 0) first = at - TEXT;
      while (load<u8>(at) == SPACE || load<u8>(at) == TAB) at++;
      if (!isLineEnd(load<u8>(at)) && load<u8>(at) != HASH) filled++;
    }
  }
  store<f64>(VALUES, count);
  store<f64>(VALUES, filled, 8);
  store<f64>(VALUES, <f64>first, 16);
}
