import assert from 'node:assert/strict';
import { mkdirSync, writeFileSync } from 'node:fs';
import { test } from 'node:test';
import { Random } from '../../../src/core/random.js';
import { packed } from '../../../src/data/column.js';
import { npyHeader } from '../../../src/formats/npy.js';
import { settleLayout } from '../../../src/render/settle.js';
import { rendererOn } from '../../../src/render/renderer.js';
import { nextAbove } from '../../../src/scene/aggregates/binning.js';
import { fileScene, particleScene, sceneOfSource } from '../../../src/resolve/library.js';
import { workspace } from '../../support/cli.js';
import { testGpu, withLimits } from '../../support/gpu.js';
import { dataOf } from '../../support/pictures.js';
import { fileOf } from '../../support/tables.js';

const gpu = await testGpu();
const onGpu = rendererOn(gpu);
const onCpu = rendererOn(undefined);
const close = (actual, expected, share, what = '') =>
  assert.ok(Math.abs(actual - expected) <= share * Math.abs(expected), `${what}: ${actual} is not ${expected}`);
const total = (values) => values.reduce((all, value) => all + value, 0);

function table(count, seed = 1) {
  const random = new Random(seed);
  const column = (make) => Float64Array.from({ length: count }, make);
  const bell = () => random.unit() + random.unit() - 1;
  return {
    x: column(bell),
    y: column(bell),
    z: column(bell),
    w: column(() => 10 ** (12 * random.unit() - 6)),
    v: column((_, i) => (i % 50 === 7 ? NaN : 30 * bell())),
    h: column(() => 0.6 * random.unit() ** 4),
    kind: Array.from({ length: count }, () => 'abc'[random.draw() % 3]),
  };
}

async function grids(data, options, size) {
  const scene = await particleScene(data, { aspect: 'stretch', ...options });
  return [(await onGpu.grid(scene, size)).values, (await onCpu.grid(scene, size)).values];
}

for (const Type of [Float32Array, Float64Array]) {
  test(`a ${Type.name} on an edge is counted above it, and the view's high edges are included`, async () => {
    for (const [low, high] of [
      [0, 1],
      [-0.3, 0.7],
      [1e6, 1e6 + 5],
    ]) {
      const edges = Array.from({ length: 11 }, (_, i) => (i === 10 ? high : i * ((high - low) / 10) + low));
      const x = Type.from(
        edges.flatMap((edge) => [edge, edge - 1e-7, edge + 1e-7, nextAbove(edge), -nextAbove(-edge)]),
      );
      const expected = edges
        .slice(0, 10)
        .map(
          (edge, i) => x.filter((value) => value >= edge && (i === 9 ? value <= high : value < edges[i + 1])).length,
        );
      const data = { x, y: x.map(() => 1) };
      for (const values of await grids(data, { aggregate: 'count', view: [low, 0, high, 1] }, { width: 10, height: 2 }))
        assert.deepEqual([...values], [...expected, ...expected.map(() => 0)]);
      for (const values of await grids(data, { aggregate: 'count', view: [high, 1, low, 0] }, { width: 10, height: 2 }))
        assert.deepEqual([...values.subarray(10)], expected.toReversed());
    }
  });
}

test('each reduction is that of the rows in the pixel, over twelve orders of magnitude and both signs', async () => {
  const data = table(3000);
  const rowsIn = (pixel) =>
    [...data.x.keys()].filter(
      (i) => Math.floor(8 * data.x[i] + 8) + 16 * (15 - Math.floor(8 * data.y[i] + 8)) === pixel,
    );
  const reductions = {
    sum: total,
    mean: (values) => total(values) / values.length,
    min: (values) => Math.min(...values),
    max: (values) => Math.max(...values),
  };
  for (const [name, reduce] of Object.entries(reductions))
    for (const column of ['w', 'v'])
      for (const values of await grids(
        data,
        { aggregate: `${name}:${column}`, z: 'none', view: [-1, -1, 1, 1] },
        { width: 16 },
      ))
        values.forEach((value, pixel) => {
          const own = rowsIn(pixel)
            .map((i) => data[column][i])
            .filter(Number.isFinite);
          if (own.length === 0) assert.equal(value, name === 'sum' ? 0 : NaN);
          else close(value, reduce(own), name.startsWith('m') && name !== 'mean' ? 0 : 1e-11, `${name}:${column}`);
        });
});

