import assert from 'node:assert/strict';
import { test } from 'node:test';
import { builtInScene, listScenes } from '../../../src/index.js';
import { CpuAnimation } from '../../../src/render/circles/cpu-animation.js';
import { stateMismatch } from '../../../src/render/circles/reference-pass.js';
import { GpuScene } from '../../../src/render/gpu-scene.js';
import { SCENES } from '../../../src/scene/circles/built-in/catalog.js';
import { testGpu } from '../../support/gpu.js';
import { layoutOf, dataOf } from '../../support/pictures.js';

const gpu = await testGpu();
const SIZE = { width: 8, height: 8 };

// Frame 599 follows 600 steps. Frame 9000 takes several dispatches, and by then the balls are at rest.
for (const [name, seed, frames] of [
  ['snow', 0, [0, 1, 599]],
  ['fireworks', 7, [0, 72, 73, 74, 599]],
  ['hypnosis', 0, [0, 1, 599]],
  ['bouncingballs', 7, [0, 60, 9000]],
  ['flock', 3, [0, 1, 40]],
  ['sand', 3, [0, 1, 25]],
  ['sparks', 3, [0, 1, 200]],
]) {
  test(`${name} has the CPU's state, bit for bit, at frames ${frames}`, async () => {
    const scene = builtInScene(name, { seed });
    const view = await layoutOf(scene, SIZE);
    const onGpu = await GpuScene.open(gpu, scene, view, { states: true });
    const onCpu = new CpuAnimation(dataOf(scene));
    let previous;
    for (const frame of frames) {
      const [state] = (await (await onGpu.start(frame, view)).finished).states;
      const expected = await onCpu.advanceTo(frame);
      for (const part of ['circles', 'velocities']) {
        assert.ok(
          Buffer.from(state[part].buffer).equals(Buffer.from(expected[part].buffer)),
          stateMismatch(expected, state),
        );
      }
      if (previous) assert.match(stateMismatch(previous, state), /on the CPU and .* on the GPU/);
      previous = state;
    }
    await onGpu.dispose();
  });
}

test("the fireworks' squared limit is where the rounded square root passes 0.25", () => {
  const passes = (ulps) => Math.fround(Math.sqrt(0.0625 + ulps * 2 ** -27)) > 0.25;
  assert.deepEqual([passes(1), passes(2)], [false, true]);
});

test('there are 20 scenes, found in any letter case', () => {
  assert.equal(new Set(SCENES.map(({ name }) => name)).size, 20);
  assert.equal(builtInScene('Bouncing-Balls').name, 'bouncingballs');
  assert.equal(builtInScene('RAND1m').name, 'rand1M');
  const animated = listScenes().filter((scene) => scene.animated);
  assert.deepEqual(
    animated.map(({ name }) => name),
    ['snow', 'snowflakes', 'fireworks', 'hypnosis', 'bouncingballs', 'flock', 'sand', 'sparks'],
  );
});
