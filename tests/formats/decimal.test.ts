import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import { Random } from '../../src/core/random.js';
import { plainDecimal, scientificDecimal } from '../../src/formats/text/decimal.js';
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

const readScientific = (word) => scientificDecimal(Buffer.from(`9e${word}7`), 2, 2 + word.length);

test('a number with an exponent has the bits that Number gives, or is left to a slower reader', () => {
  const random = new Random(1);
  let quick = 0;
  for (let i = 0; i < 20_000; i++) {
    const mantissa = (20 * random.unit() - 10).toFixed(random.draw() % 17);
    const exponent = `${'Ee'[i % 2]}${'+-'[random.draw() % 2]}${String(random.draw() % 30).padStart(2, '0')}`;
    const word = i % 5 === 0 ? mantissa : mantissa + exponent;
    if (Number.isNaN(readScientific(word))) continue;
    assert.equal(readScientific(word), Number(word), word);
    quick++;
  }
  assert.ok(quick > 10_000, `only ${quick} were read`);
});

test('a word with a strange exponent, or with two numbers, gives NaN', () => {
  for (const word of ['', '-', '.', 'E-05', '-E-05', '1E-0x', '1E-.5', '1E105', '1-105', '1.0-2.0', '1E-05E-05', '1,5'])
    assert.equal(readScientific(word), NaN, word);
});
