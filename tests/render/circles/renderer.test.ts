import assert from 'node:assert/strict';
import { test } from 'node:test';
import { Random } from '../../../src/core/random.js';
import { Buffers } from '../../../src/gpu/buffers.js';
import { CommandQueue } from '../../../src/gpu/commands.js';
import { LAYER_SIZE, MAX_SIFTED, SLICE_SIZE } from '../../../src/render/circles/layout.js';
import { MAX_MARKED } from '../../../src/render/circles/plan.js';
import { drawRows } from '../../../src/render/circles/reference.js';
import { CircleRenderer } from '../../../src/render/circles/renderer.js';
import { uploadSlices } from '../../../src/render/circles/slices.js';
import { RenderTarget } from '../../../src/gpu/target.js';
import { plainBackground } from '../../../src/scene/background.js';
import { FLAT_LOOK, SNOW_LOOK } from '../../../src/scene/circles/look.js';
import { testGpu, withLimits } from '../../support/gpu.js';
import { assertWithin, drawImage, makeCircles, pixelAt, sceneOfCircles } from '../../support/pictures.js';

const gpu = await testGpu();
const baseline = await testGpu({ baseline: true });

const ON_BLACK = { ...FLAT_LOOK, background: plainBackground([0, 0, 0, 1]) };
const ON_NOTHING = { ...FLAT_LOOK, background: plainBackground([0, 0, 0, 0]) };
/** Bands of 32 rows, and a grid of one cell. */
const TINY_LIMITS = { bindingBytes: 1, workgroupBytes: 1 };

/** Circles that would be marked are binned, as far more of them would be. */
async function drawBinned(device, circles, size, look) {
  const usual = MAX_MARKED.pairs;
  MAX_MARKED.pairs = 0;
  return drawImage(device, sceneOfCircles(circles, look), size).finally(() => (MAX_MARKED.pairs = usual));
}

async function prove(name, circles, size, look = FLAT_LOOK) {
  const actual = await drawImage(gpu, sceneOfCircles(circles, look), size);
  await assertWithin(
    1,
    { ...size, pixels: drawRows(circles, look, size, { first: 0, count: size.height }) },
    actual,
    name,
  );
  await assertWithin(0, actual, await drawImage(undefined, sceneOfCircles(circles, look), size), `${name} on the CPU`);
  if (circles.length > 8 * MAX_SIFTED)
    await assertWithin(0, actual, await drawBinned(gpu, circles, size, look), `${name}, binned`);
  return actual;
}

/** Neither lower limits nor the lack of subgroups may change a byte. */
async function proveEverywhere(name, circles, size, look = FLAT_LOOK) {
  const usual = await prove(name, circles, size, look);
  const draw = (device) => drawImage(device, sceneOfCircles(circles, look), size);
  await assertWithin(0, usual, await draw(baseline), `${name} on default limits`);
  await assertWithin(0, usual, await withLimits(gpu, TINY_LIMITS, () => draw(gpu)), `${name} on tiny limits`);
  await assertWithin(0, usual, await drawBinned(baseline, circles, size, look), `${name}, binned on default limits`);
  const binned = await withLimits(gpu, TINY_LIMITS, () => drawBinned(gpu, circles, size, look));
  await assertWithin(0, usual, binned, `${name}, binned on tiny limits`);
}

function randomCircles(random, count, radius, opacity = () => random.unit()) {
  const u = () => random.unit();
  return makeCircles(count, () => [1.2 * u() - 0.1, 1.2 * u() - 0.1, u(), radius(), 2 * u(), 2 * u(), u(), opacity()]);
}

test('the reference blends in order, with y up, and rounds once', () => {
  const circles = Float32Array.of(0.25, 0.75, 0, 0.2, 1, 0, 0, 0.5, 0.25, 0.75, 0, 0.1, 0, 0, 1, 0.25);
  const size = { width: 2, height: 2 };
  const image = { ...size, pixels: drawRows(circles, FLAT_LOOK, size, { first: 0, count: 2 }) };
  assert.deepEqual(pixelAt(image, 0, 0), [191, 96, 159, 255]);
  assert.deepEqual(pixelAt(image, 0, 1), [255, 255, 255, 255]);
});

test('no circles leave the background', async () => {
  assert.ok(
    (await prove('none', new Float32Array(0), { width: 35, height: 33 })).pixels.every((level) => level === 255),
  );
  const snow = await prove('no snow', new Float32Array(0), { width: 50, height: 9 }, SNOW_LOOK);
  assert.deepEqual([pixelAt(snow, 0, 0)[0], pixelAt(snow, 49, 8)[0]], [115, 217]);
});

