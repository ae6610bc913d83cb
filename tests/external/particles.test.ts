// Public particle files, with the values that independent readers found in them.
import assert from 'node:assert/strict';
import { join } from 'node:path';
import { test } from 'node:test';
import { readImage } from '../../src/formats/pictures/read.js';
import { fileScene, inspectParticles } from '../../src/index.js';
import { testGpu } from '../support/gpu.js';
import { assertWithin, drawImage, referenceImage } from '../support/pictures.js';
import { expectations } from './expectations.js';

const gpu = await testGpu();

for (const row of expectations('particles')) {
  test(`${row.file} is read as ${row.reader} reads it, and drawn right`, async () => {
    const { frames, particles, dropped, bounds, columns } = await inspectParticles(row.path);
    assert.deepEqual([frames, particles + dropped], [Number(row.frames), Number(row.particles_first_frame)]);
    assert.deepEqual(
      columns.filter((name) => name !== 'CS[1]'),
      row.columns.replace(/^\(.*?\) |;.*/g, '').split(' '),
    );
    [row.x_min, row.x_max, row.y_min, row.y_max].forEach((expected, i) => {
      assert.ok(
        Math.abs([...bounds.x, ...bounds.y][i] - expected) <= 1e-6 * Math.max(1e-3, Math.min(1, Math.abs(expected))),
        `${expected}`,
      );
    });
    const scene = await fileScene(row.path);
    const options = { width: 200, start: frames - 1 };
    await assertWithin(1, await referenceImage(scene, options), await drawImage(gpu, scene, options), row.file);
  });
}

test('flakes.par matches its golden picture with both renderers', async () => {
  const folder = join(process.env.FLURRY_TEST_DATA, 'golden');
  const [scene, golden] = await Promise.all([
    fileScene(join(folder, 'flakes.par')),
    readImage(join(folder, 'flakes_512.png')),
  ]);
  for (const device of [gpu, undefined])
    await assertWithin(1, golden, await drawImage(device, scene, { width: 512 }), 'flakes');
});