test('sums are exact whatever the order of the rows, and a fill value costs the others nothing', async () => {
  const w = [1e15, 0.25, -1e15, 1e-3, 9.97e36];
  for (const order of [
    [0, 1, 2, 3, 4],
    [1, 0, 3, 4, 2],
  ]) {
    const data = { x: order.map((i) => (i < 3 ? 0.5 : i - 1.5)), y: order.map(() => 0.5), w: order.map((i) => w[i]) };
    for (const values of await grids(data, { aggregate: 'sum:w', view: [0, 0, 3, 1] }, { width: 3, height: 1 }))
      assert.deepEqual([...values], [0.25, 1e-3, 9.97e36]);
  }
});

test('a kernel of any size keeps its total', async () => {
  const random = new Random(3);
  for (const radius of [0, 0.2, 0.7, 1, 2.5, 9, 31, 47, 48, 70, 99]) {
    const data = { x: [100 + random.unit()], y: [100 + random.unit()], m: [3e-9] };
    for (const values of await grids(
      data,
      { aggregate: 'sum:m', smoothing: radius, view: [0, 0, 202, 202] },
      { width: 202, height: radius === 9 ? 50 : 202 },
    ))
      close(total(values), 3e-9, 1e-6, `radius ${radius}`);
  }
});

test('the kernel has the centre and the width of the projected cubic spline', async () => {
  const [values] = await grids({ x: [0], y: [0] }, { smoothing: 40, view: [-50.5, -50.5, 50.5, 50.5] }, { width: 101 });
  close(values[50 * 101 + 50], 6 / Math.PI / 40 ** 2, 1e-3);
  close(total(values.map((share, i) => share * ((i % 101) - 50) ** 2)), 0.075 * 40 ** 2, 1e-3);
});

test('a smoothed Plummer sphere has its surface density', async () => {
  const random = new Random(5);
  const points = Array.from({ length: 30_000 }, (_, i) => {
    const r = (((i + 0.5) / 30_000) ** (-2 / 3) - 1) ** -0.5;
    const height = 2 * random.unit() - 1;
    const angle = 2 * Math.PI * random.unit();
    const flat = r * Math.sqrt(1 - height ** 2);
    return { x: flat * Math.cos(angle), y: flat * Math.sin(angle), z: r * height };
  });
  const scene = await particleScene(points, {
    smoothing: 'auto',
    camera: [20, 35],
    view: [-4, -4, 4, 4],
    renderer: onGpu,
  });
  const { values } = await onGpu.grid(scene, { width: 64 });
  for (const [inner, outer] of [
    [0, 0.5],
    [0.5, 1],
    [1, 2],
    [2, 3],
  ]) {
    const ring = [...values.keys()]
      .map((i) => [values[i], Math.hypot((i % 64) - 31.5, (i >> 6) - 31.5) / 8])
      .filter(([, r]) => r >= inner && r < outer);
    close(
      total(ring.map(([value]) => value)),
      total(ring.map(([, r]) => 30_000 / 64 / Math.PI / (1 + r * r) ** 2)),
      0.04,
      `from ${inner}`,
    );
  }
});

test('smoothed values match float64, and a mean is weighted and keeps a small variation on a large offset', async () => {
  const data = table(1500);
  for (const options of [
    { aggregate: 'sum:w' },
    { aggregate: 'mean:w', weight: 'h' },
    { aggregate: 'mean:t', define: 't = 1e9 + x' },
  ]) {
    const [found, expected] = await grids(data, { ...options, z: 'none', smoothing: 'h' }, { width: 70, height: 45 });
    expected.forEach((value, i) =>
      Number.isNaN(value)
        ? assert.equal(found[i], NaN)
        : close(found[i], value, options.define ? 1e-14 : 1e-6, options.aggregate),
    );
  }
  const pair = { x: [0, 0], y: [0, 0], m: [1, 3], t: [10, 20] };
  for (const values of await grids(
    pair,
    { aggregate: 'mean:t', weight: 'm', smoothing: '2px', view: [-1, -1, 1, 1] },
    { width: 9 },
  ))
    close(values[40], 17.5, 1e-6);
});

