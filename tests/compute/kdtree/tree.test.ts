import assert from 'node:assert/strict';
import { test } from 'node:test';
import { cloudOfPacked } from '../../../src/compute/kdtree/cloud.js';
import { nearestMismatch } from '../../../src/compute/kdtree/reference.js';
import { Random } from '../../../src/core/random.js';
import { buildKdTree } from '../../../src/index.js';
import { densities } from '../../../src/compute/analyses/density.js';
import { rendererOn } from '../../../src/render/renderer.js';
import { testGpu, withLimits } from '../../support/gpu.js';

const onGpu = rendererOn(await testGpu());
const onCpu = rendererOn(undefined);
const random = new Random(1);
const u = () => random.unit();
const fine = () => (random.draw() + u()) / 2 ** 31;

const CLOUDS = {
  uniform: () => [u(), u(), u()],
  duplicates: () => [random.draw() % 2, 0.3, random.draw() % 2],
  'a line': (t = u()) => [t, 2 * t, -t],
  'a lattice': () => [0, 1, 2].map(() => 0.1 * (random.draw() % 9)),
  'a tight cluster with far outliers': () => [0, 1, 2].map(() => (u() < 0.01 ? 1e4 : 1e-3) * (u() - 0.5)),
  'every magnitude': () => [0, 1, 2].map(() => (u() - 0.5) * 2 ** -(random.draw() % 70)),
  'tiny numbers': () => [1e-30 * u(), 1e-30 * u(), 1e-31 * u()],
  'huge numbers': () => [3e37 * u(), -1e30 * u(), 3e37 * u()],
};
/** Float32 cannot tell these points apart, or puts them in another order. */
const FINE_CLOUDS = {
  'two surveys far apart': (east = u() < 0.5 ? 4e5 : -6e6) => [east + fine(), 11 * east + fine(), fine()],
  'a lattice of tenths': () => [0, 1, 2].map(() => 0.1 * (random.draw() % 9)),
  'clusters within one step of float32': () => [0, 1, 2].map(() => 1 + (random.draw() % 2) + 1e-10 * fine()),
  'every magnitude': () => [0, 1, 2].map(() => (fine() - 0.5) * 2 ** -(random.draw() % 70)),
  duplicates: () => [0.1 * (random.draw() % 2), -0.3, 1e5 + 1e-6 * (random.draw() % 3)],
  'numbers beyond float32': () => [1e-60 * fine(), 1e-60 * fine(), -1e-61 * fine()],
};
const cloud = (make, count, dimensions, Type = Float32Array) =>
  Type.from(Array.from({ length: count }, () => make().slice(0, dimensions)).flat());

const squareOf = (value) => value * value;

function ranked(points, dimensions, queries, query) {
  const square = (index) =>
    [0, 1, 2]
      .slice(0, dimensions)
      .reduce(
        (total, axis) => total + squareOf(points[index * dimensions + axis] - queries[query * dimensions + axis]),
        0,
      );
  return Array.from({ length: points.length / dimensions }, (_, index) => ({ index, square: square(index) }))
    .filter(({ index }) => points !== queries || index !== query)
    .sort((a, b) => a.square - b.square || a.index - b.index);
}

const CASES = [
  ...Object.entries(CLOUDS).map(([name, make]) => [name, make, Float32Array, Float32Array]),
  ...Object.entries(FINE_CLOUDS).map(([name, make]) => [`${name}, in float64`, make, Float64Array, Float64Array]),
  ['float64 queries among float32 points', FINE_CLOUDS['a lattice of tenths'], Float32Array, Float64Array],
];

