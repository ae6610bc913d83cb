// Cuts rows of text into cells and reads their numbers, in AssemblyScript. src/formats/text/row-parser.ts is its host.
import { isoDate } from './rows/dates';
import {
  COLUMNS,
  CR,
  HASH,
  LF,
  MAX_COLUMNS,
  MEMORY_SLOTS,
  MINUS,
  QUOTE,
  REMEMBERED,
  SHUFFLES,
  SLOT_BYTES,
  SLOT_TEXT,
  SPACE,
  TAB,
  TEXT,
  TEXT_BYTES,
  VALUES,
  VECTORS,
} from './rows/layout';
import { powerAt, scanNumber, storePowers } from './rows/numbers';

export { COLUMNS, TEXT, TEXT_BYTES, VALUE_COUNT, VALUES } from './rows/layout';

/** Returns the value, or the label's code, of a cell that is not a plain number. */
declare function meaningOf(start: usize, end: usize, column: i32): f64;
/** Whether a line that starts with # is a comment. */
declare function isComment(start: usize, end: usize): bool;
/** Throws for a row with the wrong number of cells. */
declare function refuseRow(cells: i32): void;
/** Throws for a line that is too long. */
declare function refuseLength(): void;

const MAX_LINE_BYTES: usize = 1 << 20;
/** The rows to wait after one that is not all short numbers, since the next ones probably are not either. */
const ROWS_BETWEEN_TRIES = 16;
let owner = 0;
let columnCount = 0;
let separator: u8 = 0;
/** The decimal mark, or −1 if it is also the separator, and so is a mark only inside quotes. */
let mark = 0;
let allowsSurplus = false;
let hasCounts = false;
let readsDates = false;
let position: usize = 0;
let lines = 0;
let innerLines = 0;

/** Fills the tables. */
export function start(): void {
  memory.grow(<i32>((TEXT + TEXT_BYTES) >> 16) + 2);
  storePowers();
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

/** Sets the parser up for a reader. `number` tells its remembered cells from another's. */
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

/**
 * Returns `meaningOf` a cell, from a cache. Most cells that are not numbers repeat, so few need to be made into
 * strings.
 */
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

/** Returns the end of a cell that may be quoted as in RFC 4180, or 0 if its quotes do not close by `end`. */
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
      let stop = wanted > 0 ? scanNumber(at, mark, target) : at;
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
