// Quantities that a format stores in its own units or its own way.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { openTrajectory } from '../../src/scene/rows/open.js';
import { rounded } from '../support/formats.js';
import { fileOf, lammpsFrame, readAll } from '../support/tables.js';

test('a TRR has nanometres, so its positions grow tenfold and its forces shrink tenfold', async () => {
  const bytes = Buffer.alloc(76 + 8 + 24);
  [1993, 13, 12].forEach((word, i) => bytes.writeInt32BE(word, 4 * i));
  bytes.write('GMX_trn_file', 12);
  [0, 0, 0, 0, 0, 0, 0, 12, 0, 12, 1].forEach((word, i) => bytes.writeInt32BE(word, 24 + 4 * i));
  [1, 2, 3, 40, 50, 60].forEach((value, i) => bytes.writeFloatBE(value, 84 + 4 * i));
  const { frames } = await readAll(fileOf('a.trr', bytes));
  assert.deepEqual(rounded(frames), [{ x: [10], y: [20], z: [30], fx: [4], fy: [5], fz: [6] }]);
});

test('a LAMMPS box that leans along both tilts is found inside the upright one', async () => {
  const box = 'xy xz yz pp pp pp\n0 15 2\n-1 10 3\n0 10 -1';
  const trajectory = await openTrajectory(fileOf('a.dump', lammpsFrame('x y z', ['1 1 1'], { box })), {});
  const { origin, edges } = (await trajectory.frame(0, new Map())).cell;
  assert.deepEqual(rounded([origin, ...edges]), [[0, 0, 0], [10, 0, 0], [2, 10, 0], [3, -1, 10]]); // prettier-ignore
});