test('circles that are off screen, huge, empty or not numbers', async () => {
  const shapes = [
    [0.5, 0.5, 0.2], [-3, 0.5, 0.1], [0.5, 7, 0.1], [-0.05, 1.05, 0.2], [0.5, 0.5, 40], [1000.5, 0.5, 1000], [3e6, 0, 3e6],
    [0.3, 0.3, 0], [0.7, 0.2, -0.1], [0.5, 0.5, 1e17], [1e30, 1e30, 1e31], [NaN, 0.5, 0.3], [0.5, 0.5, Infinity],
  ]; // prettier-ignore
  const size = { width: 64, height: 64 };
  const circle = ([x, y, r], i) => [x, y, 0.5, r, i % 2, (i % 3) / 2, 0.2, 0.3];
  for (const shape of shapes) await prove(`one at ${shape}`, Float32Array.from(circle(shape, 0)), size);
  for (const count of [700, MAX_SIFTED + 700]) {
    const many = makeCircles(count, (i) => circle(shapes[i % shapes.length], i));
    await prove(`${count} odd circles`, many, size);
    await prove(`${count} odd flakes`, many, size, SNOW_LOOK);
  }
});

test('a circle of radius 0 covers a sample that it lies on, and only that', async () => {
  const circles = Float32Array.of(2.5 / 8, 5.5 / 8, 0, 0, 0, 0, 0, 1, 0.5, 0.5, 0, 0, 0, 0, 0, 1);
  const image = await prove('radius 0', circles, { width: 8, height: 8 });
  assert.deepEqual(pixelAt(image, 2, 2), [0, 0, 0, 255]);
  assert.equal(image.pixels.filter((level) => level === 0).length, 3);
});

test('a wide or tall picture is the middle of the square one', async () => {
  const circles = randomCircles(new Random(1), 60, () => 0.1);
  const square = await prove('square', circles, { width: 71, height: 71 });
  const crops = [
    [71, 20, FLAT_LOOK, 0, 26],
    [20, 71, FLAT_LOOK, 25, 0],
    [71, 20, { ...FLAT_LOOK, keep: 'bottom' }, 0, 51],
  ];
  for (const [width, height, look, left, top] of crops) {
    const pixels = Uint8Array.from(
      Array.from({ length: width * height }, (_, i) =>
        pixelAt(square, left + (i % width), top + Math.floor(i / width)),
      ).flat(),
    );
    await assertWithin(
      1,
      { width, height, pixels },
      await prove('crop', circles, { width, height }, look),
      `crop ${width}`,
    );
  }
});

test('the smallest and the longest pictures', async () => {
  const random = new Random(2);
  const circles = randomCircles(random, MAX_SIFTED + 900, () => 0.3 * random.unit() ** 4);
  for (const [width, height] of [
    [1, 1],
    [16384, 1],
    [3, 16384],
    [16384, 33],
  ]) {
    await prove(`${width} by ${height}`, circles, { width, height });
  }
});

test('counts either side of each block size', async () => {
  const random = new Random(3);
  for (const block of [32, 256, 512, MAX_SIFTED, 65536, LAYER_SIZE]) {
    for (const count of [block - 1, block, block + 1]) {
      const circles = randomCircles(
        random,
        count,
        () => 1 / Math.sqrt(count),
        () => 0.2,
      );
      // A mistake at either end must show, however many lie between.
      circles.set([0.5, 0.5, 0, 0.3, 0, 0, 0, 1], 0);
      circles.set([0.2, 0.2, 0, 0.1, 0, 1, 0, 1], 8 * (count - 1));
      await prove(`${count} circles`, circles, { width: 70, height: 70 });
    }
  }
});

for (let seed = 1; seed <= 16; seed++) {
  test(`random circles at a random size, seed ${seed}`, async () => {
    const random = new Random(100 + seed);
    const size = { width: 1 + (random.draw() % 300), height: 1 + (random.draw() % 300) };
    const count = Math.floor(8000 ** (0.4 + 0.6 * random.unit()));
    const smallness = 1 + 30 * random.unit();
    const circles = randomCircles(
      random,
      count,
      () => 0.005 + 0.4 * random.unit() ** smallness,
      () => random.unit() ** 3,
    );
    await proveEverywhere(`seed ${seed}`, circles, size, [FLAT_LOOK, SNOW_LOOK, ON_BLACK, ON_NOTHING][seed % 4]);
  });
}

