import assert from 'node:assert/strict';
import { readdirSync, readFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { test } from 'node:test';
import { zipSync } from 'fflate';
import { extractMesh, readVolume, writeMesh } from '../../src/index.js';
import { rendererOn } from '../../src/render/renderer.js';
import { workspace } from '../support/cli.js';
import { at, rounded, SAMPLES } from '../support/formats.js';
import { fileOf } from '../support/tables.js';

// prettier-ignore
const UPRIGHT = [[1, 0, 0], [0, 2, 0], [0, 0, 3]];
const TURNED = [
  [0, 1, 0],
  [-2, 0, 0],
  [0, 0, 3],
];

async function assertVolume(source, options, axes, origin = [5, 6, 7]) {
  const volume = await readVolume(source, options);
  assert.deepEqual(rounded([volume.size, [...volume.samples], volume.axes, volume.origin]), [
    [4, 3, 5],
    SAMPLES,
    axes,
    origin,
  ]);
  return volume;
}

for (const [name, axes, origin, options] of [
  ['packed.mha', TURNED],
  ['apart.mhd', TURNED],
  ['little.mrc', UPRIGHT],
  ['big.mrc', UPRIGHT],
  ['density.cube', UPRIGHT.map((axis) => axis.toReversed())],
  ['imagej.tif', UPRIGHT, [0, 0, 0]],
  ['signed.tif', UPRIGHT, [0, 0, 0], { spacing: [1, 2, 3] }],
  ['large.tif', UPRIGHT, [0, 0, 0], { spacing: [1, 2, 3] }],
  ['packbits.tif', UPRIGHT, [0, 0, 0], { spacing: [1, 2, 3] }],
  ['unitless.tif', UPRIGHT, [0, 0, 0]],
  ['stack.mrc', UPRIGHT],
  ['dose.dcm', TURNED],
]) {
  test(`${name} has its samples in their places`, () => assertVolume(at(name), options, axes, origin));
}

test('a TIFF may have many tiles with a predictor, or many big-endian strips of planes', async () => {
  const ramp = Uint16Array.from({ length: 3 * 300 * 40 }, (_, i) => i / 7);
  for (const name of ['tiles.tif', 'strips.tif']) assert.deepEqual((await readVolume(at(name))).samples, ramp, name);
});

test('TIFF files that are each a whole stack are not joined', async () => {
  const { warnings } = await assertVolume([at('imagej.tif'), at('unitless.tif')], {}, UPRIGHT, [0, 0, 0]);
  assert.match(warnings.join(), /2 volumes.*--group/);
});

test('DICOM slices with no preamble, and orientations that differ by rounding, are one series', async () => {
  const { samples, warnings } = await readVolume(at('bare'));
  assert.deepEqual([[...samples], warnings], [SAMPLES, []]);
});

test('DICOM slices go by position, with their rescale, from a folder or an archive', async () => {
  const archive = zipSync(
    Object.fromEntries(readdirSync(at('dicom')).map((name) => [name, readFileSync(at(`dicom/${name}`))])),
  );
  for (const source of [at('dicom'), archive])
    assert.deepEqual((await assertVolume(source, { group: '1' }, TURNED)).warnings, []);
});

test('several series are named, a missing slice is interpolated with a warning, and a compressed one is read', async () => {
  await assert.rejects(readVolume(at('dicom')), /3 series.*--group 1: "Series 1", 4×3×5.*--group 2/s);
  assert.match((await assertVolume(at('dicom'), { group: 'series 2' }, TURNED)).warnings[0], /from 3 to 6 mm apart/);
  assert.deepEqual((await readVolume(at('dicom'), { group: '3' })).size, [4, 3, 2]);
  assert.match(workspace().render(`inspect ${resolve(at('dicom'))} --group 1`).stdout, /DICOM.*in LPS/s);
});

test('text headers survive other line ends and letter case', async () => {
  const text = readFileSync(at('density.cube'), 'latin1');
  for (const changed of [text.replaceAll('\n', '\r\n'), `${text.toUpperCase()}\n\n`])
    assert.deepEqual([...(await readVolume(fileOf('a.CUBE', changed))).samples], SAMPLES);
  const header = readFileSync(at('apart.mhd'), 'latin1')
    .toLowerCase()
    .replace('apart.raw', resolve(at('apart.raw')));
  await assertVolume(fileOf('a', `${header.replaceAll('\n', '\r\n')}\r\n`), {}, TURNED);
});

test("a scan's mesh records its space", async () => {
  const mesh = await extractMesh(rendererOn(undefined), await readVolume(at('packed.mha')), { iso: 100 });
  for (const type of ['ply', 'stl', 'obj']) {
    const path = fileOf(`a.${type}`, '');
    await writeMesh(path, mesh);
    assert.match(readFileSync(path, 'latin1').slice(0, 80), /SPACE=LPS/);
  }
});
