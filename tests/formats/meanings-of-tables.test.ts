// Dates, money, categories, lists and wrappings become what they are, or a flag is named that decides.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import { zipSync } from 'fflate';
import { parquetWriteBuffer } from 'hyparquet-writer';
import { Random } from '../../src/core/random.js';
import { withPeriodStarts } from '../../src/data/arrow-types.js';
import { parseNumber } from '../../src/data/spellings.js';
import { fileScene, inspectParticles } from '../../src/index.js';
import { casesIn, choicesFor, column, secondsAt } from '../support/cases.js';
import { fileOf, readAll } from '../support/tables.js';

const at = casesIn('tables');
// Each is pandas.Period('2024-05-15', freq), with its ordinal and its start_time.
const PERIODS = [["D", 19858, "2024-05-15"], ["W-SUN", 2838, "2024-05-13"], ["W-TUE", 2838, "2024-05-15"], ["W-SAT", 2837, "2024-05-12"], ["B", 14184, "2024-05-15"], ["Q-DEC", 217, "2024-04-01"], ["Q-MAR", 220, "2024-04-01"], ["Y-DEC", 54, "2024-01-01"], ["Y-JUN", 54, "2023-07-01"]]; // prettier-ignore
const ends = (values) => [values[0], values.at(-1)];

test('a date is the same in every spelling', () => {
  const random = new Random(5);
  for (let turn = 0; turn < 200; turn++) {
    const date = new Date(60_000 * (random.draw() % 30_000_000));
    const spell = (locale, options) => date.toLocaleString(locale, { timeZone: 'UTC', ...options });
    const numeric = { year: 'numeric', month: 'numeric', day: 'numeric', hour: 'numeric', minute: '2-digit' };
    for (const [text, order] of [
      [date.toISOString()],
      [date.toUTCString()],
      [spell('en-US', numeric), 'mdy'],
      [spell('en-GB', numeric), 'dmy'],
      [spell('de', numeric)],
      [spell('ja', numeric)],
      [spell('en-US', { dateStyle: 'full', timeStyle: 'short' })],
      [spell('en-GB', { dateStyle: 'medium', timeStyle: 'medium' })],
    ])
      assert.equal(parseNumber(text, 'point', order), date.getTime() / 1000, text);
  }
  for (const text of ['2023-02-30', '13/13/2020', '1.2.3', 'Mars 2020', '1/2/2024'])
    assert.equal(parseNumber(text), undefined, text);
});

test('percentages and money are numbers', () => {
  const texts = ['50%', '0.7 %', '-3%', '$1,200.00', '-$5', '$-5', '($7.50)', '£3', '12 €', '(5', '5%%', '$'];
  assert.deepEqual(
    texts.map((text) => parseNumber(text)),
    [0.5, 0.007, -0.03, 1200, -5, -5, -7.5, 3, 12, undefined, undefined, undefined],
  );
  assert.equal(parseNumber('1.234,50 €', 'comma'), 1234.5);
});

test('dates that can be read both ways need --date-order, unless any row settles it or they go unused', async () => {
  await assert.rejects(column(at('us-dates.csv'), 'date'), /--date-order/);
  assert.equal((await column(at('us-dates.csv'), 'sales')).length, 8);
  assert.deepEqual(
    ends(await column(at('us-dates.csv'), 'date', { dateOrder: 'mdy' })),
    ['2023-10-01T00:00', '2024-05-01T00:00'].map(secondsAt),
  );
  const late = `day,v\n${'1/2/2024,1\n'.repeat(1500)}`;
  assert.equal((await column(fileOf('a.csv', `${late}13/2/2024,1\n`), 'day'))[0], secondsAt('2024-02-01T00:00'));
  assert.equal((await column(fileOf('a.csv', `${late}2/13/2024,1\n`), 'day'))[0], secondsAt('2024-01-02T00:00'));
  await assert.rejects(column(fileOf('a.json', '[{"day":"1/2/2024","v":1}]'), 'day'), /--date-order/);
});

