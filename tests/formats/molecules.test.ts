// Elements, bonds, cells and units of structures, as their formats define them.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import { identify } from '../../src/data/atom-identity.js';
import { fileScene, inspectParticles } from '../../src/index.js';
import { casesIn, choicesFor, column, frameAt, sticksOf } from '../support/cases.js';
import { rounded } from '../support/formats.js';
import { fileOf } from '../support/tables.js';

const at = casesIn('molecules');
const words = (text) => text.split(' ').map((word) => (word === '-' ? null : word));

for (const [name, expected] of Object.entries({
  'two_letter.pdb': 'Co Pt Ni Ca Hg',
  'charmm_ions.pdb': 'Na Cl K Ca Cs Li Mg Zn O Rb Ba',
  'dock.pdbqt': 'C N O H S Cl C N Br',
  'materials.gro': 'Si Al Au Ti Zr Zn Cu Pt Ag Mo Ni Ca C P Li Ar Au Pt Si Si H O P H',
  'tip4p.gro': 'O H H - O H H - O H H -',
  'polyethylene_ua.data': 'C C C C C C C C',
  'ion_water.data': 'O H H Na Pt Pt Pt Pt',
  'ala.pqr': 'N C C O C',
  'remarks.pqr': 'N C C O C',
  'ase_slab.nc': 'C C',
}))
  test(`${name} has the elements ${expected}`, async () =>
    assert.deepEqual(await column(at(name), 'element'), words(expected)));

test('a name, a residue and a mass decide an element together', () => {
  for (const [name, residue, mass, isAlone, symbol] of [
    ['CA', 'ALA', NaN, true, 'C'],
    ['CA', 'CA', NaN, true, 'Ca'],
    ['CA', 'LIG', 40.08, false, 'Ca'],
    ['NA', 'HEM', NaN, false, 'N'],
    ['FE', 'HEM', NaN, false, 'Fe'],
    ['NA+', 'NA+', NaN, true, 'Na'],
    ['SE', 'MSE', NaN, false, 'Se'],
    ['CL1', 'LIG', NaN, false, 'Cl'],
    ['1HG2', 'THR', NaN, false, 'H'],
    ["HO2'", 'A', NaN, false, 'H'],
    ['N', 'ALA', 11.991, false, 'N'],
    ['HA', 'ALA', 3.024, false, 'H'],
    ['', '', 15.035, false, 'C'],
    ['', '', 14.007, false, 'N'],
    ['', '', 1, false, ''],
    ['EPW', 'WAT', 0, false, ''],
    ['BB', 'LYS', 72, false, ''],
  ])
    assert.equal(
      identify({ symbol: '', name, residue, mass, isAlone, isCoarse: false }).symbol,
      symbol,
      `${name} of ${residue}`,
    );
});

test('beads have no element, and overlap as far as their spacing suggests', async () => {
  assert.ok((await column(at('martini.gro'), 'element')).every((element) => element === null));
  const { radius, color } = await choicesFor(at('martini.gro'));
  assert.ok(Math.abs(Number(radius) - 2.2) < 0.05 && /^resname/.test(color), `${radius} and ${color}`);
  // These names would pass for carbon, but lie too far apart.
  const rows = [0, 1, 2, 3].map(
    (i) => `    1POL     C${i}    ${i}${(0.47 * i).toFixed(3).padStart(8)}   0.000   0.000\n`,
  );
  assert.deepEqual(await column(fileOf('a.gro', `beads\n4\n${rows.join('')}9 9 9\n`), 'element'), words('- - - -'));
});

test('virtual sites and later conformers are drawn only when they are named', async () => {
  assert.equal((await choicesFor(at('tip4p.gro'))).rows, '3 virtual sites left out');
  assert.equal((await choicesFor(at('tip4p.gro'), { where: 'virtual' })).rows, 'where virtual');
  assert.deepEqual(await sticksOf(at('altloc.pdb')), ['0-1', '1-2', '1-4', '2-3', '4-5']);
  const both = await sticksOf(at('altloc.pdb'), { color: 'altloc' });
  assert.deepEqual(both, ['0-1', '1-2', '1-4', '1-5', '2-3', '4-6', '5-7']);
});

