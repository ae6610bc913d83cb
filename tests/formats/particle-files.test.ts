import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import { gzipSync } from 'node:zlib';
import { openTrajectory } from '../../src/scene/rows/open.js';
import { fileScene, inspectParticles } from '../../src/index.js';
import { workspace } from '../support/cli.js';
import { at, ATOMS, positions, rounded } from '../support/formats.js';
import { dataOf } from '../support/pictures.js';
import { fileOf, lammpsFrame, readAll } from '../support/tables.js';

const XYZ = ['x', 'y', 'z'];
const first = async (source, names, options?) => rounded((await readAll(source, names, options)).frames[0]);
const frameAt = async (source, index, options = {}) => (await openTrajectory(source, options)).frame(index, new Map());
const WATER = ATOMS.map((i) => (i % 3 ? 'H' : 'O'));
const EDGES = [[30, 0, 0], [15.5, 26.847, 0], [0, 0, 32]]; // prettier-ignore

const TRAJECTORIES =
  'water.pdb water.cif water.dcd water.xtc water.trr water.ncdf double.nc hdf.nc water.gsd water.h5md'.split(' ');
const SINGLE =
  'water.gro water.data text.vtk binary.vtk old.vtk text.vtp inline.vtp zlib.vtp lz4.vtu swift.hdf5 old.las new.las old.laz new.laz'.split(
    ' ',
  );

for (const name of [...TRAJECTORIES, ...SINGLE]) {
  test(`${name} has its positions, by path, as a Buffer and gzipped`, async () => {
    const expected = (TRAJECTORIES.includes(name) ? [0, 1, 2] : [0]).map(positions);
    for (const source of [at(name), readFileSync(at(name)), fileOf('nameless', gzipSync(readFileSync(at(name))))])
      assert.deepEqual(rounded((await readAll(source, XYZ)).frames), expected);
  });
}

test('cells, clocks, velocities, elements and bonds are kept', async () => {
  for (const type of ['pdb', 'cif', 'gro', 'data', 'dcd', 'xtc', 'trr', 'ncdf'])
    assert.deepEqual(rounded((await frameAt(at(`water.${type}`), 0)).cell.edges), EDGES, type);
  for (const type of ['xtc', 'trr', 'h5md']) {
    const { step, time } = await frameAt(at(`water.${type}`), 2);
    assert.deepEqual([step, time], ['20', '1'], type);
  }
  for (const name of ['water.gro', 'water.trr', 'water.gsd', 'text.vtk', 'lz4.vtu'])
    assert.deepEqual(
      (await first(at(name), ['vx'])).vx,
      positions(0).x.map((x) => 2 * x),
      name,
    );
  for (const type of ['pdb', 'cif', 'gro', 'data'])
    assert.deepEqual((await first(at(`water.${type}`), ['element'])).element, WATER, type);
  for (const name of ['water.pdb', 'water.gsd', 'text.vtk', 'old.vtk', 'zlib.vtp']) {
    const { bonds } = await frameAt(at(name), 0);
    assert.deepEqual(
      new Set(
        ATOMS.slice(0, 16).map((i) =>
          bonds
            .slice(2 * i, 2 * i + 2)
            .sort()
            .join(),
        ),
      ),
      new Set(ATOMS.flatMap((i) => (i % 3 ? [`${i - (i % 3)},${i}`] : []))),
      name,
    );
  }
  assert.deepEqual((await frameAt(at('water.h5md'), 0)).cell.isPeriodic, [true, true, false]);
  assert.deepEqual((await readAll(at('water.gsd'), ['type'])).frames[2].type, WATER);
  assert.deepEqual((await first(at('binary.vtk'), ['my id']))['my id'], ATOMS);
});

test('a topology names the atoms of a trajectory, by order or by id', async () => {
  const options = { topology: at('water.pdb'), where: 'element == "O" && resid > 6' };
  assert.deepEqual((await readAll(at('water.xtc'), ['name', 'x'], options)).frames.map(rounded)[2], {
    name: ['OW', 'OW'],
    x: [22, 25.5],
  });
  assert.equal((await frameAt(at('water.dcd'), 1, { topology: at('water.pdb') })).bonds.length, 32);
  const dump = fileOf(
    'a.dump',
    lammpsFrame(
      'id x y z',
      ATOMS.map((i) => `${((i + 1) % 24) + 1} ${i} 0 0`),
    ),
  );
  assert.deepEqual((await first(dump, ['element'], { topology: at('water.data') })).element, [...WATER.slice(1), 'O']);
  await assert.rejects(
    fileScene(at('water.dcd'), { topology: 'fixtures/cases/protein_names.xyz' }),
    /protein_names.xyz has \d+ atoms, and water.dcd has 24/,
  );
});

