// Scans that are drawn together stand in one world, are cut at one plane, and share their scale.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { extractMesh, writeMesh } from '../../src/index.js';
import { rendererOn } from '../../src/render/renderer.js';
import { warningsOf } from '../../src/resolve/choices.js';
import { look } from '../support/figures.js';
import { pixelAt } from '../support/pictures.js';
import { fileOf } from '../support/tables.js';
import { nrrd } from '../support/volumes.js';

/** A volume of 8³ samples, whose values follow x. */
function volumeFile(name, valueAt) {
  const samples = Int16Array.from({ length: 512 }, (_, i) => valueAt(i % 8));
  const fields = 'type: short\ndimension: 3\nsizes: 8 8 8\nendian: little\nencoding: raw';
  return fileOf(name, nrrd(fields, Buffer.from(samples.buffer)));
}

test('scans that are facets share their window, and keep the order that they were given in', async () => {
  const input = [volumeFile('pre.nrrd', (x) => 101 + 100 * x), volumeFile('post.nrrd', (x) => 101 + 300 * x)];
  const { texts, at } = await look({ input, facet: 'file', slice: 'z', colorScale: 'linear' });
  assert.deepEqual(texts, ['pre.nrrd', 'post.nrrd']);
  assert.ok(Math.abs(at(0, 3, 4)[0] - at(1, 1, 4)[0]) < 3 && at(0, 7, 4)[0] < 90);
});

test('a signed map over a scan shows both signs alike, and hides nothing where it is 0', async () => {
  const scan = { input: volumeFile('scan.nrrd', () => 5), colorRange: [0, 10] };
  const map = { input: volumeFile('map.nrrd', (x) => (x < 2 ? -600 : x > 5 ? 600 : 0)) };
  const { at } = await look({ slice: 'z', axes: true, layers: [scan, map] });
  const [negative, zero, positive] = [0.5, 3.5, 6.5].map((x) => at(0, x, 4));
  assert.deepEqual([negative, positive], [[5, 48, 97, 255], [103, 0, 31, 255]]); // prettier-ignore
  assert.ok(zero.slice(0, 3).every((level) => Math.abs(level - 127.5) < 1));
});

const SIGNS = { LPS: [1, 1, 1], RAS: [-1, -1, 1], LAS: [1, -1, 1] };

/** One patient with a lesion off every axis, as a file of this space and unit stores it. */
function patient(space, metres = 1e-3, inside = 1) {
  const isLesion = (i) => i % 8 > 4 && i % 8 < 7 && (i >> 3) % 8 > 0 && (i >> 3) % 8 < 3 && i >> 6 > 2 && i >> 6 < 6;
  const [x, y, z] = SIGNS[space].map((sign) => (sign * 1e-3) / metres);
  return {
    size: [8, 8, 8],
    samples: Uint8Array.from({ length: 512 }, (_, i) => inside * Number(isLesion(i))),
    axes: [[x, 0, 0], [0, y, 0], [0, 0, z]], // prettier-ignore
    origin: [3 * x, -20 * y, 0],
    space,
    metres,
  };
}

test('a mask lies on its lesion in whatever space and unit it is stored', async () => {
  for (const slice of ['x', 'y', 'z']) {
    const draw = async (mask) => {
      const scan = { input: patient('LPS', 1e-3, 200), colorScale: 'linear' };
      return (await look({ slice: { x: 'x=8', y: 'y=-19', z: 'z' }[slice], layers: [scan, { input: mask }] })).image;
    };
    const expected = await draw(patient('LPS'));
    for (const mask of [patient('RAS'), patient('LAS'), patient('RAS', 1e-6)])
      assert.deepEqual(await draw(mask), expected);
  }
});