test('bonds are guessed only for what a file leaves out, and never for an ion', async () => {
  assert.equal((await sticksOf(at('pocket.pdb'))).length, 9);
  assert.deepEqual(await sticksOf(at('ion_water.data')), ['0-1', '0-2']);
  const water = await sticksOf(at('na_water.gro'));
  assert.ok(water.length === 12 && !water.some((pair) => pair.startsWith('0-')), String(water));
  // A ring that is listed with one side open stays open.
  const open = readFileSync(at('pocket.pdb'), 'utf8')
    .replace('    1    2    6', '    1    2')
    .replace('    6    1    5', '    6    5');
  assert.equal((await sticksOf(fileOf('a.pdb', open))).length, 8);
});

test('CONECT records belong to their own model, or to all if they stand after the last', async () => {
  const licorice = { style: 'licorice' };
  assert.deepEqual(
    [await sticksOf(at('conect_each.pdb'), licorice), await sticksOf(at('conect_each.pdb'), licorice, 1)],
    [['0-1'], ['2-3']],
  );
  const shared = `${readFileSync(at('conect_each.pdb'), 'utf8').replace(/^(CONECT.*|END)\n/gm, '')}CONECT    2    3\n`;
  assert.deepEqual(await sticksOf(fileOf('a.pdb', shared), licorice), ['1-2']);
});

test("a PDB's chains may have two letters, and its numbers go on as its writer counts", async () => {
  assert.deepEqual(await column(at('two_char_chain.pdb'), 'chain'), ['AA', 'BA', 'A']);
  assert.deepEqual(await column(at('two_char_chain.pdb'), 'resname'), ['ALA', 'ALA', 'ALA']);
  assert.equal((await column(at('charmm_ions.pdb'), 'resname'))[8], 'TIP3');
  assert.deepEqual(await column(at('openmm_hex.pdb'), 'resid'), [9999, 10000, 10015, 10016, 10256]);
  const hybrid = fileOf('a.pdb', readFileSync(at('openmm_hex.pdb'), 'utf8').replace(/^REMARK.*\n/, ''));
  assert.deepEqual(await column(hybrid, 'resid'), [9999, 10000, 10015, 10036, 11296]);
});

test('PQR is read by its words, also where they touch', async () => {
  assert.deepEqual(await column(at('ala.pqr'), 'x'), [9.5, 10, 11.52, 12.15, 9.47]);
  const touching = fileOf('a.txt', 'HETATM10001  O   HOH A1000    -100.125-200.250  30.000 -0.8340 1.6612\n');
  const read = await Promise.all(
    ['serial', 'chain', 'resid', 'x', 'y', 'charge'].map((name) => column(touching, name)),
  );
  assert.deepEqual(read.flat(), [10001, 'A', 1000, -100.125, -200.25, -0.834]);
});