for (const [name, field, first, last] of [
  ['de-dates.csv', 'date', '2023-10-01T00:00', '2024-05-01T00:00'],
  ['postgres-dates.csv', 't', '2024-01-05T10:00', '2024-01-09T10:00'],
  ['spaces-silent.csv', 'date', '2020-01-01T00:00', '2020-06-01T00:00'],
  ['local-time.parquet', 'time', '2024-07-01T13:00', '2024-07-02T01:00'],
  ['period.parquet', 'month', '2024-01-01T00:00', '2024-12-01T00:00'],
])
  test(`${name} runs from ${first} to ${last}`, async () =>
    assert.deepEqual(ends(await column(at(name), field)), [first, last].map(secondsAt)));

function parquetOf(columns, options = {}) {
  const columnData = Object.entries(columns).map(([name, data]) => ({ name, data }));
  return fileOf('a.parquet', Buffer.from(parquetWriteBuffer({ columnData, ...options })));
}

test('codes that are stored as text stay text, and amounts become numbers', async () => {
  const texts = { zip: ['00501', '10001'], version: ['3.1', '3.10'], amount: ['3.10', '3.25'] };
  const file = parquetOf({ x: [1.5, 2.5], ...texts });
  const read = await Promise.all(Object.keys(texts).map((name) => column(file, name)));
  assert.deepEqual(read, [texts.zip, texts.version, [3.1, 3.25]]);
  assert.match((await choicesFor(file, { x: 'x', y: 'zip' })).view, /,-0\.\d+,[\d.]+,1\.\d+,/);
});

test("pandas's range of an index is a column, if it has a name and counts the rows", async () => {
  const columnsWith = async (name, stop) => {
    const value = `{"index_columns": [${JSON.stringify({ kind: 'range', name, start: 2000, stop, step: 5 })}], "attributes": {"fill": NaN}}`;
    return (await readAll(parquetOf({ x: [1.5, 2.5, 3.5] }, { kvMetadata: [{ key: 'pandas', value }] }))).frames[0];
  };
  assert.deepEqual((await columnsWith('year', 2015)).year, [2000, 2005, 2010]);
  assert.deepEqual(Object.keys(await columnsWith(null, 2015)), ['x']);
  assert.deepEqual(Object.keys(await columnsWith('year', 2050)), ['x']);
});

test("pandas's periods start where pandas has them", () => {
  for (const [freq, ordinal, start] of PERIODS) {
    const metadata = new Map([['ARROW:extension:name', 'pandas.period'], ['ARROW:extension:metadata', JSON.stringify({ freq })]]); // prettier-ignore
    assert.equal(
      withPeriodStarts(Float64Array.of(ordinal), { type: {}, metadata })[0],
      secondsAt(`${start}T00:00`),
      freq,
    );
  }
});

test('numbers that are stored as text, or with their unit, are numbers', async () => {
  assert.deepEqual(await column(at('numbers-as-text.json'), 'longitude'), [-74.01, -74, -73.99, -73.5, -73.98]);
  assert.deepEqual(await column(at('percent.csv'), 'price'), [5, 20, 100, 950, 1200]);
  assert.deepEqual(await column(fileOf('a.csv', 'n,mass\n1,5 kg\n2,12.5 kg\n'), 'mass'), [5, 12.5]);
});

test('text in another encoding needs --encoding', async () => {
  await assert.rejects(column(at('cp1252-categories.csv'), 'name'), /--encoding/);
  assert.equal(new Set(await column(at('cp1252-categories.csv'), 'name', { encoding: 'windows-1252' })).size, 3);
  await assert.rejects(inspectParticles(at('unicode-text.txt')), /--encoding utf-16/);
  assert.equal((await inspectParticles(at('unicode-text.txt'), { encoding: 'utf-16' })).particles, 6);
  await assert.rejects(inspectParticles(at('totals.csv'), { encoding: 'klingon' }), /no encoding "klingon"/);
});

