import assert from 'node:assert/strict';
import { test } from 'node:test';
import { inflateSync } from 'node:zlib';
import { Random } from '../../src/core/random.js';
import { deflateRuns } from '../../src/render/png/deflate.js';

test('zlib unpacks what is packed: noise, runs of every length and very rare bytes, either side of a block', () => {
  const random = new Random(5);
  const runs = Buffer.concat(Array.from({ length: 2000 }, (_, i) => Buffer.alloc(i % 600, i % 3)));
  const kinds = [
    () => random.draw(),
    () => 0,
    () => 255,
    (i) => runs[i % runs.length],
    () => Math.clz32(random.draw()) * 7,
  ];
  for (const byteAt of kinds) {
    for (const length of [1, 4, 5, 11, 12, 19, 259, 5555, 70_001, 2 ** 20, 2 ** 21 + 1]) {
      const bytes = new Uint8Array(length).map((_, i) => byteAt(i));
      assert.ok(
        inflateSync(Buffer.concat(deflateRuns([bytes.subarray(0, 3), bytes.subarray(3)]))).equals(bytes),
        `${byteAt} for ${length}`,
      );
    }
  }
});
