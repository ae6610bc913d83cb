/** Checks the lengths of the lists in Arrow's descriptions, which flechette would follow far past the end of a damaged file. */
import { inputError } from '../../core/errors.js';

/** The fields of a FlatBuffers table that are checked. */
interface Layout {
  /** The table's lists, by slot. A list of tables gives its items' layout, and any other is null. */
  readonly lists: Readonly<Record<number, (() => Layout) | null>>;
  /** The layouts of the tables that it refers to, by slot. */
  readonly tables?: Readonly<Record<number, Layout>>;
}

const FIELD: Layout = { lists: { 5: () => FIELD, 6: null } };
const SCHEMA: Layout = { lists: { 1: () => FIELD, 2: null } };
const BATCH: Layout = { lists: { 1: null, 2: null, 4: null } };
const FOOTER: Layout = { lists: { 2: null, 3: null, 4: null }, tables: { 1: SCHEMA } };
/** The layout of a message's header, by the message's type. */
const HEADERS: Partial<Record<number, Layout>> = { 1: SCHEMA, 2: { lists: {}, tables: { 1: BATCH } }, 3: BATCH };
const BLOCK_BYTES = 24;

/**
 * Throws if a list is longer than the file could hold. `fetch` is asked for each stretch of the descriptions before it
 * is read, so the rest of `bytes` may be empty.
 */
export function requireSoundLengths(
  bytes: ArrayBuffer,
  isFile: boolean,
  fetch: (start: number, length: number) => void,
): void {
  const view = new DataView(bytes);
  const follow = (at: number) => at + view.getUint32(at, true);
  const slotOf = (table: number, slot: number) => {
    const slots = table - view.getInt32(table, true);
    const offset = 4 + 2 * slot < view.getUint16(slots, true) ? view.getUint16(slots + 4 + 2 * slot, true) : 0;
    return offset === 0 ? undefined : table + offset;
  };
  // Every item of every list takes four bytes of the file at least.
  let room = bytes.byteLength / 4;

  function check(table: number, { lists, tables = {} }: Layout): void {
    for (const [slot, itemLayout] of Object.entries(lists)) {
      const at = slotOf(table, Number(slot));
      if (at === undefined) continue;
      const length = view.getUint32(follow(at), true);
      room -= length;
      if (room < 0) throw inputError('it is damaged: a list in its description is longer than the file');
      for (let i = 0; itemLayout && i < length; i++) check(follow(follow(at) + 4 + 4 * i), itemLayout());
    }
    for (const [slot, layout] of Object.entries(tables)) {
      const at = slotOf(table, Number(slot));
      if (at !== undefined) check(follow(at), layout);
    }
  }

  /** Returns where the next message starts. Older writers put no mark before a message's length. */
  function checkMessage(start: number): number {
    fetch(start, 8);
    const at = view.getInt32(start, true) === -1 ? start + 8 : start + 4;
    const length = view.getUint32(at - 4, true);
    if (length === 0) return Infinity;
    fetch(at, length);
    const [type, header, body] = [1, 2, 3].map((slot) => slotOf(follow(at), slot));
    const layout = type === undefined ? undefined : HEADERS[view.getUint8(type)];
    if (layout && header !== undefined) check(follow(header), layout);
    return at + length + (body === undefined ? 0 : Number(view.getBigUint64(body, true)));
  }

  if (!isFile) {
    for (let at = 0; at + 8 <= bytes.byteLength;) at = checkMessage(at);
    return;
  }
  fetch(bytes.byteLength - 10, 10);
  const footerBytes = view.getUint32(bytes.byteLength - 10, true);
  fetch(bytes.byteLength - 10 - footerBytes, footerBytes);
  const footer = follow(bytes.byteLength - 10 - footerBytes);
  check(footer, FOOTER);
  for (const at of [2, 3].flatMap((slot) => slotOf(footer, slot) ?? []))
    for (let i = 0; i < view.getUint32(follow(at), true); i++)
      checkMessage(Number(view.getBigUint64(follow(at) + 4 + BLOCK_BYTES * i, true)));
}
