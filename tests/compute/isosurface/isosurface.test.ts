import assert from 'node:assert/strict';
import { test } from 'node:test';
import { CASES } from '../../../src/compute/isosurface/cases.js';
import { Random } from '../../../src/core/random.js';
import { dot, vectorAt } from '../../../src/core/vector.js';
import { faceNormal } from '../../../src/data/mesh.js';
import { extractMesh, isosurfaceScene, measureMesh } from '../../../src/index.js';
import { ReferenceScene } from '../../../src/render/check.js';
import { GpuScene } from '../../../src/render/gpu-scene.js';
import { rendererOn } from '../../../src/render/renderer.js';
import { testGpu, withLimits } from '../../support/gpu.js';
import { meshMismatch } from '../../support/meshes.js';
import { assertWithin, drawImage, layoutOf, pixelAt } from '../../support/pictures.js';

const gpu = await testGpu();
const onGpu = rendererOn(gpu);
const onCpu = rendererOn(undefined);
const MIRRORED = [[0, 2, 0], [1, 0.3, 0], [0, 0.2, 0.5]]; // prettier-ignore

/** Each edge is run once in each direction: it is in exactly two triangles, and they are wound alike. */
function assertClosed({ indices }) {
  const edges = new Set(Array.from(indices, (from, i) => `${from} ${indices[i % 3 === 2 ? i - 2 : i + 1]}`));
  assert.equal(edges.size, indices.length);
  for (const edge of edges) assert.ok(edges.has(edge.split(' ').reverse().join(' ')), edge);
}

function assertNothingCollapses(mesh) {
  const places = new Set(
    Array.from({ length: mesh.positions.length / 3 }, (_, i) => vectorAt(mesh.positions, i).join()),
  );
  assert.equal(places.size, mesh.positions.length / 3);
  for (let i = 0; i < mesh.indices.length / 3; i++) assert.ok(Math.hypot(...faceNormal(mesh, i)) > 0);
}

test('each case uses exactly the edges that it crosses, in at most five triangles', () => {
  CASES.forEach((edges, inside) => {
    const isCrossed = (edge) =>
      edge % 4 < 3 &&
      !((edge >> 2) & (1 << (edge % 4))) &&
      ((inside >> (edge >> 2)) ^ (inside >> ((edge >> 2) + (1 << (edge % 4))))) & 1;
    assert.deepEqual(new Set(edges), new Set([...Array(32).keys()].filter(isCrossed)));
    assert.ok(edges.length <= 15);
  });
});

test('a sphere of 128³ samples is a sphere', async () => {
  const mesh = await extractMesh(onGpu, { builtIn: 'sphere', resolution: 128 });
  const { vertices, triangles, area, volume, min, max } = measureMesh(mesh);
  assertClosed(mesh);
  assert.equal(vertices - (3 * triangles) / 2 + triangles, 2);
  assert.ok(
    Math.abs(area / (4 * Math.PI * 0.8 ** 2) - 1) < 0.005 &&
      Math.abs(volume / ((4 / 3) * Math.PI * 0.8 ** 3) - 1) < 0.005,
  );
  assert.ok([...min, ...max].every((bound) => Math.abs(Math.abs(bound) - 0.8) < 1e-3));
  for (let i = 0; i < vertices; i++)
    assert.ok(Math.abs(dot(vectorAt(mesh.normals, i), vectorAt(mesh.positions, i)) - 0.8) < 1e-3);
});

const TYPES = [Float32Array, Uint8Array, Int16Array, Uint16Array];
for (const [seed, size] of [
  [2, 2, 2],
  [31, 5, 7],
  [32, 3, 9],
  [33, 9, 2],
  [65, 4, 5],
  [30, 2, 11],
  [3, 21, 13],
  [13, 14, 15],
].entries()) {
  test(`random ${TYPES[seed % 4].name} of ${size.join('×')}, with samples on the isovalue, in any number of slabs`, async () => {
    const random = new Random(seed + 1);
    const offset = [0, 250, -2, 40_000][seed % 4];
    const samples = TYPES[seed % 4].from({ length: size[0] * size[1] * size[2] }, () => offset + (random.draw() % 4));
    if (samples instanceof Float32Array)
      for (let i = 3; i < samples.length; i += 7) samples[i] = [NaN, Infinity, -Infinity, 3e38, -3e38, 1.9][i % 6];
    const volume = { size, samples, axes: seed % 3 === 0 ? MIRRORED : undefined };
    for (const cap of [false, true]) {
      const options = { iso: offset + 2, cap };
      const mesh = await extractMesh(onGpu, volume, options);
      assert.equal(meshMismatch(await extractMesh(onCpu, volume, options), mesh), undefined);
      assert.deepEqual(
        await withLimits(gpu, { bindingBytes: 1 + 30_000 * (seed % 2) }, () => extractMesh(onGpu, volume, options)),
        mesh,
      );
      assertNothingCollapses(mesh);
      assert.equal(measureMesh(mesh).closed, cap);
      if (cap) assertClosed(mesh);
      if (cap) assert.equal(measureMesh(mesh).inverted, false);
    }
  });
}

