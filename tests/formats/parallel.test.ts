// A large file is read in pieces by workers, and the same bytes in a Buffer are read in order on one thread.
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import { isDeepStrictEqual } from 'node:util';
import { gzipSync } from 'node:zlib';
import * as arrow from 'apache-arrow';
import { parseDate } from '../../src/core/dates.js';
import { Random } from '../../src/core/random.js';
import { ByteReader } from '../../src/formats/bytes.js';
import { InputFile } from '../../src/formats/input-file.js';
import { npyHeader } from '../../src/formats/npy.js';
import { skipManyLines } from '../../src/formats/text/skip-lines.js';
import { openTrajectory } from '../../src/scene/rows/open.js';
import { fileScene, writeMesh } from '../../src/index.js';
import { workspace } from '../support/cli.js';
import { assertWithin, drawImage } from '../support/pictures.js';
import { fileOf, lammpsFrame, readAll } from '../support/tables.js';

const random = new Random(13);
const ROWS = Array.from(
  { length: 540_000 },
  (_, i) => `${i},${random.unit()},${random.draw() % 1000},kind${Math.floor(i / 1e5) + (i % 3)}`,
);

async function outcome(source, options = {}) {
  try {
    const trajectory = await openTrajectory(source, options);
    const request = new Map(trajectory.schema.fields.map((field) => [field, 'any']));
    const frames = [];
    for (let frame; (frame = await trajectory.frame(frames.length, request));) {
      const plain = (column) =>
        column.codes ? [column.labels, Buffer.from(column.codes.slice().buffer)] : Buffer.from(column.slice().buffer);
      frames.push([frame.count, frame.step, frame.source?.rows.slice(), ...[...frame.columns.values()].map(plain)]);
    }
    return { frames, warnings: [...trajectory.warnings].map((warning) => warning.replace(/^.*?: /, '')) };
  } catch (error) {
    return { error: error.message.replace(/^.*?: /, '') };
  }
}

async function same(content, options = {}) {
  assert.ok(content.length > 2 ** 24);
  const pieces = await outcome(fileOf('large', content), options);
  const whole = await outcome(Buffer.from(content), options);
  assert.ok(
    JSON.stringify(pieces.error ?? pieces.warnings) === JSON.stringify(whole.error ?? whole.warnings),
    `${pieces.error} and ${whole.error}`,
  );
  assert.ok(isDeepStrictEqual(pieces, whole));
  return pieces;
}

const table = (changes, end = '\n') => ['i,x,y,kind', ...Object.assign([...ROWS], changes)].join(end);

test('a table with late categories, empty rows and comments, under each line end', async () => {
  for (const end of ['\n', '\r\n', '\r']) {
    const { frames, warnings } = await same(
      table({ 200_000: '', 300_000: ',,,', 300_001: '#7,1,2,a', 400_000: '1,NA,,' }, end),
    );
    assert.deepEqual([frames[0][0], warnings.length], [ROWS.length - 3, 1]);
  }
});

test('quoted line ends, wherever the cuts fall', async () => {
  const { frames } = await same(
    ['i,x,y,kind', ...ROWS.map((row, i) => (i < 9000 ? row : '1,2,3,"a\n4,5,6,b\n7,8,9,c\n1,2,3,d\n\n"'))].join('\n'),
  );
  assert.equal(frames[0][0], ROWS.length);
});

test('the first fault is the one reported, with its line', async () => {
  assert.match(
    (await same(table({ 250_000: '1,"2,5",3,a', 500_000: '1,2' }))).error,
    /^line 250002, column 2.*decimal point/,
  );
  assert.match((await same(table({ 539_000: '1,2' }))).error, /^line 539002 has 2 columns/);
  assert.match((await same(table({ 539_000: '1,2,3,"a' }))).error, /^line 539002 opens a quote/);
});

test('filters and definitions', async () => {
  const { frames } = await same(table({}), {
    define: { half: 'x / 2', side: 'row > 5e5 ? "late" : kind' },
    where: 'half > 0.2 && kind != "kind2"',
  });
  assert.ok(frames[0][0] > 2e5 && frames[0][0] < 3e5);
});