for (const options of [
  { aggregate: 'count', z: 'none', axes: true, legend: true, colorScale: 'equalize' },
  { aggregate: 'sum:v', orbit: 3, background: 'transparent', colormap: 'red,rgb(0 0 255 / 50%)' },
  { aggregate: 'mean:w', perspective: 70, zoom: 4, where: 'x > -0.5' },
  { aggregate: 'min:v', camera: 'yz', colorRange: [-5, 5] },
  { aggregate: 'by:kind', camera: [10, 50], background: 'black', names: true },
  { aggregate: 'by:kind', smoothing: 'h', weight: 'w', perspective: true, label: true },
  { aggregate: 'mean:v', smoothing: '3px', x: 'w', y: 'v', xScale: 'log', yScale: 'symlog' },
  { aggregate: 'sum:w', smoothing: 'auto', legend: true, colorScale: 'equalize' },
]) {
  test(`${JSON.stringify(options)} passes its check, and has the same bytes in bands`, async () => {
    const scene = await particleScene(table(2000), options);
    const draw = (check) =>
      onGpu.frame(scene, { width: 200, height: 150, start: options.orbit ? 2 : 0, format: 'rgba', check });
    const frame = await draw(true);
    assert.ok(frame.check.passed, frame.check.problem);
    assert.ok(new Set(new Uint32Array(frame.data.buffer)).size > 5);
    gpu.resident.take([]);
    assert.deepEqual((await withLimits(gpu, { bindingBytes: 2 ** 17 }, draw)).data, frame.data);
  });
}

test("a scale that is fitted from the extremes alone is the CPU's, also over several bands", async () => {
  for (const options of [
    { aggregate: 'count' },
    { aggregate: 'sum:v', colorScale: 'log' },
    { aggregate: 'min:v', colorScale: 'linear' },
  ]) {
    const scene = await particleScene(table(20_000), { z: 'none', ...options });
    const size = { width: 150, height: 130 };
    const scaleOn = async (on) => [...(await settleLayout(on, scene, size)).scales.values()][0].scale;
    const expected = await scaleOn(undefined);
    const { low, high } = await withLimits(gpu, { bindingBytes: 2 ** 17 }, () => scaleOn(gpu));
    close(low, expected.low, 1e-12, options.aggregate);
    close(high, expected.high, 1e-12, options.aggregate);
  }
});

test("a movie's colours have one scale, and a new view uploads no rows", async () => {
  const heap = (count) => ({ x: [0, ...Array(count).fill(1)], y: [0, ...Array(count).fill(0)] });
  const scene = await particleScene([heap(10), heap(100)], {
    aggregate: 'count',
    colormap: 'black,red',
    view: [0, -1, 1, 1],
    aspect: 'stretch',
  });
  const reds = [];
  for await (const { data } of onGpu.frames(scene, { width: 2, height: 1, format: 'rgba' }))
    reds.push([data[0], data[4]]);
  assert.deepEqual(reds, [
    [0, 128],
    [0, 255],
  ]);
  const large = await particleScene(table(50_000), { aggregate: 'count' });
  await onGpu.frame(large, { width: 32 });
  const before = gpu.memory.uploadedBytes;
  await onGpu.frame(large, { width: 40, camera: [5, 5] });
  assert.ok(gpu.memory.uploadedBytes - before < 200_000);
});

