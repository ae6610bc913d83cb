import assert from 'node:assert/strict';
import { test } from 'node:test';
import { Random } from '../../src/core/random.js';
import { statisticsOf } from '../../src/core/statistics.js';
import { Buffers } from '../../src/gpu/buffers.js';
import { segmentStatistics, statistics } from '../../src/index.js';
import { rendererOn } from '../../src/render/renderer.js';
import { testGpu, withLimits } from '../support/gpu.js';

function assertClose(actual, expected) {
  assert.deepEqual([actual.count, actual.min, actual.max], [expected.count, expected.min, expected.max]);
  const spread = Math.sqrt(expected.variance) || 0;
  const tolerances = {
    mean: 1e-5 * spread,
    variance: 1e-4 * expected.variance,
    sumOfSquares: 1e-5 * expected.sumOfSquares,
  };
  for (const [name, tolerance] of Object.entries(tolerances)) {
    assert.ok(
      Object.is(actual[name], expected[name]) || Math.abs(actual[name] - expected[name]) <= tolerance,
      `${name}: ${actual[name]}, not ${expected[name]}`,
    );
  }
}

for (const baseline of [false, true]) {
  test(`segments of every awkward length, ${baseline ? 'without' : 'with'} subgroups and under any limit`, async () => {
    const gpu = await testGpu({ baseline });
    const renderer = rendererOn(gpu);
    const random = new Random(1);
    const bounds = [3];
    for (const length of [1, 0, 2, 255, 256, 257, 2049, 16383, 16384, 16385, 0, 100_001, 5])
      bounds.push(bounds.at(-1) + length);
    const values = new Float32Array(bounds.at(-1) + 9).map((_, i) => 1e6 + 3 * random.unit() + i / 5e4);
    values[bounds[6]] = -50;
    values[bounds.at(-1) - 2] = NaN;
    const buffer = new Buffers(gpu, 'test').upload('values', values);
    const found = await segmentStatistics(renderer, values, bounds);
    found.forEach((actual, i) => assertClose(actual, statisticsOf(values.subarray(bounds[i], bounds[i + 1]))));
    assert.deepEqual(
      await withLimits(gpu, { bindingBytes: 100_000 }, () => segmentStatistics(renderer, buffer, bounds)),
      found,
    );
    await assert.rejects(segmentStatistics(renderer, values, [5, 4]), /bound 1 must be/);
  });
}

test('the variance of 10⁸ values near 10⁶ with spread 1', async () => {
  const random = new Random(2);
  // A period that shares no factor with any block size.
  const period = new Float32Array(1_000_003).map(() => 1e6 + Math.sqrt(12) * (random.unit() - 0.5));
  const values = new Float32Array(100 * period.length);
  for (let i = 0; i < 100; i++) values.set(period, i * period.length);
  const actual = await statistics(rendererOn(await testGpu()), values);
  const expected = statisticsOf(period);
  assert.ok(Math.abs(actual.variance / expected.variance - 1) < 1e-4, `${actual.variance}`);
  assert.ok(Math.abs(actual.mean - expected.mean) < 1e-5);
});

test('values of any size, from a molecule’s energy to a star’s mass', async () => {
  const random = new Random(3);
  const sizes = [1e-30, 1e-21, 1e-13, 1e-11, 1, 1e12, 1e18, 1e30, 3e38];
  const values = Float32Array.from(
    sizes.flatMap((size) => Array.from({ length: 20_000 }, () => size * (2 * random.unit() - 1))).concat(1e-30, 1e30),
  );
  const bounds = [0, ...sizes.map((_, i) => 20_000 * (i + 1)), values.length];
  const found = await segmentStatistics(rendererOn(await testGpu()), values, bounds);
  found.forEach((actual, i) => assertClose(actual, statisticsOf(values.subarray(bounds[i], bounds[i + 1]))));
});