for (const [i, [name, make, PointType, QueryType]] of CASES.entries()) {
  test(`${name}: both trees are alike, and find what brute force finds`, async () => {
    const dimensions = i % 3 === 2 ? 2 : 3;
    const k = [64, 8, 1][i % 3];
    const points = cloud(make, [1500, 1025, 1024][i % 3], dimensions, PointType);
    const [gpuTree, cpuTree] = await Promise.all(
      [onGpu, onCpu].map((renderer) => buildKdTree(renderer, points, { dimensions })),
    );
    assert.deepEqual(await gpuTree.nodes({ ranges: true }), await cpuTree.nodes({ ranges: true }));
    for (const queries of [
      undefined,
      cloud(make, 60, dimensions, QueryType).map((value, at) => (at % 7 === 0 ? 3 * value : value)),
    ]) {
      const expected = Array.from({ length: 60 }, (_, query) => ranked(points, dimensions, queries ?? points, query));
      const radius = Math.sqrt(expected[0][30].square);
      for (const tree of [gpuTree, cpuTree]) {
        const near = await tree.nearest(k, queries);
        const inside = await tree.within(radius, queries);
        expected.forEach((all, query) => {
          assert.deepEqual(
            [...near.indices.subarray(query * k, (query + 1) * k)],
            all.slice(0, k).map(({ index }) => index),
          );
          const distance = Math.sqrt(all[k - 1].square);
          // Distances are float32, in which the very smallest are 0.
          assert.ok(Math.abs(near.distances[(query + 1) * k - 1] - distance) <= 1e-6 * distance + 2 ** -149);
          const wanted = all.filter(({ square }) => square <= radius * radius).map(({ index }) => index);
          assert.deepEqual([...inside.indices.subarray(inside.starts[query], inside.starts[query + 1])], wanted);
        });
      }
    }
    gpuTree.dispose();
  });
}

test('planes part their nodes, and leaves hold each point once, at every small count', async () => {
  for (const count of [1, 2, 16, 17, 33, 255, 257, 5000]) {
    const points = cloud(CLOUDS.uniform, count, 3);
    const { axes, planes, children, ranges, order } = await (await buildKdTree(onGpu, points)).nodes({ ranges: true });
    assert.deepEqual(
      [...order].sort((a, b) => a - b),
      [...Array(count).keys()],
    );
    assert.deepEqual([...ranges.subarray(0, 2)], [0, count]);
    const along = (node, axis) =>
      Array.from(
        order.subarray(ranges[2 * node], ranges[2 * node] + ranges[2 * node + 1]),
        (index) => points[3 * index + axis],
      );
    axes.forEach((axis, node) => {
      if (axis < 0) return assert.ok(ranges[2 * node + 1] <= 16);
      assert.ok(
        Math.max(...along(children[node], axis)) <= planes[node] &&
          planes[node] <= Math.min(...along(children[node] + 1, axis)),
      );
    });
  }
});

// A search that visited all the ties would take 10¹⁰ steps here, and never end.
test('a hundred thousand copies of one point, seen from itself and from afar', async () => {
  const points = new Float32Array(300_000).fill(0.7);
  for (const renderer of [onGpu, onCpu]) {
    const tree = await buildKdTree(renderer, points);
    assert.deepEqual([...(await tree.nearest(8)).indices.subarray(8, 16)], [0, 2, 3, 4, 5, 6, 7, 8]);
    assert.ok(
      (
        await tree.nearest(
          8,
          points.map(() => 9 * u()),
        )
      ).indices.every((index, i) => index === i % 8),
    );
  }
});

test('survey coordinates keep their centimetres, and the check sees a wrong answer', async () => {
  const coordinates = Float64Array.of(5e6, 0, 5e6 + 0.03, 0, 5e6 + 0.01, 0);
  const tree = await buildKdTree(onGpu, coordinates, { dimensions: 2 });
  const { indices } = await tree.nearest(1);
  assert.deepEqual([...indices], [2, 2, 0]);
  assert.equal(await nearestMismatch(cloudOfPacked(coordinates, 2), { k: 1 }, indices), undefined);
  assert.match(await nearestMismatch(cloudOfPacked(coordinates, 2), { k: 1 }, [1, 2, 0]), /point 0 has/);
  await assert.rejects(tree.nearest(3), /too few/);
  await assert.rejects(buildKdTree(onGpu, Float32Array.of(1, 2, NaN)), /point 0 has the coordinate NaN/);
});

