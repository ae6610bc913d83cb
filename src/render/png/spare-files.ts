/** Memory for frames' files, which is used again once they have been written, since new memory is slow to fill. */
import { sum } from '../../core/math.js';

const MOST_SPARE_BYTES = 2 ** 25;
/** New memory is this much larger than its file, since the next frame's may be a little longer. */
const ROOM = 1.125;

const lent = new WeakSet<ArrayBufferLike>();
const spare: ArrayBufferLike[] = [];

/** Joins parts as `Buffer.concat` does, but in spare memory if there is any. */
export function joinFile(parts: readonly Uint8Array[]): Buffer {
  const length = sum(parts.map((part) => part.length));
  const kept = spare.pop();
  const buffer = kept && kept.byteLength >= length ? kept : new ArrayBuffer(Math.ceil(ROOM * length));
  const file = Buffer.from(buffer, 0, length);
  let at = 0;
  for (const part of parts) {
    file.set(part, at);
    at += part.length;
  }
  lent.add(buffer);
  return file;
}

/** Takes back a file's memory, if `joinFile` lent it. Nothing may read the file afterwards. */
export function recycleFile({ buffer }: Uint8Array): void {
  const spareBytes = sum(spare.map(({ byteLength }) => byteLength));
  if (lent.delete(buffer) && spareBytes + buffer.byteLength <= MOST_SPARE_BYTES) spare.push(buffer);
}
