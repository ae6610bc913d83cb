import assert from 'node:assert/strict';
import { test } from 'node:test';
import { gzipSync } from 'node:zlib';
import { Random } from '../../src/core/random.js';

import { fileOf, readAll } from '../support/tables.js';

const read = async (text, options?) => (await readAll(fileOf('table.csv', text), undefined, options)).frames[0];
const CLEAN = { x: [1.5, -2000.25, 3], y: [4, 5, 0.5], name: ['a', 'b c', 'é'] };

for (const [form, text] of Object.entries({
  commas: 'x,y,name\n1.5,4,a\n-2000.25,5,b c\n3,0.5,é\n',
  'a BOM, CRLF and no last line end': '\ufeffx,y,name\r\n1.5,4,a\r\n-2000.25,5,b c\r\n3,0.5,é',
  'CR alone': 'x,y,name\r1.5,4,a\r-2000.25,5,b c\r3,0.5,é\r',
  'tabs and padding': 'x \ty\tname\n 1.5\t4 \ta\n-2000.25\t5\tb c \n3\t.5\té\n',
  'semicolons with decimal commas': 'x;y;name\n1,5;4;a\n-2.000,25;5;b c\n3;0,5;é\n',
  'quotes and thousands': '"x","y","name"\n"1.5",4,"a"\n"-2,000.25",5,"b c"\n3,5e-1,é\n',
  'spaces under a commented header': '# run 7\n# x y name\n  1.5   4 a\n−2000.25\t5 "b c"\n# a remark\n+3 5.0D-01 é\n',
  'a title, units and empty rows':
    'Survey 2024,,\nsite 3\n\nx,y,name\n(m),(m),\n1.5,4,a\n,,\n\n-2000.25,5,b c\n3,0.5,é\n,,\n',
  'a separator after each row': 'x,y,name,\n1.5,4,a,\n-2000.25,5,b c,\n3,0.5,é,\n',
  bars: 'x|y|name\n1.5|4|a\n-2000.25|5|b c\n3|0.5|é\n',
})) {
  test(`a table with ${form} reads as a clean one`, async () => {
    assert.deepEqual(await read(text), CLEAN);
    assert.deepEqual(await read(gzipSync(text)), CLEAN);
  });
}

test('tables with no header, or the headers that pandas and R write', async () => {
  assert.deepEqual(await read('1 2\n3 4\n'), { x: [1, 3], y: [2, 4] });
  assert.deepEqual(await read('1,5 2,5\n3,25 4,5\n'), { x: [1.5, 3.25], y: [2.5, 4.5] });
  assert.deepEqual(await read('0,1\n0.5,2\n3,4\n'), { 0: [0.5, 3], 1: [2, 4] });
  assert.deepEqual(await read('"u" "v"\n"p" 1 2\n"q" 3 4\n'), { column1: ['p', 'q'], u: [1, 3], v: [2, 4] });
  assert.deepEqual(Object.keys(await read('0.5 1 2 255 0 9\n')), ['x', 'y', 'z', 'r', 'g', 'b']);
});

test('missing cells, dates, and quotes around line ends', async () => {
  const table = await read(
    'x,y,note\nNA,1,"one\n""two"""\n#DIV/0!,,NA\n2024-01-01T00:00:01.5+01:00,inf,None\n4,5,#f00\n',
  );
  assert.deepEqual(table, {
    x: [NaN, NaN, 1704063601.5, 4],
    y: [1, NaN, NaN, 5],
    note: ['one\n"two"', undefined, 'None', '#f00'],
  });
});

