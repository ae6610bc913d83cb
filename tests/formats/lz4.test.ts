import assert from 'node:assert/strict';
import { test } from 'node:test';
import { Random } from '../../src/core/random.js';
import { unpackLz4Blocks } from '../../src/formats/lz4.js';

/** What follows a token's four bits, for a length that they cannot hold. */
const rest = (length) =>
  length < 15 ? [] : [...Array(Math.floor((length - 15) / 255)).fill(255), (length - 15) % 255];

/** A random block by the format's definition, and what it stands for after `plain`. */
function randomBlock(random, plain) {
  const length = () => Math.floor(600 * random.unit() ** 5);
  const bytes = [];
  for (let left = 1 + (random.draw() % 20); left > 0; left--) {
    const literals = Array.from({ length: length() + Number(plain.length === 0) }, () => random.draw() % 256);
    const match = left > 1 ? length() : 0;
    bytes.push(16 * Math.min(15, literals.length) + Math.min(15, match), ...rest(literals.length), ...literals);
    plain.push(...literals);
    if (left === 1) break;
    const distance = 1 + Math.floor(plain.length * random.unit() ** 4);
    bytes.push(distance % 256, distance >> 8, ...rest(match));
    for (let i = 0; i < match + 4; i++) plain.push(plain[plain.length - distance]);
  }
  return { bytes: Uint8Array.from(bytes) };
}

test('blocks unpack as the format defines, with matches that overlap themselves or reach into the block before', () => {
  const random = new Random(1);
  for (let turn = 0; turn < 300; turn++) {
    const plain = [7, 8];
    const blocks = [
      { bytes: Uint8Array.from(plain), isStored: true },
      randomBlock(random, plain),
      randomBlock(random, plain),
    ];
    assert.deepEqual(unpackLz4Blocks(blocks, plain.length), Uint8Array.from(plain));
  }
});

test('a block that is cut, too long, or reaches before its start is refused', () => {
  const whole = [0x12, 65, 1, 0, 0x10, 66];
  const unpack = (bytes, size) => Buffer.from(unpackLz4Blocks([{ bytes: Uint8Array.from(bytes) }], size)).toString();
  assert.equal(unpack(whole, 8), 'AAAAAAAB');
  const cases = [
    [whole, 7],
    [whole, 9],
    [whole, 2 ** 31],
    [whole.slice(0, 3), 7],
    [whole.slice(0, 5), 8],
    [whole.with(2, 2), 8],
    [whole.with(2, 0), 8],
  ];
  for (const [bytes, size] of cases) assert.throws(() => unpack(bytes, size), /damaged/, `${bytes} to ${size}`);
});