test('a table in parts gives what it gives whole, with its rows numbered through', async () => {
  const { x, y, w } = table(4000);
  const { parquetWriteBuffer } = await import('hyparquet-writer');
  const csv = (from, to) =>
    `x,y,w\n${[...x.keys()]
      .slice(from, to)
      .map((i) => `${x[i]},${y[i]},${w[i]}\n`)
      .join('')}`;
  const options = { aggregate: 'sum:u', define: 'u = y + frame', where: 'row % 7 < 3', concat: true };
  const expected = (await onGpu.grid(await particleScene({ x, y }, { ...options, concat: false }), { width: 20 }))
    .values;
  for (const source of [
    [Buffer.from(csv(0, 1500)), Buffer.from(csv(1500, 4000))],
    fileOf('a.npy', Buffer.concat([npyHeader("'<f8'", [4000, 2]), Buffer.from(packed([x, y]).buffer)])),
    fileOf(
      'a.parquet',
      Buffer.from(
        parquetWriteBuffer({
          columnData: [
            { name: 'x', data: x },
            { name: 'y', data: y },
          ],
          rowGroupSize: 300,
        }),
      ),
    ),
  ]) {
    const scene = await sceneOfSource(source, { ...options, concat: Array.isArray(source) }, { mostRows: 3000 });
    assert.ok(dataOf(scene).source.summary.frames > 1 && scene.frameCount === 1);
    dataOf(scene).source.particles.bytesLeft = 0;
    assert.deepEqual((await onGpu.grid(scene, { width: 20 })).values, expected);
  }
});

test('a large CSV file is cut into parts too', async () => {
  const rows = 2_500_000;
  const scene = await sceneOfSource(
    fileOf('a.csv', `x,y\n${'0.125,0.125\n0.875,0.875\n'.repeat(rows / 2)}`),
    { aggregate: 'count', view: [0, 0, 1, 1] },
    { mostRows: 2e6 },
  );
  assert.ok(dataOf(scene).source.summary.frames > 1);
  assert.deepEqual([...(await onCpu.grid(scene, { width: 2 })).values], [0, rows / 2, rows / 2, 0]);
});

test('a fill value costs a smoothed mean nothing, and equal values do not magnify rounding', async () => {
  const data = table(300);
  const filled = await particleScene(
    { ...data, p: data.h.map((value, i) => (i === 5 ? 9.97e36 : 1 + value)) },
    { aggregate: 'mean:p', smoothing: '3px' },
  );
  assert.ok((await onGpu.grid(filled, { width: 60 })).values.every((value) => !(value < 1)));
  const few = await particleScene(
    { ...data, t: data.h.map((_, i) => (i % 3 ? 1e4 : 1e4 * (1 + i))) },
    { aggregate: 'mean:t', smoothing: '4px', colorScale: 'equalize' },
  );
  for (const scene of [filled, few])
    assert.equal((await onGpu.frame(scene, { width: 150, check: true })).check.problem, undefined);
});

test("a folder's Hive partitions are columns", async () => {
  const { path } = workspace();
  for (const [i, folder] of ['year=2020/city=New%20York', 'year=2021/city=Oslo'].entries()) {
    mkdirSync(path('all', folder), { recursive: true });
    writeFileSync(path('all', folder, 'part.csv'), `x,y\n${i},0\n`);
  }
  const scene = await fileScene(path('all'), { concat: true, aggregate: 'max:year', where: 'city != "New York"' });
  assert.deepEqual([...(await onCpu.grid(scene, { width: 1 })).values], [2021]);
});

test('mistakes are explained', async () => {
  for (const [options, message] of [
    [{ aggregate: 'median:w' }, /must be count, or sum/],
    [{ aggregate: 'mean:kind' }, /use by:kind/],
    [{ aggregate: 'sum:ww' }, /Did you mean/],
    [{ aggregate: 'max:w', smoothing: 1 }, /max cannot be smoothed/],
    [{ aggregate: 'count', color: 'w' }, /color applies to no layer/],
    [{ aggregate: 'mean:w', weight: 'h' }, /--weight is for/],
  ])
    await assert.rejects(particleScene(table(9), options), message);
  await assert.rejects(onCpu.grid(await particleScene(table(9))), /particles has none/);
});
