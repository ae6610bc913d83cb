import assert from 'node:assert/strict';
import { test } from 'node:test';
import { Random } from '../../src/core/random.js';
import { customScene, fileScene, particleScene } from '../../src/index.js';
import { rendererOn } from '../../src/render/renderer.js';
import { testGpu, withLimits } from '../support/gpu.js';
import { assertWithin, drawImage, makeCircles, pixelAt, sceneOfCircles } from '../support/pictures.js';
import { fileOf, lammpsFrame } from '../support/tables.js';

// A caller's buffer and WGSL must be on one device, as they are when the caller lends it.
const gpu = await testGpu({ isGuarded: true });
const UNIT = { view: [0, 0, 1, 1] };
const RED = [255, 0, 0, 255];
const GREEN = [0, 255, 0, 255];
const BLUE = [0, 0, 255, 255];
const WHITE = [255, 255, 255, 255]; // prettier-ignore

/** Every picture here is also proved against the reference. */
async function prove(scene, options = {}) {
  const { check } = await rendererOn(gpu).frame(scene, { width: 64, format: 'rgba', check: true, ...options });
  await assertWithin(1, check.expected, check.actual, 'particles');
  return check.actual;
}
const draw = async (columns, style, options?) => prove(await particleScene(columns, style), options);
const randoms = (random, count, scale = 1) => Float64Array.from({ length: count }, () => scale * random.unit());
const ink = ({ pixels }) => pixels.reduce((total, level, i) => total + (i % 4 === 0 ? 1 - level / 255 : 0), 0);

test('without anti-aliasing, the unit view follows the rule of the built-in scenes exactly', async () => {
  const random = new Random(1);
  const [x, y, radius, r, g, b] = [1, 1, 0.1, 1, 1, 1].map((scale) => randoms(random, 900, scale));
  const circles = makeCircles(900, (i) => [x[i], y[i], 0, radius[i], r[i], g[i], b[i], 0.5]);
  const actual = await draw({ x, y, radius, r, g, b }, { ...UNIT, alpha: 0.5, antialias: false }, { width: 333 });
  await assertWithin(0, await drawImage(gpu, sceneOfCircles(circles), { width: 333 }), actual, 'exact rule');
});

test('an anti-aliased circle of any size leaves its area in ink', async () => {
  const random = new Random(2);
  const place = (index) => (index + 0.45 + 0.1 * random.unit()) / 8;
  const columns = {
    x: Array.from({ length: 64 }, (_, i) => place(i % 8)),
    y: Array.from({ length: 64 }, (_, i) => place(i >> 3)),
  };
  for (const radius of [0.15, 0.4, 0.7, 0.999, 1, 1.7, 5]) {
    const picture = await draw(columns, { ...UNIT, radius: `${radius}px`, color: 'black', alpha: 1 }, { width: 128 });
    const ratio = ink(picture) / (64 * Math.PI * radius ** 2);
    assert.ok(Math.abs(ratio - 1) < 0.02, `radius ${radius}: ${ratio}`);
  }
});

test('faint points add up', async () => {
  const random = new Random(3);
  const picture = await draw(
    { x: randoms(random, 200_000), y: randoms(random, 200_000) },
    { ...UNIT, radius: '0.5px', color: 'black', alpha: 0.001 },
    { width: 16 },
  );
  const expected = 255 * Math.exp((-0.001 * 200_000 * Math.PI * 0.25) / 256);
  assert.ok(Math.abs(pixelAt(picture, 8, 8)[0] - expected) < 8);
});

