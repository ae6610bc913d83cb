/** Does `target.set(source)` with memcpy. V8's `set` copies a word at a time if either array is shared. */
export function copyBytes(source: Uint8Array, target: Uint8Array): void {
  if (source.length > 0) Buffer.from(target.buffer, target.byteOffset, source.length).fill(source);
}

type Values = Uint8Array | Int16Array | Uint16Array | Float32Array | Float64Array | Int32Array | Uint32Array;

/** Does `target.set(source, at)`, as quickly as `copyBytes` if both arrays have the same type. */
export function copyValues(source: Values, target: Values, at = 0): void {
  const { buffer, byteOffset, byteLength, BYTES_PER_ELEMENT } = source;
  if (source.constructor !== target.constructor || at + source.length > target.length) target.set(source, at);
  else
    copyBytes(
      new Uint8Array(buffer, byteOffset, byteLength),
      new Uint8Array(target.buffer, target.byteOffset + at * BYTES_PER_ELEMENT),
    );
}
