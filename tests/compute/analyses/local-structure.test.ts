import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import { Random } from '../../../src/core/random.js';
import { backendOn } from '../../../src/gpu/backend.js';
import { workspace } from '../../support/cli.js';
import { testGpu, withLimits } from '../../support/gpu.js';
import { crystal, evaluate, xyzFile } from '../../support/structures.js';
import { fileOf, lammpsFrame } from '../../support/tables.js';

const gpu = await testGpu();
const ON_GPU = { backend: async () => backendOn(gpu) };
const distinct = (values) => [...new Set(values)];

for (const [where, options] of Object.entries({ GPU: ON_GPU, CPU: {} })) {
  test(`warm crystals are told apart across a sheared cell, on the ${where}`, async () => {
    const random = new Random(1);
    for (const kind of ['FCC', 'BCC', 'HCP']) {
      const { points, edges } = crystal(kind, 4, () => 0.04 * (random.unit() - 0.5));
      // A shear by a whole unit cell leaves the lattice as it was.
      edges[1][0] = 1;
      assert.deepEqual(distinct((await evaluate(xyzFile([points], edges), ['structure'], options))[0]), [kind]);
    }
  });

  test(`the middle of an icosahedron is ICO, and one atom in its cell has neighbours, on the ${where}`, async () => {
    const golden = (1 + Math.sqrt(5)) / 2;
    const corners = [-1, 1].flatMap((a) => [-golden, golden].flatMap((b) => [[0, a, b], [a, b, 0], [b, 0, a]])); // prettier-ignore
    const [found] = await evaluate(xyzFile([[[0, 0, 0], ...corners, [9, 0, 0], [0, 9, 0]]]), ['structure'], options); // prettier-ignore
    assert.deepEqual([found[0], distinct(found.slice(1))], ['ICO', ['other']]);
    const lone = xyzFile([[[0, 0, 0]]], [[0, 1, 1], [1, 0, 1], [1, 1, 0]]); // prettier-ignore
    assert.deepEqual(await evaluate(lone, ['structure', 'centrosymmetry', 'coordination(1.5)'], options), [
      ['FCC'],
      [0],
      [12],
    ]);
  });

  test(`within, coordination and clusters are those of brute force, on the ${where}`, async () => {
    const random = new Random(2);
    const points = Array.from({ length: 150 }, () => [0, 1, 2].map(() => 14 * random.unit() - 2));
    const apart = (a, b) =>
      Math.hypot(...points[a].map((at, axis) => at - points[b][axis] - 10 * Math.round((at - points[b][axis]) / 10)));
    const near = (a, reach) => [...points.keys()].filter((b) => apart(a, b) <= reach);
    const groups = points.map((_, a) => {
      const group = new Set([a]);
      for (const member of group) for (const other of near(member, 1.4)) group.add(other);
      return group.size;
    });
    const input = xyzFile([points], [[10, 0, 0], [0, 10, 0], [0, 0, 10]]); // prettier-ignore
    const asked = [
      'within(2.5, row < 4)',
      'coordination(2)',
      'coordination(2, row < 50)',
      'clustersize(1.4)',
      'cluster(1.4)',
    ];
    const [within, all, some, sizes, numbers] = await evaluate(input, asked, options);
    assert.deepEqual(
      within,
      points.map((_, a) => Number(near(a, 2.5).some((b) => b < 4))),
    );
    assert.deepEqual(
      all,
      points.map((_, a) => near(a, 2).length - 1),
    );
    assert.deepEqual(
      some,
      points.map((_, a) => near(a, 2).filter((b) => b < 50 && b !== a).length),
    );
    assert.deepEqual(sizes, groups);
    assert.equal(sizes[numbers.indexOf(0)], Math.max(...groups));
  });
}

