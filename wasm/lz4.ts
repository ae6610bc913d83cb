// LZ4's block format, in AssemblyScript. src/formats/lz4.ts is its host.

/** Copies may run this far past their end, so the host leaves as much room after the input and the output. */
export const SPARE = 16;

/** Unpacks the block from `at` to `end` to `out`, where matches may reach back to `start`. Returns the new `out`, or 0 if it is damaged. */
export function unpack(at: usize, end: usize, start: usize, out: usize, outEnd: usize): usize {
  while (at < end) {
    const token = <usize>load<u8>(at++);
    let literals = token >> 4;
    for (let more = literals == 15; more && at < end && literals < outEnd; at++) {
      literals += load<u8>(at);
      more = load<u8>(at) == 255;
    }
    if (literals > end - at || literals > outEnd - out) return 0;
    for (let i: usize = 0; i < literals; i += 16) v128.store(out + i, v128.load(at + i));
    at += literals;
    out += literals;
    if (at == end) break;

    const distance = <usize>load<u16>(at);
    at += 2;
    let length = (token & 15) + 4;
    for (let more = length == 19; more && at < end && length < outEnd; at++) {
      length += load<u8>(at);
      more = load<u8>(at) == 255;
    }
    if (at > end || distance == 0 || distance > out - start || length > outEnd - out) return 0;
    // A match may overlap itself, so no step is longer than its distance.
    if (distance >= 8) for (let i: usize = 0; i < length; i += 8) store<u64>(out + i, load<u64>(out + i - distance));
    else for (let i: usize = 0; i < length; i++) store<u8>(out + i, load<u8>(out + i - distance));
    out += length;
  }
  return out;
}
