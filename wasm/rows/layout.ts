// The bytes that the parser knows, and where its tables are in memory.

export const TAB: u8 = 9;
export const LF: u8 = 10;
export const CR: u8 = 13;
export const SPACE: u8 = 32;
export const QUOTE: u8 = 34;
export const HASH: u8 = 35;
export const PLUS: u8 = 43;
export const MINUS: u8 = 45;

export const MAX_COLUMNS = 4096;
export const MAX_POWER = 250;
/** A remembered cell has its owner, its length and column, its meaning, and up to 48 bytes. */
export const MEMORY_SLOTS = 2048;
export const SLOT_BYTES = 64;
export const SLOT_TEXT = 16;

export const VALUE_COUNT = 1 << 17;
export const TEXT_BYTES = 1 << 23;

/** A word for each column: 0 if it is not wanted, or else 1 + where its values start, negated for text. */
export const COLUMNS: usize = 1024;
export const POWERS: usize = COLUMNS + 4 * MAX_COLUMNS;
export const WHOLE_POWERS: usize = POWERS + 16 * (2 * MAX_POWER + 1);
/** The shuffles that align a short number's digits at the right, for each length and each place of the decimal mark. */
export const SHUFFLES: usize = WHOLE_POWERS + 8 * 20;
/** The vector constants. V8 would make a literal one anew at each use, but keeps a loaded one in a register. */
export const VECTORS: usize = SHUFFLES + 16 * 16 * 16;
export const REMEMBERED: usize = VECTORS + 16 * 5;
export const VALUES: usize = REMEMBERED + MEMORY_SLOTS * SLOT_BYTES;
export const TEXT: usize = VALUES + 8 * VALUE_COUNT;