test('a trajectory that is cut short keeps its whole frames', async () => {
  for (const name of ['water.dcd', 'water.xtc', 'water.trr', 'water.ncdf', 'water.cif']) {
    const { frames, warnings } = await readAll(fileOf(name, readFileSync(at(name)).subarray(0, -30)), XYZ);
    assert.deepEqual([frames.length, /cut short/.test(warnings[0])], [2, true], name);
  }
  const [pdb, gro] = ['water.pdb', 'water.gro'].map((name) => readFileSync(at(name), 'latin1'));
  for (const text of [pdb.slice(0, pdb.lastIndexOf('ATOM') - 50), gro + gro + gro.slice(0, 500)])
    assert.equal((await readAll(fileOf('a', text), XYZ)).frames.length, 2);
});

test('text survives other line ends, letter case and blank lines at the end', async () => {
  for (const name of ['water.pdb', 'water.cif', 'water.gro', 'water.data', 'text.vtk', 'text.vtp']) {
    const text = readFileSync(at(name), 'latin1');
    for (const changed of [
      text.replaceAll('\n', '\r\n'),
      text.replaceAll('\n', '\r'),
      `${text}\n \n\n`,
      `\ufeff${text}`,
      text.trimEnd(),
      text.toLowerCase(),
      text.toUpperCase(),
    ])
      assert.deepEqual(
        await first(fileOf(name, changed), XYZ),
        positions(0),
        `${name}: ${JSON.stringify(changed.slice(0, 40))}`,
      );
  }
});

test('a LAMMPS data file has its bonds, velocities and labels, and its style may go by its columns', async () => {
  const path = fileOf(
    'a',
    'title\n3 atoms\n1 bonds\n2 atom types\n0 9 xlo xhi\n\nAtom Type Labels\n\n1 c\n2 h\n\nAtoms\n\n7 1 2 -0.5 1 2 3 # a\n5 1 1 0 4 5 6\n6 1 1 0 7 8 9\n\nVelocities\n\n5 1 0 0\n6 2 0 0\n7 3 0 0\n\nBonds\n\n1 1 7 6\n',
  );
  assert.deepEqual(await first(path, ['q', 'x', 'typelabel', 'vx']), {
    q: [-0.5, 0, 0],
    x: [1, 4, 7],
    typelabel: ['h', 'c', 'c'],
    vx: [3, 1, 2],
  });
  assert.deepEqual([...(await frameAt(path, 0)).bonds], [0, 2]);
});

test('HDF5: groups, snapshots and records', async () => {
  assert.deepEqual(await first(at('plain.h5'), undefined, { group: 'run' }), { kind: WATER, ...positions(0) });
  assert.deepEqual(await first(at('plain.h5'), undefined, { group: 'records' }), positions(1));
  await assert.rejects(readAll(at('plain.h5'), XYZ, { group: 'none' }), /They are: .*run/);
  assert.deepEqual(await first(at('swift.hdf5'), ['mass', 'support_radius']), {
    mass: ATOMS.map((i) => i + 1),
    support_radius: ATOMS.map(() => 0.5),
  });
  assert.deepEqual(await first(at('swift.hdf5'), ['y', 'mass'], { group: 'PartType1' }), {
    y: positions(1).y,
    mass: ATOMS.map(() => 4),
  });
});

test('AnnData: the embedding, annotations with their order and colours, and genes from any matrix', async () => {
  for (const name of ['dense.h5ad', 'csr.h5ad', 'csc.h5ad']) {
    const expected = {
      umap1: positions(0).x,
      count: [null, ...ATOMS.slice(1)],
      CD3: ATOMS.map((i) => i % 4),
      y: ATOMS.map((i) => (i === 5 ? 7 : 0)),
    };
    assert.deepEqual(await first(at(name), Object.keys(expected)), expected);
  }
  const scene = await fileScene(at('csr.h5ad'));
  assert.equal(scene.choices({ width: 99, height: 99 }).position, 'umap1, umap2');
  assert.deepEqual(dataOf(scene).coloring.legend.swatches, [
    ['T', [1, 0, 0, 1]],
    ['B', [0, 0, 1, 1]],
  ]);
  assert.equal((await inspectParticles(at('csr.h5ad'), { group: 'X_pca' })).axes.x, 'pca1');
  await assert.rejects(fileScene(at('csr.h5ad'), { color: 'CD4' }), /Did you mean CD3/);
});