for (const [seed, style] of [
  { shading: 'flat', background: 'transparent' },
  { shading: 'sphere', background: 'rgb(0 20 40 / 50%)', camera: [200, -35], up: 'y' },
  { shading: 'sphere', antialias: false, orbit: 7, legend: true, label: true },
  { z: 'none', shading: 'sphere', axes: true, legend: true, colorScale: 'log', colormap: 'magma_r', shuffle: true },
  { shading: 'snow', sort: 'mass:desc', label: 'é {frame}' },
].entries()) {
  test(`random particles with ${JSON.stringify(style)} match the reference, whatever the limits`, async () => {
    const random = new Random(seed + 1);
    const [x, y, z, mass, opacity] = Array.from({ length: 5 }, () => randoms(random, 3000));
    const columns = { x, y, z, mass, opacity, radius: randoms(random, 3000).map((u) => 0.06 * u ** 4) };
    const scene = await particleScene(columns, { color: 'mass', alpha: 'opacity', ...style });
    const options = { width: 187, height: 150, start: style.orbit ? 3 : 0 };
    const usual = await prove(scene, options);
    const banded = await withLimits(gpu, { bindingBytes: 1, workgroupBytes: 1 }, () => drawImage(gpu, scene, options));
    await assertWithin(0, usual, banded, 'particles on tiny limits');
  });
}

test('the order is that of the file, of ids, of a column, or of depth', async () => {
  const stack = { x: [0.5, 0.5, 0.5], y: [0.5, 0.5, 0.5], color: ['red', 'lime', 'blue'], mass: [3, 1, 3] };
  const top = async (columns, style, options?) =>
    pixelAt(
      await draw({ ...stack, ...columns }, { ...UNIT, radius: 0.2, alpha: 1, shading: 'flat', ...style }, options),
      32,
      32,
    );
  assert.deepEqual(await top({}, {}), BLUE);
  assert.deepEqual(await top({ ID: [9, 5, 1] }, {}), RED);
  assert.deepEqual(await top({ id: [9, 5, 1] }, { sort: 'none' }), BLUE);
  assert.deepEqual(await top({}, { sort: 'mass' }), BLUE);
  assert.deepEqual(await top({ id: [9, 5, 1] }, { sort: 'mass' }), RED);
  assert.deepEqual(await top({}, { sort: 'mass:desc' }), GREEN);
  assert.deepEqual(await top({ z: [0, 1, -1] }, {}), GREEN);
  assert.deepEqual(await top({ z: [0, 1, -1] }, { camera: 'xy', orbit: 2 }, { start: 1 }), BLUE);
  const tops = new Set();
  for (let seed = 0; seed < 8; seed++) tops.add(String(await top({}, { shuffle: true, seed })));
  assert.ok(tops.size > 1);
});

test('rows in another order give the same frame, and the view and colours are fitted over the run', async () => {
  const rows = ['1 4 4 0 0', '2 4.5 4 0 5', '3 5 4.5 0 2'];
  const dump = [rows, rows.toReversed(), [...rows, '4 20 20 0 10.5']]
    .map((frame) => lammpsFrame('id x y z heat', frame))
    .join('');
  const scene = await fileScene(fileOf('a.dump', dump), { color: 'heat', radius: 2 });
  const first = await prove(scene);
  const second = await prove(scene, { start: 1 });
  await assertWithin(0, first, second, 'unsorted ids');
  assert.match(scene.choices({ width: 64, height: 64 }).color, /viridis from 0 to 10\.5/);
  assert.deepEqual(pixelAt(first, 55, 8), WHITE);
  assert.notDeepEqual(pixelAt(await prove(scene, { start: 2 }), 55, 8), WHITE);
});

test('a large offset changes no pixel', async () => {
  const random = new Random(4);
  const [x, y, z] = [0, 1, 2].map(() => Float64Array.from({ length: 50 }, () => (random.draw() % 1024) / 1024));
  const far = { x: x.map((value) => value + 2 ** 31), y: y.map((value) => value - 2 ** 23) };
  for (const depth of [{}, { z }])
    await assertWithin(
      1,
      await draw({ x, y, ...depth }, { radius: '3px' }),
      await draw({ ...far, ...depth }, { radius: '3px' }),
      'offset',
    );
});

