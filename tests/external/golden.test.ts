// Pictures from an independent renderer, which are not ours to ship. FLURRY_TEST_DATA names the folder above them.
import assert from 'node:assert/strict';
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { readImage } from '../../src/formats/pictures/read.js';
import { builtInScene } from '../../src/index.js';
import { testGpu } from '../support/gpu.js';
import { assertWithin, drawImage } from '../support/pictures.js';

const gpu = await testGpu();
const folder = join(process.env.FLURRY_TEST_DATA, 'golden');
const goldens = readdirSync(folder).flatMap((file) => [...file.matchAll(/^(\w+)_(\d+)_(\d+)_(\d+)\.png$/g)]);
assert.ok(goldens.length > 0);

for (const [file, name, seed, size, frame] of goldens) {
  test(`${file} is matched within 1 level by both renderers`, async () => {
    const golden = await readImage(join(folder, file));
    for (const device of [gpu, undefined]) {
      const actual = await drawImage(device, builtInScene(name, { seed: +seed }), { width: +size, start: +frame });
      await assertWithin(1, golden, actual, `${file} ${device ? 'gpu' : 'cpu'}`);
    }
  });
}
