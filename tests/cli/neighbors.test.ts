// Neighbours in a periodic cell, on the sphere, and in too many dimensions; and statistics of float64.
import assert from 'node:assert/strict';
import { readFileSync, writeFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { test } from 'node:test';
import { student95 } from '../../src/core/statistics.js';
import { statistics } from '../../src/index.js';
import { rendererOn } from '../../src/render/renderer.js';
import { workspace } from '../support/cli.js';
import { rounded } from '../support/formats.js';
import { testGpu } from '../support/gpu.js';

// The factors are SciPy's t.ppf(0.975, freedom).
const STUDENT = [[1, 12.7062047], [2, 4.3026527], [3, 3.1824463], [4, 2.7764451], [29, 2.0452296], [100, 1.9839715], [101, 1.983731], [5000, 1.9604386]]; // prettier-ignore

const gpu = await testGpu();

function neighbors(name, flags) {
  const { path, render } = workspace();
  const result = render(
    `neighbors -i ${resolve('fixtures/cases/neighbors', name)} ${flags} --check -o n.csv --distances d.csv`,
  );
  const rows = (file) => readFileSync(path(file), 'utf8').trim().split('\n').map((line) => line.split(',').map(Number)); // prettier-ignore
  return result.status === 0 ? { indices: rows('n.csv'), distances: rounded(rows('d.csv')) } : result;
}

test("every image in reach is a neighbour, and a file's periodic cell counts unless it is turned off", () => {
  for (const flags of ['--periodic --within 3', '--within 3', '-k 12']) {
    const { indices, distances } = neighbors('cu4.xyz', flags);
    assert.deepEqual(indices[0].toSorted(), [1, 1, 1, 1, 2, 2, 2, 2, 3, 3, 3, 3]);
    assert.deepEqual(distances.flat(), new Array(48).fill(2.553));
  }
  assert.deepEqual(neighbors('cu4.xyz', '-k 18').indices[2].slice(12), [2, 2, 2, 2, 2, 2]);
  assert.deepEqual(neighbors('cu4.xyz', '--no-periodic --within 3').indices[0], [1, 2, 3]);
});

test("g(r) heeds --no-periodic, and takes a protein crystal's cell only when asked", () => {
  const { path, render } = workspace();
  const rdf = (input, ...flags) =>
    render(['neighbors', '-i', input, ...'--rdf g.csv --within 3 -r cpu'.split(' '), ...flags]);
  const copper = resolve('fixtures/cases/neighbors/cu4.xyz');
  assert.equal(rdf(copper).status, 0);
  const open = rdf(copper, '--no-periodic');
  assert.equal(open.status, 2);
  assert.match(open.stderr, /--no-periodic/);

  const lines = [
    'CRYST1   10.000   10.000   10.000  90.00  90.00  90.00 P 21 21 21    4',
    'ATOM      1  CA  GLY A   1       1.000   5.000   5.000  1.00  0.00           C',
    'ATOM      2  CA  GLY A   2       9.000   5.000   5.000  1.00  0.00           C',
  ];
  writeFileSync(path('crystal.pdb'), `${lines.join('\n')}\nEND\n`);
  const unasked = rdf('crystal.pdb');
  assert.equal(unasked.status, 2);
  assert.match(unasked.stderr, /only with --periodic/);
  assert.equal(rdf('crystal.pdb', '--periodic').status, 0);
  // The two atoms are within reach only across the cell's face.
  assert.match(readFileSync(path('g.csv'), 'utf8'), /,1\n$/);
});

test('--frames is refused without --rdf', () => {
  const { status, stderr } = neighbors('cu4.xyz', '-k 1 --frames 2');
  assert.equal(status, 2);
  assert.match(stderr, /--frames is for --rdf/);
});

test('longitudes and latitudes are measured on the sphere, in degrees', () => {
  const { indices, distances } = neighbors('lonlat.csv', '-k 1');
  assert.deepEqual([indices.flat(), distances[0]], [[1, 0, 0, 4, 3, 3], [0.2]]);
  assert.deepEqual(neighbors('lonlat.csv', '--within 0.25').indices.flat().slice(0, 3), [1, 0, -1]);
});

test('a fourth coordinate is never dropped unasked', () => {
  assert.match(neighbors('four_d.npy', '-k 1').stderr, /--x, --y and --z/);
  assert.equal(neighbors('four_d.npy', '-k 1 --x x --y y --z z').indices.length, 5);
});

test("statistics keep float64's digits, and use Student's interval", async () => {
  const { variance, interval } = await statistics(
    rendererOn(gpu),
    Float64Array.of(1_000_000_001, 1_000_000_002, 1_000_000_003),
  );
  assert.deepEqual([variance, (interval[1] - 1_000_000_002).toFixed(3)], [1, '2.484']);
  for (const [freedom, expected] of STUDENT) assert.ok(Math.abs(student95(freedom) - expected) < 1e-6, `${freedom}`);
});
