// Values that cancel, or that lie many orders of magnitude apart, have their true sums on both renderers.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { Random } from '../../../src/core/random.js';
import { particleScene } from '../../../src/index.js';
import { rendererOn } from '../../../src/render/renderer.js';
import { testGpu } from '../../support/gpu.js';
import { assertWithin } from '../../support/pictures.js';

const renderers = [rendererOn(await testGpu()), rendererOn(undefined)];
const SIZE = { width: 12, height: 10 };
const VIEW = { view: [0, 0, 1, 1], aspect: 'stretch' };

/** Both renderers must pass their checks, and agree. */
async function gridOf(rows, options) {
  const scene = await particleScene(rows, { ...VIEW, ...options });
  const checks = [];
  const grids = [];
  for (const renderer of renderers) {
    const { check } = await renderer.frame(scene, { ...SIZE, check: true });
    assert.equal(check.problem, undefined, renderer.kind);
    checks.push(check);
    grids.push((await renderer.grid(scene, SIZE)).values);
  }
  await assertWithin(1, checks[0].actual, checks[1].actual, 'cancelling');
  if (!options.aggregate.startsWith('by')) assert.deepEqual(grids[0], grids[1]);
  return grids[0];
}

function shuffled(rows, random) {
  return Array.from(random.permutation(rows.length), (row) => rows[row]);
}

for (const [seed, orders] of [
  [1, 3],
  [2, 40],
  [3, 600],
]) {
  for (const smoothing of ['none', '2.5px']) {
    test(`pairs that cancel over ${orders} orders of magnitude change no sum, with smoothing ${smoothing}`, async () => {
      const random = new Random(seed);
      const place = () => ({ x: random.unit(), y: random.unit() });
      const kept = Array.from({ length: 40 }, () => ({ ...place(), v: random.unit() - 0.3 }));
      const pairs = Array.from({ length: 150 }, () => ({ ...place(), v: 10 ** (orders * (random.unit() - 0.5)) }));
      const rows = shuffled([...kept, ...pairs, ...pairs.map((row) => ({ ...row, v: -row.v }))], random);
      const options = { aggregate: 'sum:v', smoothing };
      assert.deepEqual(await gridOf(rows, options), await gridOf(kept, options));
      await gridOf(rows, { aggregate: 'mean:v', smoothing });
    });
  }
}

test('a smoothed sum of both signs is the difference of those of each sign', async () => {
  const random = new Random(4);
  const rows = Array.from({ length: 200 }, () => ({ x: random.unit(), y: random.unit(), v: random.unit() - 0.5 }));
  const options = { ...VIEW, aggregate: 'sum:v', smoothing: '3px' };
  const ofSign = async (sign) => {
    const scene = await particleScene(
      rows.filter(({ v }) => sign * v > 0),
      options,
    );
    return (await renderers[0].grid(scene, SIZE)).values;
  };
  const positive = await ofSign(1);
  const negative = await ofSign(-1);
  (await gridOf(rows, options)).forEach((value, pixel) =>
    assert.ok(Math.abs(value - positive[pixel] - negative[pixel]) < 1e-6 * (positive[pixel] - negative[pixel])),
  );
});

test('weights that lie far apart keep the means and mixes of the light rows', async () => {
  const rows = [
    { x: 0.1, y: 0.5, v: 3, m: 1e-40, kind: 'a' },
    { x: 0.1, y: 0.5, v: 7, m: 3e-40, kind: 'b' },
    { x: 0.1, y: 0.5, v: 1e9, m: 0, kind: 'b' },
    { x: 0.9, y: 0.5, v: -2, m: 1e40, kind: 'a' },
  ];
  const means = await gridOf(rows, { aggregate: 'mean:v', smoothing: '2px', weight: 'm' });
  assert.ok(Math.abs(means[5 * SIZE.width + 1] - 6) < 1e-6);
  assert.ok(Math.abs(means[5 * SIZE.width + 10] + 2) < 1e-12);
  await gridOf(rows, { aggregate: 'by:kind', smoothing: '2px', weight: 'm' });
});

test('a mean of the largest numbers does not overflow', async () => {
  const rows = [1.5e308, 1.7e308].map((v) => ({ x: 0.01, y: 0.99, v }));
  assert.equal((await gridOf(rows, { aggregate: 'mean:v' }))[0], 1.6e308);
});

test("the CPU's threads keep what their sums spill", async () => {
  const random = new Random(6);
  const half = Array.from({ length: 17_000 }, () => ({
    x: random.unit(),
    y: random.unit(),
    v: 10 ** (200 * random.unit()),
  }));
  const rows = [...half, { x: 0.5, y: 0.5, v: 1 }, ...half.map((row) => ({ ...row, v: -row.v }))];
  const scene = await particleScene(rows, { ...VIEW, aggregate: 'sum:v', smoothing: '1px' });
  const { values } = await renderers[1].grid(scene, SIZE);
  assert.ok(Math.abs(values.reduce((total, value) => total + Math.abs(value), 0) - 1) < 1e-6);
});
