import assert from 'node:assert/strict';
import { test } from 'node:test';
import { npyHeader } from '../../src/formats/npy.js';
import { createRenderer, extractParts, readVolume } from '../../src/index.js';
import { openVolume } from '../../src/styles/volumes.js';
import { Sources } from '../../src/scene/sources.js';
import { fileOf } from '../support/tables.js';

const SIDE = 208;
const samples = new Int16Array(SIDE ** 3).map((_, i) => (i % 100_003 === 5 && i > 8e6 ? 1 + (i % 2) : 0));
const bytes = Buffer.concat([Buffer.from(npyHeader("'<i2'", [SIDE, SIDE, SIDE])), Buffer.from(samples.buffer)]);

test('a volume that is read on all cores has its samples, in memory that any function takes', async () => {
  const volume = await readVolume(fileOf('a.npy', bytes));
  assert.ok(volume.samples.buffer instanceof ArrayBuffer);
  assert.ok(Buffer.from(volume.samples.buffer).equals(Buffer.from(samples.buffer)));
  await assert.rejects(readVolume(fileOf('cut.npy', bytes.subarray(0, -2))), /cut short/);
});

test('its labels are marked on all cores as they are on one', async () => {
  const { volume } = await openVolume({ input: fileOf('a.npy', bytes) }, new Sources());
  assert.ok(volume.samples.buffer instanceof SharedArrayBuffer);
  const renderer = await createRenderer({ renderer: 'cpu' });
  const [onAll, onOne] = await Promise.all(
    [volume, { ...volume, samples }].map((own) => extractParts(renderer, own, { labels: 'all' })),
  );
  assert.deepEqual(
    onAll.map(({ indices }) => indices.length / 24),
    [5, 5],
  );
  assert.deepEqual(onAll, onOne);
});
