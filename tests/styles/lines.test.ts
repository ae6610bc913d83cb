import assert from 'node:assert/strict';
import { test } from 'node:test';
import { BLOCK_ROWS } from '../../src/core/parallel.js';
import { Random } from '../../src/core/random.js';
import { createScene } from '../../src/index.js';
import { rendererOn } from '../../src/render/renderer.js';
import { testGpu, withLimits } from '../support/gpu.js';
import { geometryOf, pixelAt } from '../support/pictures.js';
import { proved } from '../support/proof.js';
import { fileOf, lammpsFrame } from '../support/tables.js';

const gpu = await testGpu();
const IN_PIXELS = { style: 'lines', view: [0, 48, 48, 0] };
const table = (...rows) =>
  Object.fromEntries(['x', 'y', 'series'].slice(0, rows[0].length).map((name, i) => [name, rows.map((row) => row[i])]));
const greyAt = ({ image }, x, y) => pixelAt(image, x, y)[1];

function walks(seed, lines, steps, stride) {
  const random = new Random(seed);
  const columns = { x: [], y: [], series: [], speed: [] };
  const places = Array.from({ length: lines }, () => [48 * random.unit(), 48 * random.unit()]);
  for (let row = 0; row < lines * steps; row++) {
    const place = places[row % lines];
    for (const axis of [0, 1]) place[axis] += stride * (random.unit() - 0.5);
    Object.entries({ x: place[0], y: place[1], series: row % lines, speed: random.draw() % 3 }).forEach(
      ([name, value]) => columns[name].push(value),
    );
  }
  return columns;
}

test('a line has its width, does not darken itself, and lies under later ones', async () => {
  const input = table([4, 10, 'a'], [30, 10, 'a'], [30, 20, 'a'], [20, 2, 'a'], [10, 2, 'b'], [10, 20, 'b']);
  const drawn = await proved(gpu, { input, ...IN_PIXELS, color: 'black', alpha: 0.5, radius: '1.5px' });
  assert.deepEqual(
    [7, 8, 9, 10, 11, 12].map((y) => greyAt(drawn, 16, y)),
    [255, 191, 128, 128, 191, 255],
  );
  assert.deepEqual([greyAt(drawn, 29, 10), greyAt(drawn, 24, 10), greyAt(drawn, 10, 10)], [128, 128, 64]);
  const { particles } = await drawn.pick([10, 10]);
  assert.deepEqual(particles.map(({ row, weight }) => [row, weight]), [[4, 0.5], [0, 0.25]]); // prettier-ignore
});

test('a missing value leaves a gap, a lone row is a dot, and --sort orders the rows', async () => {
  const gapped = await proved(gpu, { input: table([4, 10], [14, 10], [NaN, 10], [24, 10], [30, NaN], [40, 10], [44, 10]), ...IN_PIXELS, color: 'black', radius: '2px' }); // prettier-ignore
  assert.deepEqual(
    [9, 19, 24, 32, 42].map((x) => greyAt(gapped, x, 10)),
    [0, 255, 0, 255, 0],
  );
  const input = table([4, 4], [40, 4], [22, 40]);
  const sorted = await proved(gpu, { input, ...IN_PIXELS, color: 'black', radius: '2px', sort: 'x' });
  assert.deepEqual([greyAt(sorted, 22, 4), greyAt(sorted, 13, 22)], [255, 0]);
});

test('ends that are far off the picture cost no precision', async () => {
  const drawn = await proved(gpu, { input: table([-1e11, 10 - 1e11 / 2], [1e11, 10 + 1e11 / 2], [1e11, -1e11]), ...IN_PIXELS, color: 'black', radius: '1px' }); // prettier-ignore
  assert.deepEqual([greyAt(drawn, 20, 20), greyAt(drawn, 20, 23), greyAt(drawn, 40, 30)], [0, 255, 0]);
});

test('random lines pass their check, and have the same pixels on the CPU and in bands', async () => {
  for (const [seed, keys] of [
    { radius: '0.3px' },
    { radius: '3px', background: 'none' },
    { radius: 'speed', radiusScale: '1px' },
  ].entries()) {
    const description = { input: walks(seed, 12, 20, 30), ...IN_PIXELS, color: 'speed', alpha: 0.4, ...keys };
    const { image, onCpu } = await proved(gpu, description, { width: 50, height: 70 });
    assert.deepEqual((await onCpu()).pixels, image.pixels);
    const banded = await withLimits(gpu, { bindingBytes: 2 ** 15 }, () =>
      proved(gpu, description, { width: 50, height: 70 }),
    );
    assert.deepEqual(banded.image.pixels, image.pixels);
  }
});

test('a line that is cut into slices still does not darken itself', async () => {
  const x = Float32Array.from({ length: 300_000 }, (_, i) => 4 + (i % 2) + i / 10_000);
  const drawn = await proved(gpu, {
    input: { x, y: x.map(() => 10) },
    ...IN_PIXELS,
    color: 'black',
    alpha: 0.5,
    radius: '1px',
  });
  assert.deepEqual([...new Set(Array.from({ length: 28 }, (_, i) => greyAt(drawn, 5 + i, 10)))], [128]);
});

