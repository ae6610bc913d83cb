/** `target.set(source)`, which V8 does a word at a time where either is shared. `fill` is a plain memcpy. */
export function copyBytes(source: Uint8Array, target: Uint8Array): void {
  if (source.length > 0) Buffer.from(target.buffer, target.byteOffset, source.length).fill(source);
}
