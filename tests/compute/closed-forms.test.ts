// Small computations against answers that can be worked out by hand.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { poisson } from '../../src/compute/photons/yields.js';
import { statisticsOf } from '../../src/core/statistics.js';
import { extractParts, measureMesh } from '../../src/index.js';
import { rendererOn } from '../../src/render/renderer.js';

const cpu = rendererOn(undefined);

function volumeOf(size, valueAt) {
  const [nx, ny, nz] = size;
  const at = (i) => valueAt(i % nx, Math.floor(i / nx) % ny, Math.floor(i / (nx * ny)));
  return { size, samples: Float32Array.from({ length: nx * ny * nz }, (_, i) => at(i)) };
}

test("a sample's variance has one less than its count as divisor", () => {
  assert.equal(statisticsOf(Float32Array.of(1, 2, 6)).variance, 7);
});

test("Poisson's draws have their mean as their variance, below and above the change of method", () => {
  for (const mean of [5, 400]) {
    const found = statisticsOf(Float32Array.from({ length: 20_000 }, (_, key) => poisson(mean, key)));
    assert.ok(Math.abs(found.mean - mean) < 5 * Math.sqrt(mean / 20_000), `${found.mean}`);
    assert.ok(Math.abs(found.variance / mean - 1) < 0.055, `${found.variance}`);
  }
});

test('the largest piece is kept, whether it comes first or last', async () => {
  for (const radii of [
    [3, 5],
    [5, 3],
  ]) {
    const balls = (x, y, z) => Math.max(...radii.map((radius, i) => radius - Math.hypot(x - 7, y - 7, z - 7 - 14 * i)));
    const [mesh] = await extractParts(cpu, volumeOf([15, 15, 29], balls), { iso: 0, largest: 1 });
    assert.ok(Math.abs(measureMesh(mesh).area / (100 * Math.PI) - 1) < 0.03);
  }
});

test('smoothing takes the ripples off an open sheet, and leaves its long wave', async () => {
  const wave = (x) => 3 * Math.sin((Math.PI * x) / 16);
  const sheet = (x, y, z) => 5.3 + wave(x) + 0.2 * (-1) ** (x + y) - z;
  const [{ positions }] = await extractParts(cpu, volumeOf([65, 65, 12], sheet), { iso: 0, smooth: 50 });
  let worst = 0;
  for (let at = 0; at < positions.length; at += 3)
    if (Math.max(Math.abs(positions[at] - 32), Math.abs(positions[at + 1] - 32)) < 16)
      worst = Math.max(worst, Math.abs(positions[at + 2] - 5.3 - wave(positions[at])));
  assert.ok(worst < 0.15, String(worst));
});