const WATER = ['0.0000 0.0000 0.0000 O', '0.9572 0.0000 0.0000 H', '-0.2400 0.9266 0.1000 H'].map((row) =>
  row.split(' '),
);
const WATER_FILES = {
  'a.sdf': `water\n\n\n  3  2  0  0  0  0  0  0  0  0999 V2000\n${WATER.map(([x, y, z, element]) => `${[x, y, z].map((value) => value.padStart(10)).join('')} ${element}   0\n`).join('')}  1  2  1\n  1  3  1\nM  END\n$$$$\n`,
  'a.mol': `water\n\n\n  0  0  0     0  0            999 V3000\nM  V30 BEGIN ATOM\n${WATER.map(([x, y, z, element], i) => `M  V30 ${10 + i} ${element} ${x} -\nM  V30 ${y} ${z} 0\n`).join('')}M  V30 END ATOM\nM  V30 BEGIN BOND\nM  V30 1 1 10 11\nM  V30 2 1 10 12\nM  V30 END BOND\nM  END\n`,
  'a.mol2': `@<TRIPOS>MOLECULE\nwater\n3 2\nSMALL\n\n@<TRIPOS>ATOM\n${WATER.map(([x, y, z, element], i) => `${i + 1} X${i} ${x} ${y} ${z} ${element}${i ? '' : '.3'} 1 HOH1\n`).join('')}@<TRIPOS>BOND\n1 1 2 1\n2 1 3 1\n`,
};
for (const [name, text] of Object.entries(WATER_FILES)) {
  test(`${name} has its atoms and bonds, a frame for each molecule, and says if it is cut short`, async () => {
    const path = fileOf(name, text);
    assert.deepEqual([await column(path, 'element'), await column(path, 'x')], [words('O H H'), [0, 0.957, -0.24]]);
    assert.deepEqual(await sticksOf(path), ['0-1', '0-2']);
    if (name !== 'a.mol') assert.equal((await inspectParticles(fileOf(name, text + text))).frames, 2);
    await assert.rejects(inspectParticles(fileOf(name, text.slice(0, -30))), /cut short/);
  });
}

test("MOL2's atoms may have any serials, and leave out their last words", async () => {
  const atoms = [
    '10\tC1 0 0 0 C.ar 12 ALA12 -0.1 BACKBONE',
    '2 X 1.5e0 0 0 Cl',
    '# A comment',
    '1 X 2.5 0 0 Na.x 1 A1',
    'b4 X 4 1 0 N.4 7 LIG7 0.25',
  ];
  const bonds = '1 10 2 ar\n2 2 1 1\n3 1 b4 1\n4 10 3 1';
  const text = `@<TRIPOS>MOLECULE\nodd\n4 4\n@<TRIPOS>ATOM\n${atoms.join('\n')}\n@<TRIPOS>BOND\n${bonds}\n`;
  const path = fileOf('a.mol2', text);
  assert.deepEqual(await column(path, 'element'), words('C Cl Na N'));
  assert.deepEqual(await column(path, 'resname'), words('ALA - A1 LIG'));
  assert.deepEqual(await column(path, 'charge'), [-0.1, null, null, 0.25]);
  assert.deepEqual(await sticksOf(path, { style: 'licorice' }), ['0-1', '1-2', '2-3']);
});

const PSF = `PSF EXT\n\n 1 !NTITLE\n REMARKS\n\n 3 !NATOM
 1 W 1 TIP3 OH2 OT -0.834000 15.9994 0\n 2 W 1 TIP3 H1 HT 0.417000 1.0080 0\n 3 W 1 TIP3 H2 HT 0.417000 1.0080 0
\n 3 !NBOND: bonds\n 1 2 1 3 2 3\n\n 1 !NTHETA\n 2 1 3\n`;
const flag = (name, format, values) =>
  `%FLAG ${name}\n%FORMAT(${format})\n${values.map((value) => (format.includes('a') ? value.padEnd(4) : String(value).padStart(Number(/[IE](\d+)/.exec(format)[1])))).join('')}\n`;
