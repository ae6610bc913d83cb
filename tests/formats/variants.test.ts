/** Valid files in the less usual forms of their formats. */
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import h5wasm from 'h5wasm/node';
import { openTrajectory } from '../../src/scene/rows/open.js';
import { readVolume } from '../../src/index.js';
import { at, ATOMS, positions, rounded } from '../support/formats.js';
import { fileOf, readAll } from '../support/tables.js';

const join = (...parts) => Buffer.concat(parts.map((part) => Buffer.from(part)));
const table = async (name, content, columns?) => {
  const { frames, warnings } = await readAll(fileOf(name, content), columns);
  return { columns: frames[0], warnings: warnings.join('\n') };
};
const bondsOf = async (name, content) => [
  ...(await (await openTrajectory(fileOf(name, content), {})).frame(0, new Map())).bonds,
];

/** Pages of 2×2 pixels, each filled with one value. `tags` are by their codes. */
function tiff(values, { notes = 'plain', tags = {}, Type = Uint8Array as { from; BYTES_PER_ELEMENT } } = {}) {
  const text = Buffer.from(`${notes}\0`);
  const bytes = Type.BYTES_PER_ELEMENT;
  const parts = [Buffer.from('II*\0'), Buffer.alloc(4), text];
  for (const value of values) {
    const start = Buffer.concat(parts).length;
    const entries = Object.entries({
      256: 2,
      257: 2,
      258: 8 * bytes,
      262: 1,
      270: 8,
      273: start,
      279: 4 * bytes,
      ...tags,
    });
    const words = entries.flatMap(([tag, own]) =>
      tag === '270' ? [270 + (2 << 16), text.length, own] : [Number(tag) + (4 << 16), 1, own],
    );
    parts.findLast((part) => part !== text).writeUInt32LE(start + 4 * bytes);
    parts.push(
      join(Type.from([value, value, value, value]).buffer, [entries.length, 0], Uint32Array.from(words).buffer),
      Buffer.alloc(4),
    );
  }
  return readVolume(fileOf('a.tif', Buffer.concat(parts)));
}
const slices = ({ samples }) => [...samples].filter((_, i) => i % 4 === 0);
const PAGES = Array.from({ length: 12 }, (_, i) => i);

test('TIFF samples are as stored', async () => {
  assert.deepEqual(slices(await tiff([-51, 7], { Type: Int8Array, tags: { 339: 2 } })), [-51, 7]);
  assert.deepEqual(slices(await tiff([0x3e00, 0xc000], { Type: Uint16Array, tags: { 339: 3 } })), [1.5, -2]);
  assert.deepEqual(slices(await tiff([3, 200], { tags: { 262: 0 } })), [3, 200]);
  assert.deepEqual(slices(await tiff([-3, 200], { Type: Int16Array, tags: { 262: 0, 339: 2 } })), [-3, 200]);
});

test('a TIFF that is not read is refused by its cause', async () => {
  for (const [options, cause] of [
    [{ tags: { 259: 7 } }, /compression of code 7.*tifffile/],
    [{ Type: Float64Array }, /64-bit integers.*astype\('float32'\)/],
    [{ tags: { 274: 3 } }, /turned or mirrored/],
    [{ notes: '{"shape": [5, 2, 2]}' }, /2 pages for its 5 slices/],
  ] as const)
    await assert.rejects(tiff([1, 2], options), cause);
});

test("a TIFF's slices follow the order of its axes", async () => {
  const ome = (order) => `<Pixels DimensionOrder="XY${order}" SizeC="2" SizeZ="2" SizeT="3">`;
  for (const [notes, expected, warning] of [
    [ome('ZCT'), [0, 1], /6 volumes.*channel 0 moment 0/],
    [ome('CZT'), [0, 2], /6 volumes/],
    [ome('TZC'), [0, 3], /6 volumes/],
    [ome('CTZ'), [0, 6], /6 volumes/],
    ['{"shape": [4, 3, 2, 2], "axes": "ZCYX"}', [0, 3, 6, 9], /3 volumes/],
    ['{"shape": [4, 3, 2, 2]}', [0, 1, 2], /4 volumes, and the first was read/],
    ['{"shape": [12, 2, 2]}', PAGES, /^$/],
    ['ImageJ=1\nchannels=12', PAGES, /12 channels are taken/],
  ] as const) {
    const volume = await tiff(PAGES, { notes });
    assert.deepEqual(slices(volume), expected, notes);
    assert.match(volume.warnings.join(), warning);
  }
});

