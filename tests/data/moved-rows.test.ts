// Wrapping, copying and aligning move rows by whole cells, which is no displacement.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { Random } from '../../src/core/random.js';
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
