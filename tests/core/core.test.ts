import assert from 'node:assert/strict';
import { test } from 'node:test';
import { compareImages } from '../../src/core/compare.js';
import { nextPowerOfTwo, quantile } from '../../src/core/math.js';
import { onWorker } from '../../src/core/parallel.js';
import { Random } from '../../src/core/random.js';
import { closestName } from '../../src/core/suggest.js';
import { encodeFrame } from '../../src/render/png/zlib-encoder.js';

test("the random stream is glibc's", () => {
  const firstTwo = (seed) => [new Random(seed)].flatMap((random) => [random.draw(), random.draw()]);
  assert.deepEqual(firstTwo(0), [1804289383, 846930886]);
  assert.deepEqual(firstTwo(1), firstTwo(0));
  assert.deepEqual(firstTwo(42), [71876166, 708592740]);
  for (const seed of [-1, 0.5, 2 ** 31 - 1, NaN]) assert.throws(() => new Random(seed), /seed must be a whole number/);
});

test('quantiles interpolate, and powers of two round up', () => {
  assert.equal(quantile([10, 1, 2, 3], 0.5), 2.5);
  assert.equal(quantile([7], 0.95), 7);
  assert.deepEqual([0, 1, 1.5, 256, 257].map(nextPowerOfTwo), [1, 1, 2, 256, 512]);
});

test('only a close name is suggested', () => {
  assert.equal(closestName('Snowfalkes', ['snow', 'snowflakes']), 'snowflakes');
  assert.equal(closestName('teapot', ['snow', 'snowflakes']), '');
});

test('a comparison finds the worst pixel, counts alpha, and ignores the colour of clear pixels', () => {
  const image = (...pixels) => ({ width: 2, height: 2, pixels: Uint8Array.from(pixels.flat()) });
  const expected = image([1, 2, 3, 0], [9, 9, 9, 255], [0, 0, 0, 255], [5, 5, 5, 255]);
  const actual = image([7, 7, 7, 0], [9, 10, 9, 255], [0, 0, 0, 250], [5, 5, 3, 255]);
  assert.deepEqual(compareImages(expected, actual, { tolerance: 1 }), {
    maxError: 5,
    differingPixels: 2,
    worst: { x: 0, y: 1, expected: [0, 0, 0, 255], actual: [0, 0, 0, 250] },
  });
  assert.throws(() => compareImages(expected, { ...actual, width: 4, height: 1 }), /2×2 and 4×1/);
});

test('a task that throws fails alone', async () => {
  await assert.rejects(onWorker(encodeFrame, [undefined]), TypeError);
  assert.equal((await onWorker(encodeFrame, [{ width: 1, height: 1, pixels: new Uint8Array(4) }, false]))[0], 0x89);
});