const ATOMS = ROWS.map((row) => row.replaceAll(',', ' '));
const dump = (atoms) =>
  [3000, 300_000, 10, 200_000, 20_000].map((count) => lammpsFrame('id x y kind', atoms.slice(0, count)));

test('frames of many sizes, whole, cut short or damaged', async () => {
  assert.equal((await same(dump(ATOMS).join('# between\n'))).frames.length, 5);
  assert.equal((await same(dump(ATOMS.with(150_000, `\n  # inside\n${ATOMS[0]}`)).join(''))).frames.length, 5);
  assert.match((await same(dump(ATOMS).join('').slice(0, -100_005))).warnings[0], /cut short, so only the 4/);
  assert.match((await same(dump(ATOMS.with(250_000, '1 x 3 a')).join(''))).error, /^line 253019, column 2/);
  assert.match((await same(dump(ATOMS.with(250_000, '')).join(''))).error, /^line/);
});

test('binary records', async () => {
  const values = new Float32Array(3 * 1.5e6).map(() => random.unit());
  assert.equal(
    (await same(Buffer.concat([npyHeader("'<f4'", [3, 5e5, 3]), Buffer.from(values.buffer)]))).frames.length,
    3,
  );
});

test('the picture is that of one thread', async () => {
  const { render, picture } = workspace();
  const path = fileOf('a.csv', table({ 77: '1,,2,a' }));
  for (const threads of ['1', '2'])
    assert.equal(
      render(`-i ${path} --color i --shuffle -r cpu -s 200 -o ${threads}.png`, { env: { FLURRY_THREADS: threads } })
        .status,
      0,
    );
  await assertWithin(0, picture('1.png'), picture('2.png'), 'threads');
});

test('a small file starts no thread', () => {
  const program = `process.on('worker', () => process.exit(9));
    const { createRenderer, fileScene } = await import('./dist/index.js');
    await (await createRenderer({ renderer: 'cpu' })).frame(await fileScene('fixtures/cases/t20.xyz', { style: 'discs' }));`;
  assert.equal(spawnSync(process.execPath, ['--input-type=module', '-e', program]).status, 0);
});

test('an abort stops a long read', async () => {
  const reading = fileScene(fileOf('a.csv', table({})), { signal: AbortSignal.timeout(1) });
  await assert.rejects(reading, { name: 'TimeoutError' });
});

test('where the flags leave nothing to fit, only the first frame and those drawn are parsed', async () => {
  const frames = ['1 1 1 1', '1 x 1 1', '1 2 2 2'].map((row) => lammpsFrame('id x y z', [row, '2 5 5 5']));
  const path = fileOf('a.dump', frames.join(''));
  const options = { view: [0, 0, 6, 6], radius: 1, color: 'red' };
  await assert.rejects(fileScene(path), /"x" is not a number/);
  const late = await fileScene(path, options);
  const alone = await fileScene(fileOf('b.dump', frames[2]), options);
  await assertWithin(
    0,
    await drawImage(undefined, alone, { width: 64 }),
    await drawImage(undefined, late, { width: 64, start: -1 }),
    'late frame',
  );
  const [last, faulty] = await Promise.all([-1, 1].map((start) => fileScene(path, { ...options, start })));
  const draw = (scene) => drawImage(undefined, scene, { width: 64 });
  await assertWithin(0, await draw(alone), await draw(last), 'frame read early');
  await assert.rejects(draw(faulty), /"x" is not a number/);
});

test('JSON Lines with late keys, late text among numbers and a late fault', async () => {
  const lines = Array.from({ length: 400_000 }, (_, i) =>
    JSON.stringify({ x: i / 7, day: '2024-02-29', code: i % 9, at: [i, null] }),
  );
  const file = (changes) => Object.assign([...lines], changes).join('\n');
  const { frames } = await same(file({ 7: '', 390_000: '{"code": "other", "late": true}' }));
  assert.deepEqual([frames[0][0], frames[0].at(-1)[0], frames[0][5][0].at(-1)], [399_999, ['true'], 'other']);
  assert.match((await same(file({ 390_000: '{"x": 1,}' }))).error, /line 390001/);
});

