import assert from 'node:assert/strict';
import { writeFileSync } from 'node:fs';
import { test } from 'node:test';
import { allocate } from '../../src/core/parallel.js';
import { Random } from '../../src/core/random.js';
import { backendOn } from '../../src/gpu/backend.js';
import { bondsInGrid } from '../../src/styles/particles/bond-grid.js';
import { referenceBonds } from '../../src/styles/particles/reference-bonds.js';
import { workspace } from '../support/cli.js';

function ruleOf(count, place, reach, overlap = 0.3) {
  const column = (value) => {
    const values = allocate(Float64Array, count);
    for (let row = 0; row < count; row++) values[row] = value(row);
    return values;
  };
  return { axes: [0, 1, 2].map((axis) => column((row) => place(row, axis))), reaches: column(reach), overlap };
}

async function inGrid(rule) {
  const parts = await bondsInGrid(rule);
  return { pairs: parts.flatMap(({ pairs }) => [...pairs]), hasCrowd: parts.some(({ hasCrowd }) => hasCrowd) };
}

async function byReference(rule) {
  const { pairs, hasCrowd } = await referenceBonds(backendOn(undefined), rule);
  return { pairs: [...pairs], hasCrowd };
}

test('the atom with the longer reach finds a bond, nearest first, and atoms that overlap or are free have none', async () => {
  const x = [0, 1.4, -1, 0.1, 0.5, 3];
  const reaches = [1, 0.5, 0.5, 0.5, -Infinity, 0.5];
  const rule = ruleOf(
    6,
    (row, axis) => (axis === 0 ? x[row] : 0),
    (row) => reaches[row],
  );
  for (const find of [inGrid, byReference])
    assert.deepEqual(await find(rule), { pairs: [0, 2, 0, 1], hasCrowd: false });
});

test('the grid finds the bonds of the reference in its order, in lattices, crowds and far from the origin', async () => {
  let crowds = 0;
  for (let seed = 1; seed <= 60; seed++) {
    const random = new Random(seed);
    const pick = (values) => values[random.draw() % values.length];
    const count = pick([2, 9, 100, 700]);
    const side = Math.cbrt(count) * pick([0.25, 1, 2]);
    const origin = pick([0, -side / 2, 1e10, -3e15]);
    const step = pick([1e-6, 0.5]);
    const sizes = pick([[0.5], [0.51, 0.86, 0.96], [0.51, 0.51, 0.51, 2.6, -Infinity]]);
    const rule = ruleOf(
      count,
      () => origin + step * Math.round((side * random.unit()) / step),
      (row) => (row === 0 ? sizes[0] : pick(sizes)),
      pick([0, 0.3]),
    );
    const found = await inGrid(rule);
    assert.deepEqual(found, await byReference(rule), `seed ${seed}`);
    crowds += Number(found.hasCrowd);
  }
  assert.ok(crowds > 5 && crowds < 55, `${crowds} had a crowd`);
});

test('threads find each bond of a long chain once', async () => {
  const count = 2 ** 19 + 5;
  const { pairs } = await inGrid(
    ruleOf(
      count,
      (row, axis) => [0.6, -0.5, 0.4][axis] * row,
      () => 0.5,
    ),
  );
  assert.equal(pairs.length, 2 * (count - 1));
  assert.ok(pairs.every((row, at) => row === Math.ceil(at / 2)));
});

test('300,000 atoms in two places have no bonds, nor have those that a tiny distance leaves apart', async () => {
  const count = 300_000;
  const stacked = ruleOf(
    count,
    (row, axis) => (axis === 0 && row < count / 2 ? 2.7 : 0.1),
    (row) => (row % (count / 2) < count / 4 ? 0.51 : 0.96),
  );
  assert.deepEqual(await inGrid(stacked), { pairs: [], hasCrowd: true });
  const apart = ruleOf(
    count,
    (row) => row,
    () => 1e-300,
  );
  assert.deepEqual(await inGrid(apart), { pairs: [], hasCrowd: false });
});

test('atoms that are too crowded to join get a warning', () => {
  const { path, render } = workspace();
  const atoms = Array.from(
    { length: 125 },
    (_, i) => `C ${[1, 5, 25].map((step) => 0.1 * (Math.floor(i / step) % 5)).join(' ')}`,
  );
  writeFileSync(path('nm.xyz'), `125\n\n${atoms.join('\n')}\n`);
  assert.match(render('-i nm.xyz -s 16 -o a.png').stderr, /warning: atoms that touch over 64 others were not joined/);
});
