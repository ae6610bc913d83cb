// Public scans, with the meshes that scikit-image made of them.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { extractMesh, measureMesh, readVolume } from '../../src/index.js';
import { rendererOn } from '../../src/render/renderer.js';
import { testGpu } from '../support/gpu.js';
import { expectations } from './expectations.js';

const gpu = await testGpu();
const numbers = (text) => text.split(/[,x]/).map(Number);

for (const row of expectations('volumes')) {
  test(`${row.file} has the vertices, bounds and area that ${row.reference} finds`, async () => {
    const raw = row.file.endsWith('.raw')
      ? { dims: numbers(row.dims), type: row.dtype, spacing: numbers(row.spacing) }
      : {};
    const volume = await readVolume(row.path, raw);
    const low = numbers(row.bbox_min);
    const high = numbers(row.bbox_max);
    const extent = Math.max(...high.map((bound, axis) => bound - low[axis]));
    const areas = [row.lorensen_area, row.lewiner_area, row.lorensen_negated_area].map(Number);
    for (const renderer of [rendererOn(gpu), rendererOn(undefined)]) {
      const { vertices, min, max, area, closed } = measureMesh(
        await extractMesh(renderer, volume, { iso: Number(row.isovalue) }),
      );
      assert.deepEqual([vertices, closed], [Number(row.crossed_edges), row.open_at_border === 'no']);
      [...min, ...max].forEach((bound, i) =>
        assert.ok(Math.abs(bound - [...low, ...high][i]) <= 0.001 * extent, `bound ${i} is ${bound}`),
      );
      assert.ok(area >= 0.97 * Math.min(...areas) && area <= 1.03 * Math.max(...areas), `the area is ${area}`);
    }
    const capped = await extractMesh(rendererOn(gpu), volume, { iso: Number(row.isovalue), cap: true });
    assert.equal(measureMesh(capped).inverted, false);
  });
}
