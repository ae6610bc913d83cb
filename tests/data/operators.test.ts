import assert from 'node:assert/strict';
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { test } from 'node:test';
import * as flechette from '@uwdata/flechette';
import { pathToFileURL } from 'node:url';
import { gzipSync } from 'node:zlib';
import * as arrow from 'apache-arrow';
import { selectRows } from '../../src/data/frame.js';
import { openTrajectory } from '../../src/scene/rows/open.js';
import { fileOf, lammpsFrame, readAll } from '../support/tables.js';

const framesOf = async (...args) => (await readAll(...args)).frames;

test('frames come by index in any order, with their cell and clock, from plain and packed files', async () => {
  const text = Array.from({ length: 40 }, (_, f) =>
    lammpsFrame(
      'id x y z',
      Array.from({ length: 900 }, (_, i) => `${i} ${f} ${i / 7} 0`),
      { box: `pp ff pp\n0 ${f + 1}\n0 1\n-1 1` },
    ),
  ).join('');
  for (const path of [fileOf('a', text), fileOf('a.gz', gzipSync(text)), Buffer.from(text)]) {
    const trajectory = await openTrajectory(path, {});
    const x = trajectory.schema.fields[1];
    const order = [30, 2, 39, 2, 0, 17];
    const frames = await Promise.all(order.map((index) => trajectory.frame(index, new Map([[x, 'number']]))));
    assert.deepEqual(
      frames.map(({ columns }) => [columns.size, columns.get(x)[899]]),
      order.map((index) => [1, index]),
    );
    assert.deepEqual(frames[0].cell, { origin: [0, 0, -1], edges: [[31, 0, 0], [0, 1, 0], [0, 0, 2]], isPeriodic: [true, false, true] }); // prettier-ignore
    assert.deepEqual([await trajectory.length(), await trajectory.frame(40, new Map())], [40, undefined]);
  }
});

test('selected rows keep their numbers in the file, and their bonds', async () => {
  const frame = { count: 5, columns: new Map(), bonds: Uint32Array.of(0, 1, 1, 3, 3, 4) };
  const { source, bonds } = await selectRows(await selectRows(frame, Uint32Array.of(1, 3, 4)), Uint32Array.of(1, 2));
  assert.deepEqual([[...source.rows], source.count, [...bonds]], [[3, 4], 5, [0, 1]]);
});

test('definitions build on each other, and may replace a column', async () => {
  const table = { x: [3, 6], y: [4, 8] };
  const expected = [{ x: [-3, -6], y: [4, 8], r: [5, 10], 'half r': [2.5, 5] }];
  assert.deepEqual(await framesOf(table, undefined, { define: ['r=hypot(x,y)', '`half r` = r/2', 'x=-x'] }), expected);
  assert.deepEqual(
    await framesOf(table, undefined, { define: { r: 'hypot(x,y)', 'half r': 'r/2', x: '-x' } }),
    expected,
  );
  await assert.rejects(framesOf(table, undefined, { define: 'x>=1' }), /NAME=EXPRESSION/);
});

test('frame-by makes a frame of each value that is left, in rising order', async () => {
  const table = {
    x: [0, 1, 2, 3, 4, 5],
    t: Float32Array.of(10, 0.1, 10, NaN, 2, 7),
    run: ['r10', 'r9', 'r9', 'r9', 'r10', 'r9'],
  };
  const xs = async (options) => (await framesOf(table, ['x'], options)).map(({ x }) => x.join());
  assert.deepEqual(await xs({ frameBy: 't' }), ['1', '4', '5', '0,2']);
  assert.deepEqual(await xs({ frameBy: 'run' }), ['1,2,3,5', '0,4']);
  assert.deepEqual(await xs({ frameBy: 't', where: 'x != 4' }), ['1', '5', '0,2']);
  assert.deepEqual(await xs({ frameBy: 'late', define: ['f=frame', 'late=t>5'], where: 'row > 2 * f' }), ['1,4', '5']);
  const trajectory = await openTrajectory(table, { frameBy: 't' });
  assert.equal((await trajectory.frame(0, new Map())).time, '0.1');
  assert.match([...trajectory.warnings].join(), /1 row with no t/);
});

test('concat joins a folder of parts whose columns and categories differ in order', async () => {
  const folder = dirname(fileOf('_SUCCESS', ''));
  mkdirSync(join(folder, 'more'));
  writeFileSync(join(folder, 'a9.csv'), 'x,y,k\n1,2,p\n3,4,q\n');
  writeFileSync(join(folder, 'a10.csv'), 'x,y,k\n');
  writeFileSync(join(folder, 'more', 'b.csv'), 'K;Y;X\nq;6;5\nr;8;7\n');
  assert.deepEqual(await framesOf(folder, undefined, { concat: true, where: 'row != 1' }), [
    { x: [1, 5, 7], y: [2, 6, 8], k: ['p', 'q', 'r'] },
  ]);
  await assert.rejects(framesOf(folder), /--concat/);
  writeFileSync(join(folder, 'z.csv'), 'x,y\n1,2\n');
  await assert.rejects(framesOf(folder, undefined, { concat: true }), /part 4 of .* has no column "k"/);
});