test('a half-melted crystal far from zero is the same on both renderers, and in slices', async () => {
  const random = new Random(3);
  const points = crystal('FCC', 9, () => 0.19 * (random.unit() - 0.5)).points;
  // One far atom costs the rest float32's digits, so that many pairs are too close to call.
  const input = xyzFile([[...points, [9000, 0, 0]]]);
  const [expected] = await evaluate(input, ['structure']);
  assert.ok(expected.includes('FCC') && expected.includes('other'));
  assert.deepEqual(
    (await withLimits(gpu, { bindingBytes: 2 ** 16 }, () => evaluate(input, ['structure'], ON_GPU)))[0],
    expected,
  );
});

test("centrosymmetry is 0 in a perfect lattice, and a vacancy's neighbours have more", async () => {
  const { points, edges } = crystal('FCC', 4);
  const [values] = await evaluate(xyzFile([points.slice(1)], edges), ['centrosymmetry'], ON_GPU);
  assert.equal(values.filter((value) => value > 1e-20).length, 12);
  assert.equal(Math.max(...values), 0.5);
});

test('displacement goes by ids, and through the cell', async () => {
  const dump = (columns, ...frames) => fileOf('a.dump', frames.map((rows) => lammpsFrame(columns, rows)).join(''));
  const wrapped = dump('id x y z', ['1 9.5 1 1', '2 5 5 5'], ['3 1 1 1', '2 5 8 9', '1 0.5 1 1']);
  assert.deepEqual(await evaluate(wrapped, ['displacement'], {}, 1), [[NaN, 5, 1]]);
  const flagged = dump('id x y z ix iy iz', ['1 1 1 1 0 0 0'], ['1 2 1 1 2 0 0']);
  assert.deepEqual(await evaluate(flagged, ['displacement'], {}, 1), [[21]]);
});

test("analyses see the rows before --where, a file's own column wins, and a row with no position has no value", async () => {
  const input = fileOf('a.csv', 'x,y,structure\n0,0,mine\n1,0,mine\n,0,mine\n5,0,mine\n');
  assert.deepEqual(await evaluate(input, ['coordination(1)', 'structure'], { where: 'row != 1' }), [[1, NaN, 0], ['mine', 'mine', 'mine']]); // prettier-ignore
});

test('mistakes say what to supply', async () => {
  const flat = fileOf('a.csv', 'x,y\n0,0\n1,1\n');
  for (const [text, message] of [
    ['protein', /needs a column called resname.*--topology/],
    ['structure', /needs positions in 3-D/],
    ['within(x, y > 0)', /write within\(R, TEST\), where R is a number/],
    ['within(2)', /write within\(R, TEST\)/],
  ])
    await assert.rejects(evaluate(flat, [text]), { kind: 'input', message });
});

test('the command colours by an analysis, counts it in the report, and writes g(r)', () => {
  const { render, json, path } = workspace();
  const { points, edges } = crystal('FCC', 4);
  const input = xyzFile([points, points.slice(1)], edges);
  const run = render([
    '-i',
    input,
    '--color',
    'structure',
    '--where',
    'coordination( 0.8 ) > 0',
    ...'-s 32 --style discs --check'.split(' '),
  ]);
  assert.match(run.stdout, /structure: every row.*check passed/s);
  assert.deepEqual(json('out/report.json').analyses.structure.map(({ counts }) => [counts.FCC, counts.other]), [[256, 0], [243, 12]]); // prettier-ignore
  assert.equal(render(`neighbors -i ${input} --rdf g.csv --within 0.9 --frames 1 --check`).status, 0);
  const rows = readFileSync(path('g.csv'), 'utf8')
    .trim()
    .split('\n')
    .slice(1)
    .map((line) => line.split(',').map(Number));
  const [peak, ...others] = rows.filter(([, g]) => g > 0);
  assert.deepEqual([others, peak[2], Math.abs(peak[0] - Math.SQRT1_2) < 0.0045], [[], 12, true]);
  assert.ok(Math.abs(peak[1] * 4 * 4 * Math.PI * peak[0] ** 2 * 0.009 - 12) < 0.01);
  assert.match(render(`neighbors -i ${xyzFile([points])} --rdf g.csv --within 1`).stderr, /--box gives one/);
});