test("a TIFF's spacing is in the unit of x", async () => {
  for (const notes of [
    '<Pixels PhysicalSizeX="1" PhysicalSizeXUnit="µm" PhysicalSizeY="2" PhysicalSizeYUnit="mm" PhysicalSizeZ="500" PhysicalSizeZUnit="nm">',
    'ImageJ=1\nunit=um\nyunit=mm\nzunit=nm\nspacing=500',
  ]) {
    const { axes, metres } = await tiff([1, 2], { notes, tags: { 282: 1, 283: 1 } });
    assert.deepEqual([axes[0][0], axes[1][1], axes[2][2], metres], [1, notes[0] === '<' ? 2000 : 1000, 0.5, 1e-6]);
  }
});

test('JSON rows may be lists', async () => {
  assert.deepEqual(Object.values((await table('a', '[[1,2,3],[4,5,6]]')).columns), [[1, 4], [2, 5], [3, 6]]); // prettier-ignore
  assert.deepEqual((await table('a', '[1,2]\n[4,5]\n')).columns, (await table('a', '[[1,2],[4,5]]')).columns);
  await assert.rejects(table('a', '[[1,2,3],[4,5]]'), /row 2 has 2 values/);
});

test('a table with ids from 0 is not Tinker XYZ', async () => {
  const { columns } = await table('a.txt', '0 C 0.5 0.2 0.3 1\n1 C 1.5 0.2 0.3 1\n2 O 2.5 0.2 0.3 2\n');
  assert.deepEqual(Object.values(columns)[0], [0, 1, 2]);
});

test('a LAMMPS data file whose columns fit several styles has a warning', async () => {
  const data = (row, comment = '') => table('a', `t\n\n1 atoms\n2 atom types\n\nAtoms${comment}\n\n${row}\n`, ['x']);
  assert.match((await data('1 1 1 1 1.5 2 3')).warnings, /full.*"Atoms # sphere"/);
  assert.match((await data('1 1 1 1.5 2 3')).warnings, /molecular.*"Atoms # charge"/);
  assert.match((await data('1 1 0 1.5 2 3 0 0 1')).warnings, /charge.*"Atoms # dipole"/);
  for (const [row, comment] of [['1 1 1 1.5 2 3', ' # charge'], ['1 1 0.5 1.5 2 3'], ['1 1 0 1.5 2 3 0 0.6 0.8']])
    assert.deepEqual(await data(row, comment), { columns: { x: [1.5] }, warnings: '' });
});

test("GSD's default orientation is the unit quaternion", async () => {
  const names = 'particles/N\0particles/orientation\0'.padEnd(64, '\0');
  const head = Buffer.from(readFileSync(at('water.gsd')).subarray(0, 256));
  const index = Buffer.alloc(64);
  [320, 2, 256, 1].forEach((value, i) => head.writeBigUInt64LE(BigInt(value), 8 + 8 * i));
  // The first frame has one particle, and only the second has its orientation.
  index.set(join(Uint32Array.of(0, 0, 1, 0, 384, 0, 1, 3 << 16, 1, 0, 1, 0, 388, 0, 4, 1 + (9 << 16)).buffer));
  const file = join(head, names, index, Uint32Array.of(1).buffer, Float32Array.of(0, 1, 0, 0).buffer);
  const { columns } = await table(
    'a.gsd',
    file,
    [1, 2, 3, 4].map((i) => `orientation[${i}]`),
  );
  assert.deepEqual(Object.values(columns).flat(), [1, 0, 0, 0]);
});

test('PDB numbers may be hybrid-36', async () => {
  const atom = ([serial, resid]) => `ATOM  ${serial}  OW  SOL X${resid}      77.966  55.796  32.563\n`;
  const text = [['99999', '9999'], ['A0000', 'A000'], ['A000Z', 'a000']].map(atom).join(''); // prettier-ignore
  assert.deepEqual((await table('a.pdb', text, ['serial', 'resid'])).columns, {
    serial: [99999, 100000, 100035],
    resid: [9999, 10000, 1223056],
  });
});

