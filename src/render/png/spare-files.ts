/** Memory for frames' files, which is used again once they have been written, since new memory is slow to fill. */
import { sum } from '../../core/math.js';

const MOST_SPARE_BYTES = 2 ** 25;
/** The next frame's file may be a little longer. */
const ROOM = 1.125;

const lent = new WeakSet<ArrayBufferLike>();
const spare: ArrayBufferLike[] = [];

/** Like `Buffer.concat`, in spare memory if there is any. */
export function joinFile(parts: readonly Uint8Array[]): Buffer {
  const length = sum(parts.map((part) => part.length));
  const kept = spare.pop();
  const buffer = kept && kept.byteLength >= length ? kept : new ArrayBuffer(Math.ceil(ROOM * length));
  const file = Buffer.from(buffer, 0, length);
  parts.reduce((at, part) => (file.set(part, at), at + part.length), 0);
  lent.add(buffer);
  return file;
}

/** Nothing may read `file` afterwards. One that `joinFile` did not make is left alone. */
export function recycleFile({ buffer }: Uint8Array): void {
  const spareBytes = sum(spare.map(({ byteLength }) => byteLength));
  if (lent.delete(buffer) && spareBytes + buffer.byteLength <= MOST_SPARE_BYTES) spare.push(buffer);
}
