import assert from 'node:assert/strict';
import { readFileSync, writeFileSync } from 'node:fs';
import { test } from 'node:test';
import { findNeighbors } from '../../../src/compute/kdtree/find-neighbors.js';
import { findNeighborhood } from '../../../src/compute/kdtree/neighborhood.js';
import { matchesBruteForce } from '../../../src/compute/kdtree/reference-neighborhood.js';
import { Random } from '../../../src/core/random.js';
import { rendererOn } from '../../../src/render/renderer.js';
import { workspace } from '../../support/cli.js';
import { testGpu } from '../../support/gpu.js';
import { lammpsFrame } from '../../support/tables.js';

const renderers = [rendererOn(await testGpu()), rendererOn(undefined)];

test('neighbours in any cell, near or within reach, are those of brute force over images', async () => {
  for (let seed = 1; seed <= 24; seed++) {
    const random = new Random(seed);
    const dimensions = seed % 4 === 0 ? 2 : 3;
    const lean = () => 8 * random.unit() - 4;
    const edges = [[5, 0, 0], [lean(), 3, 0], dimensions === 2 ? [0, 0, 1] : [lean(), lean(), 4]];
    const cell =
      seed % 6 === 0 ? undefined : { origin: [1e5, -2, 0], edges, isPeriodic: [true, seed % 3 > 0, seed % 5 > 0] };
    // Whole numbers make ties.
    const scatter = (count) =>
      Array.from({ length: dimensions }, (_, axis) =>
        Float64Array.from(
          { length: count },
          () => (axis ? 0 : 1e5) + (seed % 7 ? 12 * random.unit() : random.draw() % 5),
        ),
      );
    const reach = [{ k: 9 }, { within: 1.7 }, { k: 3, within: 0.9 }, { within: 7 }, { k: 39 }][seed % 5];
    const request = { points: scatter(40), queries: seed % 2 ? scatter(12) : undefined, cell, ...reach };
    const table = await findNeighborhood(renderers[seed % 8 < 2 ? 0 : 1], request);
    for (let query = 0; query < (seed % 2 ? 12 : 8); query++)
      assert.ok(matchesBruteForce(request, table, query), `seed ${seed}, query ${query}`);
    table.indices[0] = (table.indices[0] + 41) % 40;
    if (seed % 7) assert.ok(!matchesBruteForce(request, table, 0));
  }
});

test("the command takes each axis as the file says, and writes the files' own rows and their distances", () => {
  const { path, render } = workspace();
  const rows = ['1 0.5 0.5 5', '2 9.5 0.5 5', '3 0.5 9.75 5', '4 0.5 3.5 5'];
  writeFileSync(path('a.dump'), lammpsFrame('id x y z', rows, { box: 'pp ff pp\n0 10\n0 10\n0 10' }));
  writeFileSync(path('q.csv'), 'x,y,z\n,,1\n10.5,2.5,5\n');
  const run = (flags) => {
    const { status, stderr } = render(`neighbors -i a.dump -o n.csv --distances d.csv --check ${flags}`);
    assert.equal(status, 0, stderr);
    return ['n.csv', 'd.csv'].map((name) => readFileSync(path(name), 'utf8').trim().replaceAll('\n', ' '));
  };
  assert.deepEqual(run('--periodic -k 1'), ['1 0 3 0', '1 1 6.25 3']);
  assert.deepEqual(run('--box 0,10,0 --within 1'), ['2 -1 0 -1', '0.75 inf 0.75 inf']);
  assert.deepEqual(run('--periodic --within 2 --queries q.csv'), ['-1,-1 3,0', 'inf,inf 1,2']);
  assert.deepEqual(run('--no-periodic -k 1 --queries q.csv --where id!=2'), ['-1 3', `inf ${Math.sqrt(101)}`]);
});

test('a cell follows the columns that are chosen, and a slab needs no third edge', () => {
  const { path, render } = workspace();
  const nearest = (input, flags = '') => {
    const { status, stderr } = render(
      `neighbors -r cpu -i ${input} -o n.csv --distances d.csv -k 1 --periodic${flags}`,
    );
    return status === 0 ? readFileSync(path('d.csv'), 'utf8').trim().split('\n').map(Number) : stderr;
  };
  const rows = ['1 1 1 0.5 7', '2 1 1 19.5 8', '3 1 1 4 9'];
  writeFileSync(path('a.dump'), lammpsFrame('id x y z q', rows, { box: 'pp pp pp\n0 10\n0 6\n0 20' }));
  for (const flags of ['', ' --x z --y x --z y', ' --x z --y y --z none'])
    assert.deepEqual(nearest('a.dump', flags), [1, 1, 3.5], flags);
  assert.match(nearest('a.dump', ' --x q --y id'), /no periodic cell in q, id/);
  writeFileSync(
    path('slab.xyz'),
    '3\nLattice="10 0 0 5 8 0 0 0 0" Properties=species:S:1:pos:R:3 pbc="T T F"\nC 0.5 0 0\nC 9.5 0 0\nC 0.5 0 900\n',
  );
  // The far atom's nearest neighbour is its own image.
  assert.deepEqual(nearest('slab.xyz'), [1, 1, Math.sqrt(89)]);
});

test('the library searches a box, or any cell, and names a wrong one', async () => {
  const points = [0, 0, 9, 0, 5, 6];
  const search = async (options) => [
    ...(await findNeighbors(renderers[0], points, { dimensions: 2, k: 1, ...options })).distances,
  ];
  assert.deepEqual(
    await search({
      box: [
        [10, 0],
        [5, 8],
      ],
    }),
    [1, 1, 2],
  );
  assert.deepEqual(await search({ box: [10, 0], queries: [19.5, 0] }), [0.5]);
  assert.deepEqual(await search({ box: 0.5 }), [0, 0, 0]);
  await assert.rejects(
    search({
      box: [
        [1, 1],
        [2, 2],
      ],
    }),
    /one line/,
  );
  await assert.rejects(search({ box: [1, 1, 1] }), /three sides/);
  await assert.rejects(search({ k: undefined }), /k, within or both/);
});
