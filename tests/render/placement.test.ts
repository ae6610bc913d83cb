import assert from 'node:assert/strict';
import { test } from 'node:test';
import { Random } from '../../src/core/random.js';
import { Buffers } from '../../src/gpu/buffers.js';
import { CommandQueue } from '../../src/gpu/commands.js';
import { downloadSlices, uploadSlices } from '../../src/render/circles/slices.js';
import { disposeAll } from '../../src/scene/pass.js';
import { compilePlacing, GpuColumns } from '../../src/render/particles/gpu-columns.js';
import { CHUNK_ROWS } from '../../src/render/particles/layout.js';
import { placeCircles } from '../../src/render/particles/cpu-placing.js';
import { testGpu } from '../support/gpu.js';

const gpu = await testGpu();
const kernel = await compilePlacing(gpu);
const random = new Random(1);

async function assertPlacedAsOnCpu(columns, placement) {
  const queue = new CommandQueue(gpu);
  const buffers = new Buffers(gpu, 'test');
  const uploaded = await GpuColumns.upload(queue, columns);
  const slices = uploadSlices(buffers, new Float32Array(8 * columns.count).fill(NaN));
  const batch = queue.batch();
  batch.run(uploaded.place(kernel, buffers, placement, slices));
  const actual = downloadSlices(batch, slices);
  await batch.submit();
  const expected = await placeCircles(columns, placement);
  const wrong = expected.findIndex((value, i) => value !== actual[i]);
  assert.equal(wrong, -1, `${actual[wrong]} for ${expected[wrong]} with ${JSON.stringify(placement[wrong % 8])}`);
  await disposeAll(uploaded, buffers, queue);
}

test('the GPU places values of any size with the bits that float64 gives', async () => {
  const signed = () => (random.unit() - 0.5) * (1 + random.unit() / 2 ** 24);
  for (const size of [1, 1e-30, 1e30, 1e-305, 1.7e308]) {
    const origins = [0, 1, 2, 3].map((i) => (i > 0 ? signed() * size : 0));
    const near = (origin) => [origin, origin * (1 + signed() * 2 ** -(random.draw() % 55)), signed() * 2 * size, signed() * 10 ** ((random.draw() % 76) - 38), 0][random.draw() % 5]; // prettier-ignore
    const parts = origins.map((origin, i) =>
      (i === 0 && size < 1e38 ? Float32Array : Float64Array).from({ length: 4000 }, () => near(origin)),
    );
    const placement = [
      ...origins.map((origin) => ({ origin, scale: signed() / size })),
      ...Array(4).fill({ origin: 0, scale: 0.3 }),
    ];
    await assertPlacedAsOnCpu(
      { count: 4000, parts: [...parts, ...Array(4).fill(undefined)], palette: [[1, 1, 1, 1]] },
      placement,
    );
  }
});

test('halves round to even', async () => {
  const values = Float64Array.from({ length: 64 }, (_, i) => 1 + (i >> 1) * 2 ** -25 + (i & 1) * 2 ** -52);
  await assertPlacedAsOnCpu(
    { count: 64, parts: Array(8).fill(values), palette: [[1, 1, 1, 1]] },
    Array(8).fill({ origin: 0, scale: 1 }),
  );
});

test('rows go in the order of their keys, across chunks', async () => {
  const count = CHUNK_ROWS + 77;
  const rows = Float32Array.from({ length: count }, (_, i) => i);
  const columns = { count, parts: [rows, ...Array(7).fill(undefined)], palette: [[1, 0, 0, 1], [0, 1, 0, 0.5]], picks: Int32Array.from(rows, (row) => (row % 2) - 1) }; // prettier-ignore
  const placement = Array(8).fill({ origin: 0, scale: 1, least: 0.5 });
  await assertPlacedAsOnCpu(columns, placement);
  await assertPlacedAsOnCpu({ ...columns, keys: Uint32Array.from(rows, () => random.draw() % 1000) }, placement);
});
