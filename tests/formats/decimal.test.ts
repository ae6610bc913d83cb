import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import { Random } from '../../src/core/random.js';
import { plainDecimal } from '../../src/formats/text/decimal.js';
import { fileOf, readAll } from '../support/tables.js';

const read = (text) => plainDecimal(Buffer.from(`9${text}9`), 1, 1 + text.length);

test('a plain decimal has the value that JavaScript gives it, and any other spelling is left to the caller', () => {
  const random = new Random(1);
  for (let turn = 0; turn < 5000; turn++) {
    const text = ((random.unit() - 0.5) * 10 ** (random.draw() % 7)).toFixed(random.draw() % 9);
    assert.equal(read(text), Number(text), text);
  }
  assert.deepEqual(['5.', '.5', '-0'].map(read), [5, 0.5, -0]);
  for (const text of ['', '-', '.', '-.', '1.2.3', '1e3', '+1', '1 ', '0.1234567890123456'])
    assert.equal(read(text), NaN, text);
});

test("a no-break space in a LAMMPS data file's header is refused, and does not lose the cell's tilt", async () => {
  const text = readFileSync('fixtures/formats/water.data', 'utf8').replace('xy xz', 'xy\u00a0xz');
  await assert.rejects(readAll(fileOf('a.data', text)), /line 9 has a character that LAMMPS does not read/);
});
