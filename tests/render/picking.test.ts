import assert from 'node:assert/strict';
import { writeFileSync } from 'node:fs';
import { test } from 'node:test';
import { Random } from '../../src/core/random.js';
import { rendererOn } from '../../src/render/renderer.js';
import { stillState } from '../../src/scene/circles/animation.js';
import { FLAT_LOOK } from '../../src/scene/circles/look.js';
import { particleScene } from '../../src/resolve/library.js';
import { workspace } from '../support/cli.js';
import { testGpu } from '../support/gpu.js';
import { circleScene, drawImage, makeCircles, pixelAt } from '../support/pictures.js';

const renderer = rendererOn(await testGpu());
const SIZE = { width: 90, height: 70 };

function rows(count) {
  const random = new Random(2);
  return Array.from({ length: count }, (_, i) => ({
    id: (i * 37) % count,
    x: i % 11 === 3 ? NaN : random.unit(),
    y: random.unit(),
    z: random.unit(),
    red: random.unit(),
    green: random.unit(),
    blue: random.unit(),
    name: `n${i}`,
  }));
}

const wholeOf = ({ particles, background, other }) =>
  particles.reduce((total, { weight }) => total + weight, background + other);

for (const options of [
  { z: 'none', radius: '9px', alpha: 0.4, where: 'row % 5 != 0' },
  { z: 'none', radius: 0.08, sort: 'green:desc', antialias: false, label: 'a' },
  { radius: 0.1, alpha: 0.6, shading: 'flat', orbit: 5 },
  { radius: 30, alpha: 0.1, shading: 'flat', zoom: 4, define: 'z = z * 1e5', camera: 'xy', view: [0, 0, 1, 1] },
  { radius: 0.1, alpha: 0.7, shading: 'flat', style: 'solid', perspective: true, where: 'y > 0.2' },
  { radius: 0.05, shading: 'flat', style: 'ball-and-stick', bonds: 0.3 },
]) {
  test(`with ${JSON.stringify(options)}, the picked rows' colours add up to the pixel`, async () => {
    const data = rows(150);
    const scene = await particleScene(data, options);
    const asked = { ...SIZE, start: options.orbit ? 2 : 0 };
    const image = await drawImage(renderer.gpu, scene, asked);
    let found = 0;
    for (let step = 0; step < 30; step++) {
      const at = [36 + ((7 * step) % 30), 26 + ((11 * step) % 20)];
      const picked = await renderer.pick(scene, { ...asked, at });
      assert.ok(Math.abs(wholeOf(picked) - 1) < 1e-9);
      for (const { row, values } of picked.particles) assert.equal(values.name, `n${row}`);
      ['red', 'green', 'blue'].forEach((channel, i) => {
        const level =
          255 *
          picked.particles.reduce((total, { row, weight }) => total + weight * data[row][channel], picked.background);
        assert.ok(Math.abs(level - pixelAt(image, ...at)[i]) < 1.5, `${at}: ${level}`);
      });
      found += picked.count;
    }
    assert.ok(found > 15);
  });
}

test('the nearest comes first, a limit keeps the sum, and a surface names its particle', async () => {
  const line = { x: [0, 0, 0], y: [0, 0, 0], z: [1, 9, 5] };
  for (const style of ['discs', 'solid', 'surface']) {
    const scene = await particleScene(line, { style, radius: 1, alpha: 0.5, camera: 'xy' });
    const picked = await renderer.pick(scene, { width: 21, at: [10, 10] });
    assert.deepEqual(
      picked.particles.map(({ row }) => row),
      [1, 2, 0],
    );
    const two = await renderer.pick(scene, { width: 21, at: [10, 10], limit: 2 });
    assert.deepEqual([two.particles.length, two.count, two.other], [2, 3, picked.particles[2].weight]);
  }
});

test('picks of solids that are made at once each see their own scene', async () => {
  // The nearest of spheres in a line is the last.
  const line = (length) => Array.from({ length }, (_, z) => ({ x: 0, y: 0, z }));
  const scenes = await Promise.all(
    [2, 5].map((length) => particleScene(line(length), { style: 'solid', radius: 0.4, camera: 'xy' })),
  );
  const picks = await Promise.all(
    [...scenes, ...scenes].map((scene) => renderer.pick(scene, { ...SIZE, at: [45, 35] })),
  );
  assert.deepEqual(
    picks.map(({ particles }) => particles[0].row),
    [1, 4, 1, 4],
  );
});

test("an aggregate's pixel has the grid's value, and the rows that make it", async () => {
  const data = rows(400);
  for (const options of [
    { aggregate: 'count' },
    { aggregate: 'max:red' },
    { aggregate: 'mean:red', smoothing: 0.2 },
    { aggregate: 'sum:red', z: 'none', where: 'id > 9' },
  ]) {
    const scene = await particleScene(data, options);
    const { values } = await renderer.grid(scene, { width: 5 });
    const picked = await renderer.pick(scene, { width: 5, at: [2, 1] });
    assert.ok(
      picked.count > 1 && Math.abs(picked.value / values[7] - 1) < 1e-6 && Math.abs(wholeOf(picked) - 1) < 1e-9,
    );
    if (/^m/.test(options.aggregate))
      assert.ok(
        Math.abs(
          picked.particles.reduce((total, { row, weight }) => total + weight * data[row].red, 0) - picked.value,
        ) < 1e-9,
      );
  }
});

test('the command picks from a built-in scene and from a file, and refuses a pixel outside', () => {
  const { path, render } = workspace();
  const { particles, background } = JSON.parse(render('pick --scene rgb --at 512,512 --json').stdout);
  assert.deepEqual(
    [...particles.map(({ row, weight }) => [row, weight]), background],
    [[2, 0.5], [1, 0.25], [0, 0.125], 0.125],
  );
  writeFileSync(path('a.csv'), 'x,y,day\n,1,2020-01-01\n0,0,2021-02-03\n');
  assert.match(render('pick -i a.csv -s 9 --radius 3px --at 4,4').stdout, /^ *1 +100% +0 +0 +2021-02-03$/m);
  assert.match(render('pick -i a.csv -s 9 --at 9,4').stderr, /outside the picture of 9×9/);
});

test('a failed check names the particles at its worst pixel', async () => {
  const circle = (x, color) => [x, 0.5, 0, 0.2, ...color, 1];
  let calls = 0;
  // The GPU is given another colour than the reference.
  const initial = () => stillState(makeCircles(2, (i) => circle(0.25 + i / 2, [0, 0, i * Math.min(calls++, 2) * 0.5])));
  const { check } = await renderer.frame(
    circleScene('test', { look: FLAT_LOOK, count: 2, stepsAt: () => 0, initial }),
    { width: 20, check: true },
  );
  assert.match(check.problem, /that pixel is made of row 1 \(100%\)/);
  assert.deepEqual(
    check.particles.map(({ row }) => row),
    [1],
  );
});