test('a table is the same in a workbook, in Zstandard and in a zip archive', async () => {
  for (const name of ['book.xlsx', 'table.csv.zst', 'table.csv.zip']) {
    assert.deepEqual(await column(at(name), 'x'), [0, 1, 2, 3, 4, 5]);
    await assert.rejects(inspectParticles(fileOf(name, readFileSync(at(name)).subarray(0, -9))), /damaged|cut short/);
  }
  const table = (x) => Buffer.from(`x,y\n${x},2\n`);
  const two = fileOf('a.zip', zipSync({ 'README.txt': table(0), 'in/a.csv': table(1), 'in/b.csv': table(7) }));
  await assert.rejects(inspectParticles(two), /2 files, which --group chooses among: in\/a.csv, in\/b.csv/);
  assert.deepEqual(await column(two, 'x', { group: 'b' }), [7]);
  const bomb = fileOf('a.zip', zipSync({ 'a.csv': Buffer.alloc(2 ** 26 + 8, '1,2\n') }, { level: 1 }));
  await assert.rejects(inspectParticles(bomb), /over 200 times its size/);
});

test('rows of totals are left out, and rows that only start like them stay', async () => {
  const { frames, warnings } = await readAll(at('totals.csv'));
  assert.deepEqual(frames[0].visits, [10, 20, 15, 30, 25]);
  assert.match(warnings.join(), /row named "Total".*left out/);
  assert.deepEqual(
    await column(fileOf('a.csv', 'year;v\n2020;1\n2021;2\n2022;4\n;\nSumme:;7\nMean;2,3\n'), 'year'),
    [2020, 2021, 2022],
  );
  assert.equal((await column(fileOf('a.csv', 'film,x,y\nUp,1,2\nJaws,2,3\nBig,3,1\nMean Girls,4,4\n'), 'x')).length, 4);
});

test('--missing takes the place of the usual words, in any format', async () => {
  assert.deepEqual(await column(at('na-region.csv'), 'region'), ['EU', null, 'APAC', null, 'EU']);
  assert.deepEqual(await column(at('na-region.csv'), 'region', { missing: '' }), ['EU', 'NA', 'APAC', 'NA', 'EU']);
  assert.deepEqual(await column(fileOf('a.csv', 'x,y\n1,gone\n2,gone\n3,-999\n4,5\n'), 'y', { missing: 'gone,-999' }), [
    null,
    null,
    null,
    5,
  ]);
  assert.deepEqual(await column(fileOf('a.json', '[{"x":-1},{"x":2}]'), 'x', { missing: '-1' }), [null, 2]);
});

test('a fault in JSON has its line', async () => {
  await assert.rejects(inspectParticles(at('comment.json')), /not valid JSON at line 1 /);
  await assert.rejects(
    inspectParticles(fileOf('a.json', '[\n{"x": 1, "y": 2},\n{"x": oops, "y": 2}\n]')),
    /at line 3 /,
  );
});

for (const [name, options, choice, expected] of [
  ['categoricals.arrow', { color: 'donor' }, 'color', /20 categories/],
  ['json_column.parquet', { color: 'tag' }, 'color', /3 categories/],
  ['embedding-list.parquet', {}, 'position', /^emb\[1], emb\[2]$/],
  ['geoparquet-points.parquet', {}, 'position', /^geometry.x, geometry.y$/],
  ['quakes.geojson', { color: 'depth' }, 'position', /^x, y$/],
  ['noise.laz', {}, 'rows', /^2 withheld points left out$/],
  ['diffmap.h5ad', {}, 'position', /^diffmap2, diffmap3$/],
])
  test(`${name} has the ${choice} ${expected}`, async () =>
    assert.match((await choicesFor(at(name), options))[choice], expected));

test('nested and special columns have their values', async () => {
  assert.equal((await column(at('pd-cut.arrow'), 'band'))[0], '(-0.059, 19.667]');
  assert.deepEqual((await column(at('embedding-list.parquet'), 'emb[2]')).slice(0, 2), [0.621, 0.386]);
  assert.equal((await column(at('geoparquet-points.parquet'), 'geometry.x'))[0], 13.933);
  assert.deepEqual(await column(at('comment.vtp'), 't'), [1, 2]);
  assert.deepEqual(await column(at('two_vlrs.las'), 'Deviation'), [1000, 1001, 1002, 1003]);
  assert.deepEqual(await column(at('two_vlrs.las'), 'confidence'), [1, 2, 3, 4]);
  const line = { type: 'Feature', properties: { n: 7 }, geometry: { type: 'LineString', coordinates: [[1, 2], [3, 4]] } }; // prettier-ignore
  assert.deepEqual(await column(fileOf('a.geojson', JSON.stringify(line)), 'y'), [2, 4]);
});

