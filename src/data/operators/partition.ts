/** The rows that have one value of a column. Facets each ask for theirs at the same time, and share one pass. */
import { ceilDiv, type Span } from '../../core/math.js';
import { allocate, BLOCK_ROWS, overRows, task } from '../../core/parallel.js';
import { arrayOf, isLabels, type Column, type RowArray } from '../column.js';
import { withRows, type Frame } from '../frame.js';

/** A key is a label's code or a whole number, below this. */
export const KEY_COUNT = 1024;
/** Rows are also counted under two more keys: those with no value, and those with any other. */
const MISSING = KEY_COUNT;
const SLOTS = KEY_COUNT + 2;

function slotOf(value: number, none: number): number {
  if (value === (value & (KEY_COUNT - 1))) return value & (KEY_COUNT - 1);
  return value === none || Number.isNaN(value) ? MISSING : MISSING + 1;
}

/** A block's part of a table that has a value for each slot of each block. */
const slotsOf = (table: Uint32Array, first: number) => table.subarray((first / BLOCK_ROWS) * SLOTS).subarray(0, SLOTS);

export const countKeys = task(
  import.meta.url,
  'countKeys',
  ({ first, end }: Span, keys: RowArray, counts: Uint32Array) => {
    const none = keys instanceof Int32Array ? -1 : NaN;
    const blockCounts = slotsOf(counts, first);
    for (let row = first; row < end; row++) blockCounts[slotOf(keys[row], none)]++;
  },
);

interface Move {
  readonly source: RowArray;
  readonly target: RowArray;
}

/** `starts` has the first place of each block's rows of each key that `isWanted`. */
export const moveRows = task(
  import.meta.url,
  'moveRows',
  (
    { first, end }: Span,
    keys: RowArray,
    isWanted: Uint8Array,
    starts: Uint32Array,
    moves: readonly Move[],
    order: Uint32Array,
  ) => {
    const next = slotsOf(starts, first);
    const rows = new Uint32Array(end - first);
    const places = new Uint32Array(end - first);
    let kept = 0;
    // This loop has no branch on the key, which in unsorted data the processor could not predict.
    for (let row = first; row < end; row++) {
      const slot = slotOf(keys[row], NaN);
      rows[kept] = row;
      places[kept] = next[slot]++;
      kept += isWanted[slot];
    }
    for (let i = 0; i < kept; i++) order[places[i]] = rows[i];
    for (const { source, target } of moves) for (let i = 0; i < kept; i++) target[places[i]] = source[rows[i]];
  },
  // Marking this task as a read lets `POOL.whenReading` tell the main thread that it is free for other work.
  'read',
);

interface Partition {
  /** Where each wanted key's rows are in the arrays. */
  readonly spans: ReadonlyMap<number, Span>;
  readonly order: Uint32Array;
  readonly moved: ReadonlyMap<RowArray, RowArray>;
  readonly hasMissing: boolean;
}

interface Request {
  readonly wanted: Set<number>;
  readonly arrays: Set<RowArray>;
}

/** The requests whose keys are still being counted. Other callers may add to one until the count ends. */
const pendingRequests = new WeakMap<RowArray, Request & { readonly done: Promise<Partition> }>();

async function partition(keys: RowArray, { wanted, arrays }: Request): Promise<Partition> {
  const starts = allocate(Uint32Array, SLOTS * ceilDiv(keys.length, BLOCK_ROWS), true);
  await overRows(countKeys, keys.length, keys, starts).finally(() => pendingRequests.delete(keys));
  let hasMissing = false;
  for (let at = MISSING; at < starts.length; at += SLOTS) hasMissing ||= starts[at] > 0;
  const isWanted = new Uint8Array(SLOTS);
  const spans = new Map<number, Span>();
  let end = 0;
  for (const key of wanted) {
    const first = end;
    for (let at = key; at < starts.length; at += SLOTS) {
      const count = starts[at];
      starts[at] = end;
      end += count;
    }
    isWanted[key] = 1;
    spans.set(key, { first, end });
  }
  // Threads must see even a short result, since they fill it from the whole column.
  const isShared = keys.buffer instanceof SharedArrayBuffer;
  const order = allocate(Uint32Array, end, isShared);
  const moves = [...arrays].map((source) => ({
    source,
    target: allocate<RowArray>(source.constructor as Float64ArrayConstructor, end, isShared),
  }));
  await overRows(moveRows, keys.length, keys, isWanted, starts, moves, order);
  return { spans, order, moved: new Map(moves.map(({ source, target }) => [source, target])), hasMissing };
}

/** The frame's rows in which `column` has the key. */
export async function rowsWithKey(
  frame: Frame,
  column: Column,
  key: number,
): Promise<{ kept: Frame; hasMissing: boolean }> {
  const { columns, source, count } = frame;
  const keys = arrayOf(column);
  let request = pendingRequests.get(keys);
  if (!request) {
    const fresh = { wanted: new Set<number>(), arrays: new Set<RowArray>() };
    request = { ...fresh, done: partition(keys, fresh) };
    pendingRequests.set(keys, request);
  }
  request.wanted.add(key);
  for (const whole of columns.values()) request.arrays.add(arrayOf(whole));
  if (source) request.arrays.add(source.rows);

  const { spans, order, moved, hasMissing } = await request.done;
  const { first, end } = spans.get(key) as Span;
  if (end - first === count) return { kept: frame, hasMissing };
  const partOf = <T extends RowArray>(values: T) => moved.get(values)?.subarray(first, end) as T;
  const pick = (whole: Column) =>
    isLabels(whole) ? { labels: whole.labels, codes: partOf(whole.codes) } : partOf(whole);
  const rows = order.subarray(first, end);
  return { kept: withRows(frame, rows, [...columns.values()].map(pick), source && partOf(source.rows)), hasMissing };
}
