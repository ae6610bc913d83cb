import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import { testGpu } from '../../support/gpu.js';
import { frameHash, HASHES_FILE, SCENE_NAMES } from './hashes.js';
import { perturbedHash, SHADINGS } from './perturbed.js';

const gpu = await testGpu();
const { adapter, frame, sha256, perturbed } = JSON.parse(readFileSync(HASHES_FILE, 'utf8'));

test('the hashes were made on a hardware GPU', () => assert.equal(adapter.software, false));

for (const name of SCENE_NAMES) {
  test(`${name} has the pixels that it has on ${adapter.name}`, async () => {
    assert.equal(await frameHash(gpu, name, frame), sha256[name]);
    assert.equal(await frameHash(undefined, name, frame), sha256[name], 'on the CPU');
  });
}

for (const shading of SHADINGS) {
  test(`${shading} shading pins the same results as it does on ${adapter.name}`, async () => {
    assert.equal(await perturbedHash(gpu, shading), perturbed[shading]);
  });
}
