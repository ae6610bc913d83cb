import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import { testGpu } from '../support/gpu.js';
import { frameHash, HASHES_FILE, SCENE_NAMES } from './hashes.js';

const gpu = await testGpu();
const { adapter, frame, sha256 } = JSON.parse(readFileSync(HASHES_FILE, 'utf8'));

test('the hashes were made on a hardware GPU', () => assert.equal(adapter.software, false));

for (const name of SCENE_NAMES) {
  test(`${name} has the pixels that it has on ${adapter.name}`, async () => {
    assert.equal(await frameHash(gpu, name, frame), sha256[name]);
  });
}
