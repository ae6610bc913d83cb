import assert from 'node:assert/strict';
import { test } from 'node:test';
import { Random } from '../../src/core/random.js';
import { Buffers } from '../../src/gpu/buffers.js';
import { CommandQueue } from '../../src/gpu/commands.js';
import { SCAN_BLOCK } from '../../src/gpu/primitives/layout.js';
import { Scan } from '../../src/gpu/primitives/scan.js';
import { testGpu } from '../support/gpu.js';

for (const baseline of [false, true]) {
  test(`the scan keeps all 32 bits and stays in its range, ${baseline ? 'without' : 'with'} subgroups`, async () => {
    const gpu = await testGpu({ baseline });
    const scan = await Scan.create(gpu);
    const random = new Random(1);
    for (const count of [
      0,
      1,
      255,
      256,
      257,
      SCAN_BLOCK - 1,
      SCAN_BLOCK,
      SCAN_BLOCK + 1,
      100_003,
      SCAN_BLOCK ** 2 + 1,
    ]) {
      const values = new Uint32Array(count + 8).map(() => 2 * random.draw() + 1);
      const expected = values.slice();
      for (let i = 0, sum = 0; i < count; sum = (sum + values[i++]) >>> 0) expected[i] = sum;

      const buffers = new Buffers(gpu, 'test');
      const buffer = buffers.upload('values', values);
      const batch = new CommandQueue(gpu).batch();
      batch.run(scan.prepare('scan', buffers, buffer, count));
      const actual = batch.download(buffer, new Uint8Array(values.byteLength));
      await batch.submit();
      assert.ok(Buffer.from(expected.buffer).equals(actual), `${count} values`);
      buffers.dispose();
    }
  });
}
