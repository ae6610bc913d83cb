// From a file's numbers to pixels. --check cannot see these faults, since both renderers are given the same fit.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { Random } from '../../src/core/random.js';
import { compareImages, fileScene } from '../../src/index.js';
import { testGpu } from '../support/gpu.js';
import { assertWithin, drawImage, pixelAt } from '../support/pictures.js';
import { fileOf } from '../support/tables.js';

const gpu = await testGpu();
const random = new Random(12);
const ROWS = Array.from({ length: 200 }, () => [0, 1, 2].map(() => Math.floor(4096 * random.unit()) / 4096));

async function pictureOf(rows, options, on = gpu) {
  const text = `x,y,z,kind\n${rows.map((row, i) => `${row.join()},k${i % 5}`).join('\n')}\n`;
  return drawImage(
    on,
    await fileScene(fileOf('a.csv', text), { color: 'kind', radius: '5px', alpha: 1, shading: 'flat', ...options }),
    { width: 96 },
  );
}

for (const [name, options] of Object.entries({ flat: { z: 'none' }, '3-D': {} })) {
  test(`an offset or a change of unit leaves a ${name} picture as it is`, async () => {
    const expected = await pictureOf(ROWS, options);
    for (const [offset, unit] of [
      [1e9, 1],
      [-5e6, 1],
      [0, 1e-300],
      [0, 1e300],
      [-0.5, 1.7e308],
      [3e4, 1e-10],
    ]) {
      await assertWithin(
        1,
        expected,
        await pictureOf(
          ROWS.map((row) => row.map((value) => (value + offset) * unit)),
          options,
        ),
        `${name} ${offset} ${unit}`,
      );
    }
  });

  test(`a row outside the view leaves a ${name} picture as it is`, async () => {
    for (const view of [
      { view: [0, 0, 1, 1] },
      ...(options.z ? [] : [{ view: [-1, -1, 1.5, 1.5], camera: [30, 20] }]),
    ]) {
      const expected = await pictureOf(ROWS, { ...options, ...view });
      for (const far of [
        [9.97e36, 0.5, 0.5],
        [9.97e36, 9.97e36, 9.97e36],
        [-1e308, 1e308, 0],
        [1e12, 0, -1e12],
      ]) {
        for (const on of [gpu, undefined])
          await assertWithin(
            2,
            expected,
            await pictureOf([...ROWS, far], { ...options, ...view }, on),
            `${name} ${far.join()}`,
          );
      }
    }
  });
}

test('a row far behind leaves the order of the others', async () => {
  const scene = await fileScene('fixtures/cases/depth_outlier.csv', { camera: 'xy', radius: 0.4, shading: 'flat' });
  assert.deepEqual(pixelAt(await drawImage(gpu, scene, { width: 64 }), 15, 48), [255, 0, 0, 255]);
});

test('a column that differs only by rounding is drawn as a constant one', async () => {
  const level = (noise) =>
    pictureOf(
      [0, 1, 2, 3].map((x) => [x, 0.3 + (x === 1 ? noise : 0), 0]),
      { z: 'none' },
    );
  const clean = await level(0);
  const noisy = await level(5e-17);
  assert.ok(clean.pixels.some((value) => value < 255));
  assert.equal(compareImages(clean, noisy, { tolerance: 1 }).differingPixels, 0);
});

for (const [name, options] of Object.entries({
  'smoothed rows': {
    z: 'none',
    view: [0, 0, 1, 1],
    smoothing: 0.1,
    color: undefined,
    radius: undefined,
    alpha: undefined,
    shading: undefined,
    colorRange: [0, 0.2],
  },
  solids: { style: 'solid', view: [0, 0, 1, 1], radius: 0.04, shading: undefined },
})) {
  test(`one fill value, or one in every six rows, leaves a picture of ${name} as it is`, async () => {
    const expected = await pictureOf(ROWS, options);
    assert.ok(new Set(expected.pixels).size > 50);
    for (const count of [1, 40]) {
      const fills = Array.from({ length: count }, (_, i) => (i % 3 ? [-1e30, 1e20, 0.5] : [9.97e36, 9.97e36, 9.97e36]));
      await assertWithin(2, expected, await pictureOf([...ROWS, ...fills], options), `${name} ${count}`);
    }
  });
}
