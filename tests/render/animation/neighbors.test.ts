import assert from 'node:assert/strict';
import { test } from 'node:test';
import { Random, scramble } from '../../../src/core/random.js';
import { customScene } from '../../../src/index.js';
import { GpuScene } from '../../../src/render/gpu-scene.js';
import { testGpu } from '../../support/gpu.js';
import { layoutOf } from '../../support/pictures.js';

const gpu = await testGpu();
const f = Math.fround;

// A set is known by its size and the sum of its members' digests. Only every `EVERY`th particle looks around.
const LISTING = `override REACH: f32;
override EVERY = 1u;
fn digest(j: u32) -> u32 { let a = (j ^ (j >> 16u)) * 0x85ebca6bu; let b = (a ^ (a >> 13u)) * 0xc2b2ae35u; return b ^ (b >> 16u); }
fn advance(before: Particle, index: u32) -> Particle {
  if index % EVERY != 0u { return before; }
  var found = vec3u(0u);
  var near = neighbors(index);
  while (nextNeighbor(&near)) { found += vec3u(1u, digest(near.index), u32(particleAt(near.index).color.r != f32(near.index))); }
  return Particle(before.position + 5.0, before.radius, before.color, vec4f(vec3f(found & vec3u(0xffffffu)), 0.0));
}`;

async function stateAfter(options, frame = 0, device = gpu) {
  const scene = customScene(options);
  const layout = await layoutOf(scene, { width: 8, height: 8 });
  const onGpu = await GpuScene.open(device, scene, layout, { states: true });
  const [state] = (await (await onGpu.start(frame, layout)).finished).states;
  await onGpu.dispose();
  return state;
}

async function assertBruteForce(count, reach, place, every = 1, device = gpu) {
  const circles = new Float32Array(8 * count);
  for (let i = 0; i < count; i++) circles.set([...place(i), 0, i], 8 * i);
  const { velocities } = await stateAfter({ circles, step: LISTING, param: { REACH: reach, EVERY: every } }, 0, device);
  let pairs = 0;
  for (let i = 0; i < count; i += every) {
    let found = 0;
    let digest = 0;
    for (let j = 0; j < count; j++) {
      const square = (axis) => f(f(circles[8 * j + axis] - circles[8 * i + axis]) ** 2);
      if (j === i || !(f(f(square(0) + square(1)) + square(2)) <= f(f(reach) ** 2))) continue;
      found++;
      digest = (digest + scramble(j)) & 0xffffff;
    }
    assert.deepEqual([...velocities.subarray(4 * i, 4 * i + 3)], [found, digest, 0], `particle ${i} of ${count}`);
    pairs += found;
  }
  return pairs;
}

test('neighbours are those of brute force in seeded states, flat and deep, of any scale and offset', async () => {
  const random = new Random(26);
  let pairs = 0;
  for (const [turn, count] of [1, 2, 33, 257, 900, 1500, 2049, 2500].entries()) {
    const scale = 10 ** (6 * random.unit() - 3);
    const offset = scale * [0, -0.5, 300, -7e4][turn % 4];
    const along = () => offset + scale * random.unit();
    pairs += await assertBruteForce(count, scale * (0.02 + 0.2 * random.unit()), () => [
      along(),
      along(),
      turn % 2 ? along() : 3,
    ]);
  }
  assert.ok(pairs > 1e4);
});

test('a lattice has its neighbours at exactly the reach, on a device without subgroups too', async () => {
  const lattice = (i) => [(i % 12) - 6, (Math.floor(i / 12) % 12) - 6, Math.floor(i / 144) - 6].map((at) => at / 8);
  assert.equal(await assertBruteForce(1728, 0.125, lattice, 1, await testGpu({ baseline: true })), 6 * 11 * 144);
});

test('a clump, far outliers and positions that are not numbers lose no neighbour', async () => {
  const random = new Random(1);
  const odd = [NaN, Infinity, -Infinity, 3e38, -3e38, 1e20, 1e20, 2 ** 24, 2 ** 24];
  const place = (i) => (i % 7 === 0 ? [odd[i % odd.length], 0.5, 0] : [0.5 + 1e-4 * random.unit(), 0.5, 0]);
  assert.ok((await assertBruteForce(2000, 0.01, place)) > 2e6);
});

test('a crowd whose pairs take several dispatches loses none', async () => {
  const random = new Random(2);
  const pairs = await assertBruteForce(300_000, 0.01, () => [0.001 * random.unit(), 0.5, 0], 20_011);
  assert.equal(pairs, 15 * 299_999);
});

test('a step sees every particle as it was before, and only after all have been spawned', async () => {
  const step = `fn spawn(given: Particle, index: u32) -> Particle { return Particle(vec3f(0.0), f32(index), given.color, vec4f(0.0)); }
    fn advance(before: Particle, index: u32) -> Particle { return particleAt((index + 1u) % particleCount()); }`;
  const { circles } = await stateAfter({ count: 1000, step, substeps: 3 }, 29);
  assert.deepEqual(
    [0, 500, 999].map((i) => circles[8 * i + 3]),
    [90, 590, 89],
  );
});
