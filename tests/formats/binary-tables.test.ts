import assert from 'node:assert/strict';
import { readdirSync, readFileSync } from 'node:fs';
import { test } from 'node:test';
import { gzipSync } from 'node:zlib';
import { npyHeader } from '../../src/formats/npy.js';
import { openTrajectory } from '../../src/scene/rows/open.js';
import { fileOf, readAll } from '../support/tables.js';

const POINTS = { x: [1, 2, 3, 100], y: [4, 5, 6, 7] };
const RICH = { ...POINTS, kind: ['a', 'é', 'a', 'b'], when: [1704067200.25, 1704067201, 1704067202, NaN] };
const shifted = (by) => ({ x: POINTS.x.map((x) => x + by), y: POINTS.y.map((y) => y + by) });

for (const name of readdirSync('fixtures/tables').filter((file) => file !== 'make.py')) {
  test(`${name} is read right, plain or gzipped`, async () => {
    const expected = name.startsWith('points')
      ? [POINTS]
      : name.startsWith('frames')
        ? [0, 10, 20].map(shifted)
        : [RICH];
    const path = `fixtures/tables/${name}`;
    for (const file of [path, fileOf('unnamed', gzipSync(readFileSync(path)))]) {
      assert.deepEqual((await readAll(file, Object.keys(RICH))).frames, expected);
    }
  });
}

test('dates are known as dates in each format', async () => {
  const text = fileOf('a.csv', 'x,when\n1,2024-01-01\n2,2024-01-02\n');
  for (const path of [
    text,
    ...['structured.npy', 'zstd.parquet', 'zstd.arrow'].map((name) => `fixtures/tables/${name}`),
  ]) {
    const dates = (await openTrajectory(path, {})).schema.fields.filter(({ isDate }) => isDate);
    assert.deepEqual(
      dates.map(({ name }) => name),
      ['when'],
      path,
    );
  }
});

test('an array of columns × points is turned, and one that is cut keeps its whole frames', async () => {
  const values = Buffer.from(Float32Array.from({ length: 40 }, (_, i) => i).buffer);
  const { frames } = await readAll(fileOf('a.npy', Buffer.concat([npyHeader("'<f4'", [2, 20]), values])));
  assert.deepEqual([frames[0].x[19], frames[0].y[0]], [19, 20]);
  const cut = await readAll(fileOf('a.npy', Buffer.concat([npyHeader("'<f4'", [4, 8, 2]), values])));
  assert.deepEqual([cut.frames.length, cut.warnings.length], [2, 1]);
  await assert.rejects(readAll(fileOf('a.npy', Buffer.concat([npyHeader("'<f4'", [21, 2]), values]))), /cut short/);
  await assert.rejects(readAll(fileOf('a.npy', npyHeader("'|O'", [2, 2]))), /pickled/);
});

test('PLY in each encoding, with lists before and among the vertices', async () => {
  for (const encoding of ['ascii', 'binary_little_endian', 'binary_big_endian']) {
    for (const hasList of [false, true]) {
      const header = `ply\r\nformat ${encoding} 1.0\r\ncomment x\r\nelement face 1\r\nproperty list uchar short v\r\nelement vertex 2\r
property short x\r\n${hasList ? 'property list uchar short w\r\n' : ''}property int16 y\r\nend_header\r\n`;
      const short = (value) => (encoding.includes('big') ? [0, value] : [value, 0]);
      const [list, listText] = hasList ? [[1, ...short(9)], '1 9 '] : [[], ''];
      const body =
        encoding === 'ascii'
          ? `2 0 1\n10 ${listText}13\n3 ${listText}4\n`
          : [2, ...short(0), ...short(1), ...short(10), ...list, ...short(13), ...short(3), ...list, ...short(4)];
      const file = Buffer.concat([Buffer.from(header), Buffer.from(body)]);
      assert.deepEqual((await readAll(fileOf('a.ply', file))).frames, [{ x: [10, 3], y: [13, 4] }]);
      await assert.rejects(readAll(fileOf('a.ply', file.subarray(0, -3))), { kind: 'input' });
    }
  }
});