test('a number that a row of JSON lacks is missing', async () => {
  const { frames } = await readAll(fileOf('a.jsonl', '{"x":1,"y":2}\n{"x":3}\n{"y":4,"x":null}\n'), ['x', 'y']);
  assert.deepEqual(frames, [{ x: [1, 3, NaN], y: [2, NaN, 4] }]);
});

test('Arrow in many batches, with text, nulls, dates and a dictionary', async () => {
  const columnOf = (valueAt, type?) =>
    arrow.vectorFromArray(
      Array.from({ length: 60_000 }, (_, i) => valueAt(i)),
      type,
    );
  const batchAt = (batch) =>
    new arrow.Table({
      name: columnOf((i) => (i % 5 ? `n${batch + (i % 3)}` : null), new arrow.Utf8()),
      pair: columnOf((i) => [i, batch], new arrow.List(new arrow.Field('item', new arrow.Float32()))),
      x: columnOf((i) => (i % 11 ? i + batch : null), new arrow.Float32()),
      when: columnOf((i) => new Date(1e9 * i), new arrow.TimestampMillisecond()),
    });
  const [first, ...rest] = Array.from({ length: 10 }, (_, batch) => batchAt(batch));
  const whole = first.concat(...rest).assign(
    new arrow.Table({
      kind: arrow.vectorFromArray(
        ROWS.concat(ROWS)
          .slice(0, 6e5)
          .map((row) => row.slice(-5)),
      ),
    }),
  );
  for (const format of ['file', 'stream']) {
    const path = fileOf('large.arrow', arrow.tableToIPC(whole, format));
    const { frames } = await outcome(path);
    assert.equal(frames[0][0], 6e5);
    assert.ok(isDeepStrictEqual(frames, (await outcome(Buffer.from(readFileSync(path)))).frames));
    const [, , , [names, codes], , x, when, [kinds]] = frames[0];
    assert.deepEqual([names[new Int32Array(codes.buffer).at(-1)], kinds.length], ['n11', 8]);
    assert.deepEqual([...new Float32Array(x.buffer).slice(-6, -3)], [NaN, 60_004, 60_005]);
    assert.equal(new Float64Array(when.buffer).at(-1), 59_999e6);
  }
});

test('GRO, and gzipped frames', async () => {
  const atom = (i) =>
    `${String(i % 1e5).padStart(5)}SOL  ${['OW', 'HW1', 'HW2'][i % 3].padStart(5)}    1${[i % 97, i % 89, i % 83].map((at) => (at / 7).toFixed(3).padStart(8)).join('')}`;
  await same(['water', 390_000, ...Array.from({ length: 390_000 }, (_, i) => atom(i)), '20 20 20', ''].join('\n'));
  const frames = [0, 1, 2, 3]
    .map(
      () =>
        `200000\n\n${Array.from({ length: 2e5 }, () => `C ${random.unit()} ${random.unit()} ${random.unit()}\n`).join('')}`,
    )
    .join('');
  const packed = gzipSync(frames, { level: 1 });
  assert.ok(packed.length > 2 ** 24);
  assert.ok(
    isDeepStrictEqual(await outcome(fileOf('large.xyz.gz', packed)), await outcome(fileOf('large.xyz', frames))),
  );
});

test('the models of a PDB file, with its bonds and its faults', async () => {
  const atom = (i) =>
    `ATOM  ${String(i + 1).padStart(5)}  ${['N  ', 'CA ', 'O  '][i % 3]} ALA ${'AB'[i % 2]}${String(i % 9000).padStart(4)}    ` +
    `${[0, 1, 2].map(() => (90 * random.unit()).toFixed(3).padStart(8)).join('')}  1.00  0.00\n`;
  const model = () => `MODEL\n${Array.from({ length: 90_000 }, (_, i) => atom(i)).join('')}ENDMDL\n`;
  const text = `CRYST1   90.000   90.000   90.000  90.00  90.00  90.00 P 1\n${model()}${model()}${model()}`;
  assert.equal((await same(text)).frames.length, 3);
  await same(`${text}CONECT    1    2\n`);
  assert.match((await same(`${text.slice(0, -40)}x${text.slice(-39)}`)).error, /^line 270006: .* for x/);
});