test('colours from CSS, channels, maps, categories and elements', async () => {
  const colors = async (columns, style = {}) => {
    const picture = await draw(
      { x: [0.25, 0.75], y: [0.5, 0.5], ...columns },
      { ...UNIT, radius: 0.2, alpha: 1, ...style },
    );
    return [16, 48].map((x) => pixelAt(picture, x, 32).slice(0, 3).join());
  };
  assert.deepEqual(await colors({}, { color: 'hsl(120 100% 50% / 0.4)' }), ['153,255,153', '153,255,153']);
  assert.deepEqual(await colors({ R: [255, 10], G: [0, 20], B: [0, NaN] }), ['255,0,0', '180,180,180']);
  assert.deepEqual(await colors({ v: [0.5, 7] }, { color: 'v' }), ['68,1,84', '253,231,37']);
  assert.deepEqual(await colors({ v: [10, 1e9] }, { color: 'v', colorScale: 'log', colorRange: [1, 100] }), [
    '33,145,140',
    '253,231,37',
  ]);
  assert.deepEqual(await colors({ v: [0, 10] }, { color: 'v', colorScale: 'log', colorRange: [1, 100] }), [
    '180,180,180',
    '33,145,140',
  ]);
  assert.deepEqual(await colors({ cluster: [0, -1] }, { color: 'cluster' }), ['47,109,181', '180,180,180']);
  assert.deepEqual(await colors({ element: ['O', 'n'] }), ['255,13,13', '48,80,248']);
});

test('rows with no position are dropped and counted, and a lone point is drawn', async () => {
  const scene = await particleScene({ x: [NaN, 5, 1], y: [1, 5, null] }, { color: 'red', radius: '4px' });
  assert.match(scene.warnings.join(), /2 rows dropped/);
  assert.deepEqual(pixelAt(await prove(scene), 32, 32), RED);
});

test("a caller's buffer is drawn where it lies, and a step moves it", async () => {
  const buffer = gpu.device.createBuffer({ size: 32, usage: 0x80 | 0x8 | 0x4 });
  const scene = customScene({ circles: buffer });
  for (const color of [RED, BLUE]) {
    gpu.device.queue.writeBuffer(buffer, 0, Float32Array.of(0.25, 0.5, 0, 0.1, ...color.map((level) => level / 255)));
    assert.deepEqual(pixelAt(await prove(scene), 16, 32), color);
  }
  const step =
    'fn advance(before: Particle, index: u32) -> Particle { var p = before; p.position.x += p.velocity.x * DT; return p; }';
  const moved = await prove(customScene({ circles: buffer, step, velocities: Float32Array.of(1, 0, 0, 0) }), {
    start: 29,
  });
  assert.deepEqual([pixelAt(moved, 16, 32), pixelAt(moved, 48, 32)], [WHITE, BLUE]);
  await assert.rejects(drawImage(undefined, scene, {}), /needs a GPU/);
});

test('mistakes in a style are explained', async () => {
  const columns = { x: [1, 2], y: [1, 2], name: ['a', 'b'] };
  for (const [style, message] of [
    [{ color: 'nmae' }, /neither a CSS colour nor a column\. Did you mean name\?/],
    [{ radius: 'name' }, /holds text/],
    [{ alpha: 2 }, /from 0 to 1/],
    [{ radius: '-1px' }, /from 0 up/],
    [{ view: [0, 0, 0, 1] }, /some width/],
    [{ color: 'x', colormap: 'virids' }, /Did you mean viridis/],
    [{ orbit: true }, /3-D/],
    [{ legend: true }, /needs a column/],
  ]) {
    await assert.rejects(particleScene(columns, style), { kind: 'input', message });
  }
  await assert.rejects(particleScene({ x: [1], y: [1, 2] }), /as long as/);
  await assert.rejects(particleScene(columns, { signal: AbortSignal.abort() }), { name: 'AbortError' });
});
