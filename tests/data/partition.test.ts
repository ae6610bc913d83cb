import assert from 'node:assert/strict';
import { test } from 'node:test';
import { allocate } from '../../src/core/parallel.js';
import { Random } from '../../src/core/random.js';
import { rowsWithKey } from '../../src/data/operators/partition.js';
import { fileOf, readAll } from '../support/tables.js';

const ODD_KEYS = [NaN, 0.5, -1, 1024, 2 ** 32 + 1, -0];

test('keys that are asked for together each get their own rows, in order, on one thread and on all', async () => {
  const random = new Random(1);
  for (const count of [1, 40, 2 ** 15 + 1, 2 ** 19 + 77]) {
    const keys = allocate(Float64Array, count);
    const values = allocate(Float32Array, count);
    for (let row = 0; row < count; row++) {
      keys[row] = random.unit() < 0.1 ? ODD_KEYS[random.draw() % ODD_KEYS.length] : random.draw() % 4;
      values[row] = random.unit();
    }
    const field = { name: 'value', kind: 'number' };
    const frame = { count, columns: new Map([[field, values]]) };
    const wanted = [3, 0, 1, 1023];
    const results = await Promise.all(wanted.map((key) => rowsWithKey(frame, keys, key)));
    results.forEach(({ kept, hasMissing }, i) => {
      const rows = Uint32Array.from(keys.keys()).filter((row) => keys[row] === wanted[i]);
      assert.deepEqual(
        kept.columns.get(field).slice(),
        Float32Array.from(rows, (row) => values[row]),
      );
      if (rows.length < count) assert.deepEqual(kept.source.rows.slice(), rows);
      assert.equal(hasMissing, keys.includes(NaN));
    });
  }
});

test('a condition that keeps one value gives what any other way of writing it gives', async () => {
  const path = fileOf('a.csv', 'x,y,k,name\n0,0,1,a\n1,0,2,b\n2,0,,\n3,0,1,b\n4,0,1.5,c\n5,0,1,b\n');
  const read = async (...where) => {
    const { frames, warnings } = await readAll(path, ['x'], { where });
    return [frames[0].x, warnings.length];
  };
  assert.deepEqual(await read('k == 1'), [[0, 3, 5], 1]);
  assert.deepEqual(await read('k + 0 == 1'), [[0, 3, 5], 1]);
  assert.deepEqual(await read('k == 1.5'), [[4], 1]);
  assert.deepEqual(await read('name == "b"'), [[1, 3, 5], 1]);
  assert.deepEqual(await read('name != "a"'), [[1, 3, 4, 5], 1]);
  assert.deepEqual(await read('name == "b"', 'k == 1'), [[3, 5], 1]);
});