test("a large array of VTK's text has each number whole and in its place", async () => {
  const values = Array.from({ length: 6e5 }, () => 1000 * random.unit());
  const vtk = (words) =>
    `# vtk DataFile Version 3.0\na\nASCII\nDATASET POLYDATA\nPOINTS 200000 double\n${words.join(' ')}\n`;
  const { frames } = await outcome(fileOf('a.vtk', vtk(values)));
  const zs = Float64Array.from(values.filter((_, i) => i % 3 === 2));
  assert.ok(frames[0].at(-1).equals(Buffer.from(zs.buffer)));
  assert.match((await outcome(fileOf('a.vtk', vtk(values.with(5e5, 'one'))))).error, /"one" is not a number/);
});

test('a large mesh has the lines of its OBJ file in order', async () => {
  const positions = Float32Array.from({ length: 3e5 }, () => random.unit());
  const indices = Uint32Array.from({ length: 3e5 }, () => random.draw() % 1e5);
  const path = workspace().path('a.obj');
  const part = { positions, normals: positions, indices, name: 'part', color: [1, 1, 1, 1] };
  await writeMesh(path, [part, part]);
  const lines = readFileSync(path, 'utf8').split('\n');
  const numbersOf = (keyword) =>
    lines.flatMap((line) => (line.startsWith(`${keyword} `) ? line.split(' ').slice(1).map(parseFloat) : []));
  assert.ok(isDeepStrictEqual(Float32Array.from(numbersOf('v')), Float32Array.from([...positions, ...positions])));
  const vertices = [1, 1 + 1e5].flatMap((first) => Array.from(indices, (index) => first + index));
  assert.ok(isDeepStrictEqual(numbersOf('f'), vertices));
});

test('lines are skipped in blocks as they are one at a time', async () => {
  const lineOf = () => ['1 2 3', '', ' \t', '# note', `  ${'7'.repeat(random.draw() % 40)}`][random.draw() % 5];
  for (const ends of [['\n'], ['\r\n'], ['\r'], ['\n', '\r', '\r\n']]) {
    const text = Array.from({ length: 2e5 }, () => lineOf() + ends[random.draw() % ends.length]).join('');
    const file = new InputFile(Buffer.from(`${`1${ends[0]}`.repeat(9e4)}${text}${'8'.repeat(2e5)}\n${text}9`));
    for (const count of [20_000, 60_000, 2 ** 16, 90_000 + (random.draw() % 100_000), 1e6]) {
      const inBlocks = new ByteReader(file);
      const oneByOne = new ByteReader(file);
      assert.deepEqual(
        [await skipManyLines(inBlocks, count), inBlocks.offset, inBlocks.line],
        [await oneByOne.skipFilledLines(count), oneByOne.offset, oneByOne.line],
      );
    }
  }
});

test('dates in a table have the seconds that JavaScript gives them', async () => {
  const instants = Array.from({ length: 3000 }, () =>
    new Date(Math.round(2.8e14 * random.unit() ** 4 - 3e13 + random.draw())).toISOString(),
  );
  const spellings = instants.map(
    (text, i) => [text, text.slice(0, 10), `"${text.slice(0, 19).replace('T', ' ')}"`][i % 3],
  );
  const { frames } = await outcome(fileOf('dates.csv', `when,y\n${spellings.map((text) => `${text},1\n`).join('')}`));
  assert.deepEqual(
    [...new Float64Array(frames[0][3].buffer)],
    spellings.map((text) => parseDate(text.replaceAll('"', ''))),
  );
  const late = await outcome(fileOf('dates.csv', `when,y\n${'2023-02-28,1\n'.repeat(30_000)}2023-02-29,1\n`));
  assert.match(late.error, /2023-02-29.* is not a number/);
});
