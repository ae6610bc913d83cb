// Real structures, beside what MDTraj, MDAnalysis and LAMMPS found in them.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { evaluate } from '../support/structures.js';

const dataFile = (name) => `${process.env.FLURRY_TEST_DATA}/data/${name}`;
const total = (values) => values.reduce((sum, value) => sum + Number(value), 0);

test("ubiquitin has MDTraj's secondary structure and MDAnalysis's selections", async () => {
  const asked = [
    'secondary',
    'name',
    'protein',
    'water',
    'backbone',
    'within(4, protein)',
    'residue(within(3.5, resid == 10))',
  ];
  const [classes, names, ...selections] = await evaluate(dataFile('simulations/ubiquitin.gro'), asked);
  assert.equal(
    classes.flatMap((own, row) => (names[row] === 'CA' ? { helix: 'H', sheet: 'E', coil: 'C' }[own] : [])).join(''),
    'CEEEEEECCCCEEEEECCCCCEHHHHHHHHHHHHCCCHHHEEEEECCEECCCCCECHHHCCCCCCEEEEEECCCCC',
  );
  assert.deepEqual(selections.map(total), [1231, 174, 303, 1393, 82]);
});

test("indented copper has LAMMPS's centrosymmetry, and nearly its structures, whose cutoff is fixed", async () => {
  const [same, near] = await evaluate(
    dataFile('simulations/indent.lammpstrj.gz'),
    ['(structure == "FCC") == (c_cna == 1)', 'abs(centrosymmetry - c_csp) < 0.01 * max(1, c_csp)'],
    {},
    1,
  );
  assert.ok(total(same) > 0.99 * same.length && total(near) >= near.length - 1);
});
