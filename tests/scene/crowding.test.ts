import assert from 'node:assert/strict';
import { test } from 'node:test';
import { Range } from '../../src/core/range.js';
import { loneliness, lonelinessAt } from '../../src/scene/particles/crowding.js';

test('loneliness is a power of the count at each corner of the grid, and is blended between corners', async () => {
  // The grid has 64 cells a side, so its corners are 1 apart in x and 2 apart in y. The crowd spans two blocks of rows.
  const points = [...Array(16).fill([13.2, 20.6]), ...Array(81).fill([12.9, 22]), ...Array(65_536).fill([74, 128])];
  const [x, y] = [0, 1].map((axis) => Float64Array.from(points, (point) => point[axis]));
  const summary = { bulkOf: () => undefined, ranges: { x: new Range(10, 74), y: new Range(0, 128) } };
  const { axes, cells } = await loneliness(summary, { columns: { x, y }, count: points.length });
  const cases = [
    [13, 20, 1 / 8],
    [13, 22, 1 / 27],
    [13, 21, (1 / 8 + 1 / 27) / 2],
    [13.25, 20, 3 / 32 + 1 / 4],
    [40, 40, 1],
    [99, 999, 1 / 4096],
  ];
  for (const [across, up, expected] of cases) {
    const place = [across, up].map((value, axis) => (value - axes[axis].origin) * axes[axis].scale);
    assert.ok(Math.abs(lonelinessAt(cells, ...place) - expected) < 1e-6, `${across}, ${up}`);
  }
});