const legacy = (mode, ...parts) =>
  join(`# vtk DataFile Version 3.0\nt\n${mode}\nDATASET UNSTRUCTURED_GRID\n`, ...parts);
const xml = (body) =>
  `<VTKFile type="UnstructuredGrid"><Piece NumberOfPoints="4"><Points><DataArray type="Float32" NumberOfComponents="3" format="ascii">${'0 '.repeat(12)}</DataArray></Points>${body}</Piece></VTKFile>`;

test('legacy VTK is the same as text and as binary, past strings, bits and unnamed components', async () => {
  const file = (mode, points, colors, strings, bits, chars) =>
    legacy(mode, 'POINTS 2 char\n', points, '\nMETADATA\nCOMPONENT_NAMES\na\n\n\nINFORMATION 0\n\nPOINT_DATA 2\nCOLOR_SCALARS c 1\n', colors,
      '\nFIELD f 3\ns 1 2 string\n', strings, '\nb 1 2 bit\n', bits, '\nk 1 2 char\n', chars, '\n'); // prettier-ignore
  for (const content of [
    file('ASCII', '1 2 3 4 5 6', '0.584314 1', '\na%20b\n', '0 1', '247 5'),
    file('BINARY', [1, 2, 3, 4, 5, 6], [149, 255], join([0xc0, 0x80, 70], '\n'.repeat(70)), [64], [247, 5]),
  ]) {
    const { columns, warnings } = await table('a.vtk', content, ['x', 'c', 'k']);
    assert.deepEqual(columns, { x: [1, 4], c: [149, 255], k: [-9, 5] });
    assert.match(warnings, /string is not read[^]*bit is not read/);
  }
});

test('VTK XML warns of strings and bits', async () => {
  const data =
    '<PointData><Array type="String" Name="s" format="ascii">0</Array><DataArray type="Bit" Name="b" format="ascii">0</DataArray></PointData>';
  assert.match((await table('a.vtu', xml(data))).warnings, /string is not read[^]*bit is not read/);
});

test("an unstructured grid's line cells are bonds", async () => {
  const connectivity = '0 1 2 0 1 1 2 3';
  const offsets = '3 5 8';
  const types = '5 3 4';
  const grid = (cells) => legacy('ASCII', `POINTS 4 float\n${'0 '.repeat(12)}\n${cells}\nCELL_TYPES 3\n${types}\n`);
  const arrays = Object.entries({ connectivity, offsets, types }).map(
    ([name, text]) => `<DataArray type="Int32" Name="${name}" format="ascii">${text}</DataArray>`,
  );
  for (const content of [
    grid('CELLS 3 11\n3 0 1 2\n2 0 1\n3 1 2 3'),
    grid(`CELLS 4 8\nOFFSETS int\n0 ${offsets}\nCONNECTIVITY int\n${connectivity}`),
    xml(`<Cells>${arrays.join('')}</Cells>`),
  ])
    assert.deepEqual(await bondsOf('a', content), [0, 1, 1, 2, 2, 3]);
});

test("AnnData's embedding may be a data frame", async () => {
  await h5wasm.ready;
  const path = fileOf('a.h5ad', '');
  const file = new h5wasm.File(path, 'w');
  for (const name of ['obs', 'var']) file.create_group(name);
  const frame = file.create_group('obsm').create_group('X_umap');
  frame.create_attribute('column-order', ['v', 'u']);
  frame.create_dataset({ name: 'u', data: Float64Array.of(1, 2) });
  frame.create_dataset({ name: 'v', data: Float64Array.of(3, 4) });
  file.close();
  assert.deepEqual((await readAll(path)).frames, [{ umap1: [3, 4], umap2: [1, 2] }]);
});

test('HDF5 may hold float16', async () => {
  // From h5py: x is '<f2' and y is '>f2'.
  assert.deepEqual((await readAll('tests/formats/half.h5')).frames, [{ x: [1.5, 0.25], y: [-2, 1000] }]);
});

