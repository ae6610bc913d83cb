import assert from 'node:assert/strict';
import { test } from 'node:test';
import { Random } from '../../src/core/random.js';
import { inspectParticles } from '../../src/resolve/library.js';
import { fileOf, readAll } from '../support/tables.js';

const TABLE = {
  n: [0, 1, 2, 3],
  v: [-3, 4, NaN, 0.5],
  f: Float32Array.of(0.1, 0.2, 0.3, 0.4),
  name: ['CA', 'SOL', null, 'it`s'],
  other: ['CA', 'CA', 'CA', 'O'],
  flag: ['True', 'False', 'True', null],
  when: [1, 2, 3, 4].map((day) => new Date(Date.UTC(2024, 0, day))),
  'mass (kg)': [5, 6, 7, 8],
  'c_s[1]': [1, 0, 1, 0],
  'obs.größe': [9, 9, 8, 8],
};

const valuesOf = async (text, table = TABLE) =>
  (await readAll(table, ['out'], { define: `out=${text}` })).frames[0].out;
const rowsWhere = async (where, table = TABLE) => (await readAll(table, ['n'], { where })).frames[0].n;

test('arithmetic follows the rules of mathematics', async () => {
  for (const [text, value] of Object.entries({
    '1 + 2 * 3 - 4 / 8': 6.5,
    '2 ** 3 ** 2': 512,
    '-2 ** 2': -4,
    '(-2) ** 2': 4,
    '2 ** -1': 0.5,
    '-7 % 3': 2,
    '1e2 + .5': 100.5,
    '1 < 2 < 2': 0,
    '3 > 2 > 1': 1,
    'hypot(3, 4, 12) + hypot(3e200, 4e200) / 1e200': 18,
    'min(3, 1, 2) + max(1, 5) + clamp(9, 0, 2)': 8,
    'round(atan2(1, 0) / pi * 10) + log(e) + SQRT(9)': 9,
    '0 ? 1 : 2 ? 3 : 4': 3,
    'frame + row': 0,
  }))
    assert.equal((await valuesOf(text))[0], value, text);
  assert.deepEqual(await valuesOf('v > 0 ? "up" : name'), ['CA', 'up', undefined, 'up']);
  assert.deepEqual(await valuesOf('isnan(v) ? row : v'), [-3, 4, 2, 0.5]);
});

test('conditions on numbers, text, dates and odd names; a missing value leaves its row out', async () => {
  for (const [where, rows] of Object.entries({
    'v > 0': [1, 3],
    '!(v > 0)': [0],
    'v != 4': [0, 3],
    'v > 0 || n == 2': [1, 3],
    '!(v > 0 && n == 0)': [0, 1, 3],
    'isnan(v) || v < 0': [0, 2],
    'v ** 0 == 1': [0, 1, 3],
    'name != "SOL"': [0, 3],
    'name != "SOL" && row > 1': [3],
    "name == 'it`s'": [3],
    'name == other': [0],
    'isnan(name)': [2],
    'name in ["CA", "SOL", "absent"]': [0, 1],
    '!(v in [-3, 0.5])': [1],
    'N in [1, 2, 5, 6, 7, 8, 9, 10, 11]': [1, 2],
    'f == 0.3 || f in [0.1]': [0, 2],
    flag: [0, 2],
    'flag == false': [1],
    'when >= "2024-01-03"': [2, 3],
    '`mass (kg)` > 6': [2, 3],
    'c_s[1] && obs.größe == 8': [2],
    'row % 2': [1, 3],
  }))
    assert.deepEqual(await rowsWhere(where), rows, where);
});

test('a column of numbers and words is read as the expression needs it', async () => {
  const path = fileOf('a.csv', 'n,chr,y\n0,1,0\n1,2,0\n2,X,0\n3,10,0\n');
  for (const [where, rows] of Object.entries({
    'chr == "X"': [2],
    'chr > 1': [1, 3],
    '2 == chr': [1],
    'chr in [1, "X"]': [0, 2],
  }))
    assert.deepEqual(await rowsWhere(where, path), rows, where);
  assert.deepEqual((await inspectParticles(path, { x: 'chr', where: 'chr != "X"' })).bounds.x, [1, 10]);
});

test('a mistake shows its place and its remedy', async () => {
  for (const [where, at, message] of [
    ['n > 1 && nmae == "CA"', 10, /no column "nmae"\. Did you mean name\?/],
    ['name == SOL', 9, /text goes in quotes, as "SOL"/],
    ['n = 1', 3, /write == in place of =/],
    ['n > 1 and v > 0', 7, /write && in place of and/],
    ['n > 1 & v > 0', 7, /write && in place of &/],
    ['n ^ 2', 3, /write \*\* in place of \^/],
    ['(n > 1', 7, /unclosed \(/],
    ['n >', 4, /expected expression/],
    ['name == 1', 9, /write it as "1"/],
    ['n == "1"', 6, /leave out its quotes/],
    ['1 + name', 5, /holds text/],
    ['name', 1, /"CA", which is neither true nor false/],
    ['sqr(n)', 1, /Did you mean sqrt\?/],
    ['atan2(n)', 1, /takes 2 values/],
    ['n in 3', 6, /takes a list/],
    ['when > "Monday"', 8, /write a date as/],
    ['', 1, /empty/],
    ['('.repeat(30_000), 1, /nested too deeply/],
  ]) {
    const error = await rowsWhere(where).catch((thrown) => thrown);
    assert.match(error.message, message, where);
    assert.match(error.message, new RegExp(`at character ${at}:.*\n.*\n {${at + 1}}\\^$`), where);
    assert.equal(error.kind, 'input');
  }
});

test('an expression is never JavaScript', async () => {
  for (const text of [
    'process.exit(7)',
    'constructor("x")()',
    'this',
    '__proto__',
    'toString(n)',
    'n["constructor"]',
    'n; 1',
    '[1]',
  ])
    await assert.rejects(rowsWhere(text), { kind: 'input' }, text);
});

test('random expressions over several blocks of rows agree with plain arithmetic', async () => {
  const random = new Random(5);
  const [a, b] = [0, 1].map(() => Float64Array.from({ length: 5000 }, () => (random.draw() % 9) - 4));
  const binary = [['+', (p, q) => p + q], ['-', (p, q) => p - q], ['*', (p, q) => p * q], ['<', (p, q) => +(p < q)], ['>=', (p, q) => +(p >= q)], ['!=', (p, q) => +(p !== q)], ['&&', (p, q) => +(!!p && !!q)], ['||', (p, q) => +(!!p || !!q)]]; // prettier-ignore
  function term(depth) {
    if (depth === 0) return [['a', (i) => a[i]], ['b', (i) => b[i]], ['row', (i) => i], ['2', () => 2]][random.draw() % 4]; // prettier-ignore
    const [sign, apply] = binary[random.draw() % 8];
    const [left, first] = term(depth - 1);
    const [right, second] = term(depth - 1);
    return [`(${left} ${sign} ${right})`, (i) => apply(first(i), second(i))];
  }
  for (let i = 0; i < 30; i++) {
    const [text, plain] = term(3);
    assert.ok(
      (await valuesOf(text, { a, b })).every((value, row) => value === plain(row)),
      text,
    );
  }
});

test('"True" finds the ones of a column of truth values', async () => {
  assert.deepEqual(await rowsWhere('ok == "True"', { n: [0, 1, 2], ok: [false, true, true] }), [1, 2]);
  await assert.rejects(rowsWhere('v == "NA"'), /isnan\(\) finds missing values/);
});
