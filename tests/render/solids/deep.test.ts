import { test } from 'node:test';
import { Random } from '../../../src/core/random.js';
import { testGpu } from '../../support/gpu.js';
import { assertWithin } from '../../support/pictures.js';
import { proved } from '../../support/proof.js';

const gpu = await testGpu();

test('a stack of translucent spheres that takes many searches is blended whole and in order', async () => {
  const random = new Random(1);
  // Every fifth sphere is where the one before it is, so some ties fall between two searches.
  const values = (count) =>
    Array.from({ length: count }, () => random.unit()).map((value, i, all) => (i % 5 === 1 ? all[i - 1] : value));
  for (const [count, alpha] of [
    [5, 0.4],
    [21, 0.2],
    [53, 0.1],
    [300, 0.02],
    [3000, 0.003],
  ]) {
    const input = { x: values(count), y: values(count), z: values(count), shade: values(count).toReversed() };
    const description = { input, style: 'solid', radius: 3, alpha, color: 'shade', colormap: 'turbo' };
    const { image, onCpu } = await proved(gpu, description, { width: 12 });
    await assertWithin(0, image, await onCpu(), `${count} spheres`);
  }
});
