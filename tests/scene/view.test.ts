import assert from 'node:assert/strict';
import { rmSync } from 'node:fs';
import { test } from 'node:test';
import { Random } from '../../src/core/random.js';
import { fileScene, isosurfaceScene, particleScene, readImage } from '../../src/index.js';
import { createRenderer, rendererOn } from '../../src/render/renderer.js';
import { ParticleFrames } from '../../src/scene/particles/particles.js';
import { testGpu } from '../support/gpu.js';
import { assertWithin, drawImage, dataOf } from '../support/pictures.js';
import { fileOf } from '../support/tables.js';

const gpu = await testGpu();
const random = new Random(1);
const randoms = (count) => Float64Array.from({ length: count }, () => random.unit());

async function uploadsOf(work) {
  const before = gpu.memory.uploadedBytes;
  return [await work(), gpu.memory.uploadedBytes - before];
}

test('a new camera or size reads and uploads nothing, and draws what a new scene would', async () => {
  const [x, y, z] = [0, 1, 2].map(() => randoms(20_000));
  const path = fileOf('a.csv', `x,y,z\n${Array.from(x, (_, i) => [x[i], y[i], z[i]]).join('\n')}\n`);
  const views = [{ camera: [100, -20] }, { up: 'y', zoom: 3, focus: [0.2, 0.2, 0.9] }, { view: [0, 0, 0.5, 1] }, {}];
  const expected = [];
  for (const view of views)
    expected.push(await drawImage(gpu, await fileScene(path, { color: 'z', ...view }), { width: 90, height: 70 }));
  const scene = await fileScene(path, { color: 'z' });
  rmSync(path);
  assert.ok((await uploadsOf(() => drawImage(gpu, scene, { width: 32 })))[1] > 24 * x.length);
  for (const [i, view] of views.entries()) {
    const [picture, bytes] = await uploadsOf(() => drawImage(gpu, scene, { width: 90, height: 70, ...view }));
    assert.ok(bytes < 2000, `${bytes} bytes`);
    await assertWithin(0, expected[i], picture, 'another view');
  }
});

test('so it is for a volume, and the data goes when the renderer does', async () => {
  const volume = { size: [30, 30, 30], samples: new Float32Array(randoms(27_000)) };
  const expected = await drawImage(gpu, isosurfaceScene(volume, { iso: 0.9, camera: 'xz', zoom: 2 }), { width: 50 });
  const scene = isosurfaceScene(volume, { iso: 0.9 });
  await drawImage(gpu, scene, { width: 20 });
  const [picture, bytes] = await uploadsOf(() => drawImage(gpu, scene, { width: 50, camera: 'xz', zoom: 2 }));
  // The table of rays is sent again, and is 17 kB whatever the mesh is.
  assert.ok(bytes < 18_000, `${bytes} bytes`);
  await assertWithin(0, expected, picture, 'another view of a volume');

  const own = await createRenderer({ device: gpu.device });
  await own.frame(scene, { width: 20 });
  own.dispose();
  await own.gpu.idle();
  assert.equal(own.gpu.memory.bytes, 0);
});

test('zoom and focus show the window that they describe', async () => {
  const scene = await particleScene(
    { x: randoms(300), y: randoms(300) },
    { radius: '2px', alpha: 1, view: [0, 0, 1, 1] },
  );
  const closer = await drawImage(gpu, scene, { width: 64, zoom: 4, focus: [0.25, 0.5] });
  await assertWithin(0, await drawImage(gpu, scene, { width: 64, view: [0.125, 0.375, 0.375, 0.625] }), closer, 'zoom');
});

test('a filtered picture is the picture of a table that was filtered beforehand', async () => {
  const rows = Array.from({ length: 900 }, (_, i) => ({
    id: (i * 7) % 900,
    x: random.unit(),
    y: random.unit(),
    z: random.unit(),
    k: `k${i % 5}`,
  }));
  const kept = rows.filter(({ x, k }) => x < 0.6 && k !== 'k2').map((row) => ({ ...row, r: Math.abs(row.y - 0.5) }));
  for (const style of [
    { color: 'k', legend: true },
    { color: 'r', z: 'none', axes: true },
    { color: 'density', shuffle: true },
  ]) {
    const filtered = await particleScene(rows, { ...style, where: 'x < 0.6 && k != "k2"', define: 'r=abs(y-0.5)' });
    const size = { width: 160, height: 120 };
    await assertWithin(
      0,
      await drawImage(gpu, await particleScene(kept, style), size),
      await drawImage(gpu, filtered, size),
      'filtered',
    );
  }
});

test('with a view, nothing to draw is the background; without, it is an error that says why', async () => {
  const style = { view: [0, 0, 1, 1], background: 'red' };
  for (const [table, more] of [
    [[]],
    [{ x: [], y: [], z: [], k: [] }, { color: 'k' }],
    [{ x: [1], y: [1] }, { where: 'x > 1' }],
  ]) {
    const scene = await particleScene(table, { ...style, ...more });
    assert.match(scene.warnings.join(), more?.where ? /the filter keeps nothing/ : /no rows/);
    for (const device of [gpu, undefined]) {
      const { pixels } = await readImage((await rendererOn(device).frame(scene, { width: 2 })).data);
      assert.deepEqual([...pixels], Array(4).fill([255, 0, 0, 255]).flat());
    }
    await assert.rejects(
      particleScene(table, more),
      more?.where ? /the filter keeps nothing, since no row has x > 1/ : /no rows/,
    );
  }
});

test('stride and a negative start pick frames of the whole run, even one that memory cannot hold', async () => {
  const frames = Array.from({ length: 7 }, (_, i) => ({ x: [i], y: [i * i] }));
  const scene = await particleScene(frames, { stride: 3 });
  const indices = async (options) => {
    const found = [];
    for await (const { index } of rendererOn(gpu).frames(scene, { width: 8, ...options })) found.push(index);
    return found;
  };
  assert.deepEqual(
    [await indices({}), await indices({ start: -5, stride: 2 }), await indices({ start: -1 })],
    [[0, 3, 6], [2, 4, 6], [6]],
  );
  await assert.rejects(indices({ start: -8 }), /frames 0 to 6, so there is no frame -8/);
  await assert.rejects(indices({ frames: 4 }), /frame 9 cannot be drawn/);

  const kept = await drawImage(gpu, scene, { width: 32, start: 5 });
  const layer = dataOf(scene);
  layer.particles = Object.assign(new ParticleFrames(layer.particles.trajectory, layer.particles.roles), {
    bytesLeft: 0,
  });
  gpu.resident.keepOnly([]);
  await assertWithin(0, kept, await drawImage(gpu, scene, { width: 32, start: -2 }), 'streamed');
});
