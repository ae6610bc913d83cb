/** What h5wasm does not tell of a dataset, from the messages of its object header: its floats' bits and its fill value. */
import { readStored, type FileVersion } from '../file-version.js';

const MESSAGE = { datatype: 3, fillValue: 5, continuation: 16 };
const MOST_BLOCKS = 64;
const MOST_BLOCK_BYTES = 2 ** 20;
const SIGNATURE = '\x89HDF\r\n';

/** Returns the first message of each type, from a header of version 1 or 2 with addresses of eight bytes. */
export function readMessages(file: FileVersion, address: number): Map<number, Buffer> {
  // Addresses count from the superblock, which a user's block may precede.
  const base = [0, 512, 1024, 2048].find((at) => readStored(file, at, 6).toString('latin1') === SIGNATURE) ?? 0;
  const head = readStored(file, base + address, 48);
  const isSecond = head.toString('latin1', 0, 4) === 'OHDR';
  const flags = head[5];
  const sizeAt = 6 + (flags & 32 ? 16 : 0) + (flags & 16 ? 4 : 0);
  const sizeBytes = 1 << (flags & 3);
  const blocks = isSecond
    ? [[address + sizeAt + sizeBytes, head.readUIntLE(sizeAt, Math.min(sizeBytes, 6))]]
    : [[address + 16, head.readUInt32LE(8)]];
  const orderBytes = flags & 4 ? 2 : 0;
  const prefix = isSecond ? 4 + orderBytes : 8;
  const messages = new Map<number, Buffer>();
  for (let i = 0; i < Math.min(blocks.length, MOST_BLOCKS); i++) {
    const bytes = readStored(file, base + blocks[i][0], Math.min(blocks[i][1], MOST_BLOCK_BYTES));
    for (let at = 0; at + prefix <= bytes.length;) {
      const body = bytes.subarray(at + prefix, at + prefix + bytes.readUInt16LE(at + (isSecond ? 1 : 2)));
      if (bytes[at] === MESSAGE.continuation) {
        const [start, length] = [0, 8].map((offset) => Number(body.readBigUInt64LE(offset)));
        // A later block of version 2 lies between a signature and a checksum.
        blocks.push(isSecond ? [start + 4, length - 8] : [start, length]);
      } else if (!messages.has(bytes[at])) messages.set(bytes[at], body);
      at += prefix + body.length;
    }
  }
  return messages;
}

/** Returns the bytes of the fill value that a dataset's writer has set, if any. */
export function fillValueIn(messages: ReadonlyMap<number, Buffer>): Buffer | undefined {
  const body = messages.get(MESSAGE.fillValue);
  if (!body || !(body[0] < 3 ? body[3] : body[1] & 32)) return undefined;
  const at = body[0] < 3 ? 4 : 2;
  const size = body.readUInt32LE(at);
  return size > 0 ? body.subarray(at + 4, at + 4 + size) : undefined;
}

/** Returns a function that decodes a float whose fields have unusual widths, as SWIFT's lossy filters write. */
export function floatDecoder(messages: ReadonlyMap<number, Buffer>): ((bits: bigint) => number) | undefined {
  const body = messages.get(MESSAGE.datatype);
  if (!body || (body[0] & 15) !== 1) return undefined;
  const [exponentAt, exponentBits, mantissaAt, mantissaBits] = body.subarray(12, 16);
  const bias = body.readUInt32LE(16);
  const field = (bits: bigint, at: number, width: number) => Number(BigInt.asUintN(width, bits >> BigInt(at)));
  return (bits) => {
    const exponent = field(bits, exponentAt, exponentBits);
    const fraction = field(bits, mantissaAt, mantissaBits) / 2 ** mantissaBits;
    const finite = exponent === 0 ? fraction * 2 ** (1 - bias) : (1 + fraction) * 2 ** (exponent - bias);
    const special = fraction === 0 ? Infinity : NaN;
    const size = exponent < 2 ** exponentBits - 1 ? finite : special;
    return field(bits, body[2], 1) ? -size : size;
  };
}