test('a fault names its file, line and column', async () => {
  await assert.rejects(
    read('x,y\n1,2\n\n3,0.05.44\n'),
    /table\.csv: line 4, column 2 \(y\): "0\.05\.44" is not a number/,
  );
  await assert.rejects(read('x,y\n0.05.44,2\n3,4\n'), /line 2, column 1 \(x\)/);
  await assert.rejects(read('x,y\nabc,2\n3,4\n5.5,6\n'), /line 2, column 1 \(x\)/);
  await assert.rejects(read('x,y\n1,2\n1,5,2\n3,4\n5,6\n'), /line 3 has 3 columns where 2 are expected/);
  await assert.rejects(read('x,y,n\n1,2,a\n3,4,b\n5,6,"c\n7,8,d\n'), /line 4 opens a quote/);
  await assert.rejects(read(Buffer.from('\ufeffx,y\n1,2\n', 'utf16le')), /UTF-16/);
  await assert.rejects(read(gzipSync(`x,y\n${'1,2\n'.repeat(99)}`).subarray(0, -9)), /cut short|columns/);
});

test('a comma that could mean either is asked about', async () => {
  const text = 'x\ty\n1,234\t2\n5,678\t3\n';
  await assert.rejects(read(text), /--decimal/);
  assert.deepEqual((await read(text, { decimal: 'comma' })).x, [1.234, 5.678]);
  assert.deepEqual((await read(text, { decimal: 'point' })).x, [1234, 5678]);
});

test('rows that straddle the blocks in which a file is read', async () => {
  const rows = Array.from({ length: 250_000 }, (_, i) => `${i},${i / 7},"k\r\n${i % 3}"`);
  const { x, y, kind } = await read(`x,y,kind\r\n${rows.join('\r\n')}\r\n`);
  assert.equal(x.length, rows.length);
  assert.ok(x.every((value, i) => value === i && y[i] === i / 7 && kind[i] === `k\r\n${i % 3}`));
});

test('numbers read from bytes are those that JavaScript parses', async () => {
  const random = new Random(1);
  const texts = Array.from({ length: 60_000 }, (_, i) => {
    const number =
      ((random.draw() - 2 ** 30) / (random.draw() + 1)) *
      10 ** (i % 7 === 0 ? (random.draw() % 600) - 310 : -(random.draw() % 8));
    return [String(number), number.toExponential(i % 30), number.toFixed(i % 25), `${random.draw()}${random.draw()}`][
      i % 4
    ];
  });
  // Exact ties, and their neighbours.
  texts.push(
    '9007199254740993',
    '9007199254740993.0000000001',
    '1.00000000000000011102230246251565404236316680908203125',
    '1e23',
    '-0',
    '+.5e+1',
    '5e-324',
    '0e400',
  );
  assert.deepEqual((await read(`x\ty\n${texts.map((text) => `${text}\t0\n`).join('')}`)).x, texts.map(Number));
});

test('rows of short numbers, with other rows among them, are those that JavaScript parses', async () => {
  const random = new Random(2);
  const digits = (most: number) =>
    Array.from({ length: random.draw() % (most + 1) }, () => random.draw() % 10).join('');
  const cell = () => {
    const text = `${random.draw() % 3 ? '' : '-'}${digits(8)}${random.draw() % 4 ? '.' : ''}${digits(7)}`;
    return /\d/.test(text) ? text + (random.draw() % 300 ? '' : 'e-3') : '0';
  };
  for (const [separator, end, mark] of [
    [',', '\n', '.'],
    ['  ', ' \r\n', '.'],
    ['; ', '\r\n', ','],
    ['\t', '\r', '.'],
  ]) {
    const rows = [['0.5', '1.5', '2.5'], ...Array.from({ length: 10_000 }, () => [cell(), cell(), cell()])];
    const lines = [['x', 'y', 'z'], ...rows].map((row) => row.join(separator).replaceAll('.', mark) + end);
    const { x, y, z } = await read(lines.join(''));
    assert.deepEqual(
      [x, y, z],
      [0, 1, 2].map((column) => rows.map((row) => Number(row[column]))),
    );
  }
});