test('wrap and replicate follow a tilted cell, and only its periodic edges wrap', async () => {
  const xyz = (pbc) =>
    fileOf('a.xyz', `2\nLattice="4 0 0 1 2 0 0 0 8" Properties=species:S:1:pos:R:3 ${pbc}\nH 0.7 0.1 1\nO 10.5 5 -1\n`);
  const points = async (path, options) =>
    (await framesOf(path, ['x', 'y', 'z'], options)).flatMap(({ x, y, z }) =>
      x.map((_, i) => [x[i], y[i], z[i]].join()),
    );
  assert.deepEqual(await points(xyz(''), { wrap: true }), ['0.7,0.1,1', '0.5,1,7']);
  assert.deepEqual(await points(xyz('pbc="T T F"'), { wrap: true }), ['0.7,0.1,1', '0.5,1,-1']);
  assert.deepEqual(await points(xyz(''), { wrap: true, replicate: [2, 2, 1], where: 'row == 1' }), [
    '0.5,1,7',
    '4.5,1,7',
    '1.5,3,7',
    '5.5,3,7',
  ]);
  assert.deepEqual(await points(fileOf('a', lammpsFrame('xu yu zu', ['-1 25 3'])), { wrap: true }), ['9,5,3']);
  await assert.rejects(points({ x: [1], y: [1], z: [1] }, { wrap: true }), /no periodic cell/);
  await assert.rejects(points(xyz(''), { replicate: [1e4, 1e4, 1e4] }), /over the limit/);
});

test('a Buffer, a URL, rows and Arrow tables are read as their file is', async () => {
  const rows = [{ x: 1, y: 2.5, k: 'a', when: new Date('2024-01-02') }, { x: 3, y: null, k: 'b', when: new Date('2024-03-04') }]; // prettier-ignore
  const path = fileOf('a b.csv', 'x,y,k,when\n1,2.5,a,2024-01-02\n3,,b,2024-03-04\n');
  const table = arrow.tableFromJSON(rows);
  const bytes = arrow.tableToIPC(table);
  const sources = [
    readFileSync(path),
    gzipSync(readFileSync(path)),
    pathToFileURL(path),
    rows,
    [rows],
    table,
    bytes,
    flechette.tableFromIPC(bytes.slice()),
  ];
  for (const source of sources) assert.deepEqual(await framesOf(source), await framesOf(path));
  assert.deepEqual(await framesOf([{ x: 1 }, { y: 2 }]), [{ x: [1, NaN], y: [NaN, 2] }]);
  const parquet = 'fixtures/tables/snappy.parquet';
  assert.deepEqual(await framesOf(readFileSync(parquet)), await framesOf(parquet));
  await assert.rejects(framesOf(new URL('https://example.invalid/a.csv')), /not the URL of a file/);
  await assert.rejects(framesOf(7), { kind: 'input' });
});

test('a condition sees wrapped positions, and the rows that it keeps are wrapped', async () => {
  const path = fileOf('a', lammpsFrame('type x y z', ['1 12 1 1', '2 -1 1 1', '2 4 1 1']));
  const kept = async (options) => (await framesOf(path, ['x'], { wrap: true, ...options }))[0].x;
  assert.deepEqual(await kept({ where: 'type == 2' }), [9, 4]);
  assert.deepEqual(await kept({ where: 'X < 5' }), [2, 4]);
  assert.deepEqual(await kept({ where: ['type == 2', 'x > 5'] }), [9]);
  assert.deepEqual(await kept({ define: 'u = x', where: 'u > 5' }), [9]);
});

test('each frame wraps into its own cell, under any name for a position', async () => {
  const growing = [10, 20].map((side) => lammpsFrame('x y z', ['15 1 1'], { box: `pp pp pp\n0 ${side}\n0 9\n0 9` }));
  assert.deepEqual(await framesOf(fileOf('a', growing.join('')), ['x'], { wrap: true, concat: true }), [
    { x: [5, 15] },
  ]);
  const named = (names) => fileOf('a', lammpsFrame(names, ['12 3 4']));
  assert.deepEqual(await framesOf(named('PosX PosY PosZ'), ['PosX'], { wrap: true }), [{ PosX: [2] }]);
  assert.deepEqual(await framesOf(named('a b c'), ['a'], { wrap: true, x: 'a', y: 'b' }), [{ a: [2] }]);
  await assert.rejects(framesOf(named('a b c'), ['a'], { wrap: true }), /--x, --y and --z/);
  const slab = fileOf('a.xyz', '1\nLattice="4 0 0 0 4 0 0 0 0" Properties=species:S:1:pos:R:3 pbc="T T F"\nC 5 1 7\n');
  assert.deepEqual(await framesOf(slab, ['x', 'z'], { wrap: true, replicate: [2, 1, 1] }), [{ x: [1, 5], z: [7, 7] }]);
  await assert.rejects(framesOf(slab, ['x'], { replicate: [1, 1, 2] }), /edge 3 of the cell has no length/);
});

test('a bond across a face of the cell ends in the next copy', async () => {
  const atom = (id, x) => `HETATM    ${id}  C   UNK A   1       ${x}   1.000   1.000  1.00  0.00           C\n`;
  const cell = 'CRYST1   10.000   10.000   10.000  90.00  90.00  90.00 P 1\n';
  const path = fileOf('a.pdb', `${cell}${atom(1, '0.500')}${atom(2, '9.500')}CONECT    1    2\n`);
  const trajectory = await openTrajectory(path, { replicate: [3, 1, 1] });
  const x = trajectory.schema.fields.find(({ name }) => name === 'x');
  assert.deepEqual([...(await trajectory.frame(0, new Map([[x, 'number']]))).bonds], [0, 5, 2, 1, 4, 3]);
});
