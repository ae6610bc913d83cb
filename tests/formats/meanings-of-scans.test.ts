// The surfaces that scans get by default, and the geometry and values that their formats state.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { NodeIO } from '@gltf-transform/core';
import { suggestSurface } from '../../src/compute/isosurface/threshold.js';
import { Random } from '../../src/core/random.js';
import { valueRange } from '../../src/data/volume.js';
import { extractMesh, extractParts, measureMesh, readVolume, writeMesh } from '../../src/index.js';
import { rendererOn } from '../../src/render/renderer.js';
import { casesIn } from '../support/cases.js';
import { workspace } from '../support/cli.js';
import { rounded } from '../support/formats.js';

const at = casesIn('scans');
const cpu = rendererOn(undefined);
const partsOf = async (name, options = {}, reading = {}) =>
  extractParts(cpu, await readVolume(at(name), reading), options);
const spacingOf = ({ axes }) => rounded(axes.map((axis) => Math.hypot(...axis)));

test('the default isovalue finds the object, and not padding or noise', async () => {
  const [padded, plain, noisy] = await Promise.all(
    ['ct_padding.zip', 'ct_no_padding.zip', 'blob_in_noise.npy'].map(
      async (name) => suggestSurface(await readVolume(at(name))).iso,
    ),
  );
  assert.ok(padded === plain && Math.abs(plain + 480) < 10, `${padded} and ${plain}`);
  assert.ok(noisy >= 0.5 && noisy <= 0.8, String(noisy));
});

test('whole numbers that measure something are not taken for labels', () => {
  const random = new Random(2);
  const size = [40, 40, 40];
  const radius = (i) => Math.hypot((i % 40) - 20, (Math.floor(i / 40) % 40) - 20, Math.floor(i / 1600) - 20);
  for (const [kind, valueAt] of [
    ['level', (i) => (radius(i) < 12 ? 200 : 0)],
    ['level', (i) => Math.max(0, 100 - 5 * radius(i))],
    ['level', (i) => (radius(i) < 12 ? 100 + (random.draw() % 9) : 0)],
    ['labels', (i) => (radius(i) < 8 ? 2 : Number(radius(i) < 16))],
  ])
    assert.equal(
      suggestSurface({ size, samples: Uint8Array.from({ length: 64_000 }, (_, i) => valueAt(i)) }).kind,
      kind,
      String(valueAt),
    );
});

test('labels give a mesh each, and none is made up between slices', async () => {
  assert.deepEqual(
    (await partsOf('three_labels.npy')).map(({ value }) => value),
    [1, 2, 9],
  );
  assert.deepEqual(
    (await partsOf('labels_gap', { labels: 'all' })).map(({ value }) => value),
    [2, 4],
  );
});

test('an orbital has both signs, in two colours and one opacity, each facing outwards', async () => {
  const [positive, negative] = await partsOf('orbital.cube');
  assert.ok(positive.value > 0 && negative.value === -positive.value);
  assert.ok(positive.color[3] === negative.color[3] && positive.color[0] !== negative.color[0]);
  const [first, second] = [positive, negative].map(measureMesh);
  assert.ok(Math.abs(first.volume - second.volume) < 1e-3 && !second.inverted);
});

for (const [name, range] of Object.entries({
  'itk_uint8.mrc': [20, 200],
  'modality_lut.zip': [0, 5000],
  'parametric_map.dcm': [0, 47],
}))
  test(`${name} has values from ${range.join(' to ')}`, async () =>
    assert.deepEqual(valueRange((await readVolume(at(name))).samples), range));

test("a detector's position places its slices, which may run downwards", async () => {
  const { origin, samples } = await readVolume(at('spect.dcm'));
  assert.deepEqual([origin, samples[0]], [[-100, -120, 288], 3]);
});

test('the phases of a series are volumes of their own', async () => {
  const [first, second] = await Promise.all([undefined, '2'].map((group) => readVolume(at('phases.zip'), { group })));
  assert.deepEqual(
    [first.size, second.size, new Set(first.samples).size, new Set(second.samples).size],
    [[10, 12, 6], [10, 12, 6], 1, 1],
  );
  assert.ok(
    first.samples[0] !== second.samples[0] &&
      /2 volumes[^]*--group 2/.test(first.warnings[0]) &&
      second.warnings.length === 0,
  );
});

test('the slices that a segmentation leaves out are empty', async () => {
  const { size, samples } = await readVolume(at('seg_binary.dcm'));
  assert.deepEqual([size, samples.filter(Boolean).length], [[8, 8, 11], 96]);
  const { samples: fractions } = await readVolume(at('seg_gap.dcm'));
  assert.ok(fractions.subarray(3 * 64, 8 * 64).every((value) => value === 0) && fractions.length === 11 * 64);
  await assert.rejects(readVolume(at('mosaic.zip')), /Siemens mosaic.*dcm2niix/);
});

test("ImageJ's and OME's stacks have their spacing, channels and images", async () => {
  assert.deepEqual(spacingOf(await readVolume(at('imagej_z1um.tif'))), [0.25, 0.25, 1]);
  const single = await readVolume(at('ij_one_ifd.tif'));
  assert.deepEqual(
    [single.size, spacingOf(single), valueRange(single.samples)],
    [
      [10, 12, 8],
      [0.2, 0.3, 1.5],
      [0, 1000],
    ],
  );
  const enclosed = async (group) =>
    measureMesh((await partsOf('two_channels.tif', {}, { group }))[0]).volume.toFixed(1);
  assert.deepEqual([await enclosed(undefined), await enclosed('1')], ['103.5', '254.2']);
  await assert.rejects(enclosed('2'), /no volume "2".*0 \(channel 0\), 1 \(channel 1\)/);
  const [first, second] = await Promise.all(
    [undefined, 'Image1'].map((group) => readVolume(at('ome_two_series.ome.tif'), { group })),
  );
  assert.match(first.warnings[0], /Image0.*Image1/);
  assert.deepEqual(
    [spacingOf(first), spacingOf(second)],
    [
      [1, 1, 2],
      [1, 1, 1],
    ],
  );
  assert.notDeepEqual(first.samples, second.samples);
});

test('a map in ångströms keeps them in a GLB', async () => {
  const { path } = workspace();
  await writeMesh(path('a.glb'), await extractMesh(cpu, await readVolume(at('map.mrc'))));
  const positions = (await new NodeIO().read(path('a.glb')))
    .getRoot()
    .listMeshes()[0]
    .listPrimitives()[0]
    .getAttribute('POSITION');
  assert.ok(Math.abs(positions.getMax([])[0] - positions.getMin([])[0] - 27.5) < 0.1);
});