test('a comma that separates cells is a decimal mark only inside quotes', async () => {
  const { x, y } = await read('id,x,y\n1,"1,5","2,5"\n2,10,20\n3,"3,25",4\n');
  assert.deepEqual({ x, y }, { x: [1.5, 10, 3.25], y: [2.5, 20, 4] });
});

test('headers among titles and units, with numbers or units in their names, or as NumPy writes them', async () => {
  for (const [text, names] of [
    ['Sample name: foo\nTime Signal\ns mV\n1 2\n4 5\n', 'Time,Signal'],
    ['Run 12\ntime (s)  signal (mV)\n1 2\n4 5\n7 8\n', 'time (s),signal (mV)'],
    ['@ title "a"\n@TYPE xy\n1 2\n4 5\n', 'x,y'],
    ['# y x v\n1,20,3\n4,50,3\n', 'y,x,v'],
    ['gene,2019,2020\nA,1.5,2.5\nB,2.5,3\nC,4,1\n', '2019,2020,gene'],
    ['u,v\n', 'u,v'],
  ]) {
    assert.equal(Object.keys(await read(text)).join(), names);
  }
});

test('no row is passed over in silence', async () => {
  assert.deepEqual((await read('color,x,y\n#ff0000,1,2\n#0f0,3,4\nblue,5,1\n')).x, [1, 3, 5]);
  await assert.rejects(read('x,y\n<0.1,<0.1\n1,2\n3,4\n'), /line 2, column 1/);
  const warnings = async (text) => (await readAll(fileOf('a.csv', text))).warnings.join();
  assert.match(
    await warnings('id,x,y\n#1,1,2\n3,5,1\n#2,3,4\n# note 5\n4,2,2\n'),
    /2 lines starting with # looked like rows/,
  );
  assert.match(await warnings('x,y\nn.d.,n.d.\n1,2\n3,4\n'), /was taken for units/);
});

test('names and labels that are not UTF-8 are refused', async () => {
  const warningsOf = async (text, encoding) => (await readAll(fileOf('a.csv', Buffer.from(text, encoding)))).warnings;
  for (const text of ['x (µm),y\n1,2\n', 'x,y,site\n1,2,côte\n3,4,cûte\n']) {
    await assert.rejects(warningsOf(text, 'latin1'), /is not UTF-8.*--encoding/);
    assert.deepEqual(await warningsOf(text, 'utf8'), []);
  }
});

test('a mark that may part thousands is not guessed at', async () => {
  for (const text of ['x;y\n950;1\n1.200;2\n', 'x;y\n950;1\n1,200;2\n', 'x\ty\n950\t1\n1.200\t2\n'])
    await assert.rejects(read(text), /may have decimals or thousands/);
  assert.deepEqual((await read('x;y\n950;1\n1.200;2\n', { decimal: 'comma' })).x, [950, 1200]);
  assert.deepEqual((await read('x;y\n0.950;1\n1.200;2\n')).x, [0.95, 1.2]);
  assert.deepEqual((await read('x;y\n9,500;1\n1,200;2\n')).x, [9.5, 1.2]);
  assert.deepEqual((await read('x\ty\n9.500\t1\n1.200\t2\n')).x, [9.5, 1.2]);
});

test('other formats do not pass for tables', async () => {
  const atoms = '1 1 0.5 0.5 0.5\n2 1 1.5 0.5 0.5\n';
  const data = await read(`water\n\n2 atoms\n1 atom types\n\nAtoms\n\n${atoms}`);
  assert.deepEqual(
    [data.id, data.x],
    [
      [1, 2],
      [0.5, 1.5],
    ],
  );
  await assert.rejects(readAll(fileOf('a.gro', `water\n2\n${atoms}`)), /a\.gro/);
  await assert.rejects(readAll(fileOf('a.mol2', atoms)), /no @<TRIPOS>MOLECULE/);
  assert.match(
    (await readAll(fileOf('a.txt', `water\nsolvated\n${atoms}`))).warnings.join(),
    /2 lines above the numbers/,
  );
});
