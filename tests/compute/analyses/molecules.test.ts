import assert from 'node:assert/strict';
import { test } from 'node:test';
import { Random } from '../../../src/core/random.js';
import { add, basisOfQuaternion, combine, subtract } from '../../../src/core/vector.js';
import { evaluate, groFile, movedBy, peptide, xyzFile } from '../../support/structures.js';
import { fileOf } from '../../support/tables.js';

const HELIX = movedBy(peptide(14, -57, -47), (point) => add(point, [30, 30, 30]));
const wrapped = (side) => (point) => point.map((at) => at - side * Math.floor(at / side));
const ofResidues = (values) =>
  values
    .filter((_, row) => row % 4 === 1)
    .map((word) => word[0])
    .join('');

async function pointsIn(input, options, frame = 0) {
  const [x, y, z] = await evaluate(input, ['x', 'y', 'z'], options, frame);
  return x.map((_, row) => [x[row], y[row], z[row]]);
}

const farthest = (a, b) => Math.max(...a.map((point, i) => Math.hypot(...subtract(point, b[i]))));

test('an α helix is one, even when the cell cuts it, and a lone strand is coil', async () => {
  const cut = movedBy(HELIX, (point) => wrapped(80)(add(point, [45, 45, 45])));
  const input = groFile([HELIX, cut, peptide(14, -120, 130)]);
  const classes = async (frame) => ofResidues((await evaluate(input, ['secondary'], {}, frame))[0]);
  assert.deepEqual(
    [await classes(0), await classes(1), await classes(2)],
    ['chhhhhhhhhhhhc', 'chhhhhhhhhhhhc', 'cccccccccccccc'],
  );
});

test('strands side by side are a parallel sheet', async () => {
  const strand = peptide(8, -119, 113);
  const [, , , carbon] = strand[14];
  const across = subtract(strand[15][3], carbon).map((part) => (4.8 / 1.23) * part);
  const other = strand.map(([name, residue, number, point]) => [name, residue, number + 20, add(point, across)]);
  const [classes] = await evaluate(groFile([[...strand, ...other]]), ['secondary']);
  assert.match(ofResidues(classes), /^c+s{4,}c+s{4,}c+$/);
});

test('selections know the force fields, and a modified residue is part of its chain', async () => {
  const residues = {
    NHID: 'N CA C O CB',
    CSO: 'N CA C',
    DG5: "P C4' N9",
    SOL: 'OW HW1 HW2',
    SOD: 'SOD',
    ATP: 'PG O1G',
  };
  const atoms = Object.entries(residues).flatMap(([residue, names], i) =>
    names.split(' ').map((name) => [name, residue, i + 1]),
  );
  const input = groFile([atoms.map((atom, i) => [...atom, [1.4 * i, 0, 0]])]);
  const tests = ['protein', 'polymer', 'nucleic', 'water', 'ion', 'ligand', 'backbone', 'residue(within(1.5, ion))'];
  assert.deepEqual(
    (await evaluate(input, tests)).map((values) => values.join('')),
    [
      '11111000000000000',
      '11111111111000000',
      '00000000111000000',
      '00000000000111000',
      '00000000000000100',
      '00000000000000011',
      '11110000100000000',
      '00000000000111111',
    ],
  );
});

test('--whole mends a chain in a triclinic cell, by its guessed bonds', async () => {
  const edges = [[12, 0, 0], [4, 11, 0], [-3, 5, 10]]; // prettier-ignore
  const random = new Random(1);
  const chain = Array.from({ length: 6 }, (_, i) => [1 + 1.2 * i, 1 + 0.8 * (i % 2), 1 + 0.4 * i]);
  const scattered = chain.map((point, i) =>
    add(
      point,
      combine(
        edges,
        [0, 1, 2].map(() => (i > 0 ? (random.draw() % 5) - 2 : 0)),
      ),
    ),
  );
  assert.ok(
    farthest(
      await pointsIn(
        xyzFile([scattered], edges, () => 'C'),
        { whole: true },
      ),
      chain,
    ) < 1e-9,
  );
  await assert.rejects(pointsIn(xyzFile([chain]), { whole: true }), /--whole needs a periodic cell/);
});

test('--center keeps a protein in the middle and its water whole, wherever it has drifted', async () => {
  const water = ['OW', 'HW1', 'HW2'].map((name, i) => [name, 'SOL', 99, [0.5 - i * 0.7, 0.5, 0.3 * i]]);
  const frames = [0, 47, 61].map((drift) =>
    movedBy([...HELIX, ...water], (point) => wrapped(80)(add(point, [drift, -drift, drift / 2]))),
  );
  const input = groFile(frames);
  const first = await pointsIn(input, { center: 'protein' });
  for (const axis of [0, 1, 2])
    assert.ok(Math.abs(first.slice(0, -3).reduce((sum, point) => sum + point[axis], 0) / HELIX.length - 40) < 1e-6);
  assert.ok(Math.hypot(...subtract(first.at(-1), first.at(-3))) < 2);
  for (const frame of [1, 2]) assert.ok(farthest(await pointsIn(input, { center: 'protein' }, frame), first) < 0.02);
  await assert.rejects(pointsIn(input, { center: 'nucleic' }), /no row of frame 0 passes the test of --center/);
});

test('--align undoes any turn, half turns too, and takes arrows along', async () => {
  const random = new Random(2);
  const points = Array.from({ length: 9 }, () => [0, 1, 2].map(() => 5 * random.unit()));
  const turns = [[1, 0, 0, 0], [0, 1, 0, 0], [0, 1, 1, 1], [0.3, -0.8, 0.1, 0.5]].map(basisOfQuaternion); // prettier-ignore
  const rows = turns.flatMap((turn, t) =>
    points.map((point) => [t, ...add(combine(turn, point), [t, 2, 3]), ...turn[0]].join()),
  );
  const input = fileOf('a.csv', ['t,x,y,z,vx,vy,vz', ...rows].join('\n'));
  const options = { frameBy: 't', align: 'true', vectors: 'vx,vy,vz' };
  const first = await pointsIn(input, options);
  for (const frame of [1, 2, 3]) {
    assert.ok(farthest(await pointsIn(input, options, frame), first) < 1e-9);
    assert.ok(Math.abs((await evaluate(input, ['vx'], options, frame))[0][0] - 1) < 1e-9);
  }
});
