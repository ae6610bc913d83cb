import assert from 'node:assert/strict';
import { readFileSync, writeFileSync } from 'node:fs';
import { test } from 'node:test';
import { BLOCK_TRIANGLES, cutIntoBlocks } from '../../../src/compute/isosurface/cleaning/blocks.js';
import { borderOf } from '../../../src/compute/isosurface/cleaning/topology.js';
import { NodeIO } from '@gltf-transform/core';
import { validateBytes } from 'gltf-validator';
import { extractMesh } from '../../../src/compute/isosurface/extract.js';
import { Random } from '../../../src/core/random.js';
import { dot, subtract, unit, vectorAt } from '../../../src/core/vector.js';
import { measureMesh } from '../../../src/data/mesh.js';
import { spacedAxes } from '../../../src/data/volume.js';
import { npyHeader } from '../../../src/formats/npy.js';
import { rendererOn } from '../../../src/render/renderer.js';
import { extractParts } from '../../../src/styles/isosurface/parts.js';
import { workspace } from '../../support/cli.js';
import { testGpu, withLimits } from '../../support/gpu.js';
import { meshMismatch } from '../../support/meshes.js';

const onGpu = rendererOn(await testGpu());
const onCpu = rendererOn(undefined);
const volumeOf = (side, valueAt) => ({
  size: [side, side, side],
  samples: Uint8Array.from({ length: side ** 3 }, (_, i) =>
    valueAt(i % side, Math.floor(i / side) % side, Math.floor(i / side ** 2)),
  ),
});
const within = (actual, expected, share) =>
  assert.ok(Math.abs(actual / expected - 1) < share, `${actual} is not ${expected}`);

/** Throws unless every edge has one triangle each way, and every vertex one fan. Returns Euler's number. */
function eulerOfManifold({ positions, indices }) {
  const fans = Array.from({ length: positions.length / 3 }, () => new Map());
  indices.forEach((vertex, corner) => {
    const [next, last] = [1, 2].map((step) => indices[corner - (corner % 3) + ((corner + step) % 3)]);
    assert.ok(!fans[vertex].has(next));
    fans[vertex].set(next, last);
  });
  for (const fan of fans) {
    let [at] = fan.keys();
    let steps = 0;
    for (const start = at; steps++ <= fan.size && (at = fan.get(at)) !== start;);
    assert.ok(steps === fan.size && steps >= 3);
  }
  return fans.length - indices.length / 6;
}

test("smoothing brings a binary ball's area within 2%, and keeps its volume", async () => {
  const ball = volumeOf(48, (x, y, z) => Number(Math.hypot(x - 23.3, y - 23.6, z - 23.1) < 20));
  const [rough, smooth] = await Promise.all(
    [0, 10].map(async (steps) => measureMesh(await extractMesh(onGpu, ball, { iso: 0.5, smooth: steps }))),
  );
  assert.ok(rough.area > 1.07 * 1600 * Math.PI);
  within(smooth.area, 1600 * Math.PI, 0.02);
  within(smooth.volume, rough.volume, 1e-5);
  const simple = await extractMesh(onGpu, ball, { iso: 0.5, smooth: 20, simplify: 0.05 });
  within(simple.indices.length / 3, 0.05 * rough.triangles, 0.01);
  within(measureMesh(simple).volume, rough.volume, 0.01);
  // Half a voxel from the staircase, and a tenth from the sag of long edges.
  for (let vertex = 0; 3 * vertex < simple.positions.length; vertex++) {
    const offset = subtract(vectorAt(simple.positions, vertex), [23.3, 23.6, 23.1]);
    assert.ok(
      Math.abs(Math.hypot(...offset) - 20) < 0.5 + 0.1 && dot(unit(offset), vectorAt(simple.normals, vertex)) > 0.97,
    );
  }
});

test('noise stays closed and manifold, with its pieces and handles, however it is cleaned', async () => {
  for (let seed = 1; seed <= 6; seed++) {
    const random = new Random(seed);
    const noise = volumeOf(11, () => Number(random.unit() < seed / 8) * (60 + (random.draw() % 190)));
    const plain = await extractMesh(onCpu, noise, { iso: 50, cap: true });
    for (const options of [{ simplify: 0.01 }, { smooth: 15 }, { smooth: 3, simplify: 0.4 }]) {
      const mesh = await extractMesh(onCpu, noise, { iso: 50, cap: true, ...options });
      assert.equal(eulerOfManifold(mesh), eulerOfManifold(plain));
      assert.ok(mesh.normals.every(Number.isFinite) && mesh.positions.every((value) => value > -3 && value < 13));
      if (!options.simplify) within(measureMesh(mesh).volume, measureMesh(plain).volume, 1e-3);
    }
  }
});