const PRMTOP = `%VERSION  VERSION_STAMP = V0001.000\n${[
  flag('POINTERS', '10I8', [3, 2, 3, 0]),
  flag('ATOM_NAME', '20a4', ['O', 'H1', 'H2']),
  flag('CHARGE', '5E16.8', [-15.1973982, 7.5986991, 7.5986991]),
  flag('MASS', '5E16.8', [16, 1.008, 1.008]),
  flag('RESIDUE_LABEL', '20a4', ['WAT']),
  flag('RESIDUE_POINTER', '10I8', [1]),
  flag('BONDS_INC_HYDROGEN', '10I8', [0, 3, 1, 0, 6, 1, 3, 6, 2]),
  flag('BONDS_WITHOUT_HYDROGEN', '10I8', []),
].join('')}`;
for (const [name, text] of Object.entries({ 'a.psf': PSF, 'a.prmtop': PRMTOP })) {
  test(`${name} names and joins the atoms of a trajectory, without the constraint between water's hydrogens`, async () => {
    const topology = fileOf(name, text);
    const positions = fileOf('a.xyz', `3\n\n${WATER.map((row) => row.slice(0, 3).join(' ')).join('\n')}\n`);
    assert.deepEqual(await column(positions, 'charge', { topology }), [-0.834, 0.417, 0.417]);
    assert.deepEqual(await sticksOf(positions, { topology, style: 'licorice' }), ['0-1', '0-2']);
    await assert.rejects(fileScene(topology), /a topology, with no positions/);
    await assert.rejects(inspectParticles(fileOf(name, text.slice(0, 100))), /cut short/);
  });
}

test('a structure beside a file of positions is its topology, in either order', async () => {
  for (const files of [
    ['na_water.gro', 'na_water.xtc'],
    ['na_water.xtc', 'na_water.gro'],
  ]) {
    // prettier-ignore
    assert.equal((await column(files.map(at), 'element'))[0], 'Na');
    assert.equal((await inspectParticles(files.map(at))).frames, (await inspectParticles(at('na_water.xtc'))).frames);
  }
});

for (const [name, expected] of Object.entries({
  'ala.crd': /CHARMM's coordinates.*MDAnalysis/,
  'eight.rst7': /AMBER restart.*cpptraj/,
  'eight.mdcrd': /AMBER trajectory.*cpptraj/,
  POSCAR: /VASP.*ase convert/,
  CONFIG: /DL_POLY/,
  'pot.dx': /OpenDX/,
  'contacts.dump': /lists pairs.*not positions/,
}))
  test(`${name} is refused for what it is, whatever it is called`, async () => {
    for (const path of [at(name), fileOf('a.txt', readFileSync(at(name)))])
      await assert.rejects(inspectParticles(path), expected);
  });

test("a LAMMPS data file's sections end at any heading, and its style places its positions", async () => {
  assert.deepEqual(await column(at('property_atom.data'), 'vx'), [0.5, 0.1]);
  assert.equal((await inspectParticles(at('coreshell.data'))).bonds, 1);
  assert.deepEqual(await column(at('electron.data'), 'x'), [5, 7]);
});

test("times, scales, origins and fill values are the format's own", async () => {
  const { time, cell } = await frameAt(at('lammps.dcd'), 1);
  assert.deepEqual([time, rounded(cell.origin)], ['2000', [-5, -5, -5]]);
  for (const name of ['amber_nc3.nc', 'amber_nc4.nc']) assert.equal((await column(at(name), 'vx'))[0], 20.455);
  assert.deepEqual((await frameAt(at('amber_nc4.nc'))).cell.origin, [-5, -5, -5]);
  assert.deepEqual((await frameAt(at('ase_slab.nc'))).cell.isPeriodic, [true, true, false]);
  assert.equal((await inspectParticles(at('ase_slab.nc'), { replicate: [2, 2, 1] })).particles, 8);
  assert.deepEqual(await column(at('h5md_absent.h5'), 'species'), ['H', 'O']);
  assert.deepEqual(await column(at('h5md_absent.h5'), 'species', {}, 1), ['H', 'O', 'H', 'O']);
  assert.deepEqual(await column(at('two_sizes.gsd'), 'diameter'), [4, 0.5]);
});

test('the density in a periodic lattice is the same everywhere', async () => {
  assert.match((await choicesFor(at('fcc.lammpstrj'), { color: 'density' })).color, /from (0\.063[23]\d*) to \1 /);
});
