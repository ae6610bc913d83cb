import assert from 'node:assert/strict';
import { test } from 'node:test';
import { setTimeout as sleep } from 'node:timers/promises';
import { changesFrom } from '../../src/bench/baseline.js';
import { verify, WrongResult } from '../../src/bench/benchmark.js';
import { builtInScene, createRenderer } from '../../src/index.js';
import { writeFrames } from '../../src/output/write-frames.js';
import { rendererOn } from '../../src/render/renderer.js';
import { testGpu } from '../support/gpu.js';
import { assertWithin, dataOf, decode, drawImage, withLayer } from '../support/pictures.js';

const gpu = await testGpu();
const renderer = rendererOn(gpu);
const hypnosis = builtInScene('hypnosis');

for (const [kind, device] of [
  ['gpu', gpu],
  ['cpu', undefined],
]) {
  test(`${kind} frames in flight arrive in order, each as if drawn alone`, async () => {
    const indices = [];
    for await (const { index, data } of rendererOn(device).frames(hypnosis, { width: 48, start: 5, frames: 20 })) {
      indices.push(index);
      if (index % 6 === 0)
        await assertWithin(0, await drawImage(device, hypnosis, { width: 48, start: index }), decode(data), kind);
    }
    assert.deepEqual(
      indices,
      Array.from({ length: 20 }, (_, i) => 5 + i),
    );
  });
}

test('a slow disk holds the drawing back, and memory stays flat', async () => {
  let drawn = 0;
  let written = 0;
  let lead = 0;
  const memory = [];
  const scene = withLayer(hypnosis, { stepsAt: (frame) => (drawn = frame + 1) });
  const write = async () => {
    await sleep(10);
    lead = Math.max(lead, drawn - written++);
    memory.push(gpu.memory.bytes);
  };
  await writeFrames(renderer, scene, { format: 'png', concurrency: 1, write }, { width: 16, frames: 100 });
  assert.equal(written, 100);
  assert.ok(lead > 2 && lead <= 10, `${lead} frames ahead`);
  assert.equal(memory[90], memory[40]);
});

test('leaving early, aborting and a failed write each free the GPU', async () => {
  const options = { width: 16, frames: 1000 };
  for await (const frame of renderer.frames(hypnosis, options)) if (frame.index === 2) break;
  assert.equal(gpu.memory.bytes, 0);

  const controller = new AbortController();
  const frames = renderer.frames(hypnosis, { ...options, signal: controller.signal });
  await frames.next();
  controller.abort();
  await assert.rejects(frames.next(), { name: 'AbortError' });
  assert.equal(gpu.memory.bytes, 0);

  const full = { format: 'png', concurrency: 2, write: () => Promise.reject(new Error('full')) };
  await assert.rejects(writeFrames(renderer, hypnosis, full, options), /full/);
  assert.equal(gpu.memory.bytes, 0);
});

test('a check notices state that is one bit off, though the picture is right', async () => {
  const { animation } = dataOf(hypnosis);
  const step = (state) => {
    animation.step(state);
    new Uint32Array(state.circles.buffer)[8 * 3 + 4] ^= 1;
  };
  const drifting = withLayer(hypnosis, { animation: { ...animation, step } });
  const { check } = await renderer.frame(drifting, { width: 32, check: true });
  assert.ok(!check.passed && check.maxError <= 1);
  assert.match(check.problem, /red of circle 3 is [\d.]+ on the CPU/);
});

test("a caller's device is used and left alive", async () => {
  const borrower = await createRenderer({ device: gpu.device });
  assert.equal((await borrower.frame(hypnosis, { width: 20, check: true })).check.passed, true);
  borrower.dispose();
  await assert.rejects(borrower.frame(hypnosis), /has been disposed/);
  assert.equal((await renderer.frame(hypnosis, { width: 20, check: true })).check.passed, true);
});

test('bad options are refused', async () => {
  for (const options of [
    { width: 0 },
    { height: 16385 },
    { width: 1.5 },
    { frames: 0 },
    { start: -1 },
    { stride: 0 },
    { format: 'jpg' },
  ]) {
    await assert.rejects(renderer.frames(hypnosis, options).next(), { kind: 'input' }, JSON.stringify(options));
  }
});

test('the benchmark refuses to time a wrong picture', async () => {
  await assert.rejects(verify(hypnosis, 7, await drawImage(gpu, hypnosis, { width: 32 })), WrongResult);
});

test('a slowdown must exceed both 10% and the spreads', () => {
  const isSlower = (ms, spread) =>
    !changesFrom({ results: [{ name: 'a', ms: 1, spread }] }, [{ name: 'a', ms, spread }])[0].passed;
  assert.deepEqual(
    [isSlower(1.09, 0), isSlower(1.11, 0), isSlower(1.3, 0.2), isSlower(1.5, 0.2), isSlower(0.5, 0)],
    [false, true, false, true, false],
  );
});
