import assert from 'node:assert/strict';
import { test } from 'node:test';
import { addExactly, emptySum, ratioOfSums, valueOfSum } from '../../src/core/exact-sum.js';
import { Random, seededSample } from '../../src/core/random.js';

function sumOf(values, factor = 1) {
  const sum = emptySum();
  for (const value of values) addExactly(sum, value, factor);
  return sum;
}

test('one addition, product or quotient rounds as float64 does', () => {
  const random = new Random(5);
  const draw = () => (random.draw() + random.unit() - 2 ** 30) * 2 ** ((random.draw() % 120) - 90);
  for (let turn = 0; turn < 2000; turn++) {
    const [a, b] = [draw(), draw()];
    assert.equal(valueOfSum(sumOf([a, b])), a + b);
    assert.equal(valueOfSum(sumOf([a], b)), a * b);
    assert.equal(ratioOfSums(sumOf([a]), sumOf([b])), a / b);
  }
});

test('terms that cancel leave exactly the rest, from one end of float64 to the other', () => {
  assert.equal(valueOfSum(sumOf([1e308, 1e-300, 1e308, -1e308, -1e308])), 1e-300);
  assert.equal(valueOfSum(sumOf([0.1, 0.2, -0.1, -0.2])), 0);
  assert.equal(valueOfSum(sumOf([2 ** 53, 1, 1e-200])), 2 ** 53 + 2);
  assert.equal(valueOfSum(sumOf([2 ** 53, 1])), 2 ** 53);
  assert.equal(valueOfSum(sumOf([-1e308, -1e308])), -Number.MAX_VALUE);
  assert.equal(ratioOfSums(sumOf([1e308, 1e308]), sumOf([2])), 1e308);
});

test('a seeded sample is spread over the whole, repeats, and is everything when there is room', () => {
  assert.deepEqual(seededSample(4, 9), [0, 1, 2, 3]);
  const sample = seededSample(1000, 10, 7);
  assert.deepEqual(
    sample.map((index) => Math.floor(index / 100)),
    [0, 1, 2, 3, 4, 5, 6, 7, 8, 9],
  );
  assert.deepEqual(seededSample(1000, 10, 7), sample);
  assert.notDeepEqual(seededSample(1000, 10, 8), sample);
});