test('LAS and LAZ: classes, returns, colours and extra bytes; and many chunks', async () => {
  for (const name of ['old.las', 'new.las', 'old.laz', 'new.laz']) {
    const expected = {
      classification: ATOMS.map((i) => (i % 3) + 2),
      return_number: ATOMS.map((i) => (i % 2) + 1),
      height: ATOMS.map((i) => i + 1),
    };
    assert.deepEqual(await first(at(name), Object.keys(expected)), expected);
    assert.match(
      (await fileScene(at(name))).choices({ width: 99, height: 99 }).color,
      name === 'old.las' ? /^z/ : /^red, green, blue/,
    );
  }
  const [{ x, y }] = (await readAll(at('long.laz'), XYZ)).frames;
  assert.equal(x.length, 270_000);
  assert.ok(
    x.every(
      (value, row) =>
        Math.round(100 * value) === row &&
        Math.round(100 * y[row]) === Math.floor(row / 1000) * Math.floor(row / 50_000),
    ),
  );
});

test('JSON in each of its shapes', async () => {
  const rows = ['{"x": 1, "y": 2, "é": "a"}', '{"x": NaN, "y": 4, "é": "NaN"}'];
  for (const text of [
    `[${rows}]`,
    `[\n${rows.join(',\n')}\n]\n`,
    rows.join('\r\n\r\n'),
    `{"name": "run", "rows": [${rows}]}`,
    `{"kinds": [{"name": "a"}], "rows": [${rows}]}`,
    `{"0": ${rows[0]}, "1": ${rows[1]}}`,
    '{"name": "run", "x": [1, null], "y": [2, 4], "é": ["a", "NaN"]}',
    '{"x": [1, null], "y": [2, 4], "é": ["a", "NaN"]}',
    '{"x": {"0": 1}, "y": {"0": 2, "1": 4}, "é": {"0": "a", "1": "NaN"}}',
    '{"columns": ["x", "y", "é"], "data": [[1, 2, "a"], [null, 4, "NaN"]]}',
  ])
    assert.deepEqual(await first(fileOf('a', text), undefined), { x: [1, null], y: [2, 4], é: ['a', 'NaN'] }, text);
  assert.deepEqual(await first(fileOf('a', '[{"pos": [1, 2], "at": "1970-01-02", "a": {"b": 3}}]'), undefined), {
    x: [1],
    y: [2],
    at: [86400],
    'a.b': [3],
  });
  await assert.rejects(readAll(fileOf('a', `${rows.join('\n')}\n{"x": }\n`)), /not valid JSON at line 3/);
});

test('splats are coloured points, plain or packed', async () => {
  const ply = (elements, body) =>
    fileOf(
      'a.ply',
      `ply\nformat ascii 1.0\n${elements
        .map(
          ([name, type, names]) =>
            `element ${name} 1\n${names
              .split(' ')
              .map((own) => `property ${type} ${own}\n`)
              .join('')}`,
        )
        .join('')}end_header\n${body}\n`,
    );
  const names = [...XYZ, 'red', 'green', 'blue', 'alpha'];
  const expected = { x: [1], y: [2], z: [3], red: [1], green: [0], blue: [0], alpha: [1] };
  assert.deepEqual(
    await first(ply([['vertex', 'float', 'x y z f_dc_0 f_dc_1 f_dc_2 opacity']], '1 2 3 1.7725 -1.7725 -9 20'), names),
    expected,
  );
  const packed = ply(
    [
      ['chunk', 'float', 'min_x min_y min_z max_x max_y max_z'],
      ['vertex', 'uint', 'packed_position packed_color'],
    ],
    `1 0 3 9 2 9\n${1023 << 11} ${0xff0000ff}`,
  );
  assert.deepEqual(await first(packed, names), expected);
});

test('what is known and not read is refused by name, with a remedy', async () => {
  for (const [content, message] of [
    ['BZh91AY&SY', /bzip2.*bzcat/],
    ['\xfd7zXZ\0', /xz.*xzcat/],
    [`\xf6${'\xff'.repeat(7)}DUMPCUSTOM\0`, /LAMMPS binary dump.*binary2txt/],
    ['\xff\xfex\0', /UTF-16.*--encoding utf-16/],
    ['data_a\nloop_\n_atom_site_fract_x\n0.5\n', /crystallographic.*ase convert/],
    ['\x01\x02\0\0\0', /neither text nor a binary format/],
  ])
    await assert.rejects(readAll(fileOf('a', Buffer.from(content, 'latin1'))), message);
});

test('--format overrules detection, and a table with no signature is a table under any name', () => {
  const { render } = workspace();
  assert.match(render(`inspect ${fileOf('a.gro', 'x,y\n1,2\n')} --format csv`).stdout, /text table/);
  assert.match(render(`inspect ${fileOf('a.cif', 'x,y\n1,2\n')}`).stdout, /text table/);
  assert.equal(render(`-i ${fileOf('a', 'x,y\n1,2\n')} --format CSV -r cpu -s 8`).status, 0);
  assert.match(render(`inspect ${fileOf('a', 'x,y\n1,2\n')} --format pbd`).stderr, /Did you mean pdb/);
});
