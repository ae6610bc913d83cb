/** The benchmark's atoms as DCD and as XTC. */
import { ceilDiv, roundUp } from '../core/math.js';
import { task } from '../core/parallel.js';
import { splitRows } from '../formats/columns.js';
import { atomsOf, framesFile } from './inputs.js';

/** Returns a frame's positions in the order of the atoms' ids, as DCD and XTC have them. */
function positionsById(side: number, frame: number): Float32Array {
  const { ids, positions } = atomsOf(side, frame);
  const ordered = new Float32Array(positions.length);
  ids.forEach((id, i) => ordered.set(positions.subarray(3 * i, 3 * i + 3), 3 * id));
  return ordered;
}

function record(body: ArrayBufferView): Buffer {
  const marker = Buffer.from(Int32Array.of(body.byteLength).buffer);
  return Buffer.concat([marker, new Uint8Array(body.buffer, body.byteOffset, body.byteLength), marker]);
}

export const dcdFrame = task(import.meta.url, 'dcdFrame', (side: number, frame: number): Uint8Array => {
  const head = [
    record(Buffer.concat([Buffer.from('CORD')], 84)),
    record(Int32Array.of(0)),
    record(Int32Array.of(side ** 3)),
  ];
  return Buffer.concat([...(frame === 0 ? head : []), ...splitRows(positionsById(side, frame), 3).map(record)]);
});

/** Encodes a frame of XTC with every atom in full and no runs, which is the most bits that a frame can take. */
export const xtcFrame = task(import.meta.url, 'xtcFrame', (side: number, frame: number): Uint8Array => {
  const positions = positionsById(side, frame);
  const count = side ** 3;
  const radix = 110 * side + 1;
  const bits = (radix ** 3).toString(2).length;
  const bytes = Buffer.alloc(92 + roundUp(ceilDiv(count * (bits + 1), 8) + 1, 4));
  [1995, count, frame].forEach((value, i) => bytes.writeInt32BE(value, 4 * i));
  bytes.writeInt32BE(count, 52);
  bytes.writeFloatBE(1000, 56);
  [radix - 1, radix - 1, radix - 1, 9, bytes.length - 92].forEach((value, i) => bytes.writeInt32BE(value, 72 + 4 * i));
  for (let atom = 0, place = 8 * 92; atom < count; atom++, place++) {
    let value = [0, 1, 2].reduce((whole, axis) => whole * radix + Math.round(100 * positions[3 * atom + axis]), 0);
    for (let left = bits; left > 0; left -= 8) {
      const width = Math.min(8, left);
      const pair = (value % 256) << (16 - (place % 8) - width);
      bytes[place >> 3] |= pair >> 8;
      bytes[(place >> 3) + 1] = pair;
      place += width;
      value = Math.floor(value / 256);
    }
  }
  return bytes;
});

export const dcd = framesFile('atoms.dcd', dcdFrame);
export const xtc = framesFile('atoms.xtc', xtcFrame);