test('circles that show give the same bytes however a tile finds them', async () => {
  const random = new Random(9);
  const shown = randomCircles(random, 250, () => 0.1 * random.unit() ** 4);
  const size = { width: 200, height: 131 };
  for (const look of [FLAT_LOOK, SNOW_LOOK, { ...FLAT_LOOK, antialias: true }]) {
    const few = await prove('every circle', shown, size, look);
    for (const spacing of [8, 40]) {
      // The circles between them have no opacity.
      const spaced = new Float32Array(spacing * shown.length);
      for (let at = 0; at < shown.length; at += 8) spaced.set(shown.subarray(at, at + 8), spacing * at);
      await assertWithin(0, few, await drawImage(gpu, sceneOfCircles(spaced, look), size), `one in ${spacing}`);
    }
  }
});

test('a grid coarser than the tiles', async () => {
  const random = new Random(4);
  await proveEverywhere(
    'large',
    randomCircles(random, 3000, () => 0.2 * random.unit() ** 40),
    { width: 2300, height: 1200 },
  );
});

test('thousands of circles on one pixel, down to an opacity of 1e-5', async () => {
  const random = new Random(5);
  for (const [count, opacity] of [
    [5000, 0.5],
    [5000, 1e-3],
    [LAYER_SIZE, 5e-5],
    [LAYER_SIZE, 1e-5],
    [900_000, 1e-5],
  ]) {
    const circles = makeCircles(count, (i) => [
      0.5,
      0.5,
      0,
      0.01,
      (2 * i) / count,
      i < count / 2 ? 2 : 0.4,
      0.99,
      opacity,
    ]);
    const image = await prove(`${count} at ${opacity}`, circles, { width: 3, height: 3 }, ON_BLACK);
    assert.ok(pixelAt(image, 1, 1)[2] > 150);
  }
  const varied = makeCircles(400_000, () => [0.5, 0.5, 0, 0.01, 2 * random.unit(), 0.5, 0, 2e-5 * random.unit()]);
  await prove('varied opacities', varied, { width: 3, height: 3 });
});

test('crowded tiles among quiet ones, twice over', async () => {
  const random = new Random(6);
  const circles = makeCircles(3 * LAYER_SIZE + 77, (i) => {
    const near = () => 0.5 + (random.unit() - 0.5) * random.unit() ** 3;
    return [near(), near(), 0, 0.004, i / LAYER_SIZE / 2, random.unit(), 0.2, 0.01];
  });
  const size = { width: 400, height: 300 };
  await proveEverywhere('crowd', circles, size);

  // The votes of one frame must not leak into the next.
  const target = new RenderTarget(gpu, size);
  const renderer = new CircleRenderer(gpu, target, FLAT_LOOK);
  const dispatches = await renderer.prepare(uploadSlices(new Buffers(gpu, 'test'), circles));
  const batch = new CommandQueue(gpu).batch();
  const [first, second] = [0, 1].map(() => (batch.run(dispatches), target.download(batch)));
  await batch.submit();
  await assertWithin(0, first, second, 'crowd again');
});

test('slices carry colour and transmittance on without changing a byte', async () => {
  const circles = randomCircles(new Random(7), 3000, () => 0.08);
  const size = { width: 90, height: 70 };
  const buffers = new Buffers(gpu, 'test');
  const slices = [
    [0, 1],
    [1, 1500],
    [1500, 2900],
    [2900, 3000],
  ].flatMap(([from, to]) => uploadSlices(buffers, circles.subarray(8 * from, 8 * to)));
  const target = new RenderTarget(gpu, size);
  const batch = new CommandQueue(gpu).batch();
  batch.run(await new CircleRenderer(gpu, target, FLAT_LOOK).prepare(slices));
  const sliced = target.download(batch);
  await batch.submit();
  await assertWithin(0, await prove('unsliced', circles, size), sliced, 'sliced');
});

test('more circles than one binding holds', async () => {
  const random = new Random(8);
  const count = SLICE_SIZE + 200_000;
  const circles = makeCircles(count, (i) => [
    random.unit() ** 2,
    random.unit(),
    0,
    0.003,
    i / count,
    1 - i / count,
    0.3,
    0.02,
  ]);
  const size = { width: 200, height: 60 };
  const actual = await drawImage(baseline, sceneOfCircles(circles), size);
  await assertWithin(0, await prove('two slices', circles, size), actual, 'two slices on default limits');
});

test('a flake with no depth does not show', async () => {
  const size = { width: 12, height: 12 };
  const seen = [0.3, 0.3, 0.5, 0.2, 1, 1, 1, 1];
  const both = await prove('NaN depth', Float32Array.of(...seen, 0.5, 0.5, NaN, 0.3, 1, 1, 1, 1), size, SNOW_LOOK);
  await assertWithin(0, await prove('one flake', Float32Array.from(seen), size, SNOW_LOOK), both, 'NaN depth');
});