test('surfaces and meshes of one lesion coincide in any space', async () => {
  const draw = async (layer) =>
    (
      await look({
        quality: 'draft',
        layers: [
          { input: patient('LPS'), iso: 0.9, color: 'blue' },
          { ...layer, color: 'red' },
        ],
      })
    ).image;
  const meshIn = async (space) => {
    const path = fileOf('lesion.stl', '');
    await writeMesh(path, await extractMesh(rendererOn(undefined), patient(space), { iso: 0.5 }));
    return { input: path };
  };
  const reds = ({ pixels }) => pixels.filter((level, i) => i % 4 === 0 && level > pixels[i + 2] + 20).length;
  const blues = ({ pixels }) => pixels.filter((level, i) => i % 4 === 2 && level > pixels[i - 2] + 20).length;
  for (const layer of [{ input: patient('RAS'), iso: 0.5 }, await meshIn('RAS'), await meshIn('LAS')]) {
    const image = await draw(layer);
    assert.ok(reds(image) > 5000 && blues(image) === 0);
  }
});

test('a cropped mask is cut at the plane of its scan, which it may miss', async () => {
  const scan = { input: patient('LPS', 1e-3, 200), colorScale: 'linear' };
  const mask = (z) => ({
    input: { ...patient('LPS'), size: [8, 8, 2], samples: new Uint8Array(128).fill(1, 70), origin: [3, -20, z] },
  });
  assert.equal((await look({ slice: 'z', layers: [scan, mask(4)] })).keys.slice, 'z=4');
  const { scene, layout, keys } = await look({ slice: 'z', layers: [scan, mask(6)] });
  assert.equal(keys.slice, 'z=4');
  assert.match(warningsOf(scene, layout).join(), /in layer 2, the slice z=4 misses/);
  await assert.rejects(look({ slice: 'z=40', layers: [scan, mask(6)] }), /z=40 misses/);
});

test("facets of surfaces have the first one's level, and one that does not reach it is empty", async () => {
  const input = [volumeFile('full.nrrd', (x) => 101 + 900 * x * x), volumeFile('faint.nrrd', (x) => 101 + 3 * x * x)];
  const { keys, scene, layout } = await look({ input, facet: 'file', quality: 'draft' });
  assert.equal(keys.iso, (await look({ input: input[0], quality: 'draft' })).keys.iso);
  assert.match(warningsOf(scene, layout).join(), /in panel faint.nrrd, the isovalue .* gives no surface/);
});

test('panels of scans in different spaces show the patient alike', async () => {
  const panels = ['LPS', 'RAS'].map((space) => ({ input: patient(space) }));
  const { image, layout } = await look({ slice: 'z', colorScale: 'category', panels });
  const [left, right] = layout.views.map(({ area: { x, y, width, height } }) =>
    Array.from({ length: width * height }, (_, i) => pixelAt(image, x + (i % width), y + Math.floor(i / width))[0]),
  );
  assert.equal(new Set(left).size, 2);
  assert.equal(left.join(), right.join());
});

test('a map in nanometres lies on its atoms, whichever layer comes first', async () => {
  const atoms = { input: fileOf('a.xyz', '2\n\nC 8 -19 4\nO 9 -18 4\n'), style: 'spacefill' };
  const map = (metres) => ({
    input: { ...patient('LPS', 1e7 * metres), metres, space: undefined },
    iso: 0.5,
    alpha: 0.4,
  });
  const viewOf = async (layers) =>
    (await look({ quality: 'draft', camera: 'xy', layers })).keys.view.map((edge) => edge.toFixed(3));
  const expected = await viewOf([atoms, map(1e-10)]);
  assert.deepEqual([await viewOf([atoms, map(1e-9)]), await viewOf([map(1e-9), atoms])], [expected, expected]);
});

test('a mask of one value is cut half way to it, and a scan has no log axis', async () => {
  for (const inside of [1, 2, 4, 255])
    assert.equal((await look({ input: patient('LPS', 1e-3, inside), quality: 'draft' })).keys.iso, inside / 2);
  await assert.rejects(look({ input: patient('LPS'), slice: 'z', xScale: 'log' }), /are for tables/);
});