test('the GPU cleans noise with the bits of the CPU, open or closed, at any scale and in slabs', async () => {
  for (let seed = 1; seed <= 6; seed++) {
    const random = new Random(seed);
    const axes = spacedAxes([10 ** (3 * seed - 10), 10 ** (3 * seed - 10) * seed, -(10 ** (3 * seed - 10))]);
    const noise = {
      ...volumeOf(9 + 4 * seed, () => Number(random.unit() < seed / 12) * (50 + (random.draw() % 190))),
      axes,
    };
    for (const cleaning of [{ largest: seed }, { smooth: seed }, { largest: 2, smooth: 2 }]) {
      const options = { iso: 50, cap: seed % 2 === 0, ...cleaning };
      const limits = seed === 5 ? { bindingBytes: 2 ** 20 } : {};
      const actual = await withLimits(onGpu.gpu, limits, () => extractMesh(onGpu, noise, options));
      assert.deepEqual(actual, await extractMesh(onCpu, noise, options), `seed ${seed}, ${JSON.stringify(options)}`);
    }
  }
});

test('a mesh that is simplified in blocks stays manifold, and keeps its handles and its volume', async () => {
  const gyroid = { builtIn: 'gyroid', resolution: 96 };
  const [whole, simple] = await Promise.all(
    [1, 0.15].map((simplify) => extractMesh(onGpu, gyroid, { cap: true, simplify })),
  );
  assert.ok(whole.indices.length > 3 * 2 ** 17);
  within(simple.indices.length, 0.15 * whole.indices.length, 0.01);
  assert.equal(eulerOfManifold(simple), eulerOfManifold(whole));
  within(measureMesh(simple).volume, measureMesh(whole).volume, 0.01);
});

test('a far speck does not put the rest of a mesh into one block, and each triangle is in one', async () => {
  const gyroid = await extractMesh(onGpu, { builtIn: 'gyroid', resolution: 96 });
  const speck = gyroid.positions.length / 3;
  const positions = new Float32Array([...gyroid.positions, 1e6, 0, 0, 0, 1e6, 0, 0, 0, 1e6]);
  const indices = new Uint32Array([speck, speck + 1, speck + 2, ...gyroid.indices]);
  const { blocks } = await cutIntoBlocks(positions, indices, 0.5);
  assert.ok(blocks.length > 1 && blocks.every(({ length }) => length < 3 * 1.3 * BLOCK_TRIANGLES));
  const spelled = (corners) => Array.from({ length: corners.length / 3 }, (_, i) => vectorAt(corners, i).join());
  assert.deepEqual(blocks.flatMap(spelled).sort(), spelled(indices).sort());
});

test('simplifying in blocks leaves an open border where it is', async () => {
  const borderPlaces = (mesh) => [...borderOf(mesh)].flatMap((is, i) => (is ? vectorAt(mesh.positions, i).join() : []));
  const [whole, simple] = await Promise.all(
    [1, 0.1].map((simplify) => extractMesh(onGpu, { builtIn: 'gyroid', resolution: 96 }, { simplify })),
  );
  within(simple.indices.length, 0.1 * whole.indices.length, 0.01);
  assert.deepEqual(borderPlaces(simple), borderPlaces(whole));
});

const BLOCKS = volumeOf(16, (x, y, z) => (y > 9 ? (x < 2 && z < 2 && y > 13 ? 3 : 0) : z > 5 ? 0 : x < 8 ? 3 : 13));

test('labels are closed where they lie, and the largest piece can be kept', async () => {
  const placed = { ...BLOCKS, origin: [100, 0, 0], axes: spacedAxes([2, 1, 1]) };
  for (const renderer of [onGpu, onCpu]) {
    const parts = await extractParts(renderer, placed, { labels: 'all', color: '13=red', alpha: '3=0.5' });
    assert.deepEqual(
      parts.map((part) => [part.name, eulerOfManifold(part), part.color[3]]),
      [
        ['label 3', 4, 0.5],
        ['label 13', 2, 1],
      ],
    );
    const { min, max } = measureMesh(parts[1]);
    assert.deepEqual(
      [min, max, parts[1].color],
      [
        [115, -0.5, -0.5],
        [131, 9.5, 5.5],
        [1, 0, 0, 1],
      ],
    );
  }
  const [largest] = await extractParts(onGpu, placed, { labels: [3], largest: 1 });
  assert.deepEqual([eulerOfManifold(largest), measureMesh(largest).max[1]], [2, 9.5]);
  await assert.rejects(extractParts(onCpu, BLOCKS, { labels: [4] }), /no label 4\. They are: 3, 13/);
  await assert.rejects(
    extractParts(onCpu, { size: [2, 2, 2], samples: new Float32Array(8).fill(0.5) }, { labels: 'all' }),
    /whole numbers/,
  );
  await assert.rejects(
    extractParts(onCpu, { size: [2, 2, 2], samples: new Float32Array(8).fill(614454277) }, { labels: 'all' }),
    /would merge labels/,
  );
});

