// What users have stored must open in every later release. The files that these tests read are never regenerated.
import assert from 'node:assert/strict';
import { cpSync, readFileSync, rmSync } from 'node:fs';
import { test } from 'node:test';
import { logLikelihood, readOpticalScene, simulatePhotons } from '../src/index.js';
import { readBaseline } from '../src/bench/baseline.js';
import { mergeReports } from '../src/output/merge.js';
import { rendererOn } from '../src/render/renderer.js';
import { workspace } from './support/cli.js';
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

const RELEASE_2 = 'fixtures/release-2';
const storedJson = (name) => JSON.parse(readFileSync(`${RELEASE_2}/${name}`, 'utf8'));

/** Whether every field of `stored` is in `current`, with a value of the same type. */
function assertKeeps(stored, current, path = '') {
  assert.equal(typeof current, typeof stored, path);
  if (typeof stored === 'object')
    for (const key of Object.keys(stored)) assertKeeps(stored[key], current[key], `${path}.${key}`);
}

test('stamped shards of the second release merge, resume, and count as one run', () => {
  const { path, render, json } = workspace();
  cpSync(`${RELEASE_2}/frames`, path('frames'), { recursive: true });
  assert.equal(render('merge frames').status, 0);
  const { frames, shards, check } = json('frames/report.json');
  assert.deepEqual([frames, shards, check.passed], [5, 2, true]);
  const fireworks = '--scene fireworks --frames 5 --size 24 -r gpu -q -o';
  render(`${fireworks} fresh`);
  assert.equal(render('diff fresh frames').status, 0);
  rmSync(path('frames/frame_0003.png'));
  assert.equal(render(`${fireworks} frames --resume`).status, 0);
  assert.equal(json('frames/report.json').resumed, 4);
  assert.equal(render('diff fresh frames').status, 0);
});

test("a report still has every field of the second release's", () => {
  const { path, render, json } = workspace();
  cpSync('fixtures/release/inputs/water.xyz', path('water.xyz'));
  render('-i water.xyz --style discs -s 24 -r cpu -o a.png --frames 1 --report report.json');
  const { choices, ...stored } = storedJson('report.json');
  assertKeeps(stored, json('report.json'));
  assert.equal(typeof json('report.json').choices, typeof choices);
});

test('pick --json answers as the second release did', () => {
  const { path, render } = workspace();
  cpSync('fixtures/release/inputs/cloud.csv', path('cloud.csv'));
  const { stdout } = render(
    'pick -i cloud.csv --z none --radius 6px --alpha 0.6 --color group -s 64 --at 32,32 --limit 3 --json',
  );
  const stored = storedJson('pick.json');
  const current = JSON.parse(stdout);
  assertKeeps(stored, current);
  const rowsOf = ({ particles }) => particles.map(({ row, weight, values }) => [row, weight, values]);
  assert.deepEqual([current.version, current.count, rowsOf(current)], [1, stored.count, rowsOf(stored)]);
});

test('distributions of version 1 give an event the likelihood that they gave it', () => {
  const rows = readFileSync(`${RELEASE_2}/observed.csv`, 'utf8').trim().split('\n').slice(1);
  const event = rows
    .map((row) => row.split(',').map(Number))
    .map(([, channel, , earliest, charge]) => ({ channel, earliest, charge }));
  assert.equal(logLikelihood(storedJson('distributions.json'), event).toFixed(3), '-99.190');
});
