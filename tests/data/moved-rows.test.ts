// Wrapping, copying, aligning and sorting move rows about, and change nothing that the rows mean.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { Random } from '../../src/core/random.js';
import { frameAt } from '../support/cases.js';
import { look } from '../support/figures.js';
import { evaluate } from '../support/structures.js';
import { fileOf, lammpsFrame } from '../support/tables.js';

const SIDE = 10;

/** A lattice that fills its cell, and then the same after a drift, as a dump of each kind. */
function driftingCrystal(drift) {
  const sites = Array.from({ length: 64 }, (_, i) => [i % 4, (i >> 2) % 4, i >> 4].map((step) => 2.5 * step));
  const dump = (name, columns, spell) => {
    const frames = [0, 1].map((moved) =>
      sites.map((site, i) => [i + 1, 1, ...spell(site.map((value, axis) => value + moved * drift[axis]))].join(' ')),
    );
    return fileOf(name, frames.map((rows) => lammpsFrame(`id type ${columns}`, rows)).join(''));
  };
  const imagesOf = (point) => point.map((value) => Math.floor(value / SIDE));
  const inCell = (point) => point.map((value, axis) => value - SIDE * imagesOf(point)[axis]);
  return [
    dump('unwrapped.dump', 'xu yu zu', (point) => point),
    dump('images.dump', 'x y z ix iy iz', (point) => [...inCell(point), ...imagesOf(point)]),
  ];
}

test('a drift is the displacement of every row and every copy, and aligning undoes it', async () => {
  const random = new Random(2);
  for (let turn = 0; turn < 3; turn++) {
    const drift = [0, 1, 2].map(() => Math.round(300 * random.unit() - 150) / 8);
    for (const input of driftingCrystal(drift)) {
      for (const [options, expected] of [
        [{ wrap: true }, Math.hypot(...drift)],
        [{ replicate: [2, 1, 1] }, Math.hypot(...drift)],
        [{ wrap: true, replicate: [1, 2, 2] }, Math.hypot(...drift)],
        [{ align: 'type == 1' }, 0],
        [{ align: 'type == 1', replicate: [2, 1, 1] }, 0],
      ]) {
        const [moves] = await evaluate(input, ['displacement'], options, 1);
        assert.ok(
          moves.length >= 64 && moves.every((move) => Math.abs(move - expected) < 1e-3),
          `${drift} ${JSON.stringify(options)}`,
        );
      }
    }
  }
});

const near = (values) => values.map((value) => Math.round(1e6 * value) / 1e6 + 0);

test('aligning leaves the first frame where it is, and turns a velocity whether or not it is drawn', async () => {
  const before = lammpsFrame('id x y z vx vy vz', ['1 1 1 1 1 0 0', '2 2 1 1 1 0 0', '3 1 3 1 1 0 0']);
  const turned = lammpsFrame('id x y z vx vy vz', ['1 7 7 7 0 1 0', '2 7 8 7 0 1 0', '3 5 7 7 0 1 0']);
  for (const frame of [0, 1]) {
    const values = await evaluate(
      fileOf('a.dump', before + turned),
      ['x', 'y', '2 * vx', 'vy'],
      { align: 'id > 0' },
      frame,
    );
    assert.deepEqual(values.map(near), [[1, 2, 1], [1, 1, 3], [2, 2, 2], [0, 0, 0]]); // prettier-ignore
  }
});

test('a topology with no ids names the atoms of a dump in the order of their ids', async () => {
  const topology = fileOf('a.xyz', '4\n\nC 0 0 0\nN 0 0 0\nO 0 0 0\nS 0 0 0\n');
  const dump = fileOf(
    'a.dump',
    lammpsFrame(
      'id x y z',
      [40, 20, 10, 30].map((id) => `${id} 1 1 1`),
    ),
  );
  assert.deepEqual(await evaluate(dump, ['species'], { topology }), [['S', 'N', 'C', 'O']]);
});

test('a position that a definition scales has no cell', async () => {
  const dump = fileOf('a.dump', lammpsFrame('id x y z', ['1 1 1 1']));
  const hasCell = async (define) => (await frameAt(dump, 0, { define })).cell !== undefined;
  assert.deepEqual([await hasCell('x=2*x'), await hasCell('z=0'), await hasCell('u=2*x')], [false, true, true]);
});

test('each copy of a particle leaves its own path, and particles with no ids must keep their number', async () => {
  const input = fileOf('a.dump', [2, 4].map((x) => lammpsFrame('id x y z', [`1 ${x} 3 1`])).join(''));
  const keys = { style: 'lines', z: 'none', color: 'black', radius: '2px', view: [0, 0, 10, 20], axes: true };
  const { at } = await look({ input, ...keys, replicate: [1, 2, 1] }, 1);
  assert.deepEqual([[3, 3], [3, 13], [2, 8], [3, 8]].map(([x, y]) => at(0, x, y)[0]), [0, 0, 255, 255]); // prettier-ignore
  const growing = fileOf('a.xyz', '1\n\nC 0 0 0\n2\n\nC 1 0 0\nC 2 0 0\n');
  await assert.rejects(look({ input: growing, ...keys }, 1), /a column called id must say which is which/);
});
