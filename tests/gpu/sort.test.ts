import assert from 'node:assert/strict';
import { test } from 'node:test';
import { stableOrder } from '../../src/core/order.js';
import { Random } from '../../src/core/random.js';
import { Buffers } from '../../src/gpu/buffers.js';
import { CommandQueue } from '../../src/gpu/commands.js';
import { SORT_STEPS } from '../../src/gpu/primitives/layout.js';
import { Sort } from '../../src/gpu/primitives/sort.js';
import { testGpu } from '../support/gpu.js';

const BLOCKS = Object.values(SORT_STEPS).map((steps) => 256 * steps);
const plainOrder = (keys) => Array.from(keys.keys()).sort((a, b) => keys[a] - keys[b] || a - b);

for (const baseline of [false, true]) {
  test(`the sort is stable and stays in its range, ${baseline ? 'without' : 'with'} subgroups`, async () => {
    const gpu = await testGpu({ baseline });
    const sort = await Sort.create(gpu);
    const random = new Random(1);
    for (const count of [0, 1, 255, 257, ...BLOCKS.flatMap((block) => [block - 1, block, block + 1]), 40_001]) {
      for (const mask of [0xffffffff, 0x81000301, 0]) {
        const keys = new Uint32Array(count + 8).map(() => (random.draw() ^ (random.draw() << 1)) & mask);
        const expected = [...plainOrder(keys.subarray(0, count)), ...Array.from(keys.keys()).slice(count)];
        const buffers = new Buffers(gpu, 'test');
        const pairs = {
          keys: buffers.upload('keys', keys),
          values: buffers.upload(
            'values',
            keys.map((_, i) => i),
          ),
        };
        const batch = new CommandQueue(gpu).batch();
        batch.run(sort.prepare('sort', buffers, pairs, count));
        const [sorted, order] = [pairs.keys, pairs.values].map(
          (buffer) => new Uint32Array(batch.download(buffer, new Uint8Array(keys.byteLength)).buffer),
        );
        await batch.submit();
        assert.deepEqual([...order], expected, `${count} keys`);
        assert.deepEqual(
          [...sorted],
          expected.map((i) => keys[i]),
        );
        buffers.dispose();
      }
    }
  });
}

test('the host orders doubles stably, with missing values first', () => {
  const random = new Random(2);
  const values = Float64Array.from(
    { length: 5000 },
    () => ((random.draw() % 200) - 100) * 10 ** ((random.draw() % 3) * 9) + 1e-7 * (random.draw() % 2),
  );
  assert.deepEqual([...stableOrder(values)], plainOrder(values));
  assert.deepEqual([...stableOrder([0, -0, NaN, -1, 0])], [2, 3, 0, 1, 4]);
});
