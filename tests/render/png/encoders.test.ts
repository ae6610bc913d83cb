import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { test } from 'node:test';
import { inflateSync } from 'node:zlib';
import { PNG } from 'pngjs';
import { Random } from '../../../src/core/random.js';
import { Buffers } from '../../../src/gpu/buffers.js';
import { RenderTarget } from '../../../src/gpu/target.js';
import { CommandQueue } from '../../../src/gpu/commands.js';
import { builtInScene } from '../../../src/index.js';
import { rendererOn } from '../../../src/render/renderer.js';
import { GpuPngEncoder } from '../../../src/render/png/gpu-encoder.js';
import { encodePng } from '../../../src/render/png/zlib-encoder.js';
import { testGpu, withLimits } from '../../support/gpu.js';
import { decode } from '../../support/pictures.js';

const gpu = await testGpu();

/** Each gives the level of one channel. */
const PATTERNS = {
  flat: () => () => 200,
  noise: (random) => () => random.draw() & 255,
  ramp: () => (i) => (i >> 2) * 7,
  // Runs of every length, which between them need every length symbol.
  runs: (random) => {
    let level = 0;
    return () => (random.draw() % 70 === 0 ? (level = random.draw() & 255) : level);
  },
  // Each level far rarer than the last, which asks for codes longer than deflate allows.
  skewed: (random) => () => Math.floor(Math.log(random.unit() + 1e-12) / Math.log(0.3)),
};

function makeImage(width, height, hasAlpha, level) {
  return {
    width,
    height,
    pixels: new Uint8Array(4 * width * height).map((_, i) => (i % 4 === 3 && !hasAlpha ? 255 : level(i))),
  };
}

function assertHolds(file, image, name) {
  assert.ok(Buffer.from(decode(file).pixels).equals(image.pixels), name);
  // Unlike pngjs, zlib checks the Adler-32.
  inflateSync(file.subarray(41, -16));
  execFileSync('pngcheck', ['-q'], { input: file });
}

/** Submits them all before it collects any, as the pipeline does. */
async function encodeOnGpu(images, hasAlpha) {
  const queue = new CommandQueue(gpu);
  const target = new RenderTarget(gpu, images[0]);
  const encoder = await GpuPngEncoder.create(queue, target, hasAlpha);
  const files = await Promise.all(
    images.map(({ width, pixels }) => {
      for (const band of target.bands) {
        new Buffers(gpu, 'test').write(
          band.pixels,
          pixels.subarray(4 * width * band.top, 4 * width * (band.top + band.rows)),
        );
      }
      const batch = queue.batch();
      const collect = encoder.record(batch);
      return batch.submit().then(collect);
    }),
  );
  for (const owner of [encoder, target, queue]) owner.dispose();
  return files;
}

for (const hasAlpha of [false, true]) {
  test(`every pattern at every width decodes exactly, ${hasAlpha ? 'with' : 'without'} alpha`, async () => {
    const random = new Random(1);
    const sizes = [
      [1, 1],
      [1, 700],
      [2, 3],
      [63, 5],
      [64, 4],
      [65, 33],
      [129, 70],
      [16384, 2],
      [701, 400],
    ];
    for (const [width, height] of sizes) {
      const images = Object.values(PATTERNS).map((pattern) => makeImage(width, height, hasAlpha, pattern(random)));
      const whole = await encodeOnGpu(images, hasAlpha);
      const banded = await withLimits(gpu, { bindingBytes: 1 }, () => encodeOnGpu(images, hasAlpha));
      Object.keys(PATTERNS).forEach((pattern, i) => {
        assertHolds(whole[i], images[i], `${pattern} ${width}×${height}`);
        assertHolds(banded[i], images[i], `${pattern} ${width}×${height} in bands`);
        assertHolds(encodePng(images[i], hasAlpha, width < 200 ? 'best' : 'fast'), images[i], `${pattern} by zlib`);
      });
    }
  });
}

test('noise grows by less than 1%', async () => {
  const [file] = await encodeOnGpu([makeImage(300, 300, true, PATTERNS.noise(new Random(2)))], true);
  assert.ok(file.length < 1.01 * 4 * 300 * 300, `${file.length} bytes`);
});

test('files are small at 1024×1024', async () => {
  const fileOf = async (name, options?) => (await rendererOn(gpu).frame(builtInScene(name), options)).data;
  for (const name of ['snowflakes', 'rand10k', 'micro2M']) {
    const file = await fileOf(name);
    const ratio = file.length / PNG.sync.write(PNG.sync.read(Buffer.from(file))).length;
    assert.ok(ratio <= 1.3, `${name} is ${ratio} times the size of pngjs's`);
  }
  for (const name of ['rgb', 'fireworks']) assert.ok((await fileOf(name, { start: 60 })).length < 100_000, name);
  const fast = await fileOf('rgb');
  const best = await fileOf('rgb', { compression: 'best' });
  assert.ok(best.length < fast.length);
  assert.deepEqual(decode(best), decode(fast));
});
