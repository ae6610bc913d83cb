// The readers of mmCIF, PSF and LAMMPS data files, which work on bytes.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { Random } from '../../src/core/random.js';
import { fileOf, readAll } from '../support/tables.js';

const ITEMS = ['label_atom_id', 'label_comp_id', 'Cartn_x', 'Cartn_y', 'Cartn_z', 'occupancy', 'pdbx_PDB_model_num'];
const cif = (rows) => `data_a\nloop_\n${ITEMS.map((item) => `_atom_site.${item}\n`).join('')}${rows}`;
const readCif = (rows, names) => readAll([fileOf('a.cif', cif(rows))], names);

test('an mmCIF atom has the same values however they are quoted, spaced and broken into lines', async () => {
  const random = new Random(3);
  const oneOf = (choices) => choices[random.draw() % choices.length];
  const atoms = Array.from({ length: 300 }, (_, i) => ({
    name: oneOf(['CA', "O5'", "H5''", 'LONGNAME1', 'LONGNAME2']),
    resname: oneOf(['ALA', 'A1B2C']),
    x: (random.draw() % 2001) / 8 - 125,
    model: 1 + (i % 2),
  }));
  const gap = () => oneOf([' ', '  ', '\t', '\n', '\r\n', " # it's _a note\n"]);
  const quoted = (text) => oneOf([text, `"${text}"`, `'${text}'`]);
  const rows = atoms.flatMap(({ name, resname, x, model }) =>
    [quoted(name), quoted(resname), oneOf([x, x.toExponential()]), 0, 0, oneOf(['.', '?']), model].map(
      (word) => word + gap(),
    ),
  );
  const rest = `\n_note.text\n;CA ALA 1 2 3 1 1\n_atom_site.id\n;\n${cif('CA ALA 1 2 3 1 1\n')}`;
  const { frames } = await readCif(rows.join('') + rest, ['name', 'resname', 'x', 'occupancy']);
  assert.deepEqual(
    frames,
    [1, 2].map((model) => {
      const own = atoms.filter((atom) => atom.model === model);
      const columns = ['name', 'resname', 'x'].map((key) => [key, own.map((atom) => atom[key])]);
      return { ...Object.fromEntries(columns), occupancy: own.map(() => NaN) };
    }),
  );
});

test('an mmCIF file that ends in half a number keeps its whole models, and a bad number elsewhere is refused', async () => {
  const { frames, warnings } = await readCif('CA ALA 1 2 3 1 1\nCA ALA 4 5 6 1 2\nCB ALA -', ['x']);
  assert.deepEqual(frames, [{ x: [1] }]);
  assert.match(warnings.join(), /cut short/);
  await assert.rejects(readCif('CA ALA - 2 3 1 1\n', ['x']), /line 10: "-" is not a number for x/);
});

const data = (sections) => fileOf('a.data', `title\n\n3 atoms\n2 atom types\n0 9 xlo xhi\n\n${sections}`);

test("a LAMMPS data file's velocities, masses and labels follow ids and types, in any order", async () => {
  const file = data(
    'Velocities\n\n9 0.5 0 0\n4 0.25 0 0\n\nAtoms\n\n4 HW 1 2 3 # first\n\n# a note\n7 1 4 5 6\n9 2 7 8 9\n\n' +
      'Angles\n\n1 1 4 7 9\n\nAtom Type Labels\n\n1 OW\n2 HW\n\nMasses\n\nOW 16\n2 1\n',
  );
  assert.deepEqual((await readAll([file], ['type', 'x', 'typelabel', 'mass', 'vx'])).frames, [
    { type: [2, 1, 2], x: [1, 4, 7], typelabel: ['HW', 'OW', 'HW'], mass: [1, 16, 1], vx: [0.25, NaN, 0.5] },
  ]);
});

test("a LAMMPS data file's bad row is refused with its line, whether or not the style is named", async () => {
  for (const heading of ['Atoms', 'Atoms # atomic']) {
    const withRow = (row) => readAll([data(`${heading}\n\n1 1 1 2 3\n${row}\n3 1 1 2 3\n`)]);
    await assert.rejects(withRow('2 1 1 2'), /line 10 has 4 columns where 5 are expected/);
    await assert.rejects(withRow('2 1 1 two 3'), /line 10, column 4 \(y\): "two" is not a number/);
  }
});

test('a PSF file may have blank segments, insertion codes and no bonds, but may not end inside an atom', async () => {
  const text = 'PSF\n\n 0 !NTITLE\n\n 2 !NATOM\n 1 A 27B ALA CA 22 -0.25 12.011 0\n 2   -3 ALA N NH1 .5E+00 14.007';
  const read = (ending) => readAll([fileOf('a.psf', text + ending)], ['segid', 'resid', 'type', 'charge', 'mass']);
  assert.deepEqual((await read('\n')).frames, [
    { segid: ['A', undefined], resid: [27, -3], type: ['22', 'NH1'], charge: [-0.25, 0.5], mass: [12.011, 14.007] },
  ]);
  await assert.rejects(read(''), /cut short before its bonds/);
  await assert.rejects(read('\n\n 2 !NBOND\n 1 2\n'), /declares 2 bonds, and has 1/);
});