test('H5MD in nm is turned into ångströms, and its bonds go by id within their own group', async () => {
  const frameOf = async (group) => (await openTrajectory(at('nm.h5md'), { group })).frame(0, new Map());
  const { cell, bonds } = await frameOf('all');
  assert.deepEqual(rounded((await readAll(at('nm.h5md'), ['x', 'y', 'z'])).frames), [positions(0)]);
  assert.deepEqual(rounded([cell.edges[0][0], cell.edges[1][1], ...bonds.slice(0, 6)]), [30, 31, 0, 1, 0, 2, 3, 4]);
  assert.equal((await frameOf('other')).bonds, undefined);
});

test("HDF5 may hold big-endian records with arrays, columns × rows, or MDTraj's frames", async () => {
  const last = async (group, names) => rounded((await readAll(at('layouts.h5'), names, { group })).frames.at(-1));
  for (const [group, frame] of Object.entries({ records: 0, matlab: 0, mdtraj: 2 }))
    assert.deepEqual(await last(group, ['x', 'y', 'z', 'id']), { ...positions(frame), id: ATOMS }, group);
  const { kind, ok } = await last('records', ['kind', 'ok']);
  assert.deepEqual([kind[0], kind[1], ok[0], ok[1]], ['O', 'H', 'false', 'true']);
  const { cell, time } = await (await openTrajectory(at('layouts.h5'), { group: 'mdtraj' })).frame(2, new Map());
  assert.deepEqual(rounded([cell.edges[1], time]), [[15.5, 26.847, 0], '1']);
});

test("GSD's logs of one name go by their owners", async () => {
  const [columns] = (await readAll(at('logs.gsd'), ['LJ.energies', 'Harmonic.energies'])).frames;
  assert.deepEqual(Object.values(columns), [ATOMS, ATOMS.map((i) => 2 * i)]);
});

test('LAZ whose first points are black has its colours, and its value for none is missing', async () => {
  assert.deepEqual((await openTrajectory(at('late.laz'), {})).schema.defaults, {});
  assert.deepEqual((await readAll(at('late.laz'), ['height'])).frames[0].height.slice(0, 3), [3, NaN, 3]);
});

test('a CONECT bond to a repeated serial number is left out, with a warning', async () => {
  const atom = (serial) => `HETATM    ${serial}  C   LIG X   1      77.966  55.796  32.563\n`;
  const text = `${[1, 2, 3, 1].map(atom).join('')}CONECT    2    1    3\n`;
  assert.deepEqual(await bondsOf('a.pdb', text), [1, 2]);
  assert.match((await table('a.pdb', text)).warnings, /CONECT/);
});

test('a name that is spelled as a symbol is that element, outside a protein', async () => {
  const atom = ([residue, name]) => `    1${residue}  ${name.padStart(5)}    1   0.100   0.100   0.100\n`;
  const atoms = [['MOL', 'Na'], ['MOL', 'Pt2'], ['MOL', 'NA'], ['ALA', 'Ca']].map(atom).join(''); // prettier-ignore
  assert.deepEqual((await table('a.gro', `t\n4\n${atoms}1 1 1\n`, ['element'])).columns.element, [
    'Na',
    'Pt',
    'N',
    'C',
  ]);
});

test('VTK XML may have steps in time, and a > in a name; a legacy name is UTF-8', async () => {
  const array = (attributes, values) => `<DataArray type="Float32" format="ascii" ${attributes}>${values}</DataArray>`;
  const hot = [0, 1].map((step) => array(`Name="T>300" TimeStep="${step}"`, 7 + step)).join('');
  const piece = `<PointData>${hot}</PointData><Points>${array('NumberOfComponents="3"', '1 2 3')}</Points>`;
  const text = `<VTKFile type="PolyData"><PolyData TimeValues="\n0\n0.5\n"><Piece NumberOfPoints="1">${piece}</Piece></PolyData></VTKFile>`;
  assert.deepEqual((await readAll(fileOf('a.vtp', text), ['T>300'])).frames, [{ 'T>300': [7] }, { 'T>300': [8] }]);
  const legacy = readFileSync(at('text.vtk'), 'utf8').replace('my%20id', '%C3%A9');
  assert.deepEqual((await table('a.vtk', legacy, ['é'])).columns.é, ATOMS);
});