test('a LAS file in degrees is measured in metres', async () => {
  const { bounds } = await inspectParticles(at('degrees.las'));
  assert.deepEqual(
    Object.values(bounds).map(([low, high]) => Math.round((high - low) / 5)),
    [94, 110, 4],
  );
});

test('genes are found by their symbols, in the matrix that is named', async () => {
  const counts = await column(at('gene-symbols.h5ad'), 'GENEB');
  assert.deepEqual([counts[0], (await column(at('gene-symbols.h5ad'), 'GENEB', { matrix: 'lognorm' }))[0]], [6, 1.946]);
  await assert.rejects(fileScene(at('gene-symbols.h5ad'), { matrix: 'raw' }), /no matrix "raw". They are: X, lognorm/);
  assert.deepEqual(await column(at('raw_numbers.h5ad'), 'Actb'), [1, 4, 7, 10, 13, 16]);
});

test("HDF5's LZF and short floats are read, and an absent part is named", async () => {
  const { particles, bounds } = await inspectParticles(at('lzf.h5ad'));
  assert.deepEqual([particles, bounds.x], [20, [0, 4]]);
  assert.deepEqual(await column(at('swift_fmantissa9.hdf5'), 'mass'), new Array(200).fill(2));
  assert.deepEqual((await column(at('swift_fmantissa9.hdf5'), 'Temperatures')).slice(0, 2), [1_000_448, 10_000]);
  await assert.rejects(inspectParticles(at('vds_missing/snap.hdf5')), /partly in snap.1.hdf5/);
});

test('a snapshot in parts is one frame of one type, and a type may come into being', async () => {
  const counts = async (paths, options) => (await readAll(paths, ['x'], options)).frames.map(({ x }) => x.length);
  assert.deepEqual(await counts([at('snap_010.0.hdf5'), at('snap_010.1.hdf5')]), [3000]);
  assert.deepEqual(await counts(at('snap_010.1.hdf5')), [3000]);
  assert.deepEqual(await counts(at('snapdir/snap.*.hdf5'), { concat: true }), [10]);
  assert.deepEqual(await counts(at('snapdir/snap.*.hdf5'), { group: 'PartType1' }), [50]);
  assert.deepEqual(await counts([at('run_000.hdf5'), at('run_001.hdf5')], { group: 'PartType4' }), [0, 7]);
  await assert.rejects(counts(at('run_000.hdf5'), { group: 'PartType4' }), /no group "PartType4"/);
});

test('durations and times of day are seconds, as pandas and Python write them', async () => {
  const texts = ['08:30:00', '0 days 10:00:00.5', '-1 days +23:00:00', '"1 day, 2:03:04"', '-0:00:30'];
  const file = fileOf('a.csv', `n,lap\n${texts.map((text, i) => `${i},${text}\n`).join('')}`);
  assert.deepEqual(await column(file, 'lap'), [30_600, 36_000.5, -3600, 93_784, -30]);
});

test("a curve that starts at 0 and 1 keeps its first row, and pandas's numbers for names are a header", async () => {
  for (const [text, rows] of [
    ['0.0,1.0\n0.3,0.9\n0.4,0.8\n', 3],
    ['0 1\n0.3 0.9\n0.4 0.8\n', 3],
    ['0,1\n0.1,0.9\n0.2,0.8\n', 3],
    ['0,1,cat\n5,3,horse\n2,2,dog\n', 3],
    ['0,1\n0.3,0.9\n0.4,0.8\n', 2],
    ['0,1,2\n0.1,0.9,5.5\n0.2,0.8,5.5\n', 2],
  ])
    assert.equal(Object.values((await readAll(fileOf('a.csv', text))).frames[0])[0].length, rows, text);
});