test('log and time axes bend no joint', async () => {
  const input = fileOf('a.csv', 'when,v\n2024-01-01,1\n2024-01-03,100\n');
  const drawn = await proved(gpu, {
    input,
    style: 'lines',
    x: 'when',
    y: 'v',
    yScale: 'log',
    color: 'black',
    radius: '2px',
  });
  assert.equal(greyAt(drawn, 24, 24), 0);
});

test('an aggregate counts a line once in each pixel, however often it comes there', async () => {
  const input = table(
    [0.5, 1.5, 1],
    [7.5, 1.5, 1],
    [2.5, 1.5, 1],
    [2.5, 3.5, 1],
    [3.5, -9, 2],
    [3.5, 2.5, 2],
    [3.6, 2.6, 2],
  );
  const scene = await createScene({ input, style: 'lines', aggregate: 'count', view: [0, 4, 8, 0] });
  for (const own of [gpu, undefined]) {
    const { values } = await rendererOn(own).grid(scene, { width: 8, height: 4 });
    assert.deepEqual(values.join('').match(/.{8}/g), ['00010000', '11121111', '00110000', '00100000']);
  }
});

test('lines that always move right, which need no table, count once where they turn back along a column', async () => {
  const random = new Random(5);
  const input = { x: [], y: [], series: [] };
  for (let line = 0; line < 60; line++) {
    for (let x = -3 + 4 * random.unit(); x < 52; x += 1 + 4 * random.unit() ** 3) {
      input.x.push(x);
      input.y.push(line % 6 === 0 ? 60 * random.unit() - 6 : 24 + (line % 24) * (2 * random.unit() - 1));
      input.series.push(line);
    }
  }
  const scene = await createScene({ input, ...IN_PIXELS, aggregate: 'count' });
  const [actual, expected] = await Promise.all(
    [gpu, undefined].map((own) => rendererOn(own).grid(scene, { width: 48 })),
  );
  assert.deepEqual(actual.values, expected.values);
});

test('runs, gaps and lone rows are joined alike on both sides of a block of rows', async () => {
  for (const shift of [-2, -1, 0, 1]) {
    const edge = BLOCK_ROWS + shift;
    const rows = Array.from({ length: BLOCK_ROWS + 20 }, (_, row) => row);
    const cases = [
      { series: rows.map((row) => Number(row >= edge)), y: rows, cut: [edge], lone: [] },
      { series: rows.map((row) => Math.sign(row - edge)), y: rows, cut: [edge, edge + 1], lone: [edge] },
      { series: rows.map(() => 0), y: rows.map((row) => (row === edge ? NaN : row)), cut: [edge, edge + 1], lone: [] },
    ];
    for (const { series, y, cut, lone } of cases) {
      const scene = await createScene({ input: { x: rows, y, series }, style: 'lines', aggregate: 'count' });
      const { from, to, lines, axes } = await scene.panels[0].passes[0].pass.owner.pathsAt(0);
      const expected = rows
        .filter((row) => lone.includes(row) || (row > 0 && !cut.includes(row)))
        .map((row) => `${lone.includes(row) ? row : row - 1} ${row} ${series[row] - series[0]}`);
      assert.deepEqual(
        Array.from(from, (row, i) => `${axes[0][row]} ${axes[0][to[i]]} ${lines[i]}`),
        expected,
      );
    }
  }
});

test('every reduction of random lines passes its check, in bands too', async () => {
  for (const aggregate of ['count', 'sum:speed', 'mean:speed', 'min:x', 'max:series', 'by:speed']) {
    const description = { input: walks(7, 30, 40, 25), ...IN_PIXELS, aggregate };
    await withLimits(gpu, { bindingBytes: 2 ** 14 }, () => proved(gpu, description, { width: 61, height: 83 }));
  }
  const { pick } = await proved(gpu, { input: table([0, 9.5, 1], [48, 9.5, 1], [9.5, 0, 2], [9.5, 48, 2]), ...IN_PIXELS, aggregate: 'count' }); // prettier-ignore
  const { value, particles } = await pick([9, 9]);
  assert.deepEqual([value, particles.map(({ values }) => values.series)], [2, [1, 2]]);
});

test("a trajectory's particles leave tubes, by their ids and not across the cell", async () => {
  const frames = [['1 1 1 1', '2 9 5 5'], ['2 1 5 5', '1 2 1 2'], ['1 3 1 3', '2 2 5 5']]; // prettier-ignore
  const input = fileOf('a.dump', frames.map((rows) => lammpsFrame('id x y z', rows)).join(''));
  const stepsIn = async (keys) => {
    const { spheres, bonds } = await geometryOf(await createScene({ input, style: 'lines', ...keys }), 2);
    return Array.from(bonds.pairs, (row) => spheres.parts[0][row]).join('');
  };
  assert.deepEqual([await stepsIn({}), await stepsIn({ trails: 2 })], ['122312', '2312']);
  const keys = { input, style: 'lines', radius: 0.5, camera: 'xy', view: [0, 0, 10, 10], quality: 'draft' };
  const { pick } = await proved(gpu, keys, { width: 20, start: 2 });
  assert.equal((await pick([18, 10])).particles[0].values.x, 9);
});