test('densities are right on average, and the same on both renderers', async () => {
  const points = [0, 1].map(() => new Float64Array(10_000).map(() => 10 * u()));
  const found = await densities(onGpu, points);
  assert.deepEqual(found, await densities(onCpu, points));
  assert.ok(Math.abs(found.toSorted()[5000] / 100 - 1) < 0.05);
});

test('rounding the points, finely or coarsely, keeps their density', async () => {
  const points = [0, 1].map(() => new Float64Array(20_000).map(() => 10 * u()));
  for (const step of [0.02, 0.1, 0.5]) {
    const found = await densities(
      onGpu,
      points.map((values) => values.map((value) => step * Math.floor(value / step))),
    );
    // Near the square's edges, half of a point's neighbourhood is empty.
    const inner = found.filter((_, i) => points.every((values) => Math.abs(values[i] - 5) < 3.5));
    const median = inner.toSorted()[inner.length >> 1];
    assert.ok(Math.abs(median / 200 - 1) < 0.15, `${median} at steps of ${step}`);
  }
});

test('an abort stops the search for densities', async () => {
  const points = [0, 1].map(() => new Float64Array(3000).map(u));
  await assert.rejects(densities(onGpu, points, AbortSignal.abort()), { name: 'AbortError' });
});

// A search that took every point which rounds alike as a candidate would take 10⁹ steps here.
test('forty thousand points that float32 rounds to two places, on the GPU and on threads', async () => {
  const points = Float64Array.from({ length: 80_000 }, (_, i) => (i % 4 < 2 ? 1 : 2) + 1e-9 * fine());
  const [ours, theirs] = await Promise.all(
    [onGpu, onCpu].map(async (renderer) => (await buildKdTree(renderer, points, { dimensions: 2 })).nearest(3)),
  );
  assert.deepEqual(ours.indices, theirs.indices);
  assert.equal(await nearestMismatch(cloudOfPacked(points, 2), { k: 3 }, ours.indices), undefined);
});

test('a tree answers for the points that it was given, whatever then becomes of the array', async () => {
  for (const renderer of [onGpu, onCpu]) {
    const points = Float64Array.of(0, 0, 0.1, 0, 0.3, 0);
    const tree = await buildKdTree(renderer, points, { dimensions: 2 });
    points.fill(7);
    assert.deepEqual([...(await tree.within(0.25)).indices], [1, 0, 2, 1]);
  }
});

test('disposal lets a search finish, refuses the next, and spares the renderer', async () => {
  const points = Float32Array.of(0, 0, 0, 1, 0, 0, 3, 0, 0);
  const tree = await buildKdTree(onGpu, points);
  const search = tree.nearest(1);
  tree.dispose();
  assert.deepEqual([...(await search).indices], [1, 0, 1]);
  await assert.rejects(tree.within(1), { kind: 'input', message: /disposed/ });
  assert.deepEqual([...(await (await buildKdTree(onGpu, points)).nearest(1)).indices], [1, 0, 1]);
});

test('queries that take several batches find what they do in one', async () => {
  for (const [dimensions, Type] of [
    [2, Float64Array],
    [3, Float64Array],
    [3, Float32Array],
  ]) {
    const [points, queries] = [300, 2500].map((count) =>
      cloud(FINE_CLOUDS['two surveys far apart'], count, dimensions, Type),
    );
    const tree = await buildKdTree(onGpu, points, { dimensions });
    const inBatches = await withLimits(onGpu.gpu, { bindingBytes: 2 ** 15 }, () => tree.nearest(3, queries));
    assert.deepEqual(inBatches, await tree.nearest(3, queries));
    tree.dispose();
  }
});