test('a mirrored, sheared and moved ramp has its plane, normal and volume', async () => {
  const volume = {
    size: [3, 4, 5],
    samples: Uint8Array.from({ length: 60 }, (_, i) => 10 * (i % 3)),
    axes: MIRRORED,
    origin: [100, 0, 0],
  };
  const sheet = await extractMesh(onGpu, volume, { iso: 5 });
  assert.deepEqual(vectorAt(sheet.positions, 0), [100, 1, 0]);
  for (const normal of [vectorAt(sheet.normals, 7), faceNormal(sheet, 3)]) {
    assert.ok(
      Math.abs(dot(normal, MIRRORED[1])) + Math.abs(dot(normal, MIRRORED[2])) < 1e-4 && dot(normal, MIRRORED[0]) < 0,
    );
  }
  assert.ok(
    Math.abs(measureMesh(await extractMesh(onGpu, volume, { iso: 5, cap: true })).volume / (1.5 * 3 * 4) - 1) < 0.005,
  );
  assert.equal((await extractMesh(onGpu, volume, { iso: 21 })).indices.length, 0);
});

test('the check notices a wrong mesh', async () => {
  const volume = { builtIn: 'gyroid', resolution: 12 };
  const mesh = await extractMesh(onGpu, volume);
  for (const part of ['positions', 'normals', 'indices']) {
    assert.match(
      meshMismatch(mesh, { ...mesh, [part]: mesh[part].with(4, mesh[part][4] + 1) }),
      { positions: /position 1 /, normals: /normal 1 /, indices: /triangle 1 / }[part],
    );
  }
  const [right, wrong] = [0.39, 0.4].map((iso) => isosurfaceScene(volume, { iso }));
  const size = { width: 32, height: 32 };
  const view = await layoutOf(right, size);
  const drawing = await GpuScene.open(gpu, right, view, { image: true, states: true });
  const { image, states } = await (await drawing.start(0, view)).finished;
  await drawing.dispose();
  const check = await (await ReferenceScene.open(wrong)).check(0, view, image, states);
  assert.match(check.problem, /the stage "marching cubes" is wrong/);
});

for (const [volume, options] of [
  [{ builtIn: 'metaballs', resolution: 40, seed: 3 }, { background: 'transparent' }],
  [
    { builtIn: 'gyroid', resolution: 24 },
    { iso: [-1.6, 0.9], color: 'teal', camera: 'xy' },
  ],
  [{ size: [2, 2, 2], samples: Float32Array.of(1, 0, 0, 1, 0, 1, 1, 1), axes: MIRRORED }, { cap: true }],
]) {
  test(`frames of ${volume.builtIn ?? 'one cell'} pass their check, and those too large for a binding are the CPU renderer's`, async () => {
    const scene = isosurfaceScene(volume, { ...options, frames: 3 });
    const size = { width: 90, height: 70 };
    const pictures = [];
    for await (const { check } of onGpu.frames(scene, { ...size, check: true })) {
      assert.equal(check.problem, undefined);
      pictures.push(check.actual);
    }
    assert.notDeepEqual(pictures[1], pictures[2]);
    const parted = await withLimits(gpu, { bindingBytes: 1 }, () => drawImage(gpu, scene, { ...size, start: 2 }));
    await assertWithin(
      0,
      volume.builtIn ? await drawImage(undefined, scene, { ...size, start: 2 }) : pictures[2],
      parted,
      'surface in parts',
    );
  });
}

test('a sphere is drawn round, whole, lit from the upper left and with a smooth edge', async () => {
  const volume = { builtIn: 'sphere', resolution: 60 };
  const scene = isosurfaceScene(volume, { fit: await extractMesh(onGpu, volume), background: 'transparent' });
  const picture = await drawImage(gpu, scene, { width: 100 });
  const alphas = picture.pixels.filter((_, i) => i % 4 === 3);
  alphas.forEach((alpha, i) => {
    const distance = Math.hypot((i % 100) - 49.5, Math.floor(i / 100) - 49.5);
    if (Math.abs(distance - 46.5) > 0.8) assert.equal(alpha, distance < 46.5 ? 255 : 0);
  });
  assert.equal(new Set(alphas).size, 5);
  assert.ok(pixelAt(picture, 35, 35)[2] > pixelAt(picture, 65, 65)[2] + 40);
});
