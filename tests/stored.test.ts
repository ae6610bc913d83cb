// What users have stored must open in every later release. The files that these tests read are never regenerated.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { readOpticalScene, simulatePhotons } from '../src/index.js';
import { readBaseline } from '../src/bench/baseline.js';
import { mergeReports } from '../src/output/merge.js';
import { rendererOn } from '../src/render/renderer.js';
import { testGpu } from './support/gpu.js';

const FOLDER = 'fixtures/version-1';

test('reports of version 1 merge', async () => {
  const { frames, shards, check } = await mergeReports([`${FOLDER}/frames`]);
  assert.deepEqual([frames, shards, check.passed], [5, 2, true]);
  const { photons } = await mergeReports([`${FOLDER}/photons`]);
  assert.deepEqual([photons.emitted, photons.outcomes.detected, photons.efficiency], [20_000, 6614, 0.3307]);
  assert.deepEqual(
    photons.channels.map(({ hits, charge }) => [hits, charge]),
    [6441, 83, 90].map((hits) => [hits, 2 * hits]),
  );
});

test('a scene of version 1 means what it meant', async () => {
  const scene = await readOpticalScene(`${FOLDER}/scene.json`);
  const { outcomes } = await simulatePhotons(rendererOn(await testGpu()), scene, { photons: 20_000, seed: 1 });
  const stored = (await mergeReports([`${FOLDER}/photons`])).photons.outcomes;
  assert.equal(scene.triangles, 72);
  for (const [outcome, count] of Object.entries(stored))
    assert.ok(Math.abs(outcomes[outcome] - count) <= 5 * Math.sqrt(2 * count), `${outcome}: ${outcomes[outcome]}`);
});

test('benchmark results of version 1 serve as a baseline', async () => {
  const { results } = await readBaseline(`${FOLDER}/bench.json`);
  assert.deepEqual(
    results.map(({ name, ms }) => [name, Math.round(ms)]),
    [['rgb', 85]],
  );
});
