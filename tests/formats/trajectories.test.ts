import assert from 'node:assert/strict';
import { writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { test } from 'node:test';
import { gzipSync } from 'node:zlib';
import { fileOf, lammpsFrame, readAll } from '../support/tables.js';

const XYZ = ['x', 'y', 'z'];
const positions = async (text) =>
  (await readAll(fileOf('unnamed', text), XYZ)).frames.map(({ x, y, z }) => [x[0], y[0], z[0]]);

test('LAMMPS coordinates are taken as x, then xs, then xu, then xsu, axis by axis', async () => {
  const box = 'pp pp pp\n10 20\n-4 4\n1 3';
  const dump = [
    lammpsFrame('xsu xu xs x y z', ['9 9 9 11 2 3'], { box, before: 'ITEM: UNITS\nlj\nITEM: TIME\n0.5\n' }),
    lammpsFrame('xsu xu xs ys zs', ['9 9 0.5 0.25 1'], { box }),
    lammpsFrame('xsu xu y zsu', ['9 25 1 -1'], { box }),
  ];
  assert.deepEqual(await positions(dump.join('')), [[11, 2, 3], [15, -2, 3], [25, 1, -1]]); // prettier-ignore
});

test('tilted LAMMPS boxes', async () => {
  // Edges (4, 0, 0), (−1, 2, 0) and (2, −0.5, 8) from the origin (1, 2, 3).
  const restricted = 'xy xz yz pp pp pp\n0 7 -1\n1.5 4 2\n3 11 -0.5';
  const general = 'abc origin pp pp pp\n4 0 0 1\n-1 2 0 2\n2 -0.5 8 3';
  const dump = [
    lammpsFrame('xs ys zs', ['0.5 0.25 0.5'], { box: restricted }),
    lammpsFrame('xs y z', ['0.5 2.25 7'], { box: restricted }),
    lammpsFrame('xs ys zs', ['0.5 0.25 0.5'], { box: general }),
  ];
  assert.deepEqual(await positions(dump.join('')), Array(3).fill([3.75, 2.25, 7]));
});

test('XYZ frames may change their counts and columns, and a bare list of points is a table', async () => {
  const text =
    '2\n\nO 0 1 2\nH 3 4 5 0.1\n1\nLattice="1 0 0" Properties=species:S:1:pos:R:3:Z:I:1:f:R:2\nFe 6 7 8 26 9 10\n0\nnone\n\n';
  assert.deepEqual((await readAll(fileOf('a.xyz', text))).frames, [
    { species: ['O', 'H'], x: [0, 3], y: [1, 4], z: [2, 5] },
    { species: ['Fe'], x: [6], y: [7], z: [8] },
    { species: [], x: [], y: [], z: [] },
  ]);
  assert.deepEqual((await readAll(fileOf('a.xyz', text.slice(text.indexOf('1\nLattice'))))).frames, [
    { species: ['Fe'], x: [6], y: [7], z: [8], atomic_number: [26], 'f[1]': [9], 'f[2]': [10] },
    { species: [], x: [], y: [], z: [] },
  ]);
  for (const list of ['1 2 3\n4 5 6\n', '2\n1 2 3\n4 5 6\n']) {
    assert.deepEqual((await readAll(fileOf('a.xyz', list))).frames, [{ x: [1, 4], y: [2, 5], z: [3, 6] }]);
  }
});

for (const [format, frame] of Object.entries({
  LAMMPS: lammpsFrame('id x y z', ['1 1.5e-1 2 3', '2 4 5 6']),
  XYZ: '2\na comment\nO 1.5e-1 2 3\nH 4 5 6\n',
})) {
  test(`${format} that is cut anywhere in its last frame keeps the whole ones, and warns`, async () => {
    for (let length = 1; length < frame.length - 1; length++) {
      const { frames, warnings } = await readAll(fileOf('cut', frame + frame + frame.slice(0, length)), XYZ);
      assert.deepEqual(frames, Array(2).fill({ x: [0.15, 4], y: [2, 5], z: [3, 6] }), `cut at ${length}`);
      assert.match(warnings.join(), /cut short.* 2 whole frames/);
    }
    const packed = Buffer.concat([gzipSync(frame + frame), gzipSync(frame).subarray(0, 30)]);
    const { frames, warnings } = await readAll(fileOf('cut.gz', packed), XYZ);
    assert.deepEqual([frames.length, warnings.length], [2, 1]);
  });

  test(`a fault in the middle of ${format} is an error, not a cut`, async () => {
    await assert.rejects(
      readAll(fileOf('bad', frame + frame.replace('4 5', '0.05.44 5') + frame), XYZ),
      /line \d+, column 2 \(x\)/,
    );
    await assert.rejects(readAll(fileOf('bad', frame + frame.replace('5 6', '5')), XYZ), /has 3 columns/);
  });
}

test('a series is taken in natural order, however it is named', async () => {
  const folder = dirname(fileOf('other.txt', ''));
  const paths = [10, 9, 100].map((n) => join(folder, `f${n}.csv`));
  paths.forEach((path) => writeFileSync(path, `x,y\n${/f(\d+)\.csv/.exec(path)[1]},0\n`));
  for (const names of [paths, join(folder, 'f*.csv'), join(folder, 'f%d.csv')]) {
    assert.deepEqual(
      (await readAll(names)).frames.map(({ x }) => x[0]),
      [9, 10, 100],
    );
  }
});

test('times in the names of a series are fractions, and steps are not', async () => {
  for (const names of [
    ['u_0.0', 'u_0.25', 'u_0.5', 'u_1.0'],
    ['u_0', 'u_1e-05', 'u_0.5', 'u_1', 'u_1.5', 'u_10'],
    ['t_-1', 't_-0.5', 't_0', 't_0.25'],
    ['t_-20', 't_-3'],
    ['t-2', 't-1', 't0', 't1'],
    ['frame-2', 'frame-10'],
    ['2024-01-09', '2024-01-10', '2024-02-01'],
    ['a1_0.25', 'a1_0.5', 'a2_0.125'],
    ['v1.2.9', 'v1.2.10', 'v1.10.0'],
    ['run1.9', 'run1.20', 'run1.100'],
  ]) {
    const folder = dirname(fileOf('other', ''));
    names.forEach((name, i) => writeFileSync(join(folder, `${name}.csv`), `x,y\n${i},0\n`));
    assert.deepEqual(
      (await readAll(join(folder, '*.csv'))).frames.map(({ x }) => x[0]),
      [...names.keys()],
    );
  }
});

test('NA among atoms is sodium', async () => {
  assert.deepEqual((await readAll(fileOf('a.xyz', '2\nsalt\nNA 0 0 0\nCL 1 1 1\n'))).frames[0].species, ['NA', 'CL']);
});
