// Threads trace in one shared memory, which the next layer uses again.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { setTimeout } from 'node:timers/promises';
import { Random } from '../../../src/core/random.js';
import { CpuScene } from '../../../src/render/cpu-scene.js';
import { particleScene } from '../../../src/resolve/library.js';
import { testGpu } from '../../support/gpu.js';
import { assertWithin, drawImage, layoutOf, referenceImage } from '../../support/pictures.js';

const gpu = await testGpu();
/** Too many rays for the main thread to trace by itself. */
const SIZE = { width: 128, height: 96 };

function cloud(count) {
  const random = new Random(count);
  const [x, y, z] = [0, 1, 2].map(() => Float32Array.from({ length: count }, () => random.unit()));
  return particleScene({ x, y, z }, { style: 'solid', radius: 0.4 / Math.cbrt(count), color: 'z' });
}

const scenes = await Promise.all([30, 3000, 300].map(cloud));
const expected = [];
for (const scene of scenes) expected.push(await drawImage(gpu, scene, SIZE));

test("scenes that are traced at once, and in each other's memories, have the GPU's pixels", async () => {
  for (const order of [
    [0, 1, 2],
    [1, 2, 0],
  ]) {
    const images = await Promise.all(order.map((i) => referenceImage(scenes[i], SIZE)));
    for (const [place, i] of order.entries())
      await assertWithin(1, expected[i], images[place], `scene ${i} on threads`);
  }
});

test('a scene that is closed while it is traced does not disturb the next', async () => {
  // Two spheres fill long strips, whose working areas lie where the next scene's tree would go.
  const balls = await particleScene({ x: [0, 1], y: [0, 1], z: [0, 1] }, { style: 'solid', radius: 5, zoom: 20 });
  const closed = await CpuScene.open(balls);
  const drawing = closed.draw(0, await layoutOf(balls, { width: 8192, height: 2048 }));
  const stopped = assert.rejects(drawing, { name: 'AbortError' });
  await setTimeout(50);
  closed.dispose();
  const image = await referenceImage(scenes[1], SIZE);
  await stopped;
  await assertWithin(1, expected[1], image, 'after a closed scene');
});
