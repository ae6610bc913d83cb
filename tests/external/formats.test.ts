// Public files of simulations, clouds and scans, with the values that independent readers found in them.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import { constants, unzipSync } from 'node:zlib';
import { openTrajectory } from '../../src/scene/rows/open.js';
import { readVolume } from '../../src/index.js';
import { readAll } from '../support/tables.js';
import { expectations } from './expectations.js';

const XYZ = ['x', 'y', 'z'];
const total = (values) => values.reduce((sum, value) => sum + value, 0);
const least = (values) => values.reduce((a, b) => Math.min(a, b));
const most = (values) => values.reduce((a, b) => Math.max(a, b));
const numbersIn = (text) => text.match(/-?[\d.]+(e[-+]\d+)?/g).map(Number);

function assertNear(actual, expected, tolerance = 1e-5) {
  const wanted = typeof expected === 'string' ? numbersIn(expected) : expected;
  assert.equal(actual.length, wanted.length);
  actual.forEach((value, i) =>
    assert.ok(
      Math.abs(value - wanted[i]) <= tolerance * Math.max(Math.abs(wanted[i]), 1e-3),
      `${actual} are not ${wanted}`,
    ),
  );
}

function lengthsAndAngles(edges) {
  const lengths = edges.map((edge) => Math.hypot(...edge));
  const angle = (i, j) =>
    (Math.acos(total(edges[i].map((value, axis) => value * edges[j][axis])) / lengths[i] / lengths[j]) * 180) / Math.PI;
  return [...lengths, angle(1, 2), angle(0, 2), angle(0, 1)];
}

for (const row of expectations('simulations')) {
  test(`${row.file} is read as ${row.reader} reads it`, async () => {
    const { frames } = await readAll(row.path, XYZ);
    assert.deepEqual([frames.length, frames[0].x.length], [Number(row.frames), Number(row.count)]);
    assertNear(
      XYZ.map((axis) => least(frames[0][axis])),
      row.min_frame0,
    );
    assertNear(
      XYZ.map((axis) => most(frames[0][axis])),
      row.max_frame0,
    );
    if (row.last_atom_last_frame)
      assertNear(
        XYZ.map((axis) => frames.at(-1)[axis].at(-1)),
        row.last_atom_last_frame,
      );
    if (!row.box_frame0) return;
    const { cell } = await (await openTrajectory(row.path, {})).frame(0, new Map());
    // GSD has tilts where the others have angles.
    assertNear(
      lengthsAndAngles(cell.edges),
      numbersIn(row.box_frame0).map((value) => value || 90),
    );
  });
}

const tally = (values, order) => order.map((label) => `${label}:${values.filter((value) => value === label).length}`);

for (const { file, path, quantity, value } of expectations('clouds').filter(
  (row) => !row.quantity.startsWith('chunk_'),
)) {
  test(`${file} has the right ${quantity}`, async () => {
    const { schema } = await openTrajectory(path, {});
    const column = async (name) => (await readAll(path, [name])).frames[0][name];
    const each = async (names, reduce) => (await Promise.all(names.map(column))).map(reduce);
    const { categories = [] } = schema.fields.find(({ name }) => name === 'bulk_labels') ?? {};
    const found = await {
      version: () => /version ([\d.]+)/.exec(schema.notes[0])[1],
      point_format: () => /format (\d+)/.exec(schema.notes[0])[1],
      count: () => each(['x'], ({ length }) => length),
      first_xyz: () => each(XYZ, (values) => values[0]),
      last_xyz: () => each(XYZ, (values) => values.at(-1)),
      min_xyz: () => each(XYZ, least),
      max_xyz: () => each(XYZ, most),
      mean_xyz: () => each(XYZ, (values) => total(values) / values.length),
      intensity_sum: () => each(['intensity'], total),
      classes: async () =>
        (await each(['classification'], (values) => tally(values, [...new Set(values)].sort()))).join(),
      first_rgb: () => each(['red', 'green', 'blue'], (values) => values[0]),
      max_red: () => each(['red'], most),
      cells: () => each(['umap1'], ({ length }) => length),
      genes: () => /(\d+) genes/.exec(schema.notes.join())[1],
      first_umap: () => each(['umap1', 'umap2'], (values) => values[0]),
      mean_umap: () => each(['umap1', 'umap2'], (values) => total(values) / values.length),
      bulk_labels: async () =>
        tally(
          await column('bulk_labels'),
          categories.map(([label]) => label),
        ).join(';'),
      bulk_labels_colors: () => categories.map(([, color]) => color).join(),
      raw_CST3_sum: () => each(['CST3'], total),
      raw_CST3_max: () => each(['CST3'], most),
      // The first point, unpacked by hand from the table's raw fields, holds all three of these.
      first_packed_position: () => each(XYZ, (values) => values[0]),
    }[quantity]();
    if (quantity === 'first_packed_position') {
      const [low, high] = ['min', 'max'].map((end) =>
        numbersIn(expectations('clouds').find((row) => row.quantity === `chunk_${end}_xyz`).value),
      );
      const fractions = [(value >>> 21) / 2047, ((value >>> 11) & 1023) / 1023, (value & 2047) / 2047];
      return assertNear(
        found,
        fractions.map((fraction, axis) => low[axis] + fraction * (high[axis] - low[axis])),
      );
    }
    if (typeof found === 'string') assert.equal(found, value);
    else assertNear(found, value, /^raw/.test(quantity) ? 1e-6 : 1e-9);
  });
}

for (const row of expectations('scans')) {
  test(`${row.file} is read as ${row.reader} reads it`, async () => {
    const { size, samples, axes, origin, warnings } = await readVolume(row.path);
    // The frog's header understates its compressed size. SimpleITK stops there, and leaves the rest zero.
    if (row.file === 'frogtissue.mhd') {
      assert.match(warnings[0], /CompressedDataSize/);
      const whole = readFileSync(row.path.replace('.mhd', '.zraw'));
      assert.ok(unzipSync(whole).equals(samples));
      samples.fill(0, unzipSync(whole.subarray(0, 260_020), { finishFlush: constants.Z_SYNC_FLUSH }).length);
    }
    assert.equal(size.toReversed().join('x'), row['shape(slowest first)']);
    const [i, j, k] = size.map((side) => side >> 1);
    const middle = samples[i + size[0] * (j + size[1] * k)];
    assertNear(
      [least(samples), most(samples), total(samples), middle],
      [row.min, row.max, row.sum, row['value at shape//2']].map(Number),
      1e-6,
    );
    const stated = (key) => numbersIn(new RegExp(`${key}\\S*?=(\\[\\[.*?]]|[[(].*?[\\])]|\\S+)`).exec(row.geometry)[1]);
    if (row.reader === 'SimpleITK')
      assertNear(
        [...axes.flat(), ...origin],
        [...stated('direction').map((value, at) => value * stated('spacing')[Math.floor(at / 3)]), ...stated('origin')],
      );
    if (row.file.endsWith('.cube'))
      assertNear(
        axes.flatMap((_, axis) => axes[2 - axis].map((value) => value * size[2 - axis])),
        stated('cell'),
        1e-4,
      );
    if (row.reader !== 'mrcfile') return;
    const edges = [1, 2, 3].map((axis) =>
      axes[stated('mapcrs').indexOf(axis)].map((value) => value * stated('mxyz')[axis - 1]),
    );
    assertNear(lengthsAndAngles(edges), [...stated('cell'), ...stated('angles')]);
    assertNear(
      origin,
      [0, 1, 2].map((at) => total(axes.map((axis, own) => axis[at] * stated('start')[own]))),
    );
  });
}