test('the command writes levels and labels as named parts, draws them, and crops', async () => {
  const { path, render, json } = workspace();
  writeFileSync(path('a.npy'), Buffer.concat([npyHeader("'|u1'", [16, 16, 16]), BLOCKS.samples]));
  for (const [flags, names, modes] of [
    ['--iso 1,8 --cap', ['level 1', 'level 8'], ['BLEND', 'OPAQUE']],
    ['--labels 13,3 --smooth 4 --simplify 0.5', ['label 13', 'label 3'], ['OPAQUE', 'OPAQUE']],
  ]) {
    const run = render(`isosurface -i a.npy ${flags} --mesh a.glb -s 48 --quality draft --check`);
    assert.equal(run.status, 0, run.stderr);
    assert.equal((await validateBytes(readFileSync(path('a.glb')))).issues.numErrors, 0);
    const root = (await new NodeIO().read(path('a.glb'))).getRoot();
    assert.deepEqual(
      [root.listNodes().map((node) => node.getName()), root.listMaterials().map((material) => material.getAlphaMode())],
      [names, modes],
    );
    assert.deepEqual(
      json('out/report.json').mesh.parts.map(({ name, closed }) => closed && name),
      names,
    );
  }
  assert.equal(render('isosurface -i a.npy --labels 13 --crop 10,2,0,99,5,16 -s 8').status, 0);
  const { min, max } = json('out/report.json').mesh;
  assert.deepEqual(
    [min, max],
    [
      [9.5, 1.5, -0.5],
      [15.5, 4.5, 5.5],
    ],
  );
  assert.match(render('isosurface -i a.npy --iso 1,99').stderr, /isovalue 99 gives no surface/);
});

test("the CPU's threads make the GPU's mesh", async () => {
  const volume = { builtIn: 'metaballs', resolution: 84 };
  const ours = await extractMesh(onCpu, volume, { cap: true, frame: 3 });
  const theirs = await extractMesh(onGpu, volume, { cap: true, frame: 3 });
  assert.equal(meshMismatch(ours, theirs), undefined);
});

test('the largest piece is never a cavity, though that has more area than its solid', async () => {
  const isHollow = (x, y, z) => Math.min(x, y, z) > 3 && Math.max(x, y, z) < 26 && (x % 2 === 0 || y === 4);
  const block = volumeOf(30, (x, y, z) =>
    Number(Math.min(x, y, z) > 1 && Math.max(x, y, z) < 28 && !isHollow(x, y, z)),
  );
  const [all, largest] = await Promise.all(
    [{}, { largest: 1 }].map(async (more) => measureMesh(await extractMesh(onCpu, block, { iso: 0.5, ...more }))),
  );
  assert.ok(all.area > 2 * largest.area);
  within(largest.volume, 26 ** 3, 0.01);
});

test('--group takes one volume of a stack, --origin places it, and an STL of labels that touch is warned of', () => {
  const { path, render } = workspace();
  const inside = (x, y, z) => Math.min(x, y, z) > 0 && Math.max(x, y, z) < 5;
  const stack = [volumeOf(6, () => 0), volumeOf(6, (x, y, z) => (inside(x, y, z) ? 1 + Number(x > 2) : 0))];
  writeFileSync(
    path('a.npy'),
    Buffer.concat([npyHeader("'|u1'", [2, 6, 6, 6]), ...stack.map(({ samples }) => samples)]),
  );
  const run = (flags) => render(`isosurface -r cpu -i a.npy ${flags}`);
  assert.match(run('--mesh a.obj').stderr, /choose one with --group, from 0 to 1/);
  assert.equal(run('--group 1 --origin 100,0,0 --iso 0.5 --mesh a.obj').status, 0);
  const xs = [...readFileSync(path('a.obj'), 'utf8').matchAll(/^v (\S+)/gm)].map((match) => Number(match[1]));
  assert.deepEqual([Math.min(...xs), Math.max(...xs)], [100.5, 104.75]);
  assert.match(run('--group 1 --labels all --mesh a.stl').stderr, /labels that touch/);
  assert.doesNotMatch(run('--group 1 --labels 2 --mesh a.stl').stderr, /labels that touch/);
});
